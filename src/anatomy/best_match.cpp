// Names are tried first. Where the body disagrees with them, its shape is tried for that part, and then for the whole.
#include "charpipe/anatomy/names.hpp"
#include "matching.hpp"

namespace charpipe::anatomy {
namespace {

bool has_limbs(const Roles& roles) {
  return std::all_of(role::limb_roots.begin(), role::limb_roots.end(), [&](int root) { return roles[root] >= 0; });
}

/// Names can run out half-way down a limb; the bones below still have its shape.
Match with_whole_limbs(const Armature& armature, Match match) {
  Roles& roles = match.roles;
  for (const int root : role::limb_roots) {
    if (roles[root] < 0 || roles[root + 2] >= 0) continue;
    const auto joints = limb_joints(armature, roles[root], true);
    if (joints[1] < 0 || (roles[root + 1] >= 0 && roles[root + 1] != joints[1])) continue;
    for (int i = 1; i < 3 && joints[2] >= 0; ++i) {
      if (roles[root + i] < 0 && !match.doubts.contains(root + i))
        roles.assign(root + i, joints[i], "next along the limb");
    }
  }
  return match;
}

/// The bone above the shoulders that moves most of the mesh. With no mesh, the highest that is not a mere end.
int head_by_place(const Armature& armature, const Roles& roles) {
  const auto at = [&](int index) { return armature.bones[roles[index]].position; };
  const Vec3 shoulders = midpoint(at(role::upper_arm[0]), at(role::upper_arm[1])),
             trunk = shoulders - midpoint(at(role::thigh[0]), at(role::thigh[1]));
  constexpr double farthest_from_axis_share_of_trunk = 0.6;
  int best = -1;
  double best_score = 0;
  for (int index = 0; index < size_of(armature.bones); ++index) {
    const Bone& bone = armature.bones[index];
    const bool is_in_limb = std::any_of(role::limb_roots.begin(), role::limb_roots.end(), [&](int root) {
      return roles[root] == index || armature.is_above(roles[root], index) || armature.is_above(index, roles[root]);
    });
    const double height = dot(bone.centroid - shoulders, unit(trunk));
    const Strings name = name_words(bone.name);
    if (is_in_limb || height <= 0 || mentions(name, "hair jaw eye hat ear end top") ||
        length(reject(bone.position - shoulders, unit(trunk))) > farthest_from_axis_share_of_trunk * length(trunk))
      continue;
    const double score = armature.meshes.empty() ? (bone.children.empty() && bone.name == "End Site" ? 0 : height)
                                                 : bone.weight * height;
    if (score <= best_score) continue;
    best = index;
    best_score = score;
  }
  return best;
}

class Search {
 public:
  Search(const Armature& armature, const Roles& given) : armature_(armature), given_(given) {}

  /// A later match must fit clearly better to win.
  void consider(Match match) {
    if (!match.doubts.empty() || !match.has_limbs_and_head()) return;
    match = with_whole_limbs(armature_, std::move(match));
    constexpr double least_gain = 0.3;
    const double cost = cost_of(find_misfits(armature_, match.roles));
    if (cost > cost_ - least_gain) return;
    best = std::move(match);
    cost_ = cost;
  }
  bool is_settled() const { return cost_ == 0; }

  /// `match` less one pair of limbs, or with no pair less its head, which the shape then supplies.
  void reconsider(const Match& match, std::optional<rig::Pair> roots) {
    Roles kept = match.roles;
    const auto forget = [&](int index) { kept.assign(index, given_[index], given_.reasons[index]); };
    for (int i = 0; i < 6 && roots; ++i) forget((*roots)[i / 3] + i % 3);
    if (!roots) forget(role::head);
    if (!roots && has_limbs(kept) && kept[role::head] < 0) {
      Match headed{kept};
      headed.roles.assign(role::head, head_by_place(armature_, kept), "the flesh above the shoulders");
      if (!armature_.meshes.empty()) consider(headed);
      if (!is_settled()) consider(in_method_of(match, match_by_shape(armature_, kept)));
      return consider(headed);
    }
    consider(in_method_of(match, match_by_shape(armature_, kept)));
  }

  /// The same limbs, each from the next bone down.
  void step_down(Match match, rig::Pair roots) {
    for (const int root : roots) {
      const std::vector<int>& below = armature_.bones[match.roles[root]].children;
      const auto next = std::find_if(below.begin(), below.end(),
                                     [&](int bone) { return armature_.is_above(bone, match.roles[root + 2]); });
      if (given_[root] >= 0 || given_[root + 1] >= 0 || given_[root + 2] >= 0 || next == below.end()) return;
      const auto joints = limb_joints(armature_, *next, true);
      for (int i = 0; i < 3; ++i) match.roles.assign(root + i, joints[i], "along the limb, past the bone in the trunk");
    }
    consider(std::move(match));
  }

  std::optional<Match> best;

 private:
  static Match in_method_of(const Match& first, Match second) {
    second.roles.method = first.roles.method;
    return second;
  }

  const Armature& armature_;
  const Roles& given_;
  double cost_ = HUGE_VAL;
};

}  // namespace

Match best_match(const Armature& armature, const BoneNames& names, const Roles& given) {
  const Match named = match_by_names(armature, names, given);
  Search search(armature, given);
  search.consider(named);
  const auto has_pair = [&](rig::Pair roots) { return named.roles[roots[0]] >= 0 && named.roles[roots[1]] >= 0; };
  if (!search.is_settled() && has_limbs(named.roles) && !named.doubts.contains(role::head))
    search.reconsider(named, std::nullopt);
  for (const auto& [doubted, other] : {std::pair{role::thigh, role::upper_arm}, {role::upper_arm, role::thigh}}) {
    if (!search.is_settled() && has_pair(other) && named.doubts.empty())
      search.reconsider(search.best.value_or(named), doubted);
  }
  if (search.best && search.is_settled()) return *search.best;
  Roles with_head = given;
  if (named.roles[role::head] >= 0 && armature.deforms(named.roles[role::head]))
    with_head.assign(role::head, named.roles[role::head], named.roles.reasons[role::head]);
  const Match shaped = match_by_shape(armature, with_head);
  // Limbs that are named alike are told apart by their places only if the names found no others.
  if (named.doubts.empty() || !has_pair(role::upper_arm) == !has_pair(role::thigh)) search.consider(shaped);
  for (const rig::Pair roots : {role::upper_arm, role::thigh}) {
    if (search.best && !search.is_settled()) search.step_down(*search.best, roots);
  }
  // Whatever the names did find is a better start for a mapping than nothing.
  return search.best.value_or(named.doubts.empty() && !shaped.doubts.empty() ? shaped : named);
}

}  // namespace charpipe::anatomy
