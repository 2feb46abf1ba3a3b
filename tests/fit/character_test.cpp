#include "charpipe/motion/library.hpp"
#include "charpipe/motion/posture.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/source/subdivide.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

using anatomy::SurfaceClass;
using sample::node_named;
namespace segment = rig::segment;

struct Made {
  Diagnostics diagnostics;
  fit::Character character;

  explicit Made(const source::Scene& scene, const fit::CharacterOptions& options = {})
      : character(fit::make_character(scene, options, diagnostics)) {}
  double overlap() const { return least_overlap(character, sample_character()); }
  std::string last_skipped() const { return character.surfaces.back().skipped; }
};

/// The posed vertices that mainly follow a segment, in the fighter's own space.
Box posed_bounds(const fit::Character& character, const rig::Pose& pose, int wanted) {
  const rig::Model model = fighter_of(character);
  skin::Evaluator evaluator(model, skin::Depth::solid);
  const rig::Pose& nodes = evaluator.still(pose);
  Box box;
  for (int node = rig::point::count; node < size_of(nodes); ++node) {
    const rig::Influence& main = model.nodes[node].influences[0];
    if (main.segment == wanted && main.spring < 0) box.add(nodes[node]);
  }
  return box;
}

double fist_length(const fit::Character& character) {
  const rig::Pose& jab = motion::stock_pose("jab");
  return posed_bounds(character, jab, segment::hand[rig::left]).high.x - jab[rig::point::wrist[rig::left]].x;
}

}  // namespace

TEST_CASE("the sample on disk is the generator's") {
  const std::string stored = read_file(project_path("data/sample/ronin.glb")),
                    made = sample::to_glb(sample::make_fighter());
  const auto triangles_and_names = [](const std::string& glb) {
    const Json json = Json::parse(glb.substr(20, load<std::uint32_t>(glb, 12)), "glb");
    return json["bufferViews"].dump() + json["meshes"].dump() + json["animations"].dump();
  };
  CHECK(triangles_and_names(stored) == triangles_and_names(made));
}

TEST_CASE("failure kind 1: units and axes and heading do not change the silhouette") {
  for (const double units : {1.0, 100.0, 0.01}) {
    for (const bool z_up : {false, true}) {
      const Made made(sample::make_fighter(
          {.units_per_metre = units, .z_up = z_up, .heading_degrees = z_up ? 37 + units : 200 * units}));
      CHECK(made.overlap() > 0.9999);
    }
  }
}

TEST_CASE("the sample has a fighter's stature and stands on the floor in any proportions") {
  for (const sample::Options& options : {sample::Options{},
                                         {.arm_drop_degrees = 0},
                                         {.leg_scale = 0.3, .arm_scale = 0.7, .head_scale = 2.5},
                                         {.leg_scale = 1.4}}) {
    const Made made(sample::make_fighter(options));
    const auto& lengths = made.character.binding.proportions.lengths;
    CHECK(std::abs(lengths[0] + lengths[1] + lengths[2] + lengths[3] + lengths[4] + lengths[segment::thigh[0]] +
                   lengths[segment::shin[0]] - 238.998) < 0.01);
    for (const int foot : segment::foot)
      CHECK(std::abs(posed_bounds(made.character, rig::guard_pose(), foot).low.y) < 2.5);
    CHECK(made.diagnostics.has("body.legs-lengthened") == (options.leg_scale < 1));
  }
}

TEST_CASE("failure kind 2: a stored pose gives way to a bind pose that holds together") {
  source::Scene scene = sample::make_fighter();
  const std::vector<Affine> world = source::animated_pose(scene, scene.animations[1], 0.46);
  for (int node = 1; node < size_of(world); ++node)
    scene.nodes[node].local = inverse(world[scene.nodes[node].parent]) * world[node];
  const Made posed(scene);
  CHECK(posed.character.armature.uses_bind_pose);
  CHECK(posed.overlap() > 0.999);

  scene = sample::make_fighter();
  for (source::Joint& joint : scene.meshes[0].joints)
    joint.inverse_bind.origin = joint.inverse_bind.origin * (joint.node % 2 == 0 ? 1 : 1.05);
  CHECK_FALSE(Made(scene).character.armature.uses_bind_pose);
}

TEST_CASE("failure kind 3: each mesh has its own binds and its node's transform is ignored") {
  source::Scene scene = sample::make_fighter();
  source::Mesh& coat = scene.meshes[1];
  const Affine shift{rotation(x_axis, 1) * 3, {4, 5, 6}};
  scene.nodes[coat.node].local.origin = {7, 0, 0};
  for (Vec3& position : coat.positions) position = shift * position;
  for (source::Joint& joint : coat.joints) joint.inverse_bind = joint.inverse_bind * inverse(shift);
  CHECK(Made(scene).overlap() > 0.9999);
}

