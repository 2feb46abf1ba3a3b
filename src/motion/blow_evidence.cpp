// What makes a movement a blow. Each sign is a ramp between a value that rules it out and one that leaves no doubt, and
// the confidence is their product. A reach is in lengths of the limb, a sine is of the angle above level, a speed is in
// metres a second, and a height is in units.
#include "charpipe/motion/foot.hpp"
#include "limb_path.hpp"

namespace charpipe::motion {
namespace {

/// From the shoulder to the wrist, in the chest's axes and in lengths of the arm.
Vec3 held_at(const Posture& posture, int side) {
  return in_axes(posture.chest, posture.arms[side].end - shoulder_of(posture, side)) / (2 * arm_bone_length);
}

/// Whether both hands are held as in `guard`, with either side leading.
bool holds_guard(const Posture& posture, const Posture& guard) {
  constexpr double same_place_reach = 0.2;
  const auto matches = [&](const Posture& other) {
    return std::all_of(rig::sides.begin(), rig::sides.end(), [&](int side) {
      return distance(held_at(posture, side), held_at(other, side)) < same_place_reach;
    });
  };
  return matches(guard) || matches(mirrored(guard));
}

class Evidence {
 public:
  Evidence(const LimbPath& path, int peak, int extended)
      : path_(path),
        postures_(path.take.postures),
        peak_(peak),
        hit_(extended),
        speed_(path.metres_a_second(peak)),
        way_(unit(path.velocity(peak))),
        out_(path.reach(extended)),
        ahead_(path.facing(peak)) {
    const Limb limb = path.limb;
    if (limb.part == Limb::Part::head) {
      of_head();
    } else if (limb.part == Limb::Part::middle) {
      limb.is_foot ? of_knee() : of_elbow();
    } else {
      limb.is_foot ? of_foot() : path.is_blade ? of_blade() : of_hand();
    }
  }

  double confidence = 1;
  std::string_view doubt;

 private:
  void sign(std::string_view otherwise, double value, double ruled_out, double certain) {
    const double share = smoothstep(ruled_out, certain, value);
    confidence *= share;
    if (share < weakest_) std::tie(weakest_, doubt) = std::pair{share, otherwise};
  }

  /// For how long the part moves at over half its top speed.
  double seconds_fast() const {
    int first = peak_, last = peak_;
    while (first > path_.after(peak_, -0.4) && path_.metres_a_second(first - 1) > speed_ / 2) --first;
    while (last < path_.after(peak_, 0.4) && path_.metres_a_second(last + 1) > speed_ / 2) ++last;
    return (last - first + 1) / path_.take.rate();
  }
  double gained_reach() const {
    return length(out_) - path_.least(hit_, -0.3, 0, [&](int i) { return dot(path_.reach(i), unit(out_)); });
  }
  double ahead_cosine() const { return dot(unit(level(path_.end(hit_) - postures_[hit_].pivot)), ahead_); }
  Vec3 body_velocity(int index) const {
    return path_.velocity_of(index, [&](int i) { return postures_[i].pivot; }) * rig::metres_per_unit;
  }

  /// The mean speed, against the pelvis, of the foot that moves less. In a run neither rests, whether the body travels
  /// or not.
  double slower_foot_speed() const {
    const int first = path_.after(hit_, -0.25), last = path_.after(hit_, 0.25);
    std::array<double, 2> travel{};
    for (int i = first; i < last; ++i) {
      for (const int s : rig::sides)
        travel[s] += std::abs(
            dot(postures_[i + 1].legs[s].end - postures_[i + 1].pivot - postures_[i].legs[s].end + postures_[i].pivot,
                ahead_));
    }
    return std::min(travel[0], travel[1]) * rig::metres_per_unit * path_.take.rate() / std::max(1, last - first);
  }

  /// Whoever strikes with an arm or the head is on their feet, and stays there.
  void of_a_standing_body() {
    sign("the body is down", postures_[hit_].pivot.y, 35, 55);
    sign("the body falls or tumbles",
         path_.least(hit_, -0.3, 0.6, [&](int i) { return postures_[i].pelvis.a.y + postures_[i].stomach.a.y; }), 0,
         0.7);
    const Vec3 root = path_.velocity_of(peak_, [&](int i) { return path_.limb.root_in(postures_[i]); });
    sign("it only drops with the body", -root.y * rig::metres_per_unit / speed_, 0.65, 0.4);
    sign("the body is thrown back", -dot(body_velocity(peak_), ahead_) / speed_, 0.5, 0.25);
    sign("the legs are running", slower_foot_speed() - 0.15 * std::max(0.0, speed_ - 7), 2.4, 1.5);
    sign("it goes with a jump", path_.most(peak_, -0.1, 0.15, [&](int i) { return body_velocity(i).y; }) / speed_, 0.5,
         0.3);
  }

