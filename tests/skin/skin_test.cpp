#include "charpipe/motion/library.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/playback.hpp"
#include "charpipe/skin/visual_rig.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

using namespace rig;

skin::StandardPose standard(const Pose& pose) {
  skin::StandardPose result{};
  std::copy_n(pose.begin(), result.size(), result.begin());
  return result;
}

Proportions scaled(double factor) {
  Proportions proportions;
  for (int i = 0; i < segment::count; ++i) proportions.lengths[i] = native_length(i) * factor;
  return proportions;
}

Clip along_x(std::initializer_list<double> positions) {
  Clip clip(1);
  for (const double x : positions) clip.add({{x, 0, 0}});
  return clip;
}

std::vector<double> played(const skin::Playback& playback) {
  std::vector<double> positions(playback.tick_count());
  for (int tick = 0; tick < size_of(positions); ++tick) positions[tick] = rounded(playback.pose(tick)[0].x, 9);
  return positions;
}

}  // namespace

TEST_CASE("long limbs keep their lengths and short ones stretch in proportion") {
  const skin::StandardPose guard = standard(guard_pose());
  const skin::StandardPose longer = skin::solve_joints(guard, scaled(1.2)),
                           shorter = skin::solve_joints(guard, scaled(0.4));
  for (const int s : sides) {
    CHECK(std::abs(distance(longer[point::knee[s]], longer[point::hip[s]]) - 72) < 0.05);
    CHECK(std::abs(distance(longer[point::knee[s]], guard[point::ankle[s]]) - 72) < 0.05);
    CHECK(distance(shorter[point::elbow[s]], midpoint(shorter[point::shoulder[s]], guard[point::wrist[s]])) < 0.05);
  }
}

TEST_CASE("a collapsed pose still gives finite positions") {
  const Model model = fighter_of(sample_character());
  skin::Evaluator evaluator(model);
  const Pose& nodes = evaluator.still(Pose(point::count));
  CHECK(std::all_of(nodes.begin(), nodes.end(), [](Vec3 position) { return is_finite(position); }));
}

TEST_CASE("exchanged labels draw the same fighter") {
  const Model model = fighter_of(sample_character());
  const Pose& kick = motion::stock_pose("front kick");
  Pose exchanged = kick;
  for (int node = 0; node < point::count; ++node)
    exchanged[node] = kick[model.twin(node) < 0 ? node : model.twin(node)];
  skin::Evaluator evaluator(model);
  const Pose expected = evaluator.still(kick), drawn = evaluator.still(exchanged);
  CHECK(std::equal(expected.begin() + point::count, expected.end(), drawn.begin() + point::count));
}

TEST_CASE("the side test keeps its choice near edge-on") {
  skin::SideMemory memory;
  const auto exchanged_at = [&](double side) {
    skin::StandardPose pose{};
    pose[point::neck] = y_axis;
    pose[point::chest_front] = x_axis;
    pose[point::shoulder[left]] = {std::sqrt(1 - side * side), 0, -side};
    skin::correct_sides(pose, memory);
    return memory.arms_exchanged;
  };
  CHECK(exchanged_at(-0.05));
  CHECK(exchanged_at(0.14));
  CHECK_FALSE(exchanged_at(0.16));
  CHECK_FALSE(exchanged_at(-0.14));
  CHECK(exchanged_at(-0.16));
}

TEST_CASE("a spring steps by the game's formula and snaps after a jump") {
  const Spring spring{.direction = x_axis, .length = 10, .stiffness = 0.25, .damping = 0.5};
  skin::SpringState state;
  skin::step_spring(spring, {}, state);
  CHECK(state.tip == Vec3{10, 0, 0});
  // Gravity takes the tip to (10, -0.33); a quarter of the way back is (10, -0.2475); then the length is restored.
  const Affine frame = skin::step_spring(spring, {}, state);
  CHECK(distance(state.tip, {9.996939, -0.247424, 0}) < 1e-6);
  CHECK(distance(frame * Vec3{10, 0, 0}, state.tip) < 1e-9);
  // Half the velocity is kept: (9.995408, -0.701136), then (9.996556, -0.525852).
  skin::step_spring(spring, {}, state);
  CHECK(distance(state.tip, {9.986193, -0.525307, 0}) < 1e-5);
  skin::step_spring(spring, {{}, {0, 0, 30.1}}, state);
  CHECK(state.tip == Vec3{10, 0, 30.1});
}

