#include "charpipe/rig/weapons.hpp"

#include <fmt/core.h>

#include "charpipe/base/embedded.hpp"

namespace charpipe::rig {
namespace {

/// From the frame's origin to its other three points.
constexpr Vec3 frame_lengths{100, 50, 50};

Weapon read_family(const std::vector<std::string_view>& row) {
  const auto number = [](std::string_view text) { return parse_number(text).value_or(0); };
  const auto place = [&](std::string_view text) {
    return Vec3{number(split(text, ',')[0]), number(split(text, ',')[1])};
  };
  Weapon weapon{std::string(row[0]), parse_hold(row[1]).value_or(Hold::one), number(row[2]), number(row[3]),
                number(row[4])};
  for (std::size_t i = 5; i < row.size(); ++i) {
    const auto sides_of = split(row[i], '='), parts = split(sides_of[1], '/');
    weapon.edges.push_back({std::string(sides_of[0]), place(parts[0]), place(parts[1]), number(parts[2])});
  }
  return weapon;
}

/// `shares` are those of the three nodes after the first.
Node node_of_shares(const Model& model, const std::array<int, 4>& frame, std::string name, Vec3 shares) {
  constexpr int decimals = 4;
  Node node{std::move(name), Node::Kind::macro};
  double rest = 1;
  for (int axis = 0; axis < 3; ++axis) {
    node.children.push_back({frame[axis + 1], rounded(shares[axis], decimals)});
    rest -= node.children.back().coefficient;
  }
  node.children.push_back({frame[0], rounded(rest, decimals)});
  for (const Node::Child& child : node.children) node.position += model.nodes[child.node].position * child.coefficient;
  for (int axis = 0; axis < 3; ++axis) node.position[axis] = rounded(node.position[axis], 2);
  return node;
}

}  // namespace

std::string_view to_string(Hold hold) { return words(hold_names)[static_cast<int>(hold)]; }

std::optional<Hold> parse_hold(std::string_view name) {
  for (const Hold hold : {Hold::one, Hold::two, Hold::paired}) {
    if (to_string(hold) == name) return hold;
  }
  return std::nullopt;
}

Strings Weapon::edge_names(int side) const {
  Strings names;
  for (const WeaponEdge& edge : edges)
    names.push_back(hold == Hold::paired ? fmt::format("{}_{}", edge.name, side + 1) : edge.name);
  return names;
}

const std::vector<Weapon>& weapon_families() {
  static const std::vector<Weapon> families = [] {
    std::vector<Weapon> rows;
    for (const std::string_view line : lines(embedded_file("weapon_families.txt"))) {
      if (!line.empty() && !line.starts_with('#')) rows.push_back(read_family(words(line)));
    }
    return rows;
  }();
  return families;
}

Strings weapon_family_names() {
  Strings names;
  for (const Weapon& family : weapon_families()) names.push_back(family.subtype);
  return names;
}

const Weapon* find_weapon_family(std::string_view subtype) {
  const auto found = std::ranges::find(weapon_families(), subtype, &Weapon::subtype);
  return found == weapon_families().end() ? nullptr : &*found;
}

Node node_fixed_to(const Model& model, const std::array<int, 4>& frame, std::string name, Vec3 position) {
  const Vec3 origin = model.nodes[frame[0]].position;
  const auto axis = [&](int index) { return model.nodes[frame[index]].position - origin; };
  return node_of_shares(model, frame, std::move(name), inverse(Mat3{axis(1), axis(2), axis(3)}) * (position - origin));
}

Node weapon_node(const Model& model, int side, std::string name, Vec3 uvw) {
  const int first = point::weapon[side];
  return node_of_shares(model, {first + 1, first, first + 2, first + 3}, std::move(name),
                        {uvw.x / frame_lengths.x, uvw.y / frame_lengths.y, uvw.z / frame_lengths.z});
}

void add_weapon_edges(Model& model, const Weapon& weapon) {
  for (const int side : sides) {
    if (side == right && weapon.hold != Hold::paired) break;
    const Strings names = weapon.edge_names(side);
    for (int i = 0; i < size_of(names); ++i) {
      const WeaponEdge& edge = weapon.edges[i];
      const auto end_at = [&](char mark, Vec3 uvw) {
        return model.add_node(weapon_node(model, side, fmt::format("WeaponEdge{}{}{}", "LR"[side], i, mark), uvw));
      };
      model.add_edge({.name = names[i],
                      .end1 = end_at('A', edge.from_uvw),
                      .end2 = end_at('B', edge.to_uvw),
                      .length = rounded(distance(edge.from_uvw, edge.to_uvw), 2),
                      .radius = rounded(edge.radius, 1)});
    }
  }
}

const std::map<std::string, Strings>& stock_weapon_edges() {
  static const std::map<std::string, Strings> edges = [] {
    std::map<std::string, Strings> found;
    for (const std::string_view line : lines(embedded_file("weapon_subtypes.txt"))) {
      if (line.empty() || line.starts_with('#')) continue;
      const auto names = words(line.substr(line.find(':') + 1));
      for (const std::string_view subtype : words(line.substr(0, line.find(':'))))
        found[std::string(subtype)] = {names.begin(), names.end()};
    }
    return found;
  }();
  return edges;
}

}  // namespace charpipe::rig
