#include <set>

#include "charpipe/anatomy/names.hpp"
#include "one_body.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

using anatomy::Surface;

bool is_named(const SurfaceReport& surface, const std::string& pattern) {
  return matches_glob(pattern, surface.name) || (!surface.material.empty() && matches_glob(pattern, surface.material));
}

bool is_named(const SurfaceReport& surface, const Strings& patterns) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return is_named(surface, pattern); });
}

std::vector<SurfaceReport> blank_reports(const source::Scene& scene) {
  std::vector<SurfaceReport> reports;
  for (const source::Mesh& mesh : scene.meshes)
    reports.push_back({mesh.name,
                       mesh.material < 0 ? "" : scene.materials[mesh.material].name,
                       {},
                       size_of(mesh.positions),
                       "not attached to the skeleton"});
  return reports;
}

void require_matches(const std::vector<SurfaceReport>& reports, const CharacterOptions& options) {
  Strings patterns = options.exclude, names;
  patterns.insert(patterns.end(), options.include.begin(), options.include.end());
  for (const auto& setting : options.surface_classes) patterns.push_back(setting.first);
  for (const SurfaceReport& report : reports) {
    if (names.empty() || names.back() != report.name) names.push_back(report.name);
  }
  for (const std::string& pattern : patterns) {
    if (std::any_of(reports.begin(), reports.end(),
                    [&](const SurfaceReport& report) { return is_named(report, pattern); }))
      continue;
    refuse("mesh.unknown"_code, {}, fmt::format("no mesh or material matches '{}'", pattern),
           suggest(pattern, names, "the meshes are " + join_some(names, 20)));
  }
}

/// From "Body_LOD2", on the mesh's node or above it; -1 without one.
int level_of_detail(const source::Scene& scene, int node) {
  for (; node >= 0; node = scene.nodes[node].parent) {
    if (scene.nodes[node].level_of_detail > 0) return scene.nodes[node].level_of_detail;
    const Strings name = anatomy::name_words(scene.nodes[node].name);
    const auto mark = std::find(name.begin(), name.end(), "lod");
    if (mark != name.end() && mark + 1 != name.end() && parse_integer(mark[1]))
      return parse_integer(mark[1]).value_or(0);
  }
  return -1;
}

std::string why_not_shown(const source::Scene& scene, const source::Mesh& mesh, int finest_level) {
  if (level_of_detail(scene, mesh.node) > finest_level) return "a lower level of detail";
  for (int node = mesh.node; node >= 0; node = scene.nodes[node].parent) {
    if (scene.nodes[node].hidden) return "hidden";
  }
  return mesh.material >= 0 && scene.materials[mesh.material].invisible ? "fully transparent" : "";
}

/// Parts left at the origin, to be moved by a pose that the file does not hold. A long prop or a huge head is not one
/// of them: for its size, it is close to its bone.
bool is_far_from_its_bones(const Surface& surface, const anatomy::Armature& armature) {
  constexpr double farthest_share_of_body = 0.5;
  const double limit = farthest_share_of_body * working_size + surface.bounds.diagonal();
  int weighted = 0, far = 0;
  for (int vertex = 0; vertex < size_of(surface.positions); ++vertex) {
    const int bone = anatomy::heaviest(surface.shares[vertex]);
    weighted += bone >= 0 ? 1 : 0;
    far += bone >= 0 && distance(surface.positions[vertex], armature.bones[bone].position) > limit ? 1 : 0;
  }
  return 2 * far > weighted;
}

/// For a mesh that was moved after it was bound, so that its bind matrices are stale: if its node has it on its bones,
/// it is put there.
void place_as_its_node(const source::Mesh& mesh, const Affine& node_to_body, const anatomy::Armature& armature,
                       Surface& surface) {
  Surface moved = surface;
  moved.bounds = {};
  for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex)
    moved.bounds.add(moved.positions[vertex] = node_to_body * mesh.positions[vertex]);
  if (!is_far_from_its_bones(moved, armature)) surface = std::move(moved);
}

}  // namespace