TEST_CASE("failure kind 4: a mirrored joint changes nothing") {
  source::Scene scene = sample::make_fighter();
  const int arm = node_named(scene, "upper_arm.R");
  scene.nodes[arm].local.axes = Mat3{} * -1;
  scene.nodes[arm + 1].local.origin = -scene.nodes[arm + 1].local.origin;
  scene.nodes[arm + 2].local.origin = -scene.nodes[arm + 2].local.origin;
  for (int finger = arm + 3; finger < arm + 18; ++finger)
    scene.nodes[finger].local.origin = -scene.nodes[finger].local.origin;
  const std::vector<Affine> world = source::stored_pose(scene);
  for (source::Mesh& mesh : scene.meshes) {
    for (source::Joint& joint : mesh.joints) joint.inverse_bind = inverse(world[joint.node]);
  }
  CHECK(Made(scene).overlap() > 0.9999);
}

TEST_CASE("failure kind 13: fingers close into a fist with or without tip bones") {
  source::Scene scene = sample::make_fighter();
  const double open = fist_length(Made(scene, {.fingers = false}).character);
  CHECK(fist_length(sample_character()) < 0.75 * open);
  for (const std::string finger : {"index", "middle", "ring", "pinky"}) {
    const int tip = add_bone(scene, finger + "4.L", finger + "3.L",
                             lerp(position_of(scene, finger + "2.L"), position_of(scene, finger + "3.L"), 1.5));
    source::Mesh& body = scene.meshes[0];
    body.joints.push_back({tip, inverse(source::stored_pose(scene)[tip])});
    for (source::Weight& weight : body.weights)
      weight.joint = weight.value == 1 && body.joints[weight.joint].node == scene.nodes[tip].parent
                         ? size_of(body.joints) - 1
                         : weight.joint;
  }
  const Made tipped(scene);
  CHECK(tipped.character.fingers == std::array{4, 4});
  CHECK(tipped.overlap() > 0.999);

  scene = sample::make_fighter();
  for (const std::string finger : {"index", "middle", "ring", "pinky", "thumb"}) remove_bone(scene, finger + "1.L");
  CHECK(fist_length(Made(scene).character) < 0.8 * open);
}

TEST_CASE("the hand twists until its thumb is on the native thumb's side") {
  motion::Posture open = motion::guard_posture();
  open.arms[0].curl_radians = 0;
  const Vec3 thumb_up = posed_bounds(sample_character(), motion::to_points(open), segment::hand[0]).size();
  open.arms[0].axes = rotation(x_axis, pi / 2) * open.arms[0].axes;
  const rig::Pose rolled = motion::to_points(open);
  CHECK(posed_bounds(sample_character(), rolled, segment::hand[0]).size().z > 0.9 * thumb_up.y);
  CHECK(thumb_up.y > 12);
}

TEST_CASE("missing joints are made up from the mesh with a warning") {
  source::Scene scene = sample::make_fighter();
  for (const char* name : {"hand.L", "forearm.R", "foot.L", "shin.R"}) remove_bone(scene, name);
  const Made made(scene);
  CHECK(summary(made.diagnostics) == "warning roles.synthesised");
  CHECK(join(made.character.synthesised_roles) ==
        "left_hand, left_foot, right_forearm, right_hand, right_shin, right_foot");
  CHECK(made.overlap() > 0.75);
}

TEST_CASE("a vertex flung far from the body is refused") {
  source::Scene scene = sample::make_fighter();
  scene.meshes[0].positions[40].y = 1e30;
  CHECK(failure_of([&] { const Made made(scene); }).code == "mesh.flung");
}

TEST_CASE("a face that is vast beside its limb is split only so far") {
  source::Mesh mesh{.positions = {{0, 0, 0}, {1e6, 0, 0}, {0, 1e6, 0}}, .faces = {{0, 1, 2}}};
  const auto excess = [&](int a, int b) {
    const double span = distance(mesh.positions[a], mesh.positions[b]);
    return span > 1 ? span : 0;
  };
  source::subdivide(mesh, excess, [](int /*a*/, int /*b*/) {});
  CHECK(size_of(mesh.faces) == 1 + source::usual_most_splits);
}

