#include "charpipe/fit/check_fighter.hpp"

#include "body_lines.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/skin/evaluator.hpp"

namespace charpipe::fit {
namespace {

namespace segment = rig::segment;

/// A limb whose end has no flesh that follows it is left behind in a blow, or drawn out into a web.
void check_limbs(const Character& character, Diagnostics& diagnostics) {
  constexpr double within_units = 12, least_own_share = 0.4;
  const BodyLines body(character.armature, character.all_roles);
  Strings torn;
  for (const int s : rig::sides) {
    for (const int end : {segment::hand[s], segment::foot[s]}) {
      const bool is_arm = segment::is_arm(end);
      int near = 0, own = 0;
      for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
        if (character.class_of(vertex) != anatomy::SurfaceClass::body ||
            body.lines[end].distance_to(character.mesh.positions[vertex]) > within_units)
          continue;
        const int followed = character.binding.regions[anatomy::heaviest(character.mesh.shares[vertex])].segment;
        ++near;
        own += followed == end || followed == (is_arm ? segment::forearm : segment::shin)[s] ||
                       followed == (is_arm ? segment::upper_arm : segment::thigh)[s]
                   ? 1
                   : 0;
      }
      if (own < least_own_share * near)
        torn.push_back(fmt::format("{} {}", rig::side_name(s), is_arm ? "hand" : "foot"));
    }
  }
  if (!torn.empty())
    diagnostics.warning("mesh.torn"_code, {},
                        fmt::format("most of the mesh at the {} follows another part of the body, and will tear",
                                    join(torn, " and the ")));
}

/// A part of the body that nothing is drawn for leaves a gap in the fighter.
void check_flesh(const Character& character, Diagnostics& diagnostics) {
  constexpr double least_share_of_area = 0.002;
  const SkinMesh& mesh = character.mesh;
  std::array<double, segment::framed_count> areas{};
  double whole = 0;
  for (const source::Face& face : mesh.faces) {
    const double area = length(
        cross(mesh.positions[face[1]] - mesh.positions[face[0]], mesh.positions[face[2]] - mesh.positions[face[0]]));
    whole += 3 * area;
    for (const int corner : face) {
      for (const anatomy::Share& share : mesh.shares[corner])
        areas[character.binding.regions[share.index].segment] += area * share.weight;
    }
  }
  Strings missing;
  const auto need = [&](std::string name, double area) {
    if (area < least_share_of_area * whole) missing.push_back(std::move(name));
  };
  // The trunk of some figures is their head.
  if (areas[segment::head] + areas[segment::neck] < 0.4 * whole)
    need("trunk", areas[segment::pelvis] + areas[segment::stomach] + areas[segment::chest]);
  for (const int s : rig::sides) {
    need(fmt::format("{} arm", rig::side_name(s)), areas[segment::upper_arm[s]] + areas[segment::forearm[s]]);
    need(fmt::format("{} thigh", rig::side_name(s)), areas[segment::thigh[s]]);
  }
  if (!missing.empty())
    diagnostics.warning("mesh.missing"_code, {}, "next to nothing is drawn for the " + join(missing));
}

void check_floor(const Character& character, const rig::Model& fighter, Diagnostics& diagnostics) {
  // A sweep lays the leg along the floor, so that any calf is partly under it.
  constexpr double deepest_in_guard_units = 8, deepest_in_sweep_units = 25;
  const auto is_tail = [](const rig::Influence& main) {
    return main.segment == segment::pelvis && length(main.local) > 40;
  };
  skin::Evaluator evaluator(fighter);
  for (const auto& [pose, deepest] : {std::pair{"guard", deepest_in_guard_units}, {"sweep", deepest_in_sweep_units}}) {
    const auto& posed = evaluator.still(motion::stock_pose(pose));
    std::vector<double> heights{0};
    for (int node = rig::point::count; node < size_of(posed); ++node) {
      const rig::Node& own = fighter.nodes[node];
      if (anatomy::surface_class_of(own.name) == anatomy::SurfaceClass::body && own.influences[0].spring < 0 &&
          !is_tail(own.influences[0]) && !segment::is_arm(own.influences[0].segment))
        heights.push_back(posed[node].y);
    }
    // A scabbard or a shield can be part of the body's own mesh.
    const double lowest = motion::percentile(heights, 0.03);
    if (-lowest <= deepest) continue;
    diagnostics.warning("body.sinks"_code, {},
                        fmt::format("in the {} the body sinks {:.0f} units through the floor", pose, -lowest),
                        character.proportions < 1 ? "" : "look at preview.png");
    return;
  }
}

}  // namespace

void check_fighter(const Character& character, const rig::Model& fighter, Diagnostics& diagnostics) {
  check_limbs(character, diagnostics);
  check_flesh(character, diagnostics);
  check_floor(character, fighter, diagnostics);
}

}  // namespace charpipe::fit
