// Finding limbs and the head and judging the result, behind match_roles.
#pragma once

#include "charpipe/anatomy/names.hpp"
#include "charpipe/anatomy/roles.hpp"

namespace charpipe::anatomy {

struct Match {
  Roles roles;
  /// Roles that several bones fit equally well; these are left unassigned.
  std::map<int, std::vector<int>> doubts;

  bool has_limbs_and_head() const {
    return roles[role::head] >= 0 &&
           std::all_of(role::limb_roots.begin(), role::limb_roots.end(), [&](int root) { return roles[root] >= 0; });
  }
};

/// Both keep to the bones that `given` already assigns.
Match match_by_names(const Armature& armature, const BoneNames& names, const Roles& given);
/// Left and right are arbitrary unless `given` settles them.
Match match_by_shape(const Armature& armature, const Roles& given);

/// The match that fits the body best. If there is none, as much as can be told.
Match best_match(const Armature& armature, const BoneNames& names, const Roles& given);

struct Misfit {
  double cost = 0;
  std::string reason;  ///< Empty for one that is no fault, such as a joint that has no bone.
};
/// The limbs' roots and the head must be assigned.
std::vector<Misfit> find_misfits(const Armature& armature, const Roles& roles);
double cost_of(const std::vector<Misfit>& misfits);
bool is_finger(const Armature& armature, int bone);

/// The three joints of the limb that starts at or (unless `fixed_root`) below `start`; -1 for those it lacks.
std::array<int, 3> limb_joints(const Armature& armature, int start, bool fixed_root);

}  // namespace charpipe::anatomy