TEST_CASE("a body of rigid parts imports with its joints bridged") {
  source::Scene scene = sample::make_fighter({.arm_drop_degrees = 0});
  scene.meshes.clear();
  for (const auto& [bone, next] :
       {std::pair("upper_arm", "forearm"), std::pair("forearm", "hand"), std::pair("hand", "middle3"),
        std::pair("thigh", "shin"), std::pair("shin", "foot"), std::pair("foot", "toe")}) {
    for (const std::string side : {".L", ".R"}) {
      const Vec3 from = position_of(scene, bone + side), to = position_of(scene, next + side),
                 half = (to - from) * 0.45;
      add_box(scene, "part", bone + side, midpoint(from, to),
              {std::abs(half.x) + 0.02, std::abs(half.y) + 0.02, std::abs(half.z) + 0.02});
    }
  }
  add_box(scene, "part", "spine", position_of(scene, "chest"), {0.15, 0.3, 0.1});
  add_box(scene, "part", "head", position_of(scene, "head") + y_axis * 0.1, {0.1, 0.1, 0.1});
  for (source::Node& node : scene.nodes) node.is_joint = false;
  const Made made(scene);
  CHECK(summary(made.diagnostics, true) == "note mesh.bridged");
  CHECK(made.character.surfaces[0].kind == SurfaceClass::body);
  CHECK(std::abs(posed_bounds(made.character, rig::guard_pose(), segment::foot[0]).low.y) < 2.5);
}

TEST_CASE("what cannot be seen is left out and reported") {
  const auto with_box = [](const char* name, Vec3 center, double size,
                           const std::function<void(source::Scene&)>& change,
                           const fit::CharacterOptions& options = {}) {
    source::Scene scene = sample::make_fighter();
    add_box(scene, name, "head", position_of(scene, "head") + center, Vec3{1, 1, 1} * size);
    change(scene);
    return Made(scene, options);
  };
  const auto nothing = [](source::Scene& /*scene*/) {};
  const Vec3 above{0, 0.3, 0};
  CHECK(with_box("box", above, 0.1, nothing).last_skipped().empty());
  CHECK(with_box("box", above, 0.1, [](source::Scene& scene) { scene.nodes.back().hidden = true; }).last_skipped() ==
        "hidden");
  CHECK(with_box("Body_LOD1", above, 0.1, [](source::Scene& scene) {
          scene.nodes[scene.meshes[0].node].name = "Body_LOD0";
        }).last_skipped() == "a lower level of detail");
  CHECK(with_box("box", above, 0.1, [](source::Scene& scene) {
          scene.materials[scene.meshes.back().material = 3].invisible = true;
        }).last_skipped() == "fully transparent");
  CHECK(with_box("teeth", {0, 0.06, 0.03}, 0.02, nothing).last_skipped() == "enclosed by other meshes");
  CHECK(with_box("teeth", {0, -1.5, 0}, 0.02, nothing).last_skipped() == "far from its bones");
  CHECK(with_box("teeth", {0, -1.5, 0}, 0.02, nothing, {.include = {"tee*"}}).last_skipped().empty());
  CHECK(with_box("box", above, 0.1, [](source::Scene& scene) { reparent(scene, "box", ""); }).last_skipped() ==
        "not attached to the skeleton");
  CHECK(with_box("dust", above, 0.002, nothing).character.surfaces.back().specks_removed == 1);
  CHECK(with_box("box", above, 0.1, nothing, {.exclude = {"B?X"}}).overlap() == 1);
  CHECK(failure_of([&] { with_box("box", above, 0.1, nothing, {.exclude = {"Swrod"}}); }).hint ==
        "did you mean 'Sword'?");
  CHECK(failure_of([&] { with_box("box", above, 0.1, nothing, {.exclude = {"*"}}); }).code == "mesh.none");
}

TEST_CASE("among many small meshes, only those inside another are left out") {
  source::Scene scene = sample::make_fighter();
  const Vec3 corner = position_of(scene, "chest") + Vec3{-0.3, -0.3, -0.5};
  Strings inner, left_out;
  for (int i = 0; i < 400; ++i) {
    // One layer, so that no box is walled in by its neighbours. The inner box comes first as often as last.
    const int row = i / 20;
    const Vec3 center = corner + Vec3{0.03 * (i % 20), 0.03 * row, 0};
    const auto add_inner = [&] {
      add_box(scene, inner.emplace_back(fmt::format("inner{}", i)), "chest", center, {0.006, 0.006, 0.006});
    };
    if (i % 3 == 0) add_inner();
    add_box(scene, fmt::format("outer{}", i), "chest", center, {0.01, 0.01, 0.01});
    if (i % 3 == 1) add_inner();
  }
  const Made made(scene);
  for (const fit::SurfaceReport& surface : made.character.surfaces) {
    if (surface.skipped == "enclosed by other meshes") left_out.push_back(surface.name);
  }
  CHECK(left_out == inner);
}