TEST_CASE("where the runtime and the offline tool differ the runtime is drawn") {
  Model model = fighter_of(sample_character());
  const int on_pelvis = model.add_node({.name = "OnPelvis",
                                        .kind = Node::Kind::skinned,
                                        .influences = {{.local = {3, 4, 5}, .segment = segment::pelvis}}});
  const Influence at_top{
      .kind = Influence::Kind::relative, .start = point::head, .end = point::top, .weight = 0.5, .along = 1};
  const int mixed =
      model.add_node({.name = "Mixed",
                      .kind = Node::Kind::skinned,
                      .influences = {{.weight = 0.5, .local = {3, 4, 5}, .segment = segment::pelvis}, at_top}});
  const int untracked = model.add_node(
      {.name = "Untracked",
       .kind = Node::Kind::skinned,
       .influences = {{.kind = Influence::Kind::relative, .start = point::top, .end = point::toe[left]}}});
  skin::Evaluator evaluator(model);
  const Pose& nodes = evaluator.still(guard_pose());
  const Vec3 visual_top =
      skin::solve_joints(standard(guard_pose()), sample_character().binding.proportions)[point::top];
  CHECK(distance(nodes[mixed], midpoint(nodes[on_pelvis], reject(visual_top, z_axis))) < 1e-4);
  CHECK(nodes[untracked] == reject(guard_pose()[point::top], z_axis));
}

TEST_CASE("a loose point hangs from its edge") {
  Model model = standard_skeleton();
  model.begin_document("ribbon");
  const int tip = model.add_node({.name = "Tip", .position = {100, 300, 0}});
  model.add_edge({.name = "Thread", .end1 = point::top, .end2 = tip, .length = 20});
  CHECK(distance(skin::Evaluator(model).still(guard_pose())[tip], guard_pose()[point::top] - y_axis * 20) < 2);
}

TEST_CASE("playback follows the quadratic spline") {
  const Clip clip = along_x({0, 18, 54, 36});
  CHECK(played({clip, {}}) == std::vector<double>{0, 9, 36, 45});
  // With three ticks a sample, t = 1/3 weighs the two midpoints and the key by 4/9, 1/9 and 4/9.
  CHECK(played({clip, {2}}) == std::vector<double>{0, 0, 0, 1, 4, 9, 16, 25, 36, 45, 48, 45});
  const skin::Playback part(clip, {2, 1, 2});
  CHECK(part.tick_count() == 6);
  CHECK(part.sample_index(5) == 1);
  CHECK(skin::Playback(clip, {2}).sample_index(11) == 2);
  CHECK(played({clip, {0, 0, 0, true}}) == std::vector<double>{27, 9, 36, 45});
}

TEST_CASE("a move starts from the live pose and mirrors for facing left") {
  Model body;
  body.begin_document("");
  body.add_node({"Heel_1"});
  body.add_node({"Heel_2"});
  const Clip clip({{{10, 0, 1}, {-10, 0, 2}}, {{30, 0, 1}, {-10, 0, 2}}});
  // The lead-in keys are 4 - 2 and 4 + 2, so the first tick is 4/9 of 4, 4/9 of 6 and 1/9 of 8.
  const skin::Playback moving(clip, {2}, body, {{{4, 0, 1}, {0, 0, 2}}, {{2, 0, 0}, {}}});
  CHECK(std::abs(moving.pose(0)[0].x - 48.0 / 9) < 1e-9);

  const skin::Playback turned(clip, {}, body, {clip.pose(0), {}, true, 0});
  CHECK(turned.sides_exchanged());
  CHECK(turned.pose(1) == Pose{{10, 0, 2}, {-20, 0, 1}});
  CHECK_FALSE(skin::Playback(clip, {}, body, {skin::mirrored(clip.pose(0)), {}, true, 0}).sides_exchanged());
}

}  // namespace charpipe::test
