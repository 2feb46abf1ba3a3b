#include "one_body.hpp"

#include "charpipe/anatomy/names.hpp"
#include "charpipe/base/groups.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

using anatomy::Surface;
namespace role = anatomy::role;

/// Surfaces that may be one character.
struct Outfit {
  std::string name;
  std::vector<const Surface*> surfaces;
};

bool is_wanted(const Outfit& outfit, const std::string& wanted) {
  return matches_glob(wanted, outfit.name) ||
         std::any_of(outfit.surfaces.begin(), outfit.surfaces.end(),
                     [&](const Surface* surface) { return matches_glob(wanted, surface->name); });
}

template <class NameOf>
std::vector<Outfit> outfits_by(const std::vector<Surface>& surfaces, const NameOf& name_of) {
  std::vector<Outfit> outfits;
  std::map<std::string, int> indices;
  for (const Surface& surface : surfaces) {
    const auto [entry, is_new] = indices.try_emplace(name_of(surface), size_of(outfits));
    if (is_new) outfits.push_back({entry->first});
    outfits[entry->second].surfaces.push_back(&surface);
  }
  return outfits;
}

LeftOut all_but_one(const std::vector<Outfit>& outfits, const std::string& wanted, Diagnostics& diagnostics) {
  Strings names;
  for (const Outfit& outfit : outfits) names.push_back(outfit.name);
  const auto chosen = wanted.empty() ? outfits.begin()
                                     : std::find_if(outfits.begin(), outfits.end(),
                                                    [&](const Outfit& outfit) { return is_wanted(outfit, wanted); });
  if (chosen == outfits.end())
    refuse("mesh.unknown"_code, {}, fmt::format("there is no character '{}'", wanted),
           suggest(wanted, names, "the file has " + join_some(names, 40)));
  LeftOut left_out;
  for (const Outfit& outfit : outfits) {
    for (const Surface* surface : &outfit == &*chosen ? std::vector<const Surface*>{} : outfit.surfaces)
      left_out[surface->mesh] = "another character";
  }
  if (wanted.empty())
    diagnostics.warning(
        "mesh.several-bodies"_code, {},
        fmt::format("the file has {} characters: {}; the first is used", names.size(), join_some(names, 40)),
        fmt::format("choose one, such as with --character \"{}\"", names[1]));
  return left_out;
}

/// The area of an outfit on the head, on the trunk and on the far half of each limb.
using Cover = std::array<double, 6>;

class CoverMeter {
 public:
  explicit CoverMeter(const Character& character) : region_of_bone_(character.armature.bones.size(), 1) {
    const auto mark = [&](int bone, int region) {
      for (const int below : bone < 0 ? std::vector<int>{} : character.armature.subtree(bone))
        region_of_bone_[below] = region;
    };
    mark(character.roles[role::head], 0);
    for (int limb = 0; limb < 4; ++limb) {
      const int root = role::limb_roots[limb];
      const int last = character.roles[root + 2] >= 0 ? root + 2 : character.roles[root + 1] >= 0 ? root + 1 : root;
      // Shoes are often meshes of their own, so a leg counts from its knee.
      if (!role::is_arm(root)) mark(character.roles[root + 1], 2 + limb);
      mark(character.roles[last], 2 + limb);
    }
  }

  Cover of(const Surface& surface) const {
    Cover cover{};
    for (const source::Face& face : surface.faces) {
      const Vec3 first = surface.positions[face[0]];
      if (const int bone = anatomy::heaviest(surface.shares[face[0]]); bone >= 0)
        cover[region_of_bone_[bone]] +=
            length(cross(surface.positions[face[1]] - first, surface.positions[face[2]] - first));
    }
    return cover;
  }

 private:
  std::vector<int> region_of_bone_;
};

