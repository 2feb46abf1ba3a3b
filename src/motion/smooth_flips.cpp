#include "clean_up.hpp"

namespace charpipe::motion {
namespace {

/// Smooths the frames on both sides of every jump, again and again, until none is left. The ends stay.
template <class Jump, class Smooth>
void spread(int count, double limit, const Jump& jump, const Smooth& smooth) {
  for (int round = 0, found = 1; round < 60 && found > 0; ++round) {
    found = 0;
    for (int i = 1; i < count; ++i) {
      if (jump(i - 1, i) <= limit) continue;
      ++found;
      if (i > 1) smooth(i - 1);
      if (i + 1 < count) smooth(i);
    }
  }
}

double angle_between(const Mat3& a, const Mat3& b) {
  return std::acos(std::clamp((dot(a.a, b.a) + dot(a.b, b.b) + dot(a.c, b.c) - 1) / 2, -1.0, 1.0));
}

void smooth_limb(Frames& frames, Limb which) {
  const auto limb = [&](int i) -> LimbPosture& {
    return (which.is_foot ? frames[i].posture.legs : frames[i].posture.arms)[which.side];
  };
  const auto plane = [&](int i) { return basis(limb(i).end - which.root_in(frames[i].posture), limb(i).bend); };
  const auto roll_to = [&](int i, int other) {
    const Mat3 own = plane(i), others = plane(other);
    return signed_angle(own.b, swing(others.a, own.a) * others.b, own.a);
  };
  spread(
      size_of(frames), radians(28), [&](int a, int b) { return std::abs(roll_to(a, b)); },
      [&](int i) { limb(i).bend = rotation(plane(i).a, (roll_to(i, i - 1) + roll_to(i, i + 1)) / 3) * plane(i).b; });
  spread(
      size_of(frames), radians(40), [&](int a, int b) { return angle_between(limb(a).axes, limb(b).axes); },
      [&](int i) {
        if (which.is_foot && frames[i].planted[which.side]) return;
        limb(i).axes =
            slerp(slerp(limb(i).axes, limb(i - 1).axes, 0.5), slerp(limb(i).axes, limb(i + 1).axes, 0.5), 0.5);
      });
}

}  // namespace

void smooth_flips(Frames& frames) {
  for (const Limb limb : all_limbs) smooth_limb(frames, limb);
}

}  // namespace charpipe::motion
