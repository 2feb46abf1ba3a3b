// People keep their balance. The game's fighters throw their whole weight after a blow.
#include "charpipe/motion/signal.hpp"
#include "clean_up.hpp"

namespace charpipe::motion {
namespace {

/// What is slower than this many frames is travel or stance, and stays as it is.
constexpr int slow_frames = 30;
/// The trunk is never tipped further past the horizontal than this.
constexpr double steepest_radians = radians(95);

template <class Read>
std::vector<Vec3> swings_of(const Frames& frames, const Read& read) {
  std::vector<Vec3> values;
  values.reserve(frames.size());
  for (const Frame& frame : frames) values.push_back(read(frame.posture));
  const std::vector<Vec3> slow = smoothed(values, slow_frames);
  for (int i = 0; i < size_of(values); ++i) values[i] -= slow[i];
  return values;
}

/// Turns all that is above the hips about the pelvis. The head turns half as far, to keep the eyes on the opponent.
void tip_trunk(Posture& posture, const Mat3& turn) {
  for (Mat3* part : {&posture.pelvis, &posture.stomach, &posture.chest}) *part = turn * *part;
  posture.head = slerp(Mat3{}, turn, 0.5) * posture.head;
  posture.neck = slerp(Mat3{}, turn, 0.75) * posture.neck;
  for (Vec3& clavicle : posture.clavicles) clavicle = turn * clavicle;
}

}  // namespace

void exaggerate(Frames& frames, double times) {
  const double more = times - 1;
  const auto trunk_of = [](const Posture& posture) {
    return unit(posture.pelvis.a + posture.stomach.a + posture.chest.a);
  };
  const Vec3 at_rest = unit(trunk_of(frames.front().posture) + trunk_of(frames.back().posture), y_axis);
  const std::vector<Vec3> sinks = swings_of(frames, [](const Posture& posture) { return posture.pivot; });
  std::array<std::vector<Vec3>, 2> hands, feet;
  for (const int s : rig::sides) {
    hands[s] = swings_of(frames, [&](const Posture& posture) { return posture.arms[s].end - shoulder_of(posture, s); });
    feet[s] = swings_of(frames, [&](const Posture& posture) { return posture.legs[s].end - hip_of(posture, s); });
  }
  for (int i = 0; i < size_of(frames); ++i) {
    Posture& posture = frames[i].posture;
    const Posture before = posture;
    const Vec3 trunk = trunk_of(posture);
    const double lean = angle_between(at_rest, trunk);
    tip_trunk(posture, rotation(unit(cross(at_rest, trunk), z_axis),
                                std::min(lean * more, std::max(0.0, steepest_radians - lean))));
    posture.pivot.y += std::min(0.0, sinks[i].y) * more;
    for (const int s : rig::sides) {
      // Limbs have little reach to spare, so they gain half as much. A foot near the floor gains nothing.
      const double is_lifted = frames[i].planted[s] ? 0 : smoothstep(25, 70, posture.legs[s].end.y);
      const auto move_end = [&](LimbPosture& limb, Vec3 root, Vec3 change, double bone_length) {
        limb.end += change;
        limb.end = solve_limb(root, limb, bone_length).end;
      };
      move_end(posture.arms[s], shoulder_of(posture, s),
               shoulder_of(posture, s) - shoulder_of(before, s) + hands[s][i] * (more / 2), arm_bone_length);
      if (is_lifted > 0)
        move_end(posture.legs[s], hip_of(posture, s), feet[s][i] * (is_lifted * more / 2), leg_bone_length);
    }
  }
}

}  // namespace charpipe::motion
