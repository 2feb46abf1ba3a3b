// The characters that people bring, each as one oddity on the sample.
#include <set>

#include "charpipe/fit/check_fighter.hpp"
#include "charpipe/fit/complete.hpp"
#include "charpipe/source/load.hpp"
#include "charpipe/source/subdivide.hpp"
#include "compare/compare.hpp"
#include "support/formats.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

/// Completed, bound and checked, as `import` does.
struct Imported {
  Diagnostics diagnostics;
  fit::Character character;

  explicit Imported(source::Scene scene, const fit::CharacterOptions& options = {}) {
    fit::complete_scene(scene, options, diagnostics);
    character = fit::make_character(scene, options, diagnostics);
    fit::check_fighter(character, fighter_of(character), diagnostics);
  }
  double overlap() const { return least_overlap(character, sample_character()); }
  std::string left_out() const {
    Strings names;
    for (const fit::SurfaceReport& surface : character.surfaces) {
      if (!surface.skipped.empty()) names.push_back(surface.name + ": " + surface.skipped);
    }
    return join(names, "; ");
  }
  /// The segments that the vertices of a mesh mainly follow.
  std::set<int> followed_by(const std::string& name) const {
    std::set<int> segments;
    for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
      if (character.surfaces[character.mesh.surfaces[vertex]].name == name)
        segments.insert(character.binding.regions[anatomy::heaviest(character.mesh.shares[vertex])].segment);
    }
    return segments;
  }
};

source::Scene body_alone(const sample::Options& options = {}) {
  source::Scene scene = sample::make_fighter(options);
  scene.meshes.resize(1);
  return scene;
}

/// Six boxes side by side under one node, with the arms down, facing +Z.
source::Scene block_figure(const Strings& names) {
  source::Scene scene;
  scene.nodes.push_back({"figure"});
  add_box(scene, names[0], "figure", {0, 1.75, 0}, {0.25, 0.25, 0.25});
  add_box(scene, names[1], "figure", {0, 1.125, 0}, {0.25, 0.375, 0.125});
  for (const int side : rig::sides) {
    const double sign = side == rig::left ? 1 : -1;
    add_box(scene, names[2 + side], "figure", {0.375 * sign, 1.125, 0}, {0.125, 0.375, 0.125});
    add_box(scene, names[4 + side], "figure", {0.125 * sign, 0.375, 0}, {0.125, 0.375, 0.125});
  }
  return scene;
}

}  // namespace

TEST_CASE("of several bodies on one skeleton one is drawn, and another can be chosen") {
  source::Scene scene = body_alone();
  for (const char* name : {"Monk", "Thief"}) {
    source::Mesh other = scene.meshes[0];
    other.name = name;
    other.node = add_bone(scene, name, "Ronin", {});
    scene.nodes.back().is_joint = false;
    for (Vec3& position : other.positions) position.z *= 1.2;
    scene.meshes.push_back(other);
  }
  const Imported first(scene), chosen(scene, {.character = "thief"});
  CHECK(summary(first.diagnostics) == "warning mesh.several-bodies");
  CHECK(first.left_out() == "Monk: another character; Thief: another character");
  CHECK(summary(chosen.diagnostics).empty());
  CHECK(chosen.left_out() == "Body: another character; Monk: another character");
  CHECK(failure_of([&] { Imported(scene, {.character = "Mnok"}); }).hint == "did you mean 'Monk'?");
}

TEST_CASE("collision shapes and attachment markers are not drawn") {
  source::Scene scene = sample::make_fighter();
  add_box(scene, "UCX_Body_00", "pelvis", {0, 1, 0}, {0.3, 0.3, 0.3});
  add_box(scene, "Cube", "pelvis", {0, 0.9, 0}, {0.4, 0.95, 0.3});
  add_box(scene, "Hat_Att", "head", position_of(scene, "head") + y_axis * 0.3, {0.04, 0.04, 0.04});
  const Imported made(scene);
  CHECK(made.left_out() == "UCX_Body_00: a collision shape; Cube: a collision shape; Hat_Att: an attachment marker");
  CHECK(made.overlap() == 1);
}

TEST_CASE("a hand keeps one of the props that are stacked in it") {
  source::Scene scene = body_alone();
  for (const char* name : {"Axe", "Staff"})
    add_box(scene, name, "hand.R", position_of(scene, "hand.R"), {0.02, 0.02, 0.5});
  const Imported made(scene);
  CHECK(made.left_out() == "Staff: a spare prop");
  CHECK(made.diagnostics.has("mesh.stacked-props"));
  CHECK(Imported(scene, {.include = {"Staff"}}).left_out() == "Axe: a spare prop");
}

