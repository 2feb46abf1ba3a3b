#include "matching.hpp"

namespace charpipe::anatomy {
namespace {

/// Names for one joint, from those that can mean nothing else to those that usually mean another.
struct Aliases {
  std::string_view sure, likely, possible;
};

constexpr std::array<Aliases, 3> arm_aliases{
    {{"upperarm armupper uparm uarm armup shldr shldrbend humerus bicep", "arm", "shoulder"},
     {"forearm larm downarm lowerarm armlower loarm lowarm armlow elbow forearmbend radius", "", "arm"},
     {"hand wrist", "palm", ""}}};
constexpr std::array<Aliases, 3> leg_aliases{
    {{"thigh upleg upperleg legupper legup uleg thighbend femur", "", "leg hip"},
     {"shin shank downleg calf lowerleg leglower loleg lowleg leglow knee tibia", "leg", ""},
     {"foot ankle", "", ""}}};

/// Scores that are closer than this are a tie.
constexpr double tied_score_gap = 0.01;

struct Candidate {
  int bone = -1;
  double score = 0;
  bool sure = false;
  std::string_view family;
};

std::vector<Candidate> find_candidates(const Armature& armature, const BoneNames& names, const Aliases& aliases,
                                       int side, int given) {
  constexpr std::size_t most_candidates = 16;
  if (given >= 0) return {{given, 100, true}};
  std::vector<Candidate> found;
  for (int bone = 0; bone < size_of(names.bones); ++bone) {
    std::string core = names.bones[bone].core;
    // A control that the mesh is weighted to is the part itself.
    for (const char* control : {"ik", "ctrl", "control"}) {
      const std::string rest = replace_all(core, control, "");
      if (armature.bones[bone].weight > 1 && is_one_of(rest, "foot hand")) core = rest;
    }
    const double score = is_one_of(core, aliases.sure)       ? 2
                         : is_one_of(core, aliases.likely)   ? 1.25
                         : is_one_of(core, aliases.possible) ? 0.5
                                                             : 0;
    if (score > 0 && names.bones[bone].side == side)
      found.push_back({bone, score, score == 2, names.bones[bone].family});
  }
  const std::vector<Candidate> named = found;
  for (Candidate& candidate : found) {
    // The second half of a split limb, or a hand below a wrist, is not the joint.
    const bool continues = std::any_of(named.begin(), named.end(), [&](const Candidate& other) {
      const bool same_part =
          candidate.sure ? other.sure : names.bones[other.bone].core == names.bones[candidate.bone].core;
      return same_part && armature.is_above(other.bone, candidate.bone);
    });
    candidate.score += (armature.deforms(candidate.bone) ? 3 : 0) +
                       (armature.bones[candidate.bone].weight > 0 ? 0.2 : 0) - (continues ? 1 : 0);
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const Candidate& a, const Candidate& b) { return a.score > b.score; });
  found.resize(std::min(found.size(), most_candidates));
  return found;
}

struct Chain {
  std::array<int, 3> bones;
  double score;
  double imbalance;  ///< The logarithm of its upper bone's length over its lower one's.
};

/// Scores three candidates as one limb; the last two may be absent.
std::optional<Chain> rate(const Armature& armature, const std::array<Candidate, 3>& joints) {
  Chain chain{{joints[0].bone, joints[1].bone, joints[2].bone}, joints[0].score, 0};
  std::vector<Vec3> spans;
  bool given = joints[0].score >= 100;
  for (int i = 1, previous = joints[0].bone; i < 3; ++i) {
    const int bone = joints[i].bone;
    if (bone < 0) continue;
    const bool linked = armature.is_above(previous, bone);
    spans.push_back(armature.bones[bone].position - armature.bones[previous].position);
    given = given || joints[i].score >= 100;
    // An IK foot, or a limb exported in pieces, hangs elsewhere; but then it must move the mesh.
    const bool stands_in = joints[i].score >= 100 || (joints[i].sure && armature.deforms(bone));
    if (length(spans.back()) == 0 || armature.is_above(bone, previous) || (!linked && !stands_in)) return std::nullopt;
    // A helper that somebody added is named in another way than the bones beside it.
    chain.score += joints[i].score + (linked ? 2 : 0) + (joints[i].family == joints[0].family ? 1.1 : 0);
    previous = bone;
  }
  if (spans.size() == 2) chain.imbalance = std::log(length(spans[0]) / length(spans[1]));
  // Of the limb's longer bone to its shorter.
  constexpr double most_doubtful_length_ratio = 2.6, most_length_ratio = 5.0;
  const bool doubtful_middle = joints[1].bone >= 0 && !joints[1].sure;
  if (!given &&
      (std::abs(chain.imbalance) > std::log(doubtful_middle ? most_doubtful_length_ratio : most_length_ratio) ||
       (doubtful_middle && !joints[0].sure && joints[2].bone < 0)))
    return std::nullopt;
  return chain;
}

/// Among chains that score alike, the bones that compete for one joint. Bones in line with each other or in the
/// same place are one joint by several names, and do not compete.
std::vector<int> rivals(const Armature& armature, const std::vector<Chain>& best, int joint) {
  constexpr double same_place_share_of_limb = 0.1;
  const Chain& first = best[0];
  const int last = *std::find_if(first.bones.rbegin(), first.bones.rend(), [](int bone) { return bone >= 0; });
  const double tolerance =
      same_place_share_of_limb * distance(armature.bones[first.bones[0]].position, armature.bones[last].position);
  std::vector<int> found;
  for (const Chain& chain : best) {
    const int bone = chain.bones[joint];
    const auto same_joint = [&](int other) {
      return armature.is_above(bone, other) || armature.is_above(other, bone) ||
             distance(armature.bones[bone].position, armature.bones[other].position) <= tolerance;
    };
    if (bone >= 0 && std::none_of(found.begin(), found.end(), same_joint)) found.push_back(bone);
  }
  return found;
}

/// Several palm bones can start at one wrist; the hand is the one that points between the others.
Chain most_central(const Armature& armature, const std::vector<Chain>& best) {
  const auto tip = [&](const Chain& chain) {
    return chain.bones[2] < 0 ? Vec3{} : armature.bones[armature.subtree(chain.bones[2]).back()].position;
  };
  Vec3 mean;
  for (const Chain& chain : best) mean += tip(chain) / size_of(best);
  return *std::min_element(best.begin(), best.end(), [&](const Chain& a, const Chain& b) {
    constexpr double usual_imbalance = 0.12;
    if (a.bones[0] != b.bones[0] || a.bones[1] != b.bones[1])
      return std::abs(a.imbalance - usual_imbalance) < std::abs(b.imbalance - usual_imbalance);
    return distance(tip(a), mean) < distance(tip(b), mean);
  });
}

void match_limb(const Armature& armature, const BoneNames& names, int root, Match& match) {
  std::array<std::vector<Candidate>, 3> candidates;
  for (int i = 0; i < 3; ++i) {
    candidates[i] = find_candidates(armature, names, (role::is_arm(root) ? arm_aliases : leg_aliases)[i],
                                    role::side_of(root), match.roles[root + i]);
    if (i > 0 && match.roles[root + i] < 0) candidates[i].emplace_back();
  }
  std::vector<Chain> chains;
  for (const Candidate& upper : candidates[0]) {
    for (const Candidate& middle : candidates[1]) {
      for (const Candidate& end : candidates[2]) {
        if (const auto chain = rate(armature, {upper, middle, end})) chains.push_back(*chain);
      }
    }
  }
  if (chains.empty()) return;
  const double top = std::max_element(chains.begin(), chains.end(), [](const Chain& a, const Chain& b) {
                       return a.score < b.score;
                     })->score;
  std::erase_if(chains, [&](const Chain& chain) { return chain.score < top - tied_score_gap; });
  const Chain chosen = most_central(armature, chains);
  for (int i = 0; i < 3; ++i) {
    const std::vector<int> competing = rivals(armature, chains, i);
    if (competing.size() > 1) {
      match.doubts[root + i] = competing;
    } else if (match.roles[root + i] < 0) {
      match.roles.assign(root + i, chosen.bones[i], "named so");
    }
  }
}

void match_head(const Armature& armature, const BoneNames& names, Match& match) {
  if (match.roles[role::head] >= 0) return;
  std::vector<Candidate> candidates = find_candidates(armature, names, {"head headneckupper", "skull", ""}, -1, -1);
  const int chest =
      armature.junction(match.roles[role::upper_arm[rig::left]], match.roles[role::upper_arm[rig::right]]);
  double top = 0;
  for (Candidate& candidate : candidates)
    top = std::max(top, candidate.score += armature.is_above(chest, candidate.bone) ? 2 : 0);
  std::vector<int> best;
  for (const Candidate& candidate : candidates) {
    if (candidate.score > top - tied_score_gap) best.push_back(candidate.bone);
  }
  if (best.size() > 1) match.doubts[role::head] = best;
  if (best.size() == 1) match.roles.assign(role::head, best[0], "named so");
}

}  // namespace

Match match_by_names(const Armature& armature, const BoneNames& names, const Roles& given) {
  Match match{given};
  match.roles.method = "names";
  for (const int root : role::limb_roots) match_limb(armature, names, root, match);
  match_head(armature, names, match);
  return match;
}

}  // namespace charpipe::anatomy
