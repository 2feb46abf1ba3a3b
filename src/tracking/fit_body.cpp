// Paths for the joints, fitted over the whole clip: near what was seen, smooth, and with bones of fixed lengths.
// Large misses and large changes of speed both cost in proportion, not by their squares. So a landmark that jumps
// for a frame is let go, while the sudden stop of a blow, which many frames bear out, is kept.
#include "charpipe/base/linear_algebra.hpp"
#include "charpipe/base/parallel.hpp"
#include "fitting.hpp"

namespace charpipe::tracking {
namespace {

/// A sum of joints, as shares of them, that should have a length.
struct Span {
  std::vector<std::pair<int, double>> shares;
  double length = 0, slack = 1;
};

/// Joints that are fitted together, while the rest are held.
struct BodyPart {
  std::vector<int> joints;
  std::vector<Span> spans;
  int carrier = -1;  ///< The joint against which their paths are smooth; -1 for the ground.
};

Span bone(int from, int to, double length, double slack) { return {{{from, -1}, {to, 1}}, length, slack}; }

/// -1 for the trunk's and the head's.
int parent_of(int j) {
  if (j >= joint::toe[0]) return j - joint::toe[0] + joint::ankle[0];
  return j >= joint::knee[0] || (j >= joint::elbow[0] && j < joint::hip[0]) ? j - 2 : -1;
}

class PartFit {
 public:
  PartFit(const Sightings& seen, const BodyPart& part, std::vector<Joints>& body)
      : seen_(seen), part_(part), body_(body), stride_(3 * size_of(part.joints)) {}

  void run() {
    constexpr int rounds = 14, rounds_without_bones = 3;
    for (int round = 0; round < rounds; ++round) {
      BandedFit fit(stride_ * seen_.count(), 2 * stride_ + 2);
      for (int i = 0; i < seen_.count(); ++i) {
        for (const int j : part_.joints) {
          add_place_in_picture(fit, i, j);
          add_depth(fit, i, j);
          if (i > 0 && i + 1 < seen_.count()) add_smoothness(fit, i, j);
        }
        if (round < rounds_without_bones) continue;
        for (const Span& span : part_.spans) add_span(fit, i, span);
      }
      const std::vector<double> steps = fit.solve();
      for (int i = 0; i < seen_.count(); ++i) {
        for (const int j : part_.joints) {
          const int first = unknown(i, j);
          body_[i][j] += Vec3{steps[first], steps[first + 1], steps[first + 2]};
        }
      }
    }
  }

 private:
  using Terms = std::vector<BandedFit::Term>;

  /// -1 for a joint that is held.
  int unknown(int frame, int joint) const {
    const auto found = std::find(part_.joints.begin(), part_.joints.end(), joint);
    return found == part_.joints.end() ? -1 : frame * stride_ + 3 * static_cast<int>(found - part_.joints.begin());
  }
  void add_terms(int frame, int joint, Vec3 factors) {
    const int first = unknown(frame, joint);
    for (int axis = 0; axis < 3 && first >= 0; ++axis) terms_.push_back({first + axis, factors[axis]});
  }
  /// A frame counts for the time that it lasts, so that the rate of the footage does not matter.
  double share_of_time() const { return std::min(1.0, 30 / seen_.rate()); }

  double weight_of(int i, int j, double miss, double usual_error) const {
    constexpr double unseen_error = 50;
    const double trust = square(seen_.confidence[i][j]);
    return share_of_time() * (trust / (usual_error * std::max(usual_error, miss / 1.5)) + 1 / square(unseen_error));
  }

  void add_place_in_picture(BandedFit& fit, int i, int j) {
    const Vec3 miss = seen_.places[i][j] - body_[i][j];
    const Mat3 view = basis(seen_.places[i][j], y_axis);
    for (const Vec3 way : {view.b, view.c}) {
      terms_.clear();
      add_terms(i, j, way);
      fit.add(terms_, dot(miss, way), weight_of(i, j, length(reject(miss, view.a)), seen_.picture_error));
    }
  }

  void add_depth(BandedFit& fit, int i, int j) {
    constexpr double damping = 0.01;
    const Vec3 ray = unit(seen_.places[i][j], -z_axis);
    Vec3 miss = seen_.places[i][j] - body_[i][j];
    terms_.clear();
    add_terms(i, j, ray);
    // Where a bone lies flat in the picture, its length says nothing of the size of a step in depth.
    fit.add(terms_, 0, damping);
    // An error in depth is handed down a limb, so each joint's is judged against the one that it hangs from.
    if (const int parent = parent_of(j); parent >= 0) {
      add_terms(i, parent, -ray);
      miss -= seen_.places[i][parent] - body_[i][parent];
    }
    fit.add(terms_, dot(miss, ray), weight_of(i, j, std::abs(dot(miss, ray)), seen_.depth_error));
  }

  void add_smoothness(BandedFit& fit, int i, int j) {
    // Speeds are in units a thirtieth of a second.
    constexpr double cost_of_a_change = 0.25, least_change = 0.25;
    const double before = 1 / (30 * (seen_.seconds[i] - seen_.seconds[i - 1])),
                 after = 1 / (30 * (seen_.seconds[i + 1] - seen_.seconds[i]));
    const auto at = [&](int frame) {
      return body_[frame][j] - (part_.carrier < 0 ? Vec3{} : body_[frame][part_.carrier]);
    };
    const Vec3 change = (at(i + 1) - at(i)) * after - (at(i) - at(i - 1)) * before;
    const double weight = cost_of_a_change / std::max(least_change * share_of_time(), length(change));
    for (int axis = 0; axis < 3; ++axis) {
      const int first = unknown(i, j) + axis;
      terms_ = {{first - stride_, before}, {first, -before - after}, {first + stride_, after}};
      fit.add(terms_, -change[axis], weight);
    }
  }