/// Those that cover the body about as fully as any does. The ball joints of a mannequin, or a suit of clothes, do not.
std::vector<Outfit> whole_bodies(std::vector<Outfit> outfits, const std::map<int, Cover>& by_mesh) {
  constexpr double least_share_of_fullest = 0.35;
  std::vector<Cover> covers(outfits.size());
  for (int i = 0; i < size_of(outfits); ++i) {
    for (const Surface* surface : outfits[i].surfaces) {
      for (int region = 0; region < 6; ++region) covers[i][region] += by_mesh.at(surface->mesh)[region];
    }
  }
  Cover fullest{};
  for (const Cover& cover : covers) {
    for (int region = 0; region < 6 && *std::min_element(cover.begin() + 1, cover.end()) > 0; ++region)
      fullest[region] = std::max(fullest[region], cover[region]);
  }
  std::vector<Outfit> bodies;
  for (int i = 0; i < size_of(outfits); ++i) {
    const bool is_worn =
        anatomy::mentions(anatomy::name_words(outfits[i].name), "armor armour suit clothe clothing outfit joint fur");
    bool is_whole = !is_worn && fullest[1] > 0;
    for (int region = 0; region < 6; ++region)
      is_whole = is_whole && covers[i][region] >= least_share_of_fullest * fullest[region];
    if (is_whole) bodies.push_back(std::move(outfits[i]));
  }
  return bodies;
}

std::string first_word(const std::string& name) {
  const Strings own = anatomy::name_words(name);
  return own.empty() ? name : own[0];
}

}  // namespace

std::string helper_by_name(const std::string& name) {
  const Strings own = anatomy::name_words(name);
  if (own.empty()) return {};
  if (is_one_of(own[0], "ucx ubx usp ucp mcdcx") ||
      anatomy::mentions(own, "collision collider hitbox hurtbox colonly convcolonly boundingbox"))
    return "a collision shape";
  if (own.size() > 1 && own.back() == "att") return "an attachment marker";
  const bool fits_clothes = anatomy::mentions(own, "outercage innercage") ||
                            (own.size() > 1 && own.back() == "template") || lower(name).starts_with("helper-") ||
                            lower(name).starts_with("joint-");
  if (fits_clothes) return "a shape for fitting clothes or bones";
  return name.starts_with("WGT-") || anatomy::mentions(own, "shadowproxy shadowcaster shadowplane blobshadow")
             ? "a helper of the rig or engine"
             : "";
}

LeftOut find_hulls(const std::vector<Surface>& surfaces) {
  constexpr int most_faces = 200;
  constexpr double margin_share = 0.05;
  Box skinned;
  for (const Surface& surface : surfaces) skinned.add(surface.rigid ? Box{} : surface.bounds);
  LeftOut left_out;
  for (const Surface& surface : surfaces) {
    const Box& box = surface.bounds;
    const double margin = margin_share * skinned.size().y;
    const Vec3 middle = skinned.center();
    const bool encloses = box.low.y < skinned.low.y + margin && box.high.y > skinned.high.y - margin &&
                          box.low.x < middle.x - margin && box.high.x > middle.x + margin &&
                          box.low.z < middle.z - margin && box.high.z > middle.z + margin;
    if (surface.rigid && !skinned.empty() && size_of(surface.faces) <= most_faces && encloses)
      left_out[surface.mesh] = "a collision shape";
  }
  return left_out;
}

LeftOut find_other_bodies(const source::Scene& scene, const std::vector<Surface>& surfaces, const Character& character,
                          const std::string& wanted, Diagnostics& diagnostics) {
  // A character may be the meshes under one node, those whose names start alike, or one mesh.
  const std::array groupings{outfits_by(surfaces,
                                        [&](const Surface& surface) {
                                          const int parent = scene.nodes[scene.meshes[surface.mesh].node].parent;
                                          return parent < 0 ? "" : scene.nodes[parent].name;
                                        }),
                             outfits_by(surfaces, [](const Surface& surface) { return first_word(surface.name); }),
                             outfits_by(surfaces, [](const Surface& surface) { return surface.name; })};
  if (groupings[2].size() < 2) return {};
  const CoverMeter meter(character);
  std::map<int, Cover> covers;
  for (const Surface& surface : surfaces) covers[surface.mesh] = meter.of(surface);
  for (const std::vector<Outfit>& outfits : groupings) {
    if (const std::vector<Outfit> bodies = whole_bodies(outfits, covers); bodies.size() > 1)
      return all_but_one(bodies, wanted, diagnostics);
  }
  return {};
}

