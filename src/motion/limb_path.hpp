// How one striking part of the body moves through a take. A reach is in lengths of the limb.
#pragma once

#include "charpipe/base/text.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/motion/strikes.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {

class LimbPath {
 public:
  /// With `of_blade`, the path is that of a weapon's tip, as a fist would hold one.
  LimbPath(const Take& whole, Limb which, bool of_blade = false) : take(whole), limb(which), is_blade(of_blade) {}

  int after(int index, double seconds) const { return take.index_at(take.seconds_of(index) + seconds); }
  Vec3 end(int index) const {
    constexpr double blade_units = 70;
    const Posture& posture = take.postures[index];
    return limb.tip_in(posture) + (is_blade ? limb.in(posture).axes.b * blade_units : Vec3{});
  }
  /// From the shoulder or hip; for the head, from the pelvis.
  Vec3 reach(int index) const { return (end(index) - limb.root_in(take.postures[index])) / limb.length(); }

  template <class Place>
  Vec3 velocity_of(int index, const Place& place) const {
    const int step = std::max(1, static_cast<int>(std::lround(take.rate() / 60)));
    const int from = std::max(0, index - step), to = std::min(take.count() - 1, index + step);
    return (place(to) - place(from)) * (take.rate() / (to - from));
  }
  Vec3 velocity(int index) const {
    return velocity_of(index, [&](int i) { return end(i); });
  }
  double metres_a_second(int index) const { return length(velocity(index)) * rig::metres_per_unit; }

  template <class Score>
  int best(int first, int last, const Score& score) const {
    int found = first;
    for (int i = first; i <= last; ++i) found = score(i) > score(found) ? i : found;
    return found;
  }
  /// The highest score between two times, which are seconds from `index`.
  template <class Score>
  double most(int index, double from_seconds, double to_seconds, const Score& score) const {
    return score(best(after(index, from_seconds), after(index, to_seconds), score));
  }
  template <class Score>
  double least(int index, double from_seconds, double to_seconds, const Score& score) const {
    return -most(index, from_seconds, to_seconds, [&](int i) { return -score(i); });
  }
  int fastest(int first, int last) const {
    return best(first, last, [&](int i) { return length(velocity(i)); });
  }

  /// The way that the performer faces around this time. In a spin, it is the way that the limb points.
  Vec3 facing(int index) const;
  /// When the part, fastest at `peak`, has all but reached its furthest. One that swings on an arc is furthest when it
  /// passes the front.
  int extension(int peak) const;
  /// Whether the foot on the other side is on the floor.
  bool is_supported(int index) const;
  /// Whether a hand goes out along its own arm.
  bool is_thrust(Vec3 way, int extended) const;
  Strike describe(int peak, int extended) const;

  const Take& take;
  Limb limb;
  bool is_blade;
};

/// From 0 to 1: how much a peak of speed looks like a blow that lands at `extended`. `out_doubt` says what is least so.
double weigh_blow(const LimbPath& path, int peak, int extended, std::string_view& out_doubt);

/// What the name of a take says of the blows in it.
struct NameHint {
  explicit NameHint(const std::string& name);
  /// What a blow's confidence is multiplied by.
  double factor_for(Limb limb) const;

  bool is_harmless = false, is_attack = false;
  std::vector<Limb> named_parts;  ///< Of the left side.
};

}  // namespace charpipe::motion
