#include "character_options.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/inspect/sources.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "inspect.hpp"

namespace charpipe::cli {
namespace {

void describe_tree(const anatomy::Armature& armature, const anatomy::Roles& roles, Report& report) {
  report.say("Skeleton{}: {}", armature.name.empty() ? "" : " '" + armature.name + "'",
             counted(armature.bones.size(), "bone"));
  Json bones = Json::array();
  std::vector<std::pair<int, int>> pending;  // A bone and its depth.
  for (int bone = size_of(armature.bones) - 1; bone >= 0; --bone) {
    if (armature.bones[bone].parent < 0) pending.emplace_back(bone, 1);
  }
  while (!pending.empty()) {
    const auto [index, depth] = pending.back();
    pending.pop_back();
    const anatomy::Bone& bone = armature.bones[index];
    const int role = static_cast<int>(std::find(roles.bones.begin(), roles.bones.end(), index) - roles.bones.begin());
    const std::string line = std::string(2 * std::min(depth, 30), ' ') + bone.name;
    role < anatomy::role::count ? report.say("{:<50} {}: {}", line, anatomy::role_name(role), roles.reasons[role])
                                : report.say("{}", line);
    bones.push(Json::object({{"name", bone.name},
                             {"node", bone.node},
                             {"parent_node", bone.parent < 0 ? Json() : Json(armature.bones[bone.parent].node)},
                             {"weighted", bone.weight > 0}}));
    for (int i = size_of(bone.children) - 1; i >= 0; --i) pending.emplace_back(bone.children[i], depth + 1);
  }
  Json mapping = Json::object(), reasons = Json::object();
  for (int role = 0; role < anatomy::role::count; ++role) {
    if (roles[role] < 0) continue;
    mapping.set(anatomy::role_name(role), armature.unique_name(roles[role]));
    reasons.set(anatomy::role_name(role), roles.reasons[role]);
  }
  report.result.set("armature", armature.name);
  report.result.set("bones", bones);
  report.result.set("mapping", mapping);
  report.result.set("mapping_reasons", reasons);
  report.result.set("mapping_method", roles.method);
}

void describe_meshes(const source::Scene& scene, const std::optional<fit::Character>& character, Report& report) {
  Json meshes = Json::array();
  if (!scene.meshes.empty()) report.say("Meshes:");
  for (int i = 0; i < size_of(scene.meshes); ++i) {
    const source::Mesh& mesh = scene.meshes[i];
    const std::string material = mesh.material < 0 ? "" : scene.materials[mesh.material].name;
    Json& row = meshes.push(Json::object({{"name", mesh.name},
                                          {"material", material},
                                          {"vertices", mesh.positions.size()},
                                          {"triangles", mesh.faces.size()},
                                          {"skinned", !mesh.joints.empty()}}));
    std::string verdict;
    if (character) {
      const fit::SurfaceReport& surface = character->surfaces[i];
      surface.skipped.empty() ? row.set("class", to_string(surface.kind)) : row.set("skipped", surface.skipped);
      verdict =
          surface.skipped.empty() ? fmt::format(", {}", to_string(surface.kind)) : ", left out: " + surface.skipped;
    }
    report.say("  {}{}: {} vertices, {}{}", mesh.name, material.empty() ? "" : " (" + material + ")",
               mesh.positions.size(), mesh.joints.empty() ? "rigid" : "skinned", verdict);
  }
  report.result.set("meshes", meshes);
}

void describe_body(const fit::Character& character, const inspect::CharacterFacts::Body& body, Report& report) {
  const auto& [height, fighter_height, up, facing] = body;
  report.result.set("height", rounded(height, 4));
  report.result.set("up", up);
  report.result.set("facing", facing);
  report.result.set("springs", character.spring_bones);
  report.say("Size: {:.4g} file units tall, {} as a fighter; up is {}, and it faces {}", height,
             format_number(fighter_height, 0), up, facing);
  report.say("Fingers: {} and {}. Springs: {}", character.fingers[0], character.fingers[1],
             character.spring_bones.empty() ? "none" : join_some(character.spring_bones, 12));
}

void describe_licence(const source::Scene& scene, Report& report) {
  const source::Credit& credit = scene.credit;
  report.result.set("licence",
                    Json::object({{"title", credit.title}, {"author", credit.author}, {"licence", credit.licence}}));
  report.say("Licence: {}{}", credit.licence.empty() ? "the file declares none" : credit.licence,
             credit.author.empty() ? "" : "; by " + credit.author);
}

}  // namespace

void describe_clips(const source::Scene& scene, Report& report) {
  Json clips = Json::array();
  report.say("Clips:{}", scene.animations.empty() ? " none" : "");
  for (const source::Animation& animation : scene.animations) {
    const double seconds = animation.end_seconds - animation.start_seconds;
    clips.push(Json::object({{"name", animation.name}, {"seconds", rounded(seconds, 4)}}));
    report.say("  {}{}", animation.name, seconds > 0 ? fmt::format(": {:.2f} s", seconds) : "");
  }
  report.result.set("clips", clips);
}

void inspect_source(const std::string& path, const Arguments& arguments, Report& report) {
  source::LoadOptions load = load_options(arguments);
  load.tracks = false;
  load.cuts_clear_parts = true;
  source::Scene loaded = source::load_scene(path, load, report.diagnostics);
  const inspect::SceneContent content = inspect::content_of(loaded);
  if (content == inspect::SceneContent::one_take) return inspect_take(path, arguments, report);
  if (content == inspect::SceneContent::several_takes) {
    report.result = Json::object({{"kind", "take"}, {"format", loaded.format}});
    describe_clips(loaded, report);
    return report.say("--action NAME lists the strikes in one.");
  }
  report.result = Json::object({{"kind", "character"}, {"format", loaded.format}});
  report.say("Format: {}", loaded.format);
  const inspect::CharacterFacts facts =
      inspect::inspect_character(std::move(loaded), character_options_of(arguments), report.diagnostics);
  if (!facts.auto_rig.is_null()) report.result.set("auto_rig", facts.auto_rig);
  describe_tree(facts.armature, facts.roles, report);
  describe_meshes(facts.scene, facts.character, report);
  if (facts.character) describe_body(*facts.character, facts.body, report);
  describe_clips(facts.scene, report);
  if (!facts.scene.animations.empty()) report.say("--action NAME lists the strikes in one.");
  describe_licence(facts.scene, report);
  report.result.set("importable", facts.character.has_value());
  report.say("charpipe import would {} it.", facts.character ? "take" : "refuse");
}

}  // namespace charpipe::cli