LeftOut find_other_figures(const std::vector<Surface>& surfaces, const std::string& wanted, Diagnostics& diagnostics) {
  constexpr int most_compared = 2000;
  if (size_of(surfaces) > most_compared) return {};
  Box whole;
  for (const Surface& surface : surfaces) whole.add(surface.bounds);
  Groups touching(size_of(surfaces));
  const double near = 0.002 * whole.diagonal();
  for (int a = 0; a < size_of(surfaces); ++a) {
    for (int b = 0; b < a; ++b) {
      bool touches = true;
      for (int axis = 0; axis < 3; ++axis)
        touches = touches && surfaces[a].bounds.low[axis] < surfaces[b].bounds.high[axis] + near &&
                  surfaces[b].bounds.low[axis] < surfaces[a].bounds.high[axis] + near;
      if (touches) touching.join(a, b);
    }
  }
  std::vector<Outfit> outfits = outfits_by(surfaces, [&](const Surface& surface) {
    return std::to_string(touching.leader(static_cast<int>(&surface - surfaces.data())));
  });
  const auto size_of_outfit = [](const Outfit& outfit) {
    Box box;
    for (const Surface* surface : outfit.surfaces) box.add(surface->bounds);
    return box.size();
  };
  Vec3 largest;
  for (const Outfit& outfit : outfits)
    largest = length(size_of_outfit(outfit)) > length(largest) ? size_of_outfit(outfit) : largest;
  // Figures side by side are of about one size in every direction, which a staff beside its owner is not.
  constexpr double least_share_of_largest = 0.5;
  std::erase_if(outfits, [&](const Outfit& outfit) {
    const Vec3 size = size_of_outfit(outfit) - largest * least_share_of_largest;
    return std::min({size.x, size.y, size.z}) < 0;
  });
  const auto is_about_as_long = [&](int axis) { return whole.size()[axis] < 1.3 * largest[axis]; };
  if (outfits.size() < 2 || (!is_about_as_long(1) && !is_about_as_long(2))) return {};
  for (Outfit& outfit : outfits) outfit.name = outfit.surfaces[0]->name;
  return all_but_one(outfits, wanted, diagnostics);
}

LeftOut find_spare_props(const std::vector<Surface>& surfaces, const Character& character,
                         const CharacterOptions& options, Diagnostics& diagnostics) {
  constexpr double least_prop_share_of_body = 0.2;
  LeftOut left_out;
  for (const int side : rig::sides) {
    const int hand = character.roles[role::hand[side]];
    const auto is_in_hand = [&](const anatomy::Shares& shares) {
      const int bone = anatomy::heaviest(shares);
      return hand >= 0 && (bone == hand || character.armature.is_above(hand, bone));
    };
    std::vector<Outfit> held = outfits_by(surfaces, [](const Surface& surface) { return surface.name; });
    std::erase_if(held, [&](const Outfit& prop) {
      Box box;
      for (const Surface* surface : prop.surfaces) {
        if (surface->kind != anatomy::SurfaceClass::accessory ||
            !std::all_of(surface->shares.begin(), surface->shares.end(), is_in_hand))
          return true;
        box.add(surface->bounds);
      }
      return box.diagonal() < least_prop_share_of_body * working_size;
    });
    if (held.size() == 1 && !options.empty_hands && options.include.empty())
      diagnostics.note(
          "mesh.held-prop"_code, {},
          fmt::format("the {} hand holds {}, which is drawn but never hits", rig::side_name(side), held[0].name));
    if (held.size() < (options.empty_hands ? 1 : 2)) continue;
    const auto is_kept = [&](const Outfit& prop) {
      return std::ranges::any_of(options.include, [&](const std::string& pattern) { return is_wanted(prop, pattern); });
    };
    const bool is_chosen = options.empty_hands || std::any_of(held.begin(), held.end(), is_kept);
    Strings spare;
    for (const Outfit& prop : held) {
      if (is_chosen ? is_kept(prop) : &prop == held.data()) continue;
      spare.push_back(prop.name);
      for (const Surface* surface : prop.surfaces)
        left_out[surface->mesh] = options.empty_hands ? "a prop in the weapon's way" : "a spare prop";
    }
    if (options.empty_hands && !spare.empty())
      diagnostics.note(
          "mesh.held-prop"_code, {},
          fmt::format("the {} hand lets go of {} to take the weapon", rig::side_name(side), join_some(spare)),
          "`--wield NAME` makes one of those the weapon, and `--include NAME` keeps one as it is");
    if (!is_chosen)
      diagnostics.note("mesh.stacked-props"_code, {},
                       fmt::format("the {} hand held {} props at once; it keeps {}, and not {}", rig::side_name(side),
                                   held.size(), held[0].name, join_some(spare)));
  }
  return left_out;
}

}  // namespace charpipe::fit
