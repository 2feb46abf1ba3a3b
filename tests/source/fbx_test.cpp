#include "support/formats.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

constexpr std::array<FbxOptions, 5> every_fbx{{{false, 7400}, {true, 7400}, {true, 7500}, {false, 6100}, {true, 6100}}};

source::Scene from_fbx(const std::string& bytes) {
  Diagnostics diagnostics;
  return scene_of("ré nin.FBX", bytes, diagnostics);
}

/// The farthest that a node is from its place in the sample, at the top of the kick.
double kick_error_metres(const source::Scene& read) {
  const source::Scene scene = sample::make_fighter();
  const auto found = source::animated_pose(read, read.animations.at(1), 14 / 30.0),
             expected = source::animated_pose(scene, scene.animations[1], 14 / 30.0);
  double farthest = 0;
  for (int node = 0; node < size_of(scene.nodes); ++node)
    farthest = std::max(
        farthest, distance(expected[node].origin, found[sample::node_named(read, scene.nodes[node].name)].origin));
  return farthest;
}

}  // namespace

TEST_CASE("FBX of every version, text or binary, gives the same fighter and the same kick as glTF") {
  for (const FbxOptions& options : every_fbx) {
    INFO(options.version << options.binary);
    const source::Scene read = from_fbx(to_fbx(sample::make_fighter(), options));
    CHECK(overlap_with_sample(read) > 0.98);
    CHECK(kick_error_metres(read) < 1e-5);
    CHECK(read.animations[1].name == "Kick");
  }
  CHECK(overlap_with_sample(from_fbx("\xEF\xBB\xBF" + replace_all(to_fbx(sample::make_fighter()), "\n", "\r\n"))) >
        0.98);
}

TEST_CASE("an FBX PostRotation is undone after the node's own turn") {
  CHECK(kick_error_metres(from_fbx(to_fbx(sample::make_fighter(), {.pre_rotation_degrees = {20, -35, 70}}))) < 1e-5);
}

TEST_CASE("two FBX bones may have one name") {
  source::Scene scene = sample::make_fighter();
  for (source::Node& node : scene.nodes)
    node.name = node.name.starts_with("index") ? node.name.substr(0, 6) : node.name;
  CHECK(overlap_with_sample(from_fbx(to_fbx(scene, {.binary = true}))) > 0.98);
}

TEST_CASE("an FBX shape key is applied at its saved percentage") {
  const source::Scene scene = sample::make_fighter();
  for (FbxOptions options : every_fbx) {
    const Vec3 plain = from_fbx(to_fbx(scene, options)).meshes[0].positions[0];
    options.shape_offset = {0, 0, 0.1};
    CHECK(from_fbx(to_fbx(scene, options)).meshes[0].positions[0] == plain);
    options.shape_percent = 40;
    CHECK(distance(from_fbx(to_fbx(scene, options)).meshes[0].positions[0], plain + z_axis * 0.04) < 1e-9);
  }
}

TEST_CASE("a skin under an FBX geometric transform stays on its skeleton") {
  for (const Vec3 offset : {Vec3{0, 0.9, 0}, Vec3{0.02, -0.05, 0.03}})
    CHECK(overlap_with_sample(from_fbx(to_fbx(sample::make_fighter(), {.geometric_translation = offset}))) > 0.98);
}

TEST_CASE("failure kind 8: FBX pivots leave no helper nodes") {
  const source::Scene scene = sample::make_fighter(),
                      read =
                          from_fbx(replace_all(to_fbx(scene), "Properties70:  {\n",
                                               "Properties70:  {\nP: \"RotationPivot\", \"\", \"\", \"\",0,0.01,0\n"));
  CHECK(read.nodes.size() == scene.nodes.size() + 1);
  CHECK(overlap_with_sample(read) > 0.98);
  CHECK(kick_error_metres(read) > 0.005);
}

TEST_CASE("an FBX that is cut short is refused with the place, and one that is too old is not called damaged") {
  for (const FbxOptions& options : every_fbx) {
    const std::string whole = to_fbx(sample::make_fighter(), options);
    const Diagnostic refusal = failure_of([&] { from_fbx(whole.substr(0, whole.size() / 2)); });
    CHECK(refusal.code == "source.unreadable");
    CHECK((options.binary ? refusal.place.location.starts_with("byte") : refusal.place.line > 1));
  }
  CHECK(contains(failure_of([] { from_fbx("; FBX\nFBXHeaderExtension: {\nFBXVersion: 5000\n}\n"); }).message,
                 "version 5000"));
}

}  // namespace charpipe::test
