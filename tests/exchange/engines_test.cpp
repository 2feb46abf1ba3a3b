#include "charpipe/exchange/engines.hpp"

#include "charpipe/rig/files.hpp"
#include "charpipe/source/load.hpp"
#include "compare/compare.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

source::Scene load(const std::string& path) {
  Diagnostics diagnostics;
  return source::load_scene(path, {.looks = true}, diagnostics);
}

void check_follows(const Workspace& here, const std::string& glb, const std::string& clip) {
  const compare::ExportErrors errors = compare::measure_export(here / glb, rig::read_clip_file(here / clip));
  CHECK(errors.free_limb_degrees < 5);
  CHECK(errors.drift_cm < 2);
  CHECK(errors.sunk_cm < 3);
}

}  // namespace

TEST_CASE("a kick on any proportions, axes and names keeps its directions and its planted foot") {
  const WithMod here;
  REQUIRE(here.say("retarget take.bvh --strike 2 --output kick").status == 0);
  const std::vector<sample::Options> variants{
      {},
      {.naming = sample::Naming::unreal, .units_per_metre = 100, .z_up = true, .heading_degrees = 70},
      {.naming = sample::Naming::numbered, .arm_drop_degrees = 70, .leg_scale = 0.5, .head_scale = 2},
      {.naming = sample::Naming::mmd, .arm_drop_degrees = 0, .leg_scale = 1.3, .arm_scale = 0.8}};
  Strings outputs;
  for (const sample::Options& options : variants) {
    source::Scene scene = sample::make_fighter(options);
    if (outputs.empty()) reparent(scene, "foot.L", scene.nodes[0].name);
    here.write("in.glb", sample::to_glb(scene));
    INFO(outputs.emplace_back(fmt::format("{}.glb", outputs.size())));
    REQUIRE(here.run({"export", "in.glb", "--clip", "kick/retargeted.bytes", "--output", outputs.back()}).status == 0);
    check_follows(here, outputs.back(), "kick/retargeted.bytes");
  }
  CHECK(here.gltf_errors(outputs).empty());
}

TEST_CASE("a pelvis from which no thigh hangs still moves with the hips") {
  const Workspace here;
  source::Scene scene = sample::make_fighter();
  for (const char* thigh : {"thigh.L", "thigh.R"}) reparent(scene, thigh, "spine");
  here.write("in.glb", sample::to_glb(scene));
  REQUIRE(
      here.run({"export", "in.glb", "--no-own-animations", "--clip", "builtin:sweep", "--output", "out.glb"}).status ==
      0);
  const source::Scene out = load(here / "out.glb");
  const auto in_pelvis = [&](const std::vector<Affine>& pose) {
    return inverse(pose[sample::node_named(out, "pelvis")]) * pose[sample::node_named(out, "thigh.L")].origin;
  };
  for (const double seconds : {0.0, 0.3, 0.6})
    CHECK(distance(in_pelvis(source::animated_pose(out, out.animations[0], seconds)),
                   in_pelvis(source::stored_pose(out))) < 1e-3);
}

TEST_CASE("bones, weights, meshes, materials and textures survive, and hair stays unkeyed") {
  const Workspace here;
  source::Scene scene = sample::make_fighter();
  scene.materials[0].gltf =
      R"({"name":"Skin","pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"extensions":{"KHR_materials_unlit":{}}})";
  scene.textures = {R"({"textures":[{"source":0}]})", {read_file(project_path("docs/images/ronin.png"))}};
  const std::size_t count = scene.meshes[0].positions.size();
  scene.meshes[0].attributes = {{"TEXCOORD_0", 2, std::vector<float>(2 * count, 0.25F)},
                                {"POSITION", 3, std::vector<float>(3 * count), 0}};
  scene.meshes[0].attributes[1].values[7] = 0.5F;
  here.write("hero.glb", sample::to_glb(scene));
  REQUIRE(here.run({"export", "hero.glb", "--clip", "builtin:uppercut", "--output", "out.glb"}).status == 0);
  CHECK(here.gltf_errors({"out.glb"}).empty());
  const source::Scene before = load(here / "hero.glb"), after = load(here / "out.glb");
  REQUIRE(after.nodes.size() == before.nodes.size());
  REQUIRE(after.meshes.size() == before.meshes.size());
  for (int i = 0; i < size_of(before.meshes); ++i) {
    const auto posed = [&](const source::Scene& each, const source::Animation& kick) {
      return source::posed_positions(each.meshes[i], source::animated_pose(each, kick, 0.45));
    };
    const std::vector<Vec3> was = posed(before, before.animations.back()), now = posed(after, after.animations.back());
    CHECK(std::equal(was.begin(), was.end(), now.begin(), now.end(),
                     [](Vec3 a, Vec3 b) { return distance(a, b) < 1e-5; }));
  }
  CHECK(after.materials[0].gltf == scene.materials[0].gltf);
  CHECK((after.textures.images == scene.textures.images));
  for (const int i : {0, 1})
    CHECK((after.meshes[0].attributes.at(i).values == before.meshes[0].attributes.at(i).values));

  Strings keyed;
  for (const source::Track& track : after.animations[0].tracks) {
    keyed.push_back(after.nodes[track.node].name);
    CHECK((track.path == source::Track::Path::rotation || keyed.back() == "pelvis"));
  }
  CHECK(contains(join(keyed), "index2.L"));
  const Json sidecar = Json::parse(here.read("out.rig.json"), "");
  REQUIRE(sidecar["springs"].size() >= 3);
  for (const Json& chain : sidecar["springs"].items()) {
    for (const Json& link : chain["bones"].items())
      CHECK(std::count(keyed.begin(), keyed.end(), link["bone"].text()) == 0);
  }
  CHECK(sidecar["roles"]["left_shin"]["bone"].text() == "shin.L");
  CHECK(sidecar["surfaces"][2]["class"].text() == "hair");
  CHECK(sidecar["sockets"]["right_hand"]["bone"].text() == "hand.R");
  CHECK(sidecar["clips"][0]["hits"][0]["kind"].text() == "uppercut");
  CHECK(sidecar["own_animations"].texts() == Strings{"Punch", "Kick"});
}