  /// Both hands thrown up or out alike are a cheer or a jump. Both on one weapon are close together.
  void of_one_hand() {
    const LimbPath other(path_.take, {false, 1 - path_.limb.side});
    const Vec3 across = cross(ahead_, y_axis),
               image = other.velocity(peak_) - across * (2 * dot(other.velocity(peak_), across));
    const double likeness = dot(image, way_) * rig::metres_per_unit / speed_;
    if (way_.y > 0.3 || std::abs(dot(way_, across)) > 0.7) sign("both arms swing alike", likeness, 0.85, 0.5);
  }

  void of_hand() {
    of_a_standing_body();
    of_one_hand();
    // A hand that comes straight back shows a blow even if it is slow. One that stays out may only be pointing.
    const double withdrawn =
        length(out_) - path_.least(hit_, 0, 0.4, [&](int i) { return dot(path_.reach(i), unit(out_)); });
    sign("it is slow", speed_ + smoothstep(0.2, 0.4, std::min(withdrawn, gained_reach())) * (out_.y > -0.12 ? 0.8 : 0),
         3, 4.7);
    const auto shoulder_speed = [&](int i) {
      return length(path_.velocity_of(i, [&](int k) { return path_.limb.root_in(postures_[k]); })) *
             rig::metres_per_unit;
    };
    // An arm that shoots straight out, level and to its full length, is a punch without it.
    const double thrust = smoothstep(0.85, 0.95, dot(way_, unit(out_))) * smoothstep(0.85, 0.95, length(level(out_))) *
                          smoothstep(4, 5, speed_);
    sign("the body is not behind it",
         path_.most(peak_, -0.1, 0.1, shoulder_speed) + 0.1 * std::max(0.0, speed_ - 8) + 0.7 * thrust, 0.3, 0.8);
    sign("it is drawn out", seconds_fast() / std::max(1.0, speed_ / 6), 0.42, 0.24);
    sign("the hand is drawn back", dot(way_, unit(out_)), -0.55, -0.2);
    // Whoever is struck doubles up or reels, and the arms fly out by themselves.
    const auto head_speed = [&](int i, Vec3 way) {
      return dot(path_.velocity_of(i,
                                   [&](int k) {
                                     return Limb{false, 0, Limb::Part::head}.tip_in(postures_[k]);
                                   }),
                 way) *
             rig::metres_per_unit;
    };
    sign("the head snaps back", head_speed(peak_, -ahead_) / speed_, 0.55, 0.35);
    const Vec3 own = path_.velocity_of(peak_, [&](int k) { return held_at(postures_[k], path_.limb.side); });
    if (way_.y < -0.3)
      sign("only the trunk carries it", length(own) * path_.limb.length() * rig::metres_per_unit / speed_, 0.2, 0.4);
    // A very fast hand strikes even if the arm hardly extends.
    sign("the arm does not go out", gained_reach() + 0.08 * std::max(0.0, speed_ - 6), 0.1, 0.3);
    constexpr double rising_sine = 0.6;
    if (way_.y > rising_sine && !path_.is_thrust(way_, hit_)) {
      // An arm that is raised to wave or to point stays straight, and stays up. An uppercut is bent, and comes back.
      sign("it is not aimed ahead", ahead_cosine(), 0.3, 0.65);
      sign("it rises too little", out_.y, -0.1, 0.15);
      sign("it is slow for an uppercut", speed_, 3.3, 5);
      sign(
          "the arm is only raised",
          path_.least(hit_, -0.25, 0, [&](int i) { return length(path_.reach(i)); }) - 0.04 * std::max(0.0, speed_ - 6),
          0.9, 0.72);
    } else {
      sign("it is not aimed ahead", ahead_cosine(), 0.25, 0.6);
      sign("it ends close to the body", length(level(out_)), 0.35, 0.55);
      sign("it points at the floor", std::max(unit(out_).y, unit(path_.reach(path_.after(peak_, -0.02))).y - 0.15),
           -0.75, -0.55);
    }
    // The leading hand of a guard is well out in front, so coming back to it looks like a punch. But the arm stays
    // bent, and the hand stays there. The guard is the game's, or the pose that the take starts in.
    const int settled = path_.after(hit_, 0.25);
    const bool is_in_guard =
        holds_guard(postures_[settled], guard_posture()) || holds_guard(postures_[settled], postures_[0]);
    if (is_in_guard && distance(out_, path_.reach(settled)) < 0.2)
      sign("it goes back to the guard", length(out_), 0.8, 0.9);
  }

