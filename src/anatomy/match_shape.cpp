// A body is two mirrored pairs of branches, with a head beside one pair and the other pair below.
#include "matching.hpp"

namespace charpipe::anatomy {
namespace {

/// A branch followed to its far end.
struct Branch {
  std::vector<int> bones;
  double reach = 0;
};

/// Each bone's reach along its longest deforming branch, and the child that it goes through.
struct Reaches {
  std::vector<double> lengths;
  std::vector<int> next;

  explicit Reaches(const Armature& armature) : lengths(armature.bones.size()), next(armature.bones.size(), -1) {
    for (int bone = size_of(armature.bones) - 1; bone >= 0; --bone) {
      const int parent = armature.bones[bone].parent;
      if (parent < 0 || !armature.deforms(bone)) continue;
      const double through = lengths[bone] + distance(armature.bones[bone].position, armature.bones[parent].position);
      if (through < lengths[parent]) continue;
      lengths[parent] = through;
      next[parent] = bone;
    }
  }

  Branch from(int start) const {
    Branch branch{{}, lengths[start]};
    for (int bone = start; bone >= 0; bone = next[bone]) branch.bones.push_back(bone);
    return branch;
  }
};

struct LimbPair {
  int fork;
  rig::Pair starts;
  Vec3 tips;    ///< Midway between the two far ends.
  double size;  ///< Long, heavy pairs are limbs; short or light ones are hair, skirts and ears.
};

bool similar(double a, double b) {
  constexpr double least_share_of_larger = 0.75;
  return std::min(a, b) >= least_share_of_larger * std::max(a, b);
}

std::vector<LimbPair> find_pairs(const Armature& armature, const Reaches& reaches) {
  constexpr std::size_t most_pairs = 24, most_branches = 64;
  const std::vector<Bone>& bones = armature.bones;
  std::vector<LimbPair> pairs;
  for (int fork = 0; fork < size_of(bones); ++fork) {
    std::vector<int> branches = bones[fork].children;
    std::erase_if(branches, [&](int bone) { return reaches.lengths[bone] <= 0 || is_finger(armature, bone); });
    std::stable_sort(branches.begin(), branches.end(),
                     [&](int a, int b) { return reaches.lengths[a] > reaches.lengths[b]; });
    if (branches.size() > most_branches) branches.erase(branches.begin() + most_branches, branches.end());
    for (const int a : branches) {
      for (const int b : branches) {
        if (a >= b) continue;
        const Branch first = reaches.from(a), second = reaches.from(b);
        const Vec3 tip_a = bones[first.bones.back()].position, tip_b = bones[second.bones.back()].position;
        const double lighter = std::min(bones[a].subtree_weight, bones[b].subtree_weight);
        const bool mirrored = similar(first.reach, second.reach) &&
                              std::abs(size_of(first.bones) - size_of(second.bones)) <= 1 &&
                              similar(distance(tip_a, bones[fork].position), distance(tip_b, bones[fork].position));
        if (mirrored)
          pairs.push_back({fork,
                           {a, b},
                           midpoint(tip_a, tip_b),
                           square(std::min(first.reach, second.reach)) * std::sqrt(1 + lighter)});
      }
    }
  }
  std::stable_sort(pairs.begin(), pairs.end(), [](const LimbPair& a, const LimbPair& b) { return a.size > b.size; });
  pairs.resize(std::min(pairs.size(), most_pairs));
  return pairs;
}

bool holds(const Armature& armature, int start, int bone) { return start == bone || armature.is_above(start, bone); }
bool holds(const Armature& armature, const LimbPair& pair, int bone) {
  return holds(armature, pair.starts[0], bone) || holds(armature, pair.starts[1], bone);
}

/// The branch beside the arms that rises most directly away from the legs.
int find_neck(const Armature& armature, const Reaches& reaches, const LimbPair& arms, const LimbPair& legs) {
  const Vec3 fork = armature.bones[arms.fork].position, up = unit(fork - legs.tips);
  constexpr double least_rise_cosine = 0.3;
  int neck = -1;
  double best = least_rise_cosine;
  for (const int child : armature.bones[arms.fork].children) {
    if (holds(armature, arms, child) || holds(armature, legs, child) || holds(armature, child, legs.fork) ||
        !armature.deforms(child))
      continue;
    const std::vector<int> chain = reaches.from(child).bones;
    const double rise =
        dot(unit(armature.bones[chain[std::min<std::size_t>(1, chain.size() - 1)]].centroid - fork), up);
    if (rise <= best) continue;
    best = rise;
    neck = child;
  }
  return neck;
}

/// The head moves more of the mesh than the neck does. With no mesh it is the last bone before the end marker.
int find_head(const Armature& armature, const Reaches& reaches, int neck) {
  std::vector<int> chain = reaches.from(neck).bones;
  if (armature.meshes.empty()) {
    const auto fork =
        std::find_if(chain.begin(), chain.end(), [&](int bone) { return armature.bones[bone].children.size() > 1; });
    return fork != chain.end() ? *fork : chain[chain.size() - (chain.size() > 2 ? 2 : 1)];
  }
  chain.resize(std::min<std::size_t>(chain.size(), 4));
  const std::vector<Bone>& bones = armature.bones;
  const int heaviest =
      *std::max_element(chain.begin(), chain.end(), [&](int a, int b) { return bones[a].weight < bones[b].weight; });
  if (heaviest != neck || chain.size() < 2) return heaviest;
  // On a coarse mesh the neck can have as many vertices; the head is then the bone whose flesh carries on upward.
  constexpr double carrying_on_radians = radians(60), least_share_of_neck_weight = 0.25;
  const Bone& next = bones[chain[1]];
  const bool carries_on =
      angle_between(next.centroid - next.position, next.position - bones[neck].position) < carrying_on_radians;
  return carries_on && next.weight > least_share_of_neck_weight * bones[neck].weight ? chain[1] : neck;
}

struct Layout {
  LimbPair arms, legs;
  int neck;
  double size() const { return std::sqrt(arms.size * legs.size); }
};

/// Of two pairs on one bone, the arms are much nearer the head.
bool has_arms_at_the_head(const Armature& armature, const Reaches& reaches, const Layout& layout) {
  constexpr double most_share_of_legs_distance = 0.7;
  if (layout.neck < 0) return false;
  const Vec3 head = armature.bones[reaches.from(layout.neck).bones.back()].position;
  const auto from_head = [&](const LimbPair& pair) {
    return distance(head, midpoint(armature.bones[pair.starts[0]].position, armature.bones[pair.starts[1]].position));
  };
  return from_head(layout.arms) < most_share_of_legs_distance * from_head(layout.legs);
}

bool agrees(const Armature& armature, const Layout& layout, const Roles& given) {
  for (int index = role::head + 1; index < role::count; ++index) {
    const bool is_foot = index == role::foot[rig::left] || index == role::foot[rig::right];
    if (given[index] >= 0 && !is_foot &&
        !holds(armature, role::is_arm(index) ? layout.arms : layout.legs, given[index]))
      return false;
  }
  return true;
}

/// Orders both pairs along one left-to-right direction, which a given limb decides if there is one.
void order_sides(const Armature& armature, const Reaches& reaches, const Roles& given, Layout& layout) {
  const auto across = [&](const LimbPair& pair) {
    return armature.bones[reaches.next[pair.starts[0]]].position -
           armature.bones[reaches.next[pair.starts[1]]].position;
  };
  if (dot(across(layout.arms), across(layout.legs)) < 0) std::swap(layout.legs.starts[0], layout.legs.starts[1]);
  for (int index = role::head + 1; index < role::count; ++index) {
    if (given[index] < 0 ||
        !holds(armature, (role::is_arm(index) ? layout.arms : layout.legs).starts[1 - role::side_of(index)],
               given[index]))
      continue;
    std::swap(layout.arms.starts[0], layout.arms.starts[1]);
    std::swap(layout.legs.starts[0], layout.legs.starts[1]);
    return;
  }
}

}  // namespace

std::array<int, 3> limb_joints(const Armature& armature, int start, bool fixed_root) {
  std::vector<int> chain = Reaches(armature).from(start).bones;
  chain.resize(std::min<std::size_t>(chain.size(), 16));
  chain.erase(std::find_if(chain.begin() + std::min(2, size_of(chain)), chain.end(),
                           [&](int bone) { return is_finger(armature, bone); }),
              chain.end());
  const auto span = [&](int from, int to) {
    return distance(armature.bones[chain[from]].position, armature.bones[chain[to]].position);
  };
  std::array<int, 3> best{start, chain.size() > 1 ? chain[1] : -1, -1};
  double lowest_cost = HUGE_VAL;
  for (int i = 0; i < (fixed_root ? 1 : size_of(chain)); ++i) {
    for (int j = i + 1; j < size_of(chain); ++j) {
      for (int k = j + 1; k < size_of(chain); ++k) {
        // Two long bones of like length, with few others between the joints, and at best fingers at the end.
        const double cost = std::abs(std::log(span(i, j) / span(j, k))) - 1.5 * std::log(span(i, j) + span(j, k)) +
                            0.35 * (k - i - 2) - (armature.bones[chain[k]].children.size() > 2 ? 0.3 : 0);
        if (!(cost < lowest_cost)) continue;
        lowest_cost = cost;
        best = {chain[i], chain[j], chain[k]};
      }
    }
  }
  return best;
}

Match match_by_shape(const Armature& armature, const Roles& given) {
  const Reaches reaches(armature);
  const std::vector<LimbPair> pairs = find_pairs(armature, reaches);
  std::vector<Layout> layouts;
  for (const LimbPair& arms : pairs) {
    for (const LimbPair& legs : pairs) {
      if (holds(armature, legs, arms.fork) || holds(armature, legs, arms.starts[0]) ||
          holds(armature, legs, arms.starts[1]) || armature.is_above(arms.fork, legs.fork))
        continue;
      const Layout layout{arms, legs, find_neck(armature, reaches, arms, legs)};
      if (arms.fork == legs.fork && !has_arms_at_the_head(armature, reaches, layout)) continue;
      if ((layout.neck >= 0 || given[role::head] >= 0) && agrees(armature, layout, given)) layouts.push_back(layout);
    }
  }
  Match match{given};
  match.roles.method = "hierarchy";
  if (layouts.empty()) return match;
  std::stable_sort(layouts.begin(), layouts.end(),
                   [](const Layout& a, const Layout& b) { return a.size() > b.size(); });
  for (Layout& layout : layouts) order_sides(armature, reaches, given, layout);

  constexpr double rival_share_of_best_size = 0.85;
  const Layout& best = layouts[0];
  if (given[role::head] < 0)
    match.roles.assign(role::head, find_head(armature, reaches, best.neck),
                       "on the branch that rises between the arms");
  for (const int root : role::limb_roots) {
    const auto start_in = [&](const Layout& layout) {
      return (role::is_arm(root) ? layout.arms : layout.legs).starts[role::side_of(root)];
    };
    std::vector<int> competing;
    for (const Layout& layout : layouts) {
      const int bone = limb_joints(armature, start_in(layout), false)[0];
      if (layout.size() < rival_share_of_best_size * best.size()) break;
      if (std::find(competing.begin(), competing.end(), bone) == competing.end()) competing.push_back(bone);
    }
    if (given[root] >= 0 && (given[root + 1] >= 0 || given[root + 2] >= 0)) continue;
    if (given[root] < 0 && competing.size() > 1) {
      match.doubts[root] = competing;
      continue;
    }
    const auto joints = limb_joints(armature, given[root] >= 0 ? given[root] : start_in(best), given[root] >= 0);
    for (int i = 0; i < 3; ++i) {
      if (given[root + i] < 0)
        match.roles.assign(
            root + i, joints[i],
            role::is_arm(root) ? "in the mirrored pair beside the head" : "in the mirrored pair below the trunk");
    }
  }
  return match;
}

}  // namespace charpipe::anatomy
