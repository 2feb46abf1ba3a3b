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

using Corners = std::array<Vec3, 3>;

/// Whether the line from `point` along `axis` passes through a triangle: forward if `is_forward`, else backward.
bool is_in_the_way(const Corners& corners, Vec3 point, int axis, bool is_forward) {
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  const Vec3 a = corners[0] - point, b = corners[1] - point, c = corners[2] - point;
  const Vec3 shares{b[u] * c[v] - b[v] * c[u], c[u] * a[v] - c[v] * a[u], a[u] * b[v] - a[v] * b[u]};
  const double total = shares.x + shares.y + shares.z;
  if (total == 0 || shares.x * total < 0 || shares.y * total < 0 || shares.z * total < 0) return false;
  return (dot(shares, {a[axis], b[axis], c[axis]}) * total > 0) == is_forward;
}

bool overlap(const Box& a, const Box& b) {
  return a.low.x <= b.high.x && a.high.x >= b.low.x && a.low.y <= b.high.y && a.high.y >= b.low.y &&
         a.low.z <= b.high.z && a.high.z >= b.low.z;
}

/// The triangles of all surfaces in a tree of boxes. A box is halved only when a search first enters it, so a dense
/// body with a few small parts does not pay for a whole tree.
class TriangleTree {
 public:
  explicit TriangleTree(const std::vector<Surface>& surfaces) {
    for (const Surface& surface : surfaces) {
      for (const source::Face& face : surface.faces) {
        Box box;
        for (const int corner : face) box.add(surface.positions[corner]);
        triangles_.push_back({&surface, &face, box});
      }
    }
    add_node(0, size_of(triangles_));
  }

  /// Whether `accepts(surface, corners)` holds for some triangle whose box meets `region`.
  template <class Accepts>
  bool any_in(const Box& region, const Accepts& accepts, int node = 0) {
    constexpr int most_in_a_leaf = 8;
    if (!overlap({nodes_[node].lows.low, nodes_[node].highs.high}, region)) return false;
    const int first = nodes_[node].first, end = nodes_[node].end;
    if (end - first > most_in_a_leaf) {
      const int lower = halves_of(node);
      return any_in(region, accepts, lower) || any_in(region, accepts, lower + 1);
    }
    return std::any_of(triangles_.begin() + first, triangles_.begin() + end, [&](const Triangle& triangle) {
      return overlap(triangle.box, region) && accepts(*triangle.surface, triangle.corners());
    });
  }

 private:
  struct Triangle {
    const Surface* surface;
    const source::Face* face;
    Box box;

    Corners corners() const {
      return {surface->positions[(*face)[0]], surface->positions[(*face)[1]], surface->positions[(*face)[2]]};
    }
  };
  struct Node {
    int first, end;   ///< Its triangles.
    Box lows, highs;  ///< Of the low and of the high corners of their boxes.
    int halves = -1;  ///< The first of two nodes in a row, once it has been halved.
  };

  void add_node(int first, int end) {
    Node node{first, end};
    for (int i = first; i < end; ++i) {
      node.lows.add(triangles_[i].box.low);
      node.highs.add(triangles_[i].box.high);
    }
    nodes_.push_back(node);
  }

  int halves_of(int node) {
    if (nodes_[node].halves >= 0) return nodes_[node].halves;
    const int first = nodes_[node].first, end = nodes_[node].end, middle = first + (end - first) / 2;
    // By whichever side of their boxes differs most: unlike their centres, that also parts triangles that overlap.
    const Vec3 lows = nodes_[node].lows.size(), highs = nodes_[node].highs.size();
    const bool by_low = largest_magnitude(lows) >= largest_magnitude(highs);
    const Vec3 size = by_low ? lows : highs;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    std::nth_element(triangles_.begin() + first, triangles_.begin() + middle, triangles_.begin() + end,
                     [&](const Triangle& a, const Triangle& b) {
                       return by_low ? a.box.low[axis] < b.box.low[axis] : a.box.high[axis] < b.box.high[axis];
                     });
    nodes_[node].halves = size_of(nodes_);
    add_node(first, middle);
    add_node(middle, end);
    return nodes_[node].halves;
  }

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

bool is_small(const Surface& surface) {
  constexpr double largest_share_of_body = 0.25;
  return surface.bounds.diagonal() < largest_share_of_body * working_size;
}

/// Teeth, tongues and eyeballs are small, and walled in on all six sides by parts that move with them.
bool is_enclosed(const Surface& surface, TriangleTree& triangles, const std::vector<SurfaceReport>& reports) {
  constexpr double farthest_wall_share_of_body = 0.15, least_walled_share_of_samples = 0.85;
  const double reach = farthest_wall_share_of_body * working_size;
  const auto has_wall = [&](Vec3 point, int axis, bool is_forward) {
    Box line{point, point};
    if (is_forward) {
      line.high[axis] = surface.bounds.high[axis] + reach;
    } else {
      line.low[axis] = surface.bounds.low[axis] - reach;
    }
    return triangles.any_in(line, [&](const Surface& other, const Corners& corners) {
      return &other != &surface && reports[other.mesh].skipped.empty() &&
             is_in_the_way(corners, point, axis, is_forward);
    });
  };
  int samples = 0, walled = 0;
  for (std::size_t i = 0; i < surface.positions.size(); i += surface.positions.size() / 48 + 1, ++samples) {
    int sides = 0;
    while (sides < 6 && has_wall(surface.positions[i], sides / 2, sides % 2 == 1)) ++sides;
    walled += sides == 6 ? 1 : 0;
  }
  return walled >= least_walled_share_of_samples * samples;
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
  if (std::any_of(surfaces.begin(), surfaces.end(), is_small)) {
    TriangleTree triangles(surfaces);
    for (const Surface& surface : surfaces) {
      if (reports[surface.mesh].skipped.empty() && is_small(surface) && is_enclosed(surface, triangles, reports))
        skip(surface.mesh, "enclosed by other meshes");
    }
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
