// A character's meshes in body space, and what each one is.
#pragma once

#include <optional>

#include "charpipe/anatomy/armature.hpp"

namespace charpipe::anatomy {

struct Share {
  int index;  ///< A bone, or later a region of the skin.
  double weight;
};

/// Sorted by index and summing to 1; empty for an unweighted vertex.
using Shares = std::vector<Share>;

void add_share(Shares& shares, int index, double weight);
/// Drops shares under `smallest` and all but the `most` largest, then scales the rest to sum to 1.
void normalize(Shares& shares, double smallest = 0, int most = 1000);
/// The sum of the differences in weight: 0 when equal, 2 when disjoint.
double difference(const Shares& a, const Shares& b);
/// The index with the largest weight; -1 if there is none.
int heaviest(const Shares& shares);

enum class SurfaceClass { body, cloth, hair, accessory, outline };
inline constexpr std::array<std::string_view, 5> surface_class_names{"body", "cloth", "hair", "accessory", "outline"};
std::optional<SurfaceClass> parse_surface_class(std::string_view name);
inline std::string_view to_string(SurfaceClass kind) { return surface_class_names[static_cast<int>(kind)]; }

/// One source mesh with one material.
struct Surface {
  std::string name, material;
  int mesh = 0;  ///< In the scene.
  bool rigid = false;
  SurfaceClass kind = SurfaceClass::body;
  std::vector<Vec3> positions;
  std::vector<Shares> shares;
  std::vector<source::Face> faces;
  Box bounds;
};

/// Poses a mesh that the armature moves, then applies `world_to_body`.
Surface make_surface(const source::Scene& scene, const Armature& armature, int mesh, const Affine& world_to_body);

/// Sets each surface's class from its names, its bones and, for outline shells, its shape. `body_size` is in the
/// surfaces' units.
void classify_surfaces(std::vector<Surface>& surfaces, const Armature& armature, double body_size);

/// Words in the names of things that are held or worn.
inline constexpr std::string_view accessory_words =
    "accessory prop weapon sword blade axe spear staff wand mace hammer shield bow gun knife dagger scabbard sheath "
    "helmet helm hat cap "
    "hood crown horn antler "
    "glass goggle visor mask bag pouch backpack quiver belt earring necklace";
/// Words in the names of things that swing.
inline constexpr std::string_view hair_words = "hair wig ponytail pigtail twintail braid bang fringe beard mane ahoge";
inline constexpr std::string_view loose_cloth_words =
    "cloth skirt coat coattail cape cloak mantle scarf ribbon sleeve robe dress tassel sash apron veil loincloth tie "
    "necktie";

/// How the name of a skin's node begins, for each class.
/// Distinctive, because a name that equipment also uses stops the fighter loading.
inline constexpr std::array<std::string_view, 5> node_prefixes{"CpBody", "CpCloth", "CpHair", "CpProp", "CpInk"};
/// The class in a name that to_model wrote; nothing for any other node.
std::optional<SurfaceClass> surface_class_of(std::string_view node_name);

}  // namespace charpipe::anatomy
