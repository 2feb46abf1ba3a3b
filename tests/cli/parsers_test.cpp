// Seeded damage to good files: whatever a parser is given, it accepts it or refuses it, and nothing else.
#include "support/parsers.hpp"

#include <random>

#include "charpipe/motion/library.hpp"
#include "charpipe/project/recipe.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/footage.hpp"
#include "support/formats.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

/// The sample's main bones with a few of its triangles, and one short animation.
source::Scene small_scene() {
  source::Scene scene = sample::make_fighter();
  scene.meshes.resize(1);
  source::Mesh &mesh = scene.meshes[0], whole = mesh;
  mesh = {whole.name, whole.node, 0, {}, {}, whole.joints, {0}};
  for (std::size_t face = 0; face < whole.faces.size(); face += 40) {
    for (const int vertex : whole.faces[face]) {
      mesh.positions.push_back(whole.positions[vertex]);
      mesh.weights.insert(mesh.weights.end(), whole.weights_of(vertex).begin(), whole.weights_of(vertex).end());
      mesh.weight_starts.push_back(size_of(mesh.weights));
    }
    mesh.faces.push_back({size_of(mesh.positions) - 3, size_of(mesh.positions) - 2, size_of(mesh.positions) - 1});
  }
  scene.animations.erase(scene.animations.begin());
  return scene;
}

source::Scene briefly_moving() {
  source::Scene scene = small_scene();
  scene.animations[0].tracks.resize(2);
  scene.animations[0].end_seconds = 0.1;
  return scene;
}

std::string recipe_text() {
  project::Recipe recipe{"local.a", "A", "Male", "a.glb"};
  recipe.character = {
      .mapping = {{"head", "Head"}}, .exclude = {"*"}, .springs = {{"hair*", {true, 0.2}}}, .joint_hints = {y_axis}};
  recipe.moves = Json::parse(
      R"({"kick": {"source": "a.bvh", "hits": [0.3, {"time": 1, "limb": "left_foot"}], "edges": ["ECalf_1"]}, "jab": false})",
      "");
  recipe.file_digests["mod.toml"] = "00";
  return project::write_recipe(recipe, ".");
}

std::string seed_of(std::string_view parser) {
  const std::map<std::string_view, std::function<std::string()>> seeds{
      {"gltf", [] { return sample::to_glb(small_scene()); }},
      {"fbx", [] { return to_fbx(briefly_moving(), {.binary = true, .shape_percent = 50}); }},
      {"fbx6", [] { return to_fbx(briefly_moving(), {.version = 6100}); }},
      {"fbx-text", [] { return to_fbx(briefly_moving()); }},
      {"pmx", [] { return to_pmx(small_scene()); }},
      {"pmd", [] { return to_pmd(small_scene()); }},
      {"xps", [] { return to_xps(small_scene(), true); }},
      {"xps-text", [] { return to_xps(small_scene(), false); }},
      {"smd", [] { return to_smd(small_scene()); }},
      {"picture", half_clear_tga},
      {"vmd", kicking_vmd},
      {"asf", two_bone_asf},
      {"amc", [] { return two_bone_asf() + two_bone_amc(); }},
      {"bvh", [] { return sample::to_bvh(small_scene(), {.frames_per_second = 10}); }},
      {"c3d",
       [] {
         std::vector<source::Marker> markers = kick_markers();
         for (source::Marker& marker : markers) marker.positions.resize(20);
         return to_c3d(markers);
       }},
      {"bytes", [] { return kick_clip(4).encode(); }},
      {"frames",
       [] { return rig::write_frames_json(rig::standard_skeleton().body_node_names(), kick_clip(2).poses(), 30); }},
      {"xml", small_skin},
      {"manifest", [] { return small_mod()["mod.toml"]; }},
      {"localization", [] { return std::string("# a note\ntitle = \"A \\\"B\\\"\\n\"\nzones/one = \"é\"\n"); }},
      {"tar",
       [] {
         return unlz4(tar_lz4({{"models/", "", '5'}, {"models/mdl_weapon_a.xml", "<Scene><Figures/></Scene>"}}),
                      mebibyte, "");
       }},
      {"landmarks", [] { return landmarks_json(filmed({.rate = 20, .seconds = 0.4})).dump(); }},
      {"recipe", recipe_text},
      {"move", [] { return std::string(motion::library_move("uppercut")); }}};
  return seeds.at(parser)();
}

std::string damaged(std::string bytes, std::mt19937& random) {
  constexpr std::array extremes{"-1", "0", "1e308", "2147483648", "nan", "\"\"", "[]", "\xFF\xFF\xFF\x7F"};
  const std::size_t at = random() % bytes.size();
  switch (random() % 5) {
    case 0:
      return bytes.substr(0, at);
    case 1:
      return bytes.erase(at, 1 + random() % 20);
    case 2:
      return bytes.replace(std::min(at, bytes.find_first_of("0123456789", at)), 1 + random() % 4,
                           extremes[random() % extremes.size()]);
    case 3:
      if (const std::size_t digit = bytes.find_first_of("0123456789", at); digit != std::string::npos)
        bytes[digit] = static_cast<char>('0' + random() % 10);
      return bytes;
    default:
      bytes[at] = static_cast<char>(bytes[at] ^ (1 << (random() % 8)));
      return bytes;
  }
}

}  // namespace

TEST_CASE("every parser accepts or refuses a damaged file, and does nothing else") {
  for (const std::string_view parser : words(parser_names)) {
    INFO(parser);
    const std::string seed = seed_of(parser);
    REQUIRE(feed(parser, seed));
    std::mt19937 random(7);
    int accepted = 0;
    constexpr int rounds = 150;
    for (int round = 0; round < rounds; ++round) accepted += feed(parser, damaged(seed, random)) ? 1 : 0;
    CHECK((accepted > 0 && accepted < rounds));
  }
}

TEST_CASE("the fuzzer's seeds are written to corpus/", "[.seeds]") {
  for (const std::string_view parser : words(parser_names)) {
    write_file(fmt::format("corpus/{}/seed", parser), seed_of(parser));
    CHECK(feed(parser, read_file(fmt::format("corpus/{}/seed", parser))));
  }
}

}  // namespace charpipe::test
