// Putting a prop where the game wants it.
#pragma once

#include "prop.hpp"

namespace charpipe::gear {

struct FittedWeapon {
  rig::Weapon weapon;
  std::string reason;  ///< For its family.
};

/// Moves the prop into the weapon frame, in native units.
FittedWeapon fit_weapon(Prop& prop, const GearOptions& options, Diagnostics& diagnostics);
/// The standard skeleton, and the weapon as its next document.
rig::Model weapon_model(const std::string& id, const fit::SkinMesh& mesh, const rig::Weapon& weapon);

/// Turns a helm or armour to face +X.
void face_forward(Prop& prop, bool flip);
/// Why a prop may be no helm or armour; empty if it looks like one.
std::string wearable_doubt(const Prop& prop, Kind kind);
/// The standard skeleton, and the item as its next document. It draws the head or the body too, as the game's do.
rig::Model item_model(const std::string& id, const Prop& prop, fit::SkinMesh mesh, const GearOptions& options);
/// `wearer`, and the item as a further skin.
rig::Model worn_model(const std::string& id, const Prop& prop, fit::SkinMesh mesh, const GearOptions& options,
                      rig::Model wearer);

/// Adds the faces to the last document, whose nodes from `first_node` on are the mesh's vertices.
void add_faces(rig::Model& model, const std::string& id, const fit::SkinMesh& mesh, int first_node);
/// No name ends in _1 or _2, which the game would take for one of a pair.
inline std::string node_name(const std::string& id, std::string_view mark, int index) {
  return fmt::format("Gear-{}-{}{}", id, mark, index);
}

}  // namespace charpipe::gear
