// Performers are thinner than fighters, so a tucked elbow or a forearm across the chest sinks in.
#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "clean_up.hpp"
#include "torso.hpp"

namespace charpipe::motion {
namespace {

void push_out(Posture& posture, int side) {
  using rig::native_length;
  constexpr double margin = arm_radius + 2, head_radius = 9;
  constexpr double tolerated_depth_units = 0.2;
  const Vec3 stomach = posture.pivot + posture.pelvis.a * native_length(rig::segment::pelvis);
  const Vec3 chest = stomach + posture.stomach.a * native_length(rig::segment::stomach);
  const Vec3 neck = chest + posture.chest.a * native_length(rig::segment::chest);
  const Vec3 head = neck + posture.neck * native_length(rig::segment::neck), shoulder = shoulder_of(posture, side);
  const auto torso = torso_of(posture.pivot, stomach, chest, neck);
  LimbPosture& arm = posture.arms[side];
  for (int round = 0; round < 40; ++round) {
    const TwoBones bones = solve_limb(shoulder, arm, arm_bone_length);
    Vec3 deepest;
    double where = 0;
    for (const Capsule& part : {torso[0], torso[1], torso[2], Capsule{head, head + posture.head.a * 10, head_radius}}) {
      for (const double station : arm_stations) {
        const Vec3 push = part.push(along_arm(shoulder, bones.middle, bones.end, station), margin, posture.chest.b);
        if (dot(push, push) <= dot(deepest, deepest)) continue;
        deepest = push;
        where = station;
      }
    }
    if (length(deepest) < tolerated_depth_units) return;
    // The elbow turns about the arm first; the hand gives way only as it must.
    const double at_hand = std::clamp(where - 1, 0.25, 1.0);
    arm.end = bones.end + deepest * at_hand;
    arm.bend = basis(arm.end - shoulder, bones.middle + deepest * (1.25 - at_hand) - shoulder).b;
  }
}

}  // namespace

void keep_arms_out_of_body(Frames& frames) {
  const int count = size_of(frames);
  for (const int s : rig::sides) {
    // Each frame starts from the last one's answer, so that an arm does not change sides of the body.
    std::vector<Vec3> moves(count), turns(count);
    for (int i = 0; i < count; ++i) {
      Posture trial = frames[i].posture;
      const LimbPosture& arm = frames[i].posture.arms[s];
      if (i > 0) {
        const double kept = 0.8 * smoothstep(0, 6, count - 1 - i);
        trial.arms[s].end += moves[i - 1] * kept;
        trial.arms[s].bend += turns[i - 1] * kept;
      }
      push_out(trial, s);
      moves[i] = trial.arms[s].end - arm.end;
      turns[i] = trial.arms[s].bend - arm.bend;
    }
    moves = eased(moves, 2);
    turns = eased(turns, 2);
    for (int i = 0; i < count; ++i) {
      LimbPosture& arm = frames[i].posture.arms[s];
      arm.end += moves[i];
      arm.bend = unit(arm.bend + turns[i], arm.bend);
      push_out(frames[i].posture, s);
    }
  }
}

}  // namespace charpipe::motion
