#include <set>

#include "charpipe/anatomy/names.hpp"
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

/// Marks, for each sample, whether a triangle lies before and behind it along `axis`.
void mark_blockers(const std::array<Vec3, 3>& corners, int axis, const std::vector<Vec3>& samples,
                   std::vector<unsigned>& blocked) {
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  for (int i = 0; i < size_of(samples); ++i) {
    const Vec3 a = corners[0] - samples[i], b = corners[1] - samples[i], c = corners[2] - samples[i];
    const Vec3 shares{b[u] * c[v] - b[v] * c[u], c[u] * a[v] - c[v] * a[u], a[u] * b[v] - a[v] * b[u]};
    const double total = shares.x + shares.y + shares.z;
    if (total == 0 || shares.x * total < 0 || shares.y * total < 0 || shares.z * total < 0) continue;
    blocked[i] |= 1U << (2 * axis + (dot(shares, {a[axis], b[axis], c[axis]}) * total > 0 ? 1 : 0));
  }
}

/// Teeth, tongues and eyeballs: small, and walled in on all six sides by parts that move with them.
bool is_enclosed(const Surface& surface, const std::vector<Surface>& all, const std::vector<SurfaceReport>& reports) {
  constexpr double largest_share_of_body = 0.25, farthest_wall_share_of_body = 0.15;
  constexpr double least_walled_share_of_samples = 0.85;
  if (surface.bounds.diagonal() >= largest_share_of_body * working_size) return false;
  std::vector<Vec3> samples;
  for (std::size_t i = 0; i < surface.positions.size(); i += surface.positions.size() / 48 + 1)
    samples.push_back(surface.positions[i]);
  std::vector<unsigned> blocked(samples.size());
  const double reach = farthest_wall_share_of_body * working_size;
  for (const Surface& other : all) {
    if (&other == &surface || !reports[other.mesh].skipped.empty()) continue;
    for (const source::Face& face : other.faces) {
      const std::array corners{other.positions[face[0]], other.positions[face[1]], other.positions[face[2]]};
      Box box;
      for (const Vec3 corner : corners) box.add(corner);
      const auto meets = [&](int axis, double margin) {
        return box.low[axis] <= surface.bounds.high[axis] + margin &&
               box.high[axis] >= surface.bounds.low[axis] - margin;
      };
      for (int axis = 0; axis < 3; ++axis) {
        if (meets((axis + 1) % 3, 0) && meets((axis + 2) % 3, 0) && meets(axis, reach))
          mark_blockers(corners, axis, samples, blocked);
      }
    }
  }
  return std::count(blocked.begin(), blocked.end(), 0x3FU) >= least_walled_share_of_samples * size_of(samples);
}

/// Packs ship every sword and shield at once, for a game to switch between.
void warn_of_stacked_props(const std::vector<Surface>& surfaces, const Character& character, Diagnostics& diagnostics) {
  constexpr double least_prop_share_of_body = 0.2;
  for (const int side : rig::sides) {
    const int hand = character.roles[anatomy::role::hand[side]];
    std::set<std::string> held;
    for (const Surface& surface : surfaces) {
      const int bone = surface.rigid ? surface.shares[0][0].index : -1;
      const bool is_prop = surface.kind == anatomy::SurfaceClass::accessory &&
                           surface.bounds.diagonal() > least_prop_share_of_body * working_size;
      if (is_prop && hand >= 0 && (bone == hand || character.armature.is_above(hand, bone))) held.insert(surface.name);
    }
    if (held.size() < 2) continue;
    diagnostics.warning("mesh.stacked-props"_code, {},
                        fmt::format("the {} hand holds {} props at once: {}", rig::side_name(side), held.size(),
                                    join_some({held.begin(), held.end()})));
  }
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
  return reasons;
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
    if (reports[mesh].skipped.empty())
      surfaces.push_back(anatomy::make_surface(scene, character.armature, mesh, world_to_body));
  }
  anatomy::classify_surfaces(surfaces, character.armature, working_size);
  for (Surface& surface : surfaces) {
    for (const auto& [pattern, kind] : options.surface_classes)
      surface.kind = is_named(reports[surface.mesh], pattern) ? kind : surface.kind;
    reports[surface.mesh].kind = surface.kind;
    if (surface.kind == anatomy::SurfaceClass::outline) skip(surface.mesh, "an outline shell");
    if (is_far_from_its_bones(surface, character.armature)) skip(surface.mesh, "far from its bones");
  }
  for (const Surface& surface : surfaces) {
    if (reports[surface.mesh].skipped.empty() && is_enclosed(surface, surfaces, reports))
      skip(surface.mesh, "enclosed by other meshes");
  }
  std::erase_if(surfaces, [&](const Surface& surface) { return !reports[surface.mesh].skipped.empty(); });

  std::map<std::string, std::set<std::string>> by_reason;
  for (const SurfaceReport& report : reports) {
    if (!report.skipped.empty()) by_reason[report.skipped].insert(report.name);
  }
  for (const auto& [reason, names] : by_reason) {
    diagnostics.note("mesh.skipped"_code, {},
                     fmt::format("left out ({}): {}", reason, join_some({names.begin(), names.end()})));
  }
  if (surfaces.empty())
    refuse("mesh.none"_code, {},
           scene.meshes.empty() ? "the file has a skeleton but no mesh"
                                : "no visible mesh on this skeleton is left to import");
  warn_of_stacked_props(surfaces, character, diagnostics);
  return surfaces;
}

}  // namespace charpipe::fit
