// Weapons as the game's moves see them: attack edges that hang on the skeleton's two weapon frames.
#pragma once

#include <map>

#include "charpipe/base/text.hpp"
#include "charpipe/rig/model.hpp"

namespace charpipe::rig {

enum class Hold { one, two, paired };
inline constexpr std::string_view hold_names = "one two paired";
std::string_view to_string(Hold hold);
std::optional<Hold> parse_hold(std::string_view name);

/// Places are (u, v, w) in the weapon frame: toward the tip, toward the cutting edge, and out of the flat.
struct WeaponEdge {
  std::string name;
  Vec3 from_uvw, to_uvw;
  double radius = 0;
};

struct Weapon {
  std::string subtype;
  Hold hold = Hold::one;
  double butt_u = 0, tip_u = 0, second_hand_u = 0;
  std::vector<WeaponEdge> edges;  ///< Of one hand, with no _1 or _2.

  /// A single weapon hangs on the left frame, whichever hand swings it.
  Strings edge_names(int side) const;
};

/// The stock weapon of each subtype that a prop can become.
const std::vector<Weapon>& weapon_families();
Strings weapon_family_names();
/// Null for another subtype. Case counts, as it does in the game.
const Weapon* find_weapon_family(std::string_view subtype);

/// A node that is fixed to the frame of four others, at `position` when they are at rest.
Node node_fixed_to(const Model& model, const std::array<int, 4>& frame, std::string name, Vec3 position);
Node weapon_node(const Model& model, int side, std::string name, Vec3 uvw);
/// Adds the edges and their ends to the last document of a model on the standard skeleton.
void add_weapon_edges(Model& model, const Weapon& weapon);

/// For every subtype that the game has moves for: the edges that they hit with, where those are known.
const std::map<std::string, Strings>& stock_weapon_edges();

}  // namespace charpipe::rig