  void add_span(BandedFit& fit, int i, const Span& span) {
    Vec3 sum;
    for (const auto& [joint, share] : span.shares) sum += body_[i][joint] * share;
    terms_.clear();
    for (const auto& [joint, share] : span.shares) add_terms(i, joint, unit(sum, z_axis) * share);
    fit.add(terms_, span.length - length(sum), share_of_time() / square(span.slack));
  }

  const Sightings& seen_;
  const BodyPart& part_;
  std::vector<Joints>& body_;
  int stride_;
  Terms terms_;
};

std::vector<BodyPart> limbs_and_head(const Sightings& seen) {
  using namespace joint;
  const Build& build = seen.build;
  // The lengths are made exact afterwards. Held exact here, an error in the picture would become a large one in depth.
  constexpr double slack = 4;
  std::vector<BodyPart> parts;
  for (const int s : rig::sides) {
    parts.push_back({{knee[s], ankle[s]},
                     {bone(hip[s], knee[s], build.thigh, slack), bone(knee[s], ankle[s], build.shank, slack)}});
    BodyPart& leg = parts.back();
    if (seen.is_ever_seen[toe[s]]) {
      leg.joints.push_back(toe[s]);
      leg.spans.push_back(bone(ankle[s], toe[s], build.ankle_to_toe, slack));
    }
    if (seen.is_ever_seen[toe[s]] && seen.is_ever_seen[heel[s]]) {
      leg.joints.push_back(heel[s]);
      leg.spans.push_back(bone(ankle[s], heel[s], build.ankle_to_heel, slack));
      leg.spans.push_back(bone(heel[s], toe[s], build.foot, slack));
    }
    parts.push_back(
        {{elbow[s], wrist[s]},
         {bone(shoulder[s], elbow[s], build.upper_arm, slack), bone(elbow[s], wrist[s], build.forearm, slack)},
         shoulder[s]});
  }
  parts.push_back({{nose, ear[0], ear[1]}, {}, shoulder[0]});
  return parts;
}

/// For a tracker that gives no feet, or no face.
void make_up_the_rest(Joints& at, const Sightings& seen) {
  using namespace joint;
  const Mat3 trunk = trunk_axes(at);
  const Vec3 skull = middle_of(at, shoulder) + trunk.a * 24 + trunk.b * 3;
  if (!seen.is_ever_seen[nose]) at[nose] = skull + trunk.b * 14;
  for (const int s : rig::sides) {
    if (!seen.is_ever_seen[ear[0]] || !seen.is_ever_seen[ear[1]])
      at[ear[s]] = skull + trunk.c * (s == rig::left ? 10 : -10);
    const Vec3 shin = unit(at[knee[s]] - at[ankle[s]]);
    // A foot under the body is level; one that is kicked out is square to its shin.
    const Vec3 up = unit(lerp(shin, y_axis, smoothstep(0.5, 0.8, shin.y))), forward = unit(cross(trunk.c, up), trunk.b);
    if (!seen.is_ever_seen[toe[s]]) at[toe[s]] = at[ankle[s]] + forward * 20 - up * 7;
    if (!seen.is_ever_seen[toe[s]] || !seen.is_ever_seen[heel[s]])
      at[heel[s]] = at[ankle[s]] - up * 7 - unit(reject(at[toe[s]] - at[ankle[s]], up)) * 6;
  }
}

}  // namespace

void set_lengths(Joints& at, const Build& build) {
  using namespace joint;
  const Joints fitted = at;
  const auto hang = [&](int from, int to, double length) {
    at[to] = at[from] + unit(fitted[to] - fitted[from], -y_axis) * length;
  };
  for (const int s : rig::sides) {
    hang(shoulder[s], elbow[s], build.upper_arm);
    hang(elbow[s], wrist[s], build.forearm);
    hang(hip[s], knee[s], build.thigh);
    hang(knee[s], ankle[s], build.shank);
    for (const int j : {heel[s], toe[s]}) at[j] += at[ankle[s]] - fitted[ankle[s]];
  }
}

std::vector<Joints> fit_body(const Sightings& sightings) {
  using namespace joint;
  const Build& build = sightings.build;
  // The spine bends and the shoulders shrug, so those spans give more than bones do.
  const BodyPart trunk{{hip[0], hip[1], shoulder[0], shoulder[1]},
                       {bone(hip[0], hip[1], build.hips, 2),
                        bone(shoulder[0], shoulder[1], build.shoulders, 4),
                        {{{hip[0], -0.5}, {hip[1], -0.5}, {shoulder[0], 0.5}, {shoulder[1], 0.5}}, build.trunk, 4}}};
  std::vector<Joints> body = sightings.places;
  PartFit(sightings, trunk, body).run();
  const std::vector<BodyPart> parts = limbs_and_head(sightings);
  parallel_for(size_of(parts), [&](int part) { PartFit(sightings, parts[part], body).run(); });
  for (Joints& at : body) {
    set_lengths(at, build);
    make_up_the_rest(at, sightings);
  }
  return body;
}

}  // namespace charpipe::tracking