TEST_CASE("surfaces are classed and an outline shell is dropped") {
  source::Scene scene = sample::make_fighter();
  source::Mesh shell = scene.meshes[0];
  for (source::Face& face : shell.faces) std::swap(face[0], face[1]);
  for (Vec3& position : shell.positions) position.z *= 1.02;
  scene.meshes.push_back(shell);
  CHECK(Made(scene).character.surface_classes() == std::vector{SurfaceClass::body, SurfaceClass::cloth,
                                                               SurfaceClass::hair, SurfaceClass::accessory,
                                                               SurfaceClass::outline});
  CHECK(Made(scene).last_skipped() == "an outline shell");
  scene.meshes[2].name = scene.materials[2].name = "Object_7";
  CHECK(Made(scene).character.surfaces[2].kind == SurfaceClass::hair);
  CHECK(Made(scene, {.surface_classes = {{"Object*", SurfaceClass::cloth}}}).character.surfaces[2].kind ==
        SurfaceClass::cloth);
}

TEST_CASE("unweighted vertices follow their neighbours") {
  source::Scene scene = sample::make_fighter();
  source::Mesh& body = scene.meshes[0];
  const source::Mesh original = body;
  body.weights.clear();
  for (int vertex = 0; vertex < size_of(body.positions); ++vertex) {
    if (vertex % 9 != 0)
      body.weights.insert(body.weights.end(), original.weights_of(vertex).begin(), original.weights_of(vertex).end());
    body.weight_starts[vertex + 1] = size_of(body.weights);
  }
  const Made made(scene);
  CHECK(made.character.repaired_vertices == (size_of(body.positions) + 8) / 9);
  CHECK(summary(made.diagnostics) == "warning mesh.unweighted");
  CHECK(made.overlap() > 0.98);
}

TEST_CASE("a root bone on the floor does not pull at the ankles") {
  source::Scene scene = sample::make_fighter();
  source::Mesh& body = scene.meshes[0];
  const source::Mesh original = body;
  scene.nodes[0].is_joint = true;
  body.joints.push_back({0});
  body.weights.clear();
  for (int vertex = 0; vertex < size_of(body.positions); ++vertex) {
    body.weights.insert(body.weights.end(), original.weights_of(vertex).begin(), original.weights_of(vertex).end());
    if (body.positions[vertex].y < 0.15) body.weights.push_back({size_of(original.joints), 0.5});
    body.weight_starts[vertex + 1] = size_of(body.weights);
  }
  const Made made(scene);
  CHECK(made.diagnostics.has("mesh.root-weights"));
  CHECK(made.overlap() > 0.995);
}

TEST_CASE("a hat does not shrink the body") {
  const double thigh = sample_character().binding.proportions.lengths[segment::thigh[0]];
  source::Scene scene = sample::make_fighter();
  add_box(scene, "Hat", "head", position_of(scene, "head") + y_axis * 0.5, {0.08, 0.35, 0.08});
  CHECK(Made(scene).character.binding.proportions.lengths[segment::thigh[0]] == thigh);
  CHECK(Made(scene, {.surface_classes = {{"Hat", SurfaceClass::body}}})
            .character.binding.proportions.lengths[segment::thigh[0]] > 0.97 * thigh);
}

TEST_CASE("springs are found by structure and never on the body") {
  const auto springs = [](const source::Scene& scene, const fit::CharacterOptions& options = {}) {
    return Made(scene, options).character.binding.rest.springs;
  };
  CHECK(join(sample_character().spring_bones, " ") ==
        "coat1.L coat1.R coat2.L coat2.R coat3.L coat3.R hair1 hair2 hair3");
  CHECK(springs(sample::make_fighter({sample::Naming::numbered})).size() == 9);
  source::Scene scene = sample::make_fighter();
  CHECK(springs(scene).front().damping != springs(scene).back().damping);
  const auto tuned = springs(scene, {.springs = {{"coat*", {false}}, {"hair3", {true, 0.5}}, {"spine", {true}}}});
  REQUIRE(tuned.size() == 3);
  CHECK(tuned.back().stiffness == 0.5);
  scene.nodes[node_named(scene, "spine")].name = "dress_waist";
  scene.declared_springs = {{node_named(scene, "hair2")}, {node_named(scene, "neck")}};
  CHECK(Made(scene).character.spring_bones == Strings{"hair2"});
}

}  // namespace charpipe::test
