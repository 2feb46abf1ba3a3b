#include <random>

#include "charpipe/motion/attack.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

using namespace rig;

motion::Take clip_take(const std::vector<Pose>& poses) {
  std::vector<motion::Posture> postures;
  postures.reserve(poses.size());
  for (const Pose& pose : poses) postures.push_back(motion::to_posture(pose));
  return motion::native_take(postures, 60, motion::Take::Origin::clip);
}

template <class Change>
motion::Take changed_take(const Change& change) {
  motion::Take take = sample_take();
  for (int i = 0; i < take.count(); ++i) change(take.postures[i], take.seconds_of(i));
  return take;
}

Vec3 striking_point(const motion::Motion& motion) {
  const motion::Blow& blow = motion.blows.at(0);
  const Pose& pose = motion.poses[blow.frame];
  return pose[(blow.strike.limb.is_foot ? point::ankle : point::wrist)[blow.strike.limb.side]] - pose[point::pivot];
}

}  // namespace

TEST_CASE("a strike passes every check, and flies at the opponent") {
  for (const int number : {1, 2}) {
    const motion::Motion move = motion_of(sample_take(), {.strike = number});
    CHECK(failures(move).empty());
    CHECK(striking_point(move).x > 90);
    CHECK(std::abs(striking_point(move).z) < 3);
    CHECK(move.blows[0].first_active < move.blows[0].frame + 1);
    CHECK(move.blows[0].last_active > move.blows[0].frame + 2);
  }
}

TEST_CASE("each step of the clean-up has a switch, and mends what it says") {
  CHECK(failures(motion_of(sample_take(), {.strike = 2, .guard = false})) == "ends");
  CHECK(contains(failures(motion_of(sample_take(), {.strike = 2, .plant = false})), "skate"));
  CHECK(std::abs(striking_point(motion_of(sample_take(), {.strike = 1, .turn = false})).z) > 10);
  const motion::Take hugging = changed_take([](motion::Posture& posture, double) {
    posture.arms[left].end = posture.pivot + posture.stomach.a * 45 + posture.chest.b * 6;
  });
  CHECK(failures(motion_of(hugging, {.clearance = false})) == "arms");
  CHECK(failures(motion_of(hugging, {})).empty());
  const motion::Take toppled = changed_take([](motion::Posture& posture, double seconds) {
    posture = turned(posture, rotation(z_axis, radians(96) * smoothstep(0.2, 1, seconds)));
  });
  CHECK(contains(failures(motion_of(toppled, {.floor = false})), "floor"));
  CHECK(failures(motion_of(toppled, {})).empty());
}

TEST_CASE("a foot that must turn pivots on its ball") {
  const motion::Motion move = motion_of(sample_take(), {.strike = 2});
  const Pose &first = move.poses[0], &kicking = move.poses[move.blows[0].frame];
  CHECK(distance(first[point::toe[left]], kicking[point::toe[left]]) < 0.01);
  CHECK(distance(first[point::heel[left]], kicking[point::heel[left]]) > 5);
}

TEST_CASE("a sudden roll of an elbow is spread out") {
  const motion::Take flipping = changed_take([](motion::Posture& posture, double seconds) {
    if (seconds > 0.7) posture.arms[left].bend = -posture.arms[left].bend;
  });
  CHECK(contains(failures(motion_of(flipping, {.raw = true})), "flip"));
  CHECK(failures(motion_of(flipping, {})).empty());
}

TEST_CASE("hit times follow every change of timing") {
  const motion::Motion usual = motion_of(sample_take(), {.strike = 2, .hold = 0, .intro = 0.2, .outro = 0.3});
  const int frame = usual.blows[0].frame;
  const motion::Motion later = motion_of(sample_take(), {.strike = 2, .hold = 0, .intro = 0.5, .outro = 0.3});
  const motion::Motion held = motion_of(sample_take(), {.strike = 2, .hold = 0.2, .intro = 0.2, .outro = 0.3});
  const motion::Motion slow =
      motion_of(sample_take(), {.strike = 2, .speed = 0.5, .hold = 0, .intro = 0.2, .outro = 0.3});
  CHECK(std::abs(later.blows[0].frame - frame - 18) <= 1);
  CHECK(std::abs(held.last_frame() - usual.last_frame() - 12) <= 1);
  CHECK(held.blows[0].last_active >= held.blows[0].frame + 12);
  CHECK(std::abs(slow.blows[0].frame - 12 - 2 * (frame - 12)) <= 2);
  for (const motion::Motion* each : {&later, &held, &slow}) {
    CHECK(distance(striking_point(*each), striking_point(usual)) < 10);
    CHECK(std::abs(each->frame_of(each->blows[0].strike.seconds) - each->blows[0].frame) <= 1);
  }
}

TEST_CASE("any contract is met to the frame, without going back in time") {
  std::mt19937 random(7);
  const auto between = [&](double low, double high) { return low + (high - low) * (random() % 1000) / 1000; };
  for (int round = 0; round < 30; ++round) {
    const double windup = between(0.25, 1.2), contact = between(0.04, 0.4), recovery = between(0.3, 1.2);
    const motion::Motion move = motion_of(
        sample_take(), {.strike = 1 + round % 2, .mirror = round % 3 == 0, .contract = {windup, contact, recovery}});
    INFO(fmt::format("{} {} {}", windup, contact, recovery));
    CHECK(std::abs(move.blows[0].frame - 60 * windup) <= 0.5);
    CHECK(std::abs(move.blows[0].last_active + 1 - 60 * (windup + contact)) <= 0.5);
    CHECK(std::abs(move.last_frame() - 60 * (windup + contact + recovery)) <= 0.5);
    CHECK(striking_point(move).x > 90);
    CHECK(std::is_sorted(move.source_seconds.begin(), move.source_seconds.end()));
    CHECK(failures(move).empty());
  }
}

