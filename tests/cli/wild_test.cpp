// The public files and small cases of the reference material, with no flags.
#include "charpipe/fit/complete.hpp"
#include "charpipe/source/load.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

fit::Character character_in(const std::string& name) {
  Diagnostics diagnostics;
  source::Scene scene = source::load_scene(
      shared_path(name), {.tracks = false, .worker = binary_path(), .cuts_clear_parts = true}, diagnostics);
  fit::complete_scene(scene, {}, diagnostics);
  return fit::make_character(scene, {}, diagnostics);
}

}  // namespace

TEST_CASE("each small case gives the fighter of its plain twin") {
  NEEDS_SHARED();
  const fit::Character plain = character_in("cases/plain.gltf");
  for (const std::string_view name :
       words("same_finger_names.fbx collision_hull.fbx attachment_marks.fbx shape_off.fbx "
             "second_scene.gltf nan_unused_bind.gltf figure.mesh.ascii figure.smd")) {
    INFO(name);
    CHECK(least_overlap(character_in(fmt::format("cases/{}", name)), plain) >= 0.95);
  }
  CHECK(least_overlap(character_in("cases/shape_on.fbx"), character_in("cases/plain_stout.gltf")) >= 0.95);
  CHECK(least_overlap(character_in("cases/hair_cutout.gltf"), character_in("cases/hair_cutout_twin.gltf")) >= 0.9);
}

TEST_CASE("each small take is the kick") {
  NEEDS_SHARED();
  for (const std::string_view name : words("plain.bvh kick.smd post_rotation.fbx still_first_take.fbx "
                                           "nan_socket_keys.gltf run_together.bvh turned_for_a_frame.bvh")) {
    INFO(name);
    Diagnostics diagnostics;
    const motion::Take take = take_of(source::load_scene(shared_path(fmt::format("cases/{}", name)), {}, diagnostics));
    REQUIRE(strikes_in(take) == "front kick right_foot");
    CHECK(std::abs(motion::find_strikes(take)[0].seconds - 0.48) < 0.05);
  }
}

TEST_CASE("odd rigs get the right bones") {
  NEEDS_SHARED();
  namespace role = anatomy::role;
  const std::vector<std::tuple<const char*, int, const char*>> expected{
      {"cases/max_helper_bones.fbx", role::upper_arm[0], "Bip01 L UpperArm"},
      {"cases/spanish_names.gltf", role::upper_arm[0], "brazo izquierdo"},
      {"cases/block_groups.gltf", role::thigh[0], "left_leg"},
      {"wild/gene.pmd", role::shin[0], "左ひざ"},
      {"wild/marine_6100.fbx", role::forearm[0], "L_Elbow"},
      {"wild/rigify_skeleton.glb", role::head, "DEF-spine.006"},
      {"wild/skeleton_minion.glb", role::upper_arm[0], "Skele_LeftArm_03"},
      {"wild/quat_skeleton.fbx", role::upper_arm[0], "L.UpperLeg.001"}};
  for (const auto& [file, index, bone] : expected) {
    const fit::Character character = character_in(file);
    CHECK(character.armature.bones[character.roles[index]].name == bone);
  }
}

TEST_CASE("plants, props and still takes are refused") {
  NEEDS_SHARED();
  const Workspace here;
  for (const std::string name : {"quat_grass.fbx", "quat_pine_tree.fbx", "quat_staff.fbx"}) {
    const Outcome outcome = here.run({"import", shared_path("wild/" + name)});
    CHECK(outcome.has("body.not-humanoid"));
    CHECK(outcome.json["result"]["verdict"].text() == "refused");
  }
  CHECK(here.run({"retarget", shared_path("wild/rocketbox_still_take.fbx"), "--output", "a"}).has("take.no-motion"));
  CHECK(here.names().empty());
}

TEST_CASE("captures of every kind in the wild become takes") {
  NEEDS_SHARED();
  for (const std::string_view name : words("gene_afraid.vmd cmu_02_01.amc upper_body.c3d legs_clusters.c3d "
                                           "french_labels.c3d joint_points.c3d segment_rotations.c3d")) {
    INFO(name);
    Diagnostics diagnostics;
    const motion::Take take = motion::make_take(
        source::load_scene(shared_path(fmt::format("wild/{}", name)), {}, diagnostics), {}, diagnostics);
    CHECK(diagnostics.has("take.half-body") == is_one_of(name, "upper_body.c3d legs_clusters.c3d"));
    CHECK(take.postures[take.count() / 2].pelvis.a.y > 0.5);
    if (name == "joint_points.c3d") CHECK(take.mapping["left_ankle"].text() == "LeftFoot");
  }
}

}  // namespace charpipe::test