TEST_CASE("a prop on a control bone follows the hand that it lies in, or is left out") {
  const auto with_spear_at = [](Vec3 off_the_hand) {
    source::Scene scene = body_alone();
    const Vec3 at = position_of(scene, "hand.R") + off_the_hand;
    const int control = add_bone(scene, "Prop1", "Ronin", at);
    source::Mesh& spear = add_box(scene, "Spear", "Prop1", at, {0.02, 0.02, 0.6});
    spear.joints = {{control}, scene.meshes[0].joints[0]};
    spear.weights.assign(8, {0, 1});
    spear.weight_starts = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    return Imported(scene);
  };
  CHECK(with_spear_at({}).followed_by("Spear") == std::set{rig::segment::hand[rig::right]});
  const Imported apart = with_spear_at({-0.5, 0, 0});
  CHECK(apart.followed_by("Spear").empty());
  CHECK(apart.diagnostics.has("mesh.floating"));
}

TEST_CASE("each box of a blocky figure is its limb, named or not") {
  namespace segment = rig::segment;
  const Imported named(block_figure({"head", "body", "armLeft", "armRight", "legLeft", "legRight"}));
  CHECK(summary(named.diagnostics) == "warning roles.synthesised");
  const auto arm = [](int s) { return std::set{segment::upper_arm[s], segment::forearm[s], segment::hand[s]}; };
  CHECK(named.followed_by("armLeft") == arm(rig::left));
  CHECK(named.followed_by("armRight") == arm(rig::right));
  CHECK(named.followed_by("head") == std::set{segment::head});
  CHECK(named.followed_by("legLeft").contains(segment::shin[rig::left]));
  const Imported numbered(block_figure({"1", "2", "3", "4", "5", "6"}));
  CHECK(summary(numbered.diagnostics) == "warning roles.facing, warning roles.synthesised");
  CHECK(least_overlap(numbered.character, named.character) > 0.99);
}

TEST_CASE("a mesh with no weights is weighted to the skeleton beside it") {
  source::Scene scene = body_alone();
  scene.meshes[0].joints.clear();
  scene.meshes[0].weights.clear();
  const Imported made(scene);
  CHECK(summary(made.diagnostics).empty());
  CHECK(least_overlap(made.character, Imported(body_alone()).character) > 0.9);
}

TEST_CASE("a body that was exported without its skin is weighted, and one that is left out is missed") {
  source::Scene scene = sample::make_fighter();
  source::Mesh shoes = scene.meshes[0];
  std::erase_if(shoes.faces, [&](const source::Face& face) { return shoes.positions[face[0]].y > 0.3; });
  shoes = source::with_faces(shoes, shoes.faces);
  shoes.name = "Shoes";
  scene.meshes.push_back(shoes);
  scene.meshes[0].joints.clear();
  scene.meshes[0].weights.clear();
  add_box(scene, "Floor", "Ronin", {}, {2, 0.01, 2});
  const Imported made(scene);
  CHECK(made.diagnostics.has("mesh.attached"));
  CHECK(made.left_out() == "Floor: not attached to the skeleton");
  CHECK(made.overlap() > 0.9);
  CHECK(Imported(scene, {.exclude = {"Body"}}).diagnostics.has("mesh.missing"));
}

TEST_CASE("a stout body is redrawn until its limbs show, and an ordinary one is left alone") {
  const fit::CharacterOptions automatic{.proportions = std::nullopt};
  CHECK(Imported(sample::make_fighter(), automatic).overlap() == 1);
  const source::Scene chibi = body_alone({.leg_scale = 0.4, .arm_scale = 0.55, .head_scale = 3});
  const Imported own(chibi), redrawn(chibi, automatic), whole(chibi, {.proportions = 1});
  CHECK(own.diagnostics.has("body.limbs-hidden"));
  CHECK(redrawn.diagnostics.has("body.proportions"));
  CHECK(summary(redrawn.diagnostics).empty());
  CHECK(redrawn.character.limb_clearance >= 0.72);
  CHECK(whole.character.limb_clearance > redrawn.character.limb_clearance);
  CHECK_FALSE(whole.diagnostics.has("body.sinks"));
}

TEST_CASE("a hand whose flesh follows the trunk is reported as torn") {
  source::Scene scene = body_alone();
  source::Mesh& body = scene.meshes[0];
  const Vec3 wrist = position_of(scene, "hand.L");
  for (int vertex = 0; vertex < size_of(body.positions); ++vertex) {
    for (int i = body.weight_starts[vertex];
         i < body.weight_starts[vertex + 1] && distance(body.positions[vertex], wrist) < 0.2; ++i)
      body.weights[i].joint = sample::node_named(scene, "chest") - 1;
  }
  CHECK(Imported(scene).diagnostics.has("mesh.torn"));
}