TEST_CASE("clips come from files, patterns and a mod, and colliding names get stable suffixes") {
  const WithMod here;
  for (const char* path : {"b/kick.bytes", "a/kick.bytes", "a/jab.bytes"})
    here.run({"bake", "builtin:jab", "--output", path});
  const auto names = [&](const std::string& arguments) {
    const Outcome outcome = here.say("export " + arguments + " --output out.glb");
    Strings all;
    for (const Json& clip : outcome.json["result"]["clips"].items()) all.push_back(clip["name"].text());
    return join(all, " ");
  };
  CHECK(names("hero.glb --clip ?/* b/kick.bytes --clip builtin:jab") == "jab kick_2 kick_3 jab_2");
  CHECK(names("hero.glb --clip a/kick.bytes hero.glb --no-own-animations") == "kick Punch Kick_2");
  here.say("retarget take.bvh --strike 2 --into local.hero --name boot --damage 0.1 --hit-move knockdown");
  CHECK(names("local.hero") == "knockdown boot");
  CHECK(names("local.hero --clip boot") == "boot");
  const Json boot = Json::parse(here.read("out.rig.json"), "")["clips"][0];
  CHECK(boot["hits"][0]["limb"].text() == "right_foot");
  CHECK(boot["active"][0]["from"].number() <= boot["hits"][0]["time"].number());
  CHECK(here.say("export hero.glb --clip none/*.bytes --output out.glb").has("file.missing"));
  here.write("native.bytes", kick_clip().encode());
  const Json mixed = here.say(
                             "export hero.glb --clip native.bytes a/jab.bytes builtin:jab take.bvh --mid-frames 2 "
                             "--strike 2 --output out.glb")
                         .json["result"]["clips"];
  CHECK(mixed[0]["seconds"].number() > 1.4);
  CHECK(mixed[0]["hits_estimated"].boolean());
  CHECK(mixed[1]["seconds"] == mixed[2]["seconds"]);
  CHECK(mixed[3]["hits"].size() == 1);
  CHECK(here.say("export hero.glb --output hero.glb").status == 2);
  CHECK(here.say("export hero.glb --output a/jab.glb").status == 2);
}

TEST_CASE("what glTF forbids is mended on the way out") {
  const Workspace here;
  source::Scene scene = sample::make_fighter();
  for (source::Weight& weight : scene.meshes[0].weights) weight.value *= 3;
  scene.meshes[1].attributes = {{"NORMAL", 3, std::vector<float>(3 * scene.meshes[1].positions.size())}};
  source::Track& track = scene.animations[0].tracks[1];
  track.seconds[1] = track.seconds[0];
  for (double& value : track.values) value *= 2;
  here.write("hero.glb", sample::to_glb(scene));
  REQUIRE(here.run({"export", "hero.glb", "--output", "out.glb"}).status == 0);
  CHECK(here.gltf_errors({"out.glb"}).empty());
}

TEST_CASE("a BVH reads back as the same move") {
  const std::vector<motion::Posture> postures = exchange::postures_of({"kick", kick_clip().poses()});
  const motion::Take back = take_of_bvh(exchange::to_bvh(postures));
  CHECK(back.mapping["left_forearm"].text() == "LeftForeArm");
  REQUIRE(back.count() == size_of(postures));
  const auto limbs = [](const motion::Posture& posture) {
    return std::array{distance(posture.legs[0].end, posture.legs[1].end), distance(posture.arms[0].end, posture.pivot),
                      posture.legs[1].end.y - posture.pivot.y};
  };
  for (int i = 0; i < back.count(); ++i) {
    for (int k = 0; k < 3; ++k) CHECK(std::abs(limbs(back.postures[i])[k] - limbs(postures[i])[k]) < 4);
  }
}

TEST_CASE("a karate kick goes onto corpus characters of every convention, as valid glTF") {
  NEEDS_SHARED();
  const Workspace here;
  here.run({"retarget", shared_path("corpus/motion/cmu_135_07.bvh"), "--strike", "2", "--output", "kick"});
  Strings outputs;
  for (const char* name : {"m2m_sintel.glb", "rocketbox_f01.fbx", "godette.vrm", "cesiumman_draco.glb", "gz_walk.dae",
                           "valid_meshopt.glb", "quat_dress.fbx"}) {
    INFO(name);
    outputs.push_back(file_stem(name) + ".glb");
    REQUIRE(here.run({"export", shared_path(std::string("corpus/models/") + name), "--clip", "kick/retargeted.bytes",
                      "--output", outputs.back()})
                .status == 0);
    check_follows(here, outputs.back(), "kick/retargeted.bytes");
  }
  CHECK(here.gltf_errors(outputs).empty());
}

}  // namespace charpipe::test
