#include "charpipe/fit/complete.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "compare/compare.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

namespace role = anatomy::role;

std::vector<rig::Pose> some_poses() {
  return {motion::stock_pose("guard"), motion::stock_pose("front kick"), motion::stock_pose("cross")};
}

source::Scene rigged(source::Scene bare, const fit::CharacterOptions& options = {}) {
  Diagnostics diagnostics;
  REQUIRE(fit::complete_scene(bare, options, diagnostics).fitting);
  return bare;
}

source::Scene without_coat(const sample::Options& options = {}) {
  source::Scene scene = sample::make_fighter(options);
  scene.meshes.erase(scene.meshes.begin() + 1);
  return scene;
}

/// The names of the bones that move a vertex.
std::string bones_of(const source::Scene& scene, const source::Mesh& mesh, int vertex) {
  Strings names;
  for (const source::Weight& weight : mesh.weights_of(vertex))
    names.push_back(scene.nodes[mesh.joints[weight.joint].node].name);
  return join(names, " ");
}

std::string to_obj(const source::Scene& bare) {
  std::string text;
  int first = 1;
  for (const source::Mesh& mesh : bare.meshes) {
    for (const Vec3 at : mesh.positions) text += fmt::format("v {} {} {}\n", at.x, at.y, at.z);
    for (const source::Face& face : mesh.faces)
      text += fmt::format("f {} {} {}\n", first + face[0], first + face[1], first + face[2]);
    first += size_of(mesh.positions);
  }
  return text;
}

std::string to_stl(const source::Mesh& mesh) {
  std::string bytes(80, ' ');
  append(bytes, static_cast<std::uint32_t>(mesh.faces.size()));
  for (const source::Face& face : mesh.faces) {
    bytes.append(12, '\0');
    for (int i = 0; i < 9; ++i) append(bytes, static_cast<float>(mesh.positions[face[i / 3]][i % 3]));
    bytes.append(2, '\0');
  }
  return bytes;
}

std::string to_ply(const source::Mesh& mesh) {
  std::string text = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      mesh.positions.size(), mesh.faces.size());
  for (const Vec3 at : mesh.positions) text += fmt::format("{:.5f} {:.5f} {:.5f}\n", at.x, at.y, at.z);
  for (const source::Face& face : mesh.faces) text += fmt::format("3 {} {} {}\n", face[0], face[1], face[2]);
  return text;
}

}  // namespace

TEST_CASE("a bare mesh is rigged in any pose, axes and build") {
  const std::vector<sample::Options> variants{{},
                                              {.arm_drop_degrees = 0},
                                              {.arm_drop_degrees = 60},
                                              {.arm_drop_degrees = 78},
                                              {.arm_drop_degrees = 88},
                                              {.units_per_metre = 1000, .z_up = true, .heading_degrees = 180},
                                              {.units_per_metre = 0.01, .heading_degrees = 37},
                                              {.leg_scale = 0.55, .arm_scale = 0.75, .head_scale = 2.2},
                                              {.leg_scale = 1.3}};
  for (int i = 0; i < size_of(variants); ++i) {
    INFO(i);
    const source::Scene artists = without_coat(variants[i]);
    const compare::RiggingErrors errors =
        compare::measure_rigging(artists, rigged(compare::stripped(artists)), some_poses());
    CHECK(errors.facing_degrees < 5);
    CHECK(errors.mean_joint_share < 0.03);
  }
}

TEST_CASE("a mesh that is full of holes and lies upside down is rigged too") {
  source::Scene artists = without_coat();
  artists.nodes[0].local.axes = rotation(x_axis, pi);
  source::Scene bare = compare::stripped(artists);
  std::erase_if(bare.meshes[0].faces, [count = 0](const source::Face&) mutable { return ++count % 9 == 0; });
  CHECK(compare::measure_rigging(artists, rigged(bare), some_poses()).mean_joint_share < 0.03);
}

TEST_CASE("no weight leaks between the thighs, or between an arm and the ribs") {
  const source::Scene artists = without_coat({.arm_drop_degrees = 78}), ours = rigged(compare::stripped(artists));
  int leaks = 0;
  for (int vertex = 0; vertex < size_of(ours.meshes[0].positions); ++vertex) {
    const std::string truth = bones_of(artists, artists.meshes[0], vertex),
                      found = bones_of(ours, ours.meshes[0], vertex);
    const bool is_on_one_side = !contains(found, "Left") || !contains(found, "Right");
    const bool keeps_arms_apart =
        (truth != "spine" || !contains(found, "Arm")) &&
        (!truth.starts_with("forearm") || found.starts_with("Left") || found.starts_with("Right"));
    leaks += is_on_one_side && keeps_arms_apart &&
                     !((contains(truth, "shin.L") || truth == "thigh.L") && contains(found, "Right"))
                 ? 0
                 : 1;
  }
  CHECK(leaks == 0);
}