  /// A cut from the wrist and elbow, in which the hand itself goes only a little way.
  void of_blade() {
    of_a_standing_body();
    of_one_hand();
    const LimbPath hand(path_.take, path_.limb);
    const Vec3 blade = path_.limb.in(postures_[peak_]).axes.b;
    sign("it is slow", speed_, 8, 13);
    sign("the hand is slow", hand.most(peak_, -0.05, 0.05, [&](int i) { return hand.metres_a_second(i); }), 1.5, 3);
    sign("it is drawn out", seconds_fast(), 0.3, 0.18);
    sign("it is not aimed ahead", path_.most(peak_, -0.05, 0.05, [&](int i) { return dot(path_.reach(i), ahead_); }),
         0.6, 1);
    sign("the arm is only raised", way_.y, 0.7, 0.3);
    sign("the hand is drawn back", dot(way_, ahead_), -0.85, -0.5);
    sign("the wrist only twists", std::abs(dot(way_, blade)), 0.9, 0.6);
    sign("it points at the floor", hand.most(peak_, -0.15, 0, [&](int i) { return hand.reach(i).y; }), -0.7, -0.5);
    // No mesh says that there is a weapon, so this is never certain.
    sign("only a weapon would make it a blow", 0.75, 0, 1);
  }

  void of_foot() {
    const Posture& posture = postures_[hit_];
    const LimbPath other(path_.take, {true, 1 - path_.limb.side});
    const bool stands = path_.is_supported(hit_);
    sign("it is slow", speed_, 2.5, 3.9);
    sign("the leg stays bent", length(out_), 0.65, 0.8);
    sign("it points at the floor", unit(out_).y, stands ? -0.68 : -0.42, stands ? -0.45 : -0.2);
    sign("the foot is not raised", std::max(path_.end(hit_).y, 110 - posture.pivot.y), 30, 48);
    sign("the body is down", posture.pivot.y, stands ? 20 : 85, stands ? 32 : 110);
    sign("the leg does not go out", distance(out_, path_.reach(path_.after(hit_, -0.25))), 0.35, 0.6);
    sign("both legs swing alike", distance(out_, other.reach(hit_)), 0.45, 0.9);
    // The legs of a body that is thrown trail behind it, as does the back leg of a leap; a flying kick leads.
    const double trailing = -dot(body_velocity(hit_), unit(level(out_))) / speed_;
    if (!stands)
      sign("the leg trails the body",
           std::max(trailing, -0.4 * dot(unit(level(out_)), unit(level(posture.pelvis.b + posture.head.b)))), 0.35,
           0.15);
    sign("the body falls or tumbles", path_.least(hit_, -0.25, 0.45, [&](int i) { return postures_[i].pelvis.a.y; }),
         -0.75, -0.3);
    // Both feet travel in a spin too.
    const bool spins =
        path_.least(hit_, -0.35, 0, [&](int i) { return dot(postures_[i].pelvis.b, posture.pelvis.b); }) < -0.5;
    if (!spins && (unit(out_).y < -0.2 || (ahead_cosine() < -0.5 && unit(out_).y < 0)))
      sign("the legs are running", slower_foot_speed(), 2.6, 1.7);
  }

  /// The arm stays folded, and its elbow leads the hand.
  void of_elbow() {
    of_a_standing_body();
    const LimbPath hand(path_.take, {false, path_.limb.side});
    sign("it is slow", speed_, 2.4, 4);
    sign("the arm opens", length(hand.reach(path_.after(hit_, -0.05))), 0.85, 0.68);
    sign("it is an uppercut", hand.reach(hit_).y - out_.y, 0.42, 0.3);
    // In a hook the hand goes well out, or at least gets there before the elbow does.
    const auto hand_ahead = [&](int i) { return dot(hand.reach(i), ahead_); };
    const double lead = path_.most(hit_, -0.06, 0, [&](int i) { return hand_ahead(i) - dot(path_.reach(i), ahead_); });
    sign("it is a hook", hand.most(hit_, -0.2, 0.05, hand_ahead) - 0.12 * smoothstep(0.2, 0.1, lead), 0.56, 0.44);
    sign("it is not aimed ahead", ahead_cosine(), 0.3, 0.65);
    sign("it ends close to the body", dot(out_, ahead_), 0.15, 0.3);
    sign("it points at the floor", unit(out_).y, -0.85, -0.6);
    sign("the hand leads the elbow", dot(hand.reach(hit_) - out_, ahead_), 0.2, 0.02);
    sign("the arm does not go out", gained_reach(), 0.12, 0.3);
    sign("it is a wind-up", hand.most(hit_, 0.05, 0.4, [&](int i) { return dot(hand.reach(i), ahead_); }), 0.85, 0.65);
  }

