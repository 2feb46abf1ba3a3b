// Other proportions put the feet elsewhere than the clip does. Where one foot stands, the pelvis makes up the whole
// difference and no limb changes direction; where both do, the legs share what is left.
#include "charpipe/base/parallel.hpp"
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "puppet_pose.hpp"

namespace charpipe::exchange {
namespace {

constexpr double standing_height = 4.5;
constexpr int fade_frames = 8;

/// For each frame, how far a foot is from where it should stand, and how much that matters.
struct Plants {
  std::vector<Vec3> errors;
  std::vector<double> holds;
};

/// Carries the errors across the frames in which the foot is in the air.
void bridge(const std::vector<motion::Run>& runs, Plants& plants) {
  for (int next = 0; !runs.empty() && next <= size_of(runs); ++next) {
    const int before = next > 0 ? runs[next - 1].last : -1,
              after = next < size_of(runs) ? runs[next].first : size_of(plants.holds);
    const Vec3 from = plants.errors[next > 0 ? before : after],
               to = plants.errors[next < size_of(runs) ? after : before];
    for (int i = before + 1; i < after; ++i) {
      const int gap = std::min(next > 0 ? i - before : fade_frames, next < size_of(runs) ? after - i : fade_frames);
      plants.errors[i] = lerp(from, to, smoothstep(before, after, i));
      plants.holds[i] = 1 - smoothstep(0, fade_frames, gap);
    }
  }
}

Plants find_plants(const Puppet::Limb& leg, int side, std::span<const motion::Posture> postures,
                   const std::vector<std::vector<Affine>>& free, double travel_scale) {
  const int count = size_of(postures);
  const auto native_ball = [&](int i) {
    return motion::ball_of(postures[i].legs[side], side) - y_axis * motion::planted_height(side);
  };
  const auto runs = motion::runs_where(
      count, [&](int i) { return native_ball(i).y + motion::planted_height(side) < standing_height; });
  Plants plants{std::vector<Vec3>(count), std::vector<double>(count)};
  for (const motion::Run& run : runs) {
    Vec3 mean;
    for (int i = run.first; i <= run.last; ++i) {
      plants.holds[i] = 1;
      mean += (plants.errors[i] = native_ball(i) * travel_scale - free[i][leg.bones[2]] * leg.ball) / run.size();
    }
    // Where the foot stands is free, but clips that start or end alike should do so here too.
    const Vec3 spot = motion::level(run.first == 0          ? plants.errors[0]
                                    : run.last == count - 1 ? plants.errors[run.last]
                                                            : mean);
    for (int i = run.first; i <= run.last; ++i) plants.errors[i] -= spot;
  }
  bridge(runs, plants);
  return plants;
}

/// How far the head and hands must rise to clear the floor.
double shortfall(const Puppet& puppet, const std::vector<Affine>& maps) {
  constexpr double wrist_radius = 3;
  double lowest = (maps[puppet.head] * puppet.crown).y;
  for (const int side : rig::sides) {
    const int hand = puppet.limbs[side].bones[2];
    lowest = std::min(lowest, (maps[hand] * puppet.bones[hand].position).y - wrist_radius);
  }
  return -lowest;
}

Footing find_footing(const Puppet& puppet, const PuppetPoser& poser, const std::vector<Affine>& free,
                     const motion::Posture& posture, const std::array<Plants, 2>& plants, int frame) {
  constexpr double least_say = 0.002;
  const auto hold = [&](int side) { return plants[side].holds[frame]; };
  Footing footing;
  for (const int s : rig::sides)
    footing.pelvis_shift += plants[s].errors[frame] * ((hold(s) + least_say) / (hold(0) + hold(1) + 2 * least_say));
  // In a handstand, short arms bring the body down as long ones lift it.
  const double on_hands = smoothstep(0, 0.5, -posture.chest.a.y) *
                          (1 - smoothstep(10, 40, std::min(posture.arms[0].end.y, posture.arms[1].end.y)));
  const double lift = shortfall(puppet, free);
  footing.pelvis_shift.y = std::max(std::lerp(footing.pelvis_shift.y, lift, on_hands), lift);
  std::array<Vec3, 2> hips, ankles;
  for (const int s : rig::sides) {
    const Puppet::Limb& leg = puppet.limbs[2 + s];
    const Affine& foot = free[leg.bones[2]];
    Vec3 moved = lerp(footing.pelvis_shift, plants[s].errors[frame], hold(s));
    const double sunk = -std::min({(foot * leg.heel).y, (foot * leg.ball).y, (foot * leg.tip).y}) - moved.y;
    moved.y += std::max(0.0, sunk);
    hips[s] = free[leg.bones[0]] * puppet.bones[leg.bones[0]].position;
    ankles[s] = foot * puppet.bones[leg.bones[2]].position + moved;
  }
  const Vec3 first_shift = footing.pelvis_shift;
  for (int round = 0; round < 40; ++round) {
    const int s = round % 2;
    const Vec3 span = ankles[s] - hips[s] - footing.pelvis_shift;
    const double excess = length(span) - poser.reach_of(2 + s);
    if (excess > 0 || !puppet.limbs[2 + s].bends) footing.pelvis_shift += unit(span) * (excess * hold(s));
  }
  for (const int s : rig::sides) footing.ankles[s] = ankles[s] + (footing.pelvis_shift - first_shift) * (1 - hold(s));
  return footing;
}

/// The right hand goes to the weapon, which is drawn toward the body if either arm is too short for that.
void join_hands(const Puppet& puppet, const PuppetPoser& poser, const std::vector<Affine>& apart,
                const std::array<Vec3, 2>& grip, Footing& footing) {
  constexpr int rounds = 60;
  const auto joint = [&](int side, int part) {
    const int bone = puppet.limbs[side].bones[part];
    return apart[bone] * puppet.bones[bone].position;
  };
  const auto held = [&](int side) { return apart[puppet.limbs[side].bones[2]] * grip[side]; };
  const std::array wrists{joint(rig::left, 2), joint(rig::right, 2) + held(rig::left) - held(rig::right)};
  Vec3 shift;
  for (int round = 0; round < rounds; ++round) {
    const int side = 1 - round % 2;
    const Vec3 span = wrists[side] + shift - joint(side, 0);
    shift -= unit(span) * std::max(0.0, length(span) - 0.995 * poser.reach_of(side));
  }
  for (const int side : rig::sides) footing.wrists[side] = wrists[side] + shift;
}

}  // namespace

std::vector<std::vector<Affine>> perform(const Puppet& puppet, std::span<const motion::Posture> postures) {
  const PuppetPoser poser(puppet);
  std::vector<std::vector<Affine>> frames(postures.size());
  parallel_for(size_of(frames), [&](int i) { frames[i] = poser.pose(postures[i], {}); });
  const std::array plants{find_plants(puppet.limbs[2], rig::left, postures, frames, poser.travel_scale()),
                          find_plants(puppet.limbs[3], rig::right, postures, frames, poser.travel_scale())};
  parallel_for(size_of(frames), [&](int i) {
    Footing footing = find_footing(puppet, poser, frames[i], postures[i], plants, i);
    frames[i] = poser.pose(postures[i], footing);
    if (!puppet.shared_grip) return;
    join_hands(puppet, poser, frames[i], *puppet.shared_grip, footing);
    frames[i] = poser.pose(postures[i], footing);
  });
  return frames;
}

}  // namespace charpipe::exchange