TEST_CASE("unweighted vertices of a rigged model are weighted through the body") {
  source::Scene scene = without_coat({.arm_drop_degrees = 70});
  source::Mesh& body = scene.meshes[0];
  const source::Mesh whole = body;
  body.weights.clear();
  for (int vertex = 0; vertex < size_of(body.positions); ++vertex) {
    const std::string bones = bones_of(scene, whole, vertex);
    if (!contains(bones, "arm.L") && !contains(bones, "thigh.R"))
      body.weights.insert(body.weights.end(), whole.weights_of(vertex).begin(), whole.weights_of(vertex).end());
    body.weight_starts[vertex + 1] = size_of(body.weights);
  }
  Diagnostics diagnostics;
  const fit::Character repaired = fit::make_character(scene, {}, diagnostics);
  CHECK(repaired.repaired_vertices > 100);
  CHECK(least_overlap(repaired, fit::make_character(without_coat({.arm_drop_degrees = 70}), {}, diagnostics)) > 0.97);
}

TEST_CASE("hints move joints, are mirrored, and can stand in for the shape") {
  const source::Scene artists = without_coat();
  const anatomy::JointHints all = compare::joints_of(artists);
  const Vec3 knee = all.joints.at(role::shin[rig::left]) + y_axis * 0.1;
  const source::Scene ours =
      rigged(compare::stripped(artists), {.joint_hints = {.joints = {{role::shin[rig::left], knee}}}});
  CHECK(distance(position_of(ours, "LeftLowerLeg"), knee) < 1e-6);
  CHECK(distance(position_of(ours, "RightLowerLeg"), {-knee.x, knee.y, knee.z}) < 0.01);
  CHECK(compare::measure_rigging(artists, rigged(compare::stripped(artists), {.joint_hints = all}), some_poses())
            .overlap > 0.93);
  CHECK(compare::measure_rigging(artists, rigged(compare::stripped(artists), {.joint_hints = {.forward = -z_axis}}),
                                 some_poses())
            .facing_degrees > 170);
}

TEST_CASE("a stand lowers the confidence, and a hint on the wrong side is refused") {
  source::Scene scene = compare::stripped(without_coat()), other = scene;
  add_box(scene, "Base", "Body", {0, -0.03, 0}, {0.4, 0.03, 0.4});
  Diagnostics diagnostics;
  fit::complete_scene(scene, {}, diagnostics);
  CHECK(diagnostics.has("rigging.low-confidence"));
  const fit::CharacterOptions crossed{.joint_hints = {.joints = {{role::thigh[rig::left], {-0.1, 0.9, 0}}}}};
  CHECK(failure_of([&] { fit::complete_scene(other, crossed, diagnostics); }).code == "rigging.settings");
}

TEST_CASE("what is not a humanoid is refused") {
  using Boxes = std::vector<std::pair<Vec3, Vec3>>;
  Boxes animal{{{0, 1, 0}, {0.2, 0.2, 0.7}}, {{0, 1.35, 0.8}, {0.1, 0.3, 0.15}}}, table{{{0, 1, 0}, {0.6, 0.03, 0.4}}};
  for (const Vec3 corner : {Vec3{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}}) {
    animal.push_back({{0.15 * corner.x, 0.45, 0.55 * corner.z}, {0.05, 0.45, 0.05}});
    table.push_back({{0.5 * corner.x, 0.5, 0.3 * corner.z}, {0.03, 0.5, 0.03}});
  }
  Boxes chair{{{0, 0.45, 0}, {0.22, 0.02, 0.22}}, {{0, 0.8, -0.2}, {0.2, 0.12, 0.015}}};
  for (const Vec3 corner : {Vec3{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}})
    chair.push_back(
        {{0.2 * corner.x, corner.z < 0 ? 0.4 : 0.22, 0.2 * corner.z}, {0.02, corner.z < 0 ? 0.4 : 0.22, 0.02}});
  for (const Boxes& boxes :
       {Boxes{{{}, {1, 1, 1}}}, Boxes{{{}, {1, 0, 1}}}, Boxes{{{}, {0.1, 2, 0.1}}}, animal, table, chair}) {
    source::Scene scene;
    scene.nodes.push_back({"root"});
    for (const auto& [center, half_size] : boxes) add_box(scene, "box", "root", center, half_size);
    Diagnostics diagnostics;
    INFO(boxes.size());
    CHECK(failure_of([&] { fit::complete_scene(scene, {}, diagnostics); }).code == "body.not-humanoid");
  }
}