  /// The knee is driven up and forward, the shin stays folded, and the other leg stands.
  void of_knee() {
    const LimbPath foot(path_.take, {true, path_.limb.side}),
        other(path_.take, {true, 1 - path_.limb.side, Limb::Part::middle});
    sign("it is slow", speed_, 2.2, 3.6);
    sign("the knee stays low", unit(out_).y, -0.3, 0.05);
    sign("the leg opens into a kick", foot.most(hit_, -0.05, 0.35, [&](int i) { return length(level(foot.reach(i))); }),
         0.8, 0.62);
    sign("it is not aimed ahead", ahead_cosine(), 0.3, 0.7);
    sign("the body is down", path_.least(hit_, -0.2, 0.3, [&](int i) { return postures_[i].pivot.y; }), 65, 90);
    sign("the body falls or tumbles", path_.least(hit_, -0.3, 0.5, [&](int i) { return postures_[i].pelvis.a.y; }), 0.2,
         0.6);
    sign("both legs swing alike", other.most(hit_, -0.45, 0.45, [&](int i) { return unit(other.reach(i)).y; }), -0.25,
         -0.55);
    sign("the legs are running", slower_foot_speed(), 2.4, 1.5);
    sign("the leg does not go out", gained_reach(), 0.2, 0.4);
    sign("it is held up", path_.least(hit_, 0, 0.4, [&](int i) { return unit(path_.reach(i)).y; }) - unit(out_).y, -0.1,
         -0.35);
  }

  /// The head is drawn back and then thrown forward faster, with the eyes kept up. One that is hit goes back faster.
  void of_head() {
    of_a_standing_body();
    const auto forward = [&](int i) { return dot(path_.reach(i), ahead_); };
    const auto swing_speed = [&](int i) {
      return dot(path_.velocity(i) * rig::metres_per_unit - body_velocity(i), ahead_);
    };
    sign("it is slow", swing_speed(peak_), 1.5, 2.6);
    sign("it is not aimed ahead", dot(way_, ahead_), 0.3, 0.55);
    sign("the head does not go out", forward(hit_) - path_.least(hit_, -0.3, 0, forward), 0.3, 0.5);
    sign("it is a bow", unit(out_).y, 0.45, 0.7);
    sign("the head is not drawn back first", path_.least(hit_, -0.45, 0, forward), 0.2, 0.05);
    sign("the head rebounds from a blow", -path_.least(peak_, -0.5, 0, swing_speed) / swing_speed(peak_), 1, 0.7);
    sign("the head does not come back", forward(hit_) - path_.least(hit_, 0, 0.5, forward), 0.08, 0.25);
    const auto hands_speed = [&](int i) {
      const auto of_side = [&](int s) {
        return length(path_.velocity_of(i, [&](int k) { return held_at(postures_[k], s); }));
      };
      return std::max(of_side(0), of_side(1)) * 2 * arm_bone_length * rig::metres_per_unit;
    };
    sign("it goes with the arms", path_.most(peak_, -0.15, 0.15, hands_speed) / speed_, 1.3, 0.8);
    sign("it goes with a jump",
         path_.most(hit_, -0.3, 0.3,
                    [&](int i) { return std::min(postures_[i].legs[0].end.y, postures_[i].legs[1].end.y); }),
         40, 25);
  }

  const LimbPath& path_;
  const std::vector<Posture>& postures_;
  int peak_, hit_;
  double speed_;
  Vec3 way_, out_, ahead_;
  double weakest_ = 0.9;
};

}  // namespace

double weigh_blow(const LimbPath& path, int peak, int extended, std::string_view& out_doubt) {
  const Evidence evidence(path, peak, extended);
  out_doubt = evidence.doubt;
  return std::isfinite(evidence.confidence) ? evidence.confidence : 0;
}

}  // namespace charpipe::motion