TEST_CASE("mirroring twice restores a raw clip, and a mirrored kick hits with the other leg") {
  const std::vector<Pose> original = motion_of(sample_take(), {.raw = true}).poses;
  const std::vector<Pose> once = motion_of(sample_take(), {.mirror = true, .raw = true}).poses;
  CHECK(difference(once, original) > 100);
  CHECK(difference(motion_of(clip_take(once), {.mirror = true, .raw = true}).poses, original) < 0.05);
  const motion::Motion kick = motion_of(sample_take(), {.strike = 2, .mirror = true});
  CHECK(failures(kick).empty());
  CHECK(join(motion::attack_of(kick.blows[0]).edges) == "EThigh_1, ECalf_1, EInstep_1, EToe_1, EFoot_1");
  CHECK(striking_point(kick).x > 90);
}

TEST_CASE("in place, a loop and another stance each end as they should") {
  CHECK(motion_of(sample_take(), {.strike = 2, .mirror = true}).poses.back()[point::pivot].x > 20);
  const motion::Motion in_place = motion_of(sample_take(), {.strike = 2, .mirror = true, .in_place = true});
  CHECK(distance(in_place.poses.back()[point::pivot], in_place.poses[0][point::pivot]) < 1e-6);
  CHECK(failures(in_place).empty());
  const motion::Motion loop = motion_of(sample_take(), {.to = 0.7, .loop = true});
  CHECK(failures(loop, {.loops = true}).empty());
  CHECK(failures(loop) == "ends");
  const motion::Posture stance = motion::stance_from(sample_take(), 0);
  const motion::Motion other = motion_of(sample_take(), {.strike = 2, .stance = stance});
  CHECK(failures(other, {.stance = motion::to_points(stance)}).empty());
  CHECK(failures(other) == "ends");
}

TEST_CASE("a cut by hand takes its hits, and one outside the take is refused") {
  const auto refusal = [](const motion::MotionOptions& options) {
    return failure_of([&] { motion_of(sample_take(), options); }).code;
  };
  CHECK(motion_of(sample_take(), {}).blows.size() == 2);
  const motion::Motion cut = motion_of(sample_take(), {.from = 0.9, .to = 1.7, .hits = {{{1.28}}}});
  CHECK(to_string(cut.blows.at(0).strike.limb) == "right_foot");
  CHECK(failures(cut).empty());
  CHECK(refusal({.strike = 3}) == "move.strike");
  CHECK(refusal({.from = 1, .to = 0.5}) == "move.cut");
  CHECK(refusal({.to = 9}) == "move.cut");
  CHECK(refusal({.from = 1, .hits = {{{0.3}}}}) == "move.cut");
  CHECK(refusal({.from = 0.5, .to = 0.8, .contract = {0.2}}) == "move.no-strike");
}

TEST_CASE("each check names its worst frame and point") {
  const auto worst = [](std::string_view name, const std::function<void(Pose&)>& damage) {
    std::vector<Pose> poses(9, guard_pose());
    damage(poses[name == "ends" ? 8 : 5]);
    for (const motion::Measure& measure : motion::measure_motion(poses, {})) {
      if (measure.name == name && !measure.passes())
        return fmt::format("{:.0f} {} {}", measure.value, measure.frame, measure.point);
    }
    return std::string("passes");
  };
  const auto slide = [](Pose& pose) {
    for (const Pair pair : {point::heel, point::toe, point::toe_tip, point::toe_side}) pose[pair[left]].x += 2;
  };
  CHECK(worst("ends", [](Pose& pose) { pose[point::top].x += 3; }) == "3 8 NTop");
  CHECK(worst("drift", slide).starts_with("4 6 "));
  CHECK(worst("skate", [](Pose& pose) { pose[point::toe_tip[right]].z += 5; }) == "5 5 NToeTip_2");
  CHECK(worst("drift", [](Pose& pose) { pose[point::toe_tip[right]].z += 5; }) == "passes");
  CHECK(worst("flip", [](Pose& pose) { pose[point::top] = lerp(pose[point::top], pose[point::head], 2); }) ==
        "180 5 EHead");
  CHECK(worst("fold", [](Pose& pose) { pose[point::ankle[left]] = pose[point::hip[left]] + x_axis * 9; }) ==
        "9 5 NAnkle_1");
  CHECK(worst("floor", [](Pose& pose) { pose[point::knee[right]].y = -6; }) == "-6 5 NKnee_2");
  CHECK(worst("arms", [](Pose& pose) { pose[point::wrist[left]] = pose[point::chest]; }) == "19 5 NWrist_1");
  CHECK(worst("stretch", [](Pose& pose) { pose[point::top] = lerp(pose[point::head], pose[point::top], 1.1); }) ==
        "10 5 EHead");
}

TEST_CASE("reach is where the striking edge just touches the guard's capsules") {
  Pose pose = guard_pose();
  const Vec3 belly = guard_pose()[point::stomach];
  pose[point::elbow[left]] = {100, belly.y, 0};
  pose[point::wrist[left]] = {145, belly.y, 0};
  // The forearm's radius is 3 and the stomach's 16; the opponent is our mirror image.
  CHECK(std::abs(motion::farthest_contact(std::array{pose}, {"EForearm_1"}).value_or(0) - (145 + 19 + belly.x)) < 0.3);
  pose[point::elbow[left]].y = pose[point::wrist[left]].y = 260;
  CHECK_FALSE(motion::farthest_contact(std::array{pose}, {"EForearm_1"}));
}

}  // namespace charpipe::test
