#include "sprung_parts.hpp"

#include <map>

#include "charpipe/base/text.hpp"

namespace charpipe::validation {
namespace {

bool is_all_local(const rig::Node& node) {
  return !node.influences.empty() && std::ranges::all_of(node.influences, [](const rig::Influence& influence) {
    return influence.kind == rig::Influence::Kind::local;
  });
}

int main_spring_of(const rig::Node& node) {
  // With less, the body decides where the node goes, and no tuning could move it far.
  constexpr double least_sprung_weight = 0.5;
  double sprung_weight = 0, heaviest = 0;
  int spring = -1;
  for (const rig::Influence& influence : node.influences) {
    if (influence.spring < 0) continue;
    sprung_weight += influence.weight;
    if (influence.weight <= heaviest) continue;
    heaviest = influence.weight;
    spring = influence.spring;
  }
  return is_all_local(node) && sprung_weight >= least_sprung_weight ? spring : -1;
}

/// The median distance of a limb's own nodes from its bone; 0 if the skin does not draw it.
double flesh_radius_units(const rig::Model& fighter, int document, const rig::Rest& rest, int segment) {
  std::vector<double> radii;
  for (int node = fighter.documents[document].first_node; node < fighter.end_node(document); ++node) {
    for (const rig::Influence& influence : fighter.nodes[node].influences) {
      if (influence.segment == segment && influence.spring < 0 && influence.weight > 0.5)
        radii.push_back(length(reject(influence.local, rest.directions[segment])));
    }
  }
  if (radii.empty()) return 0;
  std::ranges::nth_element(radii, radii.begin() + size_of(radii) / 2);
  return radii[radii.size() / 2];
}

/// The sprung triangles as they were modelled. A skin with no source frames does not say.
std::vector<std::array<Vec3, 3>> modelled_faces(const rig::Model& parts, const rig::Rest& rest) {
  std::vector<std::array<Vec3, 3>> faces;
  for (const rig::Triangle& triangle : parts.documents.back().triangles) {
    std::array<Vec3, 3>& face = faces.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      const rig::Influence& first = parts.nodes[triangle.nodes[corner]].influences[0];
      const auto& frame =
          first.spring >= 0 ? rest.springs[first.spring].source_frame : rest.source_frames[first.segment];
      if (!frame) return {};
      face[corner] = *frame * first.local;
    }
  }
  return faces;
}

/// Where the cloth was modelled tighter than the leg's median radius, the ball shrinks to fit inside it.
void add_leg_balls(int segment, double radius_units, double length_units, const rig::Rest& rest,
                   const std::vector<std::array<Vec3, 3>>& modelled, std::vector<SprungParts::LegBall>& balls) {
  // About 4 units apart, so that the waist between two of them is within half a unit of the leg.
  constexpr int balls_in_a_bone = 16;
  const auto& frame = rest.source_frames[segment];
  for (int i = 1; radius_units > 0 && i <= balls_in_a_bone; ++i) {
    SprungParts::LegBall ball{segment, 1.0 * i / balls_in_a_bone, radius_units};
    if (frame) {
      const Vec3 center = *frame * (rest.directions[segment] * (length_units * ball.share_along));
      for (const auto& face : modelled)
        ball.radius_units = std::min(ball.radius_units, distance(center, nearest_on_face(center, face)));
    }
    balls.push_back(ball);
  }
}

void add_sprung_skin(const rig::Model& fighter, int index, SprungParts& parts) {
  const rig::Document& whole = fighter.documents[index];
  if (!whole.rest || !whole.proportions) return;
  const int end_node = fighter.end_node(index);
  if (std::none_of(fighter.nodes.begin() + whole.first_node, fighter.nodes.begin() + end_node,
                   [](const rig::Node& node) { return main_spring_of(node) >= 0; }))
    return;
  const rig::Rest& rest = *whole.rest;
  SprungParts::Skin skin{index, std::vector<bool>(rest.springs.size())};
  rig::Document& document = parts.model.begin_document(whole.file);
  document.proportions = whole.proportions;
  document.rest = rest;
  std::map<int, int> kept;
  for (int node = whole.first_node; node < end_node; ++node) {
    const int main_spring = main_spring_of(fighter.nodes[node]);
    if (main_spring < 0) continue;
    rig::Node copy = fighter.nodes[node];
    copy.name = fmt::format("sprung {}", node);
    for (const rig::Influence& influence : copy.influences) {
      for (int spring = influence.spring; spring >= 0 && !skin.moves_skin[spring];
           spring = rest.springs[spring].parent_spring)
        skin.moves_skin[spring] = true;
    }
    parts.spring_of_node.push_back(main_spring);
    kept[node] = parts.model.add_node(std::move(copy));
  }
  for (const rig::Triangle& triangle : whole.triangles) {
    if (std::ranges::all_of(triangle.nodes, [&](int node) { return kept.contains(node); }))
      document.triangles.push_back({{}, {kept[triangle.nodes[0]], kept[triangle.nodes[1]], kept[triangle.nodes[2]]}});
  }
  const auto modelled = modelled_faces(parts.model, rest);
  for (const int side : rig::sides) {
    for (const int segment : {rig::segment::thigh[side], rig::segment::shin[side]})
      add_leg_balls(segment, flesh_radius_units(fighter, index, rest, segment), whole.proportions->lengths[segment],
                    rest, modelled, skin.legs);
  }
  parts.skins.push_back(std::move(skin));
}

}  // namespace

SprungParts cut_out_sprung_parts(const rig::Model& fighter) {
  SprungParts parts;
  parts.model.begin_document("body");
  for (int node = 0; node < fighter.body_node_count(); ++node) {
    const rig::Node& own = fighter.nodes[node];
    parts.model.add_node(own.influences.empty() ? own : rig::Node{own.name});
  }
  parts.spring_of_node.assign(parts.model.nodes.size(), -1);
  for (int index = 0; index < size_of(fighter.documents); ++index) add_sprung_skin(fighter, index, parts);
  return parts;
}

Vec3 nearest_on_face(Vec3 point, const std::array<Vec3, 3>& corners) {
  const Vec3 normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));
  bool is_over_face = length(normal) > 0;
  Vec3 nearest = corners[0];
  for (int i = 0; i < 3; ++i) {
    const Vec3 start = corners[i], end = corners[(i + 1) % 3], on_edge = nearest_on_segment(point, start, end);
    is_over_face = is_over_face && dot(cross(end - start, point - start), normal) >= 0;
    if (distance(point, on_edge) < distance(point, nearest)) nearest = on_edge;
  }
  return is_over_face ? corners[0] + reject(point - corners[0], normal) : nearest;
}

}  // namespace charpipe::validation
