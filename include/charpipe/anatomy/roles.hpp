// Which bone is which part of the body. Characters and takes share this matcher.
#pragma once

#include "charpipe/anatomy/armature.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/points.hpp"

namespace charpipe::anatomy {

namespace role {
inline constexpr int pelvis = 0, spine = 1, chest = 2, neck = 3, head = 4, count = 17;
/// Each limb is three roles in a row.
inline constexpr rig::Pair upper_arm{5, 11}, forearm{6, 12}, hand{7, 13}, thigh{8, 14}, shin{9, 15}, foot{10, 16};
inline constexpr std::array limb_roots{upper_arm[0], thigh[0], upper_arm[1], thigh[1]};
constexpr bool is_arm(int index) { return index > head && (index - upper_arm[0]) % 6 < 3; }
constexpr int side_of(int limb_role) { return limb_role < upper_arm[rig::right] ? rig::left : rig::right; }
}  // namespace role

/// "left_upper_arm".
std::string role_name(int index);

struct Roles {
  Roles() { bones.fill(-1); }
  /// -1 where the skeleton has no such bone. The pelvis, chest, head, upper arms and thighs are always there.
  std::array<int, role::count> bones{};
  std::array<std::string, role::count> reasons;
  std::string method;  ///< "names" or "hierarchy".
  Strings notes;
  Strings misfits;  ///< Where the body's shape or weights disagree with them.

  int operator[](int index) const { return bones[index]; }
  void assign(int index, int bone, std::string reason) {
    bones[index] = bone;
    reasons[index] = bone < 0 ? "" : std::move(reason);
  }
};

/// Role name to bone name; an empty name says that the skeleton has no such bone.
using Mapping = std::map<std::string, std::string>;

/// Refuses unknown roles and values that are not names.
Mapping parse_mapping(const Json& json, const std::string& file);
Json to_json(const Mapping& mapping);

/// Takes the mapping first, then the file's own table, then names or shape, whichever fits the body better. Left and
/// right follow anatomy. Refuses, with the candidates and a mapping to edit, where it would have to guess.
Roles match_roles(const source::Scene& scene, const Armature& armature, const Mapping& mapping,
                  Diagnostics& diagnostics);

/// Where match_roles refuses, as much as can be told: a start for someone who chooses the bones by hand.
Roles guess_roles(const source::Scene& scene, const Armature& armature);

}  // namespace charpipe::anatomy
