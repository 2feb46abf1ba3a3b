// Whether a choice of bones agrees with the body's shape and weights.
#include "charpipe/anatomy/names.hpp"
#include "matching.hpp"

namespace charpipe::anatomy {
namespace {

class RoleJudge {
 public:
  RoleJudge(const Armature& armature, const Roles& roles) : armature_(armature), roles_(roles) {}

  std::vector<Misfit> run() {
    for (const int root : role::limb_roots) judge_limb(root);
    // A collar bone or a hip bone starts near the middle line.
    constexpr double narrowest_shoulders_share_of_arm = 0.2, narrowest_hips_share_of_leg = 0.04;
    judge_pair(role::upper_arm, narrowest_shoulders_share_of_arm);
    judge_pair(role::thigh, narrowest_hips_share_of_leg);
    judge_trunk();
    return found_;
  }

 private:
  const Bone& bone(int index) const { return armature_.bones[roles_[index]]; }
  Vec3 between(rig::Pair pair) const { return midpoint(bone(pair[0]).position, bone(pair[1]).position); }
  double span(int index) const {
    return roles_[index] < 0 || roles_[index + 1] < 0 ? 0 : distance(bone(index).position, bone(index + 1).position);
  }
  void add(double cost, int index, std::string_view fault) {
    found_.push_back({cost, fmt::format("the {} ('{}') {}", role_name(index), bone(index).name, fault)});
  }

  void judge_limb(int root) {
    constexpr double most_length_ratio = 2.6, farthest_flesh_in_bone_lengths = 2.5;
    if (!armature_.deforms(roles_[root])) add(3, root, "moves no part of the mesh");
    for (const int index : {root + 1, root + 2}) {
      if (roles_[index] < 0) found_.push_back({0.4});
    }
    const double upper = span(root), lower = span(root + 1);
    if (upper > 0 && lower > 0 && std::max(upper, lower) > most_length_ratio * std::min(upper, lower))
      add(1, root, fmt::format("is {:.1f} times as long as the bone below it", upper / lower));
    if (role::is_arm(root) && roles_[root + 2] >= 0 && is_finger(armature_, roles_[root + 2]))
      add(2, root + 2, "is a finger");
    for (const int index : {root, root + 1}) {
      const double reach = std::max(upper, lower);
      if (span(index) > 0 && bone(index).weight > 1 &&
          distance(bone(index).centroid, midpoint(bone(index).position, bone(index + 1).position)) >
              farthest_flesh_in_bone_lengths * reach)
        add(2, index, "moves a part of the mesh that is far from it");
    }
  }

  void judge_pair(rig::Pair roots, double narrowest_share) {
    constexpr double most_side_ratio = 1.6;
    const double one = span(roots[0]) + span(roots[0] + 1), other = span(roots[1]) + span(roots[1] + 1);
    if (distance(bone(roots[0]).position, bone(roots[1]).position) < narrowest_share * std::max(one, other))
      add(1, roots[0], "starts in the middle of the body");
    if (roles_[roots[0] + 2] >= 0 && roles_[roots[1] + 2] >= 0 &&
        std::max(one, other) > most_side_ratio * std::min(one, other))
      add(1, roots[0], "leads a limb unlike the one on the right");
  }

  void judge_trunk() {
    // A figure whose trunk is its head has a joint there all the same.
    if (!armature_.deforms(roles_[role::head]) && !roles_.reasons[role::head].starts_with("in the"))
      add(3, role::head, "moves no part of the mesh");
    const Vec3 hips = between(role::thigh), shoulders = between(role::upper_arm), head = bone(role::head).centroid;
    if (dot(head - hips, shoulders - hips) < 0.5 * dot(shoulders - hips, shoulders - hips))
      add(2, role::head, "is nearer the hips than the shoulders");
  }

  const Armature& armature_;
  const Roles& roles_;
  std::vector<Misfit> found_;
};

}  // namespace

bool is_finger(const Armature& armature, int bone) {
  const Bone& own = armature.bones[bone];
  const auto is_chain = [&](int other) {
    const std::vector<int>& below = armature.bones[other].children;
    return below.size() == 1 && armature.deforms(below[0]) && !armature.bones[below[0]].children.empty();
  };
  const Strings name = name_words(own.name);
  if (mentions(name, "hand wrist palm") && !mentions(name, "index pinky thumb")) return false;
  if (mentions(name, "index middle ring pinky little thumb finger")) return true;
  // One of three or more that start together and point one way, in any language.
  for (int at = bone, steps = 0; steps < 3 && armature.bones[at].parent >= 0 && armature.bones[at].children.size() <= 1;
       at = armature.bones[at].parent, ++steps) {
    const std::vector<int>& siblings = armature.bones[armature.bones[at].parent].children;
    const auto is_beside = [&](int other) {
      const auto way = [&](int from) {
        return unit(armature.bones[armature.bones[from].children[0]].position - armature.bones[from].position);
      };
      return is_chain(other) && dot(way(other), way(at)) > 0.5 &&
             distance(armature.bones[other].position, armature.bones[at].position) <
                 0.6 * distance(armature.bones[at].position, armature.bones[armature.bones[at].parent].position);
    };
    if (is_chain(at) && std::count_if(siblings.begin(), siblings.end(), is_beside) >= 3) return true;
  }
  return false;
}

std::vector<Misfit> find_misfits(const Armature& armature, const Roles& roles) {
  return RoleJudge(armature, roles).run();
}

double cost_of(const std::vector<Misfit>& misfits) {
  double cost = 0;
  for (const Misfit& misfit : misfits) cost += misfit.cost;
  return cost;
}

}  // namespace charpipe::anatomy