TEST_CASE("a tail or a cape on a bare mesh moves no joint, and follows no leg") {
  const source::Scene artists = body_alone();
  const auto with = [&](const std::vector<std::pair<Vec3, Vec3>>& boxes) {
    source::Scene scene = compare::stripped(artists);
    const int first = size_of(scene.meshes[0].positions);
    for (const auto& [center, half_size] : boxes) {
      const source::Mesh box = add_box(scene, "part", "Body", center, half_size);
      scene.meshes.pop_back();
      source::Mesh& body = scene.meshes[0];
      const int count = size_of(body.positions);
      for (const Vec3 position : box.positions) body.positions.push_back(position + center);
      for (const source::Face& face : box.faces)
        body.faces.push_back({count + face[0], count + face[1], count + face[2]});
    }
    REQUIRE(size_of(scene.meshes[0].positions) > first);
    return scene;
  };
  Diagnostics diagnostics;
  source::Scene plain = compare::stripped(artists);
  fit::complete_scene(plain, {}, diagnostics);
  for (source::Scene scene :
       {with({{{0, 0.93, -0.17}, {0.025, 0.025, 0.12}}, {{0, 0.54, -0.28}, {0.025, 0.41, 0.025}}}),
        with({{{0, 0.95, -0.2}, {0.24, 0.48, 0.006}}})}) {
    fit::complete_scene(scene, {}, diagnostics);
    for (const char* joint : {"Head", "LeftUpperLeg", "RightLowerLeg", "LeftHand"})
      CHECK(distance(position_of(scene, joint), position_of(plain, joint)) < 0.05);
    int on_legs = 0, behind = 0;
    for (const source::Mesh& mesh : scene.meshes) {
      for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
        if (mesh.positions[vertex].z > -0.19) continue;
        ++behind;
        for (const source::Weight& weight : mesh.weights_of(vertex)) {
          const std::string& bone = scene.nodes[mesh.joints[weight.joint].node].name;
          on_legs += weight.value > 0.05 && (contains(bone, "Leg") || contains(bone, "Foot")) ? 1 : 0;
        }
      }
    }
    CHECK(behind > 0);
    CHECK(on_legs == 0);
  }
}

TEST_CASE("a card is cut to what its texture paints, and a missing texture is no error") {
  const Workspace here;
  here.write("a.mesh.ascii",
             "0\n1\n7_hair_1\n1\n1\nC:\\art\\Hair.tga\n0\n4\n"
             "0 0 0\n0 0 1\n255\n0 0\n1 0 0\n0 0 1\n255\n1 0\n1 1 0\n0 0 1\n255\n1 1\n0 1 0\n0 0 1\n255\n0 1\n2\n0 1 "
             "2\n0 2 3\n");
  const auto left_edge = [&](bool cuts) {
    Diagnostics diagnostics;
    const source::Scene scene = source::load_scene(here / "a.mesh.ascii", {.cuts_clear_parts = cuts}, diagnostics);
    Box box;
    for (const source::Face& face : scene.meshes.at(0).faces) box.add(scene.meshes[0].positions[face[0]]);
    CHECK(summary(diagnostics).empty());
    return box.low.x;
  };
  CHECK(left_edge(true) == 0);
  here.write("hair.TGA", half_clear_tga());
  CHECK(std::abs(left_edge(true) - 0.5) < 0.03);
  CHECK(left_edge(false) == 0);
}

TEST_CASE("a value that is not a number stops a file only if it moves something") {
  const auto with_nan_on = [](const std::string& bone, Diagnostics& diagnostics) {
    source::Scene scene = sample::make_fighter();
    add_bone(scene, "Socket", "hand.L", {});
    scene.animations[1].tracks.push_back(
        {.node = sample::node_named(scene, bone), .seconds = {0, 1}, .values = {0, 0, 0, NAN, 0, 0}});
    return scene_of("a.glb", sample::to_glb(scene), diagnostics);
  };
  Diagnostics diagnostics;
  CHECK(strikes_in(take_of(with_nan_on("Socket", diagnostics), {"Kick"})) == "front kick right_foot");
  CHECK(summary(diagnostics) == "warning source.not-a-number");
  CHECK(failure_of([&] { with_nan_on("hand.L", diagnostics); }).code == "source.invalid");
}

}  // namespace charpipe::test