TEST_CASE("OBJ, PLY and STL import with no flags, and export rigged") {
  const WithMod here;
  const source::Scene bare = compare::stripped(without_coat());
  here.write("a.OBJ", to_obj(bare));
  here.write("b.ply", to_ply(bare.meshes[0]));
  here.write("c.stl", to_stl(bare.meshes[0]));
  for (const char* name : {"a.OBJ", "b.ply", "c.stl"}) {
    const Outcome outcome = here.run({"import", name});
    CHECK(outcome.status == 0);
    CHECK(outcome.has("rigging.automatic"));
    CHECK(outcome.json["result"]["import"]["auto_rig"]["confidence"].number() >= 0.7);
  }
  REQUIRE(here.say("export c.stl --grow-cloth --clip builtin:jab --output rigged.glb").status == 0);
  REQUIRE(here.say("export hero.glb --auto-rig --grow-cloth --output again.glb").status == 0);
  CHECK(here.gltf_errors({"rigged.glb", "again.glb"}).empty());
  CHECK_FALSE(here.say("import rigged.glb").has("rigging.automatic"));
  CHECK(here.say("import hero.glb --auto-rig --output local.again").has("rigging.automatic"));

  here.edit("local.a/charpipe.json", "\"joints\": {}", R"("joints": {"head": [0, 1.5, 0]})");
  CHECK(here.say("build local.a").json["result"]["import"]["auto_rig"]["joints"]["head"][1].number() == 1.5);
  here.write("joints.json", R"({"left_elbow": [0, 1, 0]})");
  CHECK(here.say("import a.OBJ --joints joints.json --output local.no").has("json.key"));
  here.write("joints.json", R"({"head": [0, 1, 0]})");
  CHECK(here.say("import hero.glb --joints joints.json --output local.no").has("rigging.settings"));
}

TEST_CASE("grown cloth is never bound to a leg, can bend, and settles") {
  source::Scene scene = sample::make_fighter();
  const auto weighted_to_legs = [&] {
    int count = 0;
    for (int vertex = 0; vertex < size_of(scene.meshes[1].positions); ++vertex)
      count += contains(bones_of(scene, scene.meshes[1], vertex), "Leg") ? 1 : 0;
    return count;
  };
  Diagnostics diagnostics;
  CHECK(fit::complete_scene(scene, {.grow_cloth = true}, diagnostics).grown_chains.empty());
  scene = compare::stripped(scene);
  add_box(scene, "Cape", "Body", {0, 1.05, -0.2}, {0.2, 0.35, 0.005});
  CHECK(contains(join(fit::complete_scene(scene, {}, diagnostics).grown_chains), "cape"));
  CHECK(weighted_to_legs() > 0);
  const std::string chains = join(fit::complete_scene(scene, {.grow_cloth = true}, diagnostics).grown_chains);
  for (const char* kind : {"skirt", "hair"}) CHECK(contains(chains, kind));
  CHECK(weighted_to_legs() == 0);
  CHECK(scene.meshes.back().positions.size() > 80);
  const rig::Model fighter = fighter_of(fit::make_character(scene, {}, diagnostics));
  CHECK(fighter.documents.back().rest.value_or(rig::Rest{}).springs.size() > 8);
  CHECK(compare::measure_swing(fighter.documents.back(), std::vector(20, rig::guard_pose())).fastest_degrees < 0.1);
  const double in_a_kick = compare::measure_swing(fighter.documents.back(), kick_clip(60).poses()).farthest_degrees;
  CHECK((in_a_kick > 2 && in_a_kick < 45));
}

TEST_CASE("a skirt down to the ankles is draped on the legs, and grows no second pair") {
  source::Scene scene = without_coat();
  add_box(scene, "Skirt", "pelvis", {0, 0.55, 0}, {0.22, 0.42, 0.16});
  Diagnostics diagnostics;
  CHECK(fit::complete_scene(scene, {.grow_cloth = true}, diagnostics).grown_chains.empty());
  const source::Mesh& skirt = scene.meshes.back();
  CHECK(bones_of(scene, skirt, 0) == "shin.R");
  CHECK(bones_of(scene, skirt, 1) == "shin.L");
  CHECK(bones_of(scene, skirt, 2).starts_with("pelvis"));
}

TEST_CASE("trousers are not taken for a skirt") {
  source::Scene scene = without_coat();
  scene.materials[0].name = "Cloth";
  Diagnostics diagnostics;
  CHECK(fit::complete_scene(scene, {.grow_cloth = true}, diagnostics).grown_chains.empty());
}

TEST_CASE("the corpus's bare mannequin imports, and its animals are refused when stripped") {
  NEEDS_SHARED();
  const Workspace here;
  CHECK(here.run({"import", shared_path("corpus/models/unrigged_apose.glb"), "--strict"}).status == 0);
  for (const char* name : {"fox.glb", "horse.fbx"})
    CHECK(
        here.run({"import", shared_path(std::string("corpus/models/") + name), "--auto-rig"}).has("body.not-humanoid"));
}

}  // namespace charpipe::test
