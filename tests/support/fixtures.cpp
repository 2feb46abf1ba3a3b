#include "fixtures.hpp"

#include "charpipe/motion/library.hpp"
#include "charpipe/motion/posture.hpp"
#include "charpipe/render/sheet.hpp"
#include "charpipe/rig/model_xml.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"

namespace charpipe::test {
namespace {

constexpr const char* manifest = R"(schema = 1
id = "local.test"
name = "Test"
version = "1.0.0"
authors = ["Tests"]
entrypoint = "scripts/main.lua"
capabilities = ["content.register"]

[[dependencies]]
id = "core"
version = ">=1.0 <2.0"
)";

constexpr const char* script = R"(local sf2 = require("sf2")
local hero = sf2.warriors.register {
    id = "hero", body_model = sf2.assets.model("models/body"), skin_models = { sf2.assets.model("models/skin1") },
}
local function kick()
    return {
        id = "kick", animation = "animations/kick", type = "ATTACK", priority = 111, mid_frames = 1, end_frame = 29,
        mirror_node = "NHeel_1", events = "controlled", direction = "face_enemy",
        align = { axes = { "X", "Z" }, pivot = { node = "NHeel_1" }, position = { pivot = "Me" } },
        conditions = { { character = hero }, { key = "Kick" }, { controllable = true } },
        intervals = {
            { name = "Uninterrupt", to = 24 },
            { type = "Attack", from = 12, to = 16, attack = { edges = { "ECalf_2", "EFoot_2" }, damage = 0.1, hit = "Middle", impulse = { x = 245 } } },
        },
        timeline = { [8] = { sound = "snd_swish1" }, strike = { sound = { "snd_hit1", "snd_hit2" } } },
    }
end
local move = kick()
--edit
sf2.moves.register(move)
)";

void place(source::Scene& scene, int node, int parent, const Affine& world) {
  source::Node& own = scene.nodes[node];
  own.local = parent < 0 ? world : inverse(source::stored_pose(scene)[parent]) * world;
  own.parts = source::decompose(own.local);
  own.parent = parent;
}

}  // namespace

const fit::Character& sample_character() {
  static const fit::Character character = [] {
    Diagnostics diagnostics;
    return fit::make_character(sample::make_fighter(), {}, diagnostics);
  }();
  return character;
}

rig::Model fighter_of(const fit::Character& character) {
  return fit::to_model(rig::standard_skeleton(), character.mesh, character.binding, character.surface_classes());
}

double least_overlap(const fit::Character& a, const fit::Character& b) {
  const auto silhouettes = [](const rig::Model& model) {
    skin::Evaluator evaluator(model);
    const render::Figure figure(model);
    std::vector<render::Silhouette> all;
    for (const motion::NamedPose& pose : motion::stock_poses())
      all.emplace_back(figure.contours(render::project(evaluator.still(pose.points))), 0.5);
    return all;
  };
  const auto first = silhouettes(fighter_of(a)), second = silhouettes(fighter_of(b));
  double least = 1;
  for (std::size_t i = 0; i < first.size(); ++i)
    least = std::min(least, render::compare(first[i], second[i]).overlap());
  return least;
}

double overlap_with_sample(const source::Scene& scene) {
  Diagnostics diagnostics;
  return least_overlap(fit::make_character(scene, {}, diagnostics), sample_character());
}

rig::Clip kick_clip(int samples) {
  rig::Clip clip;
  const motion::Posture kick = motion::to_posture(motion::stock_pose("front kick"));
  for (int i = 0; i < samples; ++i)
    clip.add(
        motion::to_points(motion::blend(motion::guard_posture(), kick, square(std::sin(pi * i / (samples - 1))), 0)));
  return clip;
}

std::string small_skin() {
  const fit::Binding& binding = sample_character().binding;
  const int spring = rig::segment::framed_count, finger = size_of(binding.regions) - 1;
  const fit::SkinMesh mesh{{{0, 150, 0}, {0, 240, 0}, {5, 140, 90}},
                           {{{0, 0.75}, {1, 0.25}}, {{spring, 1}}, {{finger, 1}}},
                           {0, 0, 0},
                           {{0, 1, 2}}};
  return rig::write_document(fit::to_model(rig::standard_skeleton(), mesh, binding, {anatomy::SurfaceClass::body}), 1);
}

FileSet small_mod() {
  const std::string clip = kick_clip().encode();
  return {{"mod.toml", manifest},
          {"scripts/main.lua", script},
          {"localizations/eng.toml", "title = \"Test\"\n"},
          {"assets/models/body.xml", rig::standard_skeleton_xml()},
          {"assets/models/skin1.xml", small_skin()},
          {"assets/animations/kick.bytes", clip},
          {"assets/animations/kick.rig.json", rig::write_sidecar(rig::standard_rig(), clip)}};
}

Vec3 position_of(const source::Scene& scene, const std::string& name) {
  return source::stored_pose(scene)[sample::node_named(scene, name)].origin;
}

void reparent(source::Scene& scene, const std::string& name, const std::string& parent) {
  const int node = sample::node_named(scene, name);
  place(scene, node, parent.empty() ? -1 : sample::node_named(scene, parent), source::stored_pose(scene)[node]);
}

int add_bone(source::Scene& scene, const std::string& name, const std::string& parent, Vec3 position) {
  const int above = sample::node_named(scene, parent);
  scene.nodes.push_back({.name = name, .is_joint = true});
  place(scene, size_of(scene.nodes) - 1, above, {{}, position});
  return size_of(scene.nodes) - 1;
}

void remove_bone(source::Scene& scene, const std::string& name) {
  const int top = sample::node_named(scene, name), heir = scene.nodes[top].parent;
  std::vector<bool> gone(scene.nodes.size());
  for (const int node : source::parents_first(scene))
    gone[node] = node == top || (scene.nodes[node].parent >= 0 && gone[scene.nodes[node].parent]);
  for (source::Mesh& mesh : scene.meshes) {
    for (source::Joint& joint : mesh.joints) joint = gone[joint.node] ? mesh.joints[heir - 1] : joint;
  }
  for (int node = 0; node < size_of(gone); ++node) {
    if (gone[node]) scene.nodes[node] = {"removed"};
  }
}

source::Mesh& add_box(source::Scene& scene, const std::string& name, const std::string& parent, Vec3 center,
                      Vec3 half_size) {
  source::Mesh mesh{name, add_bone(scene, name, parent, center)};
  scene.nodes.back().is_joint = false;
  for (int i = 0; i < 8; ++i)
    mesh.positions.push_back(
        {(i % 2 * 2 - 1) * half_size.x, (i / 2 % 2 * 2 - 1) * half_size.y, (i < 4 ? -1 : 1) * half_size.z});
  mesh.faces = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return scene.meshes.emplace_back(mesh);
}

}  // namespace charpipe::test
