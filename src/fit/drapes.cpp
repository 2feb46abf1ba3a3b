#include "drapes.hpp"

#include "charpipe/anatomy/names.hpp"

namespace charpipe::fit {
namespace {

namespace role = anatomy::role;
using anatomy::SurfaceClass;

/// A skirt hangs lower than this.
constexpr double highest_hem_share_of_hip_height = 0.94;

/// One surface, as far as it has no springs yet.
struct Panel {
  Box box;
  std::vector<Vec3> points;
  std::vector<Vec3> on_middle;  ///< Where its edges cross from the left side to the right.
  bool swings = false;
};

std::vector<Panel> gather_panels(const Character& character) {
  constexpr double on_middle_units = 0.01;
  const SkinMesh& mesh = character.mesh;
  std::vector<Panel> panels(character.surfaces.size());
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    Panel& panel = panels[mesh.surfaces[vertex]];
    panel.box.add(panel.points.emplace_back(mesh.positions[vertex]));
    panel.swings = panel.swings || character.binding.regions[anatomy::heaviest(mesh.shares[vertex])].spring >= 0;
  }
  for (const source::Face& face : mesh.faces) {
    // A seam's vertices belong to whichever surface came first, so an edge counts for the last.
    Panel& panel = panels[std::max({mesh.surfaces[face[0]], mesh.surfaces[face[1]], mesh.surfaces[face[2]]})];
    for (int i = 0; i < 3; ++i) {
      const Vec3 a = mesh.positions[face[i]], b = mesh.positions[face[(i + 1) % 3]];
      if (a.z <= on_middle_units && b.z > on_middle_units)
        panel.on_middle.push_back(lerp(a, b, std::max(0.0, a.z / (a.z - b.z))));
    }
  }
  return panels;
}

class Finder {
 public:
  explicit Finder(const Character& character) : character_(character) {}

  Vec3 joint(int index) const { return character_.armature.bones[character_.all_roles[index]].position; }
  Vec3 hips() const { return midpoint(joint(role::thigh[0]), joint(role::thigh[1])); }

  /// Trousers are lowest between the legs, and a skirt before and behind them. Returns the height of a skirt's hem.
  std::optional<double> hem_of(const Panel& panel) const {
    constexpr double hem_band_share_of_hip_height = 0.02, least_spread_per_leg_offset = 1.1;
    double hem = HUGE_VAL, spread = 0;
    for (const Vec3 point : panel.on_middle) hem = std::min(hem, point.y);
    const Vec3 leg = leg_at(hem);
    for (const Vec3 point : panel.on_middle)
      spread =
          std::max(spread, point.y < hem + hem_band_share_of_hip_height * hips().y ? std::abs(point.x - leg.x) : 0);
    return hem < highest_hem_share_of_hip_height * hips().y && spread > least_spread_per_leg_offset * std::abs(leg.z)
               ? std::optional(hem)
               : std::nullopt;
  }

  std::optional<Drape> judge(const Panel& panel, const SurfaceReport& surface) const {
    const Strings name = anatomy::name_words(surface.name + " " + surface.material);
    if (panel.swings || panel.points.empty() || surface.kind == SurfaceClass::accessory) return std::nullopt;
    if (surface.kind == SurfaceClass::hair) {
      constexpr double least_hang_share_of_skull = 0.2;
      const Vec3 head = joint(role::head);
      const double skull = character_.binding.proportions.lengths[rig::segment::head];
      if (panel.box.low.y > head.y - least_hang_share_of_skull * skull || panel.box.high.y < head.y)
        return std::nullopt;
      return Drape{"hair", role::head, head + y_axis * (0.3 * skull)};
    }
    if (anatomy::mentions(name, "cape cloak mantle") && panel.box.high.y > hips().y) {
      const Vec3 shoulders = midpoint(joint(role::upper_arm[0]), joint(role::upper_arm[1]));
      return Drape{"cape", role::chest, {shoulders.x, std::min(shoulders.y, panel.box.high.y) - 4, 0}};
    }
    const std::optional<double> hem = hem_of(panel);
    const bool is_named = anatomy::mentions(name, "skirt coat coattail robe dress apron loincloth kilt tabard gown") &&
                          panel.box.low.y < highest_hem_share_of_hip_height * hips().y;
    if (!is_named && (!hem || anatomy::mentions(name, "skin fur"))) return std::nullopt;
    Drape drape{"skirt", role::pelvis, hips() + y_axis * (0.08 * hips().y)};
    // A surface that goes on well below its hem has the legs in it, and only what is clear of them is cloth.
    constexpr double legs_below_hem_share_of_hip_height = 0.1, hem_margin_share_of_hip_height = 0.015;
    constexpr double leg_radius_per_leg_offset = 0.95;
    if (is_named || panel.box.low.y > hem.value_or(0) - legs_below_hem_share_of_hip_height * hips().y) return drape;
    drape.holds = [*this, lowest = hem.value_or(0) - hem_margin_share_of_hip_height * hips().y](Vec3 point) {
      const Vec3 leg = leg_at(point.y);
      return point.y > hips().y ||
             (point.y > lowest && distance(leg, {point.x, point.y, std::copysign(point.z, leg.z)}) >
                                      leg_radius_per_leg_offset * std::abs(leg.z));
    };
    return drape;
  }

 private:
  Vec3 leg_at(double height) const {
    const bool is_high = height > joint(role::shin[0]).y;
    const Vec3 from = joint(is_high ? role::thigh[0] : role::shin[0]),
               to = joint(is_high ? role::shin[0] : role::foot[0]);
    return lerp(from, to, std::clamp((from.y - height) / (from.y - to.y + epsilon), 0.0, 1.0));
  }

  const Character& character_;
};

}  // namespace

std::vector<Drape> find_drapes(const Character& character) {
  const Finder finder(character);
  const std::vector<Panel> panels = gather_panels(character);
  std::vector<Drape> drapes;
  for (int mesh = 0; mesh < size_of(panels); ++mesh) {
    const std::optional<Drape> drape = finder.judge(panels[mesh], character.surfaces[mesh]);
    if (!drape) continue;
    // Layers share their chains, so that one never swings through another.
    auto same =
        std::find_if(drapes.begin(), drapes.end(), [&](const Drape& other) { return other.kind == drape->kind; });
    if (same == drapes.end()) same = drapes.insert(same, *drape);
    same->meshes.push_back(mesh);
  }
  return drapes;
}

}  // namespace charpipe::fit
