#include "character_options.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/fit/complete.hpp"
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

void describe_body(const fit::Character& character, Report& report) {
  Box box;
  for (const Vec3 position : character.mesh.positions) box.add(position);
  const double height = box.size().y / character.binding.proportions.scale.value_or(1);
  const std::string up = anatomy::describe_direction(character.source_axes.axes.b),
                    facing = anatomy::describe_direction(character.source_axes.axes.a);
  report.result.set("height", rounded(height, 4));
  report.result.set("up", up);
  report.result.set("facing", facing);
  report.result.set("springs", character.spring_bones);
  report.say("Size: {:.4g} file units tall, {} as a fighter; up is {}, and it faces {}", height,
             format_number(box.size().y, 0), up, facing);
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
  moves::Sources sources(load);
  if (arguments.has("--action") || is_one_of(file_extension(path), ".bvh .c3d .vrma .json") ||
      path.starts_with(moves::builtin_prefix))
    return inspect_take(path, arguments, sources, report);
  load.tracks = false;
  source::Scene scene = source::load_scene(path, load, report.diagnostics);
  if (scene.meshes.empty() && scene.animations.size() == 1) return inspect_take(path, arguments, sources, report);
  if (scene.meshes.empty() && !scene.animations.empty()) {
    report.result = Json::object({{"kind", "take"}, {"format", scene.format}});
    describe_clips(scene, report);
    return report.say("--action NAME lists the strikes in one.");
  }
  const fit::CharacterOptions options = character_options_of(arguments);
  report.result = Json::object({{"kind", "character"}, {"format", scene.format}});
  report.say("Format: {}", scene.format);

  // What import would refuse is still worth describing, as far as it goes; the refusal becomes a warning.
  Diagnostics found, repeated;
  std::optional<fit::Character> character;
  attempt(found, [&] {
    if (const auto fitting = fit::complete_scene(scene, options, found).fitting)
      report.result.set("auto_rig", fit::to_json(*fitting));
    character = fit::make_character(scene, options, found);
  });
  const anatomy::Armature armature = anatomy::find_armature(scene, options.auto_rig ? "" : options.armature, repeated);
  anatomy::Roles roles;
  attempt(repeated, [&] { roles = anatomy::match_roles(scene, armature, options.mapping, repeated); });
  for (Diagnostic diagnostic : found.all()) {
    if (diagnostic.severity == Severity::error) diagnostic.severity = Severity::warning;
    report.diagnostics.add(std::move(diagnostic));
  }
  describe_tree(armature, roles, report);
  describe_meshes(scene, character, report);
  if (character) describe_body(*character, report);
  describe_clips(scene, report);
  if (!scene.animations.empty()) report.say("--action NAME lists the strikes in one.");
  describe_licence(scene, report);
  report.result.set("importable", character.has_value());
  report.say("charpipe import would {} it.", character ? "take" : "refuse");
}

}  // namespace charpipe::cli