Strings reasons_to_skip(const source::Scene& scene, const CharacterOptions& options) {
  const std::vector<SurfaceReport> reports = blank_reports(scene);
  require_matches(reports, options);
  int finest_level = 1000;
  for (const source::Mesh& mesh : scene.meshes) {
    const int level = level_of_detail(scene, mesh.node);
    if (level >= 0) finest_level = std::min(finest_level, scene.nodes[mesh.node].level_of_detail > 0 ? 0 : level);
  }
  Strings reasons;
  for (int mesh = 0; mesh < size_of(reports); ++mesh) {
    reasons.push_back(is_named(reports[mesh], options.include) ? ""
                      : is_named(reports[mesh], options.exclude)
                          ? "excluded"
                          : why_not_shown(scene, scene.meshes[mesh], finest_level));
  }
  // A file of nothing but such names is what its author wants drawn.
  Strings with_helpers = reasons;
  for (int mesh = 0; mesh < size_of(reports); ++mesh) {
    if (reasons[mesh].empty() && !is_named(reports[mesh], options.include))
      with_helpers[mesh] = helper_by_name(reports[mesh].name);
  }
  return std::count(with_helpers.begin(), with_helpers.end(), "") > 0 ? with_helpers : reasons;
}

std::string wanted_armature(const source::Scene& scene, const CharacterOptions& options) {
  if (!options.armature.empty() || options.character.empty()) return options.armature;
  Strings names;
  for (const source::Mesh& mesh : scene.meshes) {
    if (matches_glob(options.character, mesh.name) || matches_glob(options.character + "*", mesh.name))
      return mesh.joints.empty() ? "" : mesh.name;
    if (names.empty() || names.back() != mesh.name) names.push_back(mesh.name);
  }
  for (const source::Node& node : scene.nodes) {
    if (!matches_glob(options.character, node.name)) continue;
    // It holds a skeleton, or meshes that share one with others.
    Diagnostics ignored;
    return attempt(ignored, [&] { anatomy::find_armature(scene, node.name, ignored); }) ? node.name : "";
  }
  refuse("mesh.unknown"_code, {}, fmt::format("there is no character '{}'", options.character),
         suggest(options.character, names, "the meshes are " + join_some(names, 20)));
}

std::vector<Surface> choose_surfaces(const source::Scene& scene, const Affine& world_to_body,
                                     const CharacterOptions& options, Character& character, Diagnostics& diagnostics) {
  std::vector<SurfaceReport>& reports = character.surfaces = blank_reports(scene);
  const Strings reasons = reasons_to_skip(scene, options);
  std::vector<Surface> surfaces;
  const auto skip = [&](int mesh, std::string reason) {
    reports[mesh].skipped = is_named(reports[mesh], options.include) ? "" : std::move(reason);
  };
  for (const int mesh : character.armature.meshes) {
    skip(mesh, reasons[mesh]);
    if (!reports[mesh].skipped.empty()) continue;
    Surface& surface = surfaces.emplace_back(anatomy::make_surface(scene, character.armature, mesh, world_to_body));
    if (is_far_from_its_bones(surface, character.armature))
      place_as_its_node(scene.meshes[mesh], world_to_body * character.armature.node_to_world[scene.meshes[mesh].node],
                        character.armature, surface);
  }
  anatomy::classify_surfaces(surfaces, character.armature, working_size);
  for (Surface& surface : surfaces) {
    for (const auto& [pattern, kind] : options.surface_classes)
      surface.kind = is_named(reports[surface.mesh], pattern) ? kind : surface.kind;
    reports[surface.mesh].kind = surface.kind;
    if (surface.kind == anatomy::SurfaceClass::outline) skip(surface.mesh, "an outline shell");
    if (is_far_from_its_bones(surface, character.armature)) skip(surface.mesh, "far from its bones");
  }
  const auto leave_out = [&](const LeftOut& left_out) {
    for (const auto& [mesh, reason] : left_out) skip(mesh, reason);
    std::erase_if(surfaces, [&](const Surface& surface) { return !reports[surface.mesh].skipped.empty(); });
  };
  leave_out(find_hulls(surfaces));
  leave_out(find_other_bodies(scene, surfaces, character, options.character, diagnostics));
  leave_out(find_spare_props(surfaces, character, options, diagnostics));
  leave_out(find_enclosed(surfaces));

  std::map<std::string, std::set<std::string>> by_reason;
  for (const SurfaceReport& report : reports) {
    if (!report.skipped.empty()) by_reason[report.skipped].insert(report.name);
  }
  for (const auto& [reason, names] : by_reason) {
    diagnostics.note("mesh.skipped"_code, {},
                     fmt::format("left out ({}): {}", reason, join_some({names.begin(), names.end()})),
                     reason == "excluded" ? "nothing to do; a part that is wielded is excluded from the body" : "");
  }
  if (surfaces.empty())
    refuse("mesh.none"_code, {},
           scene.meshes.empty() ? "the file has a skeleton but no mesh"
                                : "no visible mesh on this skeleton is left to import",
           scene.meshes.empty() && !scene.animations.empty() ? "this is a take: charpipe retarget makes a move of it"
                                                             : "");
  return surfaces;
}

}  // namespace charpipe::fit
