#include "charpipe/anatomy/body.hpp"
#include "matching.hpp"

namespace charpipe::anatomy {
namespace {

using rig::left;
using rig::right;

Strings role_names() {
  Strings names(role::count);
  for (int i = 0; i < role::count; ++i) names[i] = role_name(i);
  return names;
}

std::string quoted_names(const Armature& armature, const std::vector<int>& bones) {
  Strings names;
  for (const int bone : bones) names.push_back("'" + armature.unique_name(bone) + "'");
  return join_some(names);
}

bool is_optional(int index) {
  return index == role::spine || index == role::neck ||
         (index > role::head && std::count(role::limb_roots.begin(), role::limb_roots.end(), index) == 0);
}

Roles given_roles(const source::Scene& scene, const Armature& armature, const Mapping& mapping) {
  constexpr std::array vrm_trunk{"hips", "", "", "", "head"};
  constexpr std::array vrm_limbs{"UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"};
  Roles given;
  for (int index = 0; index < role::count; ++index) {
    const std::string declared_name =
        index <= role::head ? vrm_trunk[index]
                            : fmt::format("{}{}", rig::side_name(role::side_of(index)), vrm_limbs[(index - 5) % 6]);
    if (const auto declared = scene.declared_bones.find(declared_name); declared != scene.declared_bones.end()) {
      given.assign(index, armature.bone_of_node[declared->second], "in the humanoid table");
    }
    const auto mapped = mapping.find(role_name(index));
    if (mapped == mapping.end() || mapped->second.empty()) continue;
    const std::vector<int> found = armature.find_bone(mapped->second);
    if (found.empty()) {
      Strings names;
      for (const Bone& bone : armature.bones) names.push_back(bone.name);
      refuse("mapping.bone"_code, {"", 0, mapped->first},
             fmt::format("the mapping names '{}', which is no bone of this skeleton", mapped->second),
             suggest(mapped->second, names));
    }
    if (found.size() > 1) {
      refuse("mapping.bone"_code, {"", 0, mapped->first}, fmt::format("several bones are called '{}'", mapped->second),
             "write one of " + quoted_names(armature, found));
    }
    given.assign(index, found[0], "in the mapping");
  }
  return given;
}

[[noreturn]] void refuse_match(const Armature& armature, const Match& match) {
  Json draft = Json::object();
  Strings faults, missing;
  for (int index = 0; index < role::count; ++index) {
    const auto doubt = match.doubts.find(index);
    const bool derived = index < role::head;
    if (doubt != match.doubts.end())
      faults.push_back(fmt::format("{} could be {}", role_name(index), quoted_names(armature, doubt->second)));
    if (match.roles[index] < 0 && !derived) missing.push_back(role_name(index));
    const int bone = doubt != match.doubts.end() ? doubt->second[0] : match.roles[index];
    if (!derived) draft.set(role_name(index), bone < 0 ? "?" : armature.unique_name(bone));
  }
  const std::string hint =
      "save this as mapping.json, correct it and add --mapping mapping.json (charpipe inspect shows the bones): " +
      draft.dump();
  const auto bones_named = [&](std::string_view list) {
    return std::count_if(armature.bones.begin(), armature.bones.end(),
                         [&](const Bone& bone) { return mentions(name_words(bone.name), list); });
  };
  if (bones_named("frontleg foreleg legfront frontfoot frontpaw") >= 2 &&
      bones_named("backleg hindleg rearleg legback backfoot hindpaw") >= 2) {
    refuse(
        "body.not-humanoid"_code, {},
        "this body does not stand upright on two legs with usable arms: it has front and hind legs, like a quadruped",
        "fighters must be humanoid; to import it anyway, " + hint);
  }
  if (!faults.empty()) refuse("roles.ambiguous"_code, {}, "the skeleton is ambiguous: " + join(faults, "; "), hint);
  std::vector<int> deforming;
  for (int bone = 0; bone < size_of(armature.bones); ++bone) {
    if (armature.deforms(bone) && deforming.size() < 200) deforming.push_back(bone);
  }
  refuse("roles.missing"_code, {},
         fmt::format("neither the names nor the shape of this skeleton are a humanoid's: there is no {} among {}",
                     join_some(missing), quoted_names(armature, deforming)),
         armature.meshes.empty() ? hint
                                 : "if the model is a humanoid with too few bones, add --auto-rig; otherwise " + hint);
}

int nearest_bone(const Armature& armature, const Roles& roles, Vec3 point) {
  int best = roles[role::head];
  for (int bone = 0; bone < size_of(armature.bones); ++bone) {
    const bool in_limb = std::any_of(roles.bones.begin() + role::head + 1, roles.bones.end(),
                                     [&](int limb) { return limb == bone || armature.is_above(limb, bone); });
    const bool on_trunk =
        armature.bones[bone].weight > 0 || armature.meshes.empty() || armature.is_above(bone, roles[role::head]);
    if (!in_limb && on_trunk &&
        distance(armature.bones[bone].position, point) < distance(armature.bones[best].position, point))
      best = bone;
  }
  return best;
}

void derive_trunk(const Armature& armature, const BoneNames& names, Roles& roles, Diagnostics& diagnostics) {
  const auto between = [&](rig::Pair pair) {
    return midpoint(armature.bones[roles[pair[left]]].position, armature.bones[roles[pair[right]]].position);
  };
  const auto is_pelvis = [&](int bone) {
    return names.bones[bone].side < 0 && is_one_of(names.bones[bone].core, "pelvis hips hip lowerbody");
  };
  const int arm_fork = armature.junction(roles[role::upper_arm[left]], roles[role::upper_arm[right]]);
  const int leg_fork = armature.junction(roles[role::thigh[left]], roles[role::thigh[right]]);
  const auto join_loose_limbs = [&](int index, int bone, const char* reason) {
    roles.assign(index, bone, reason);
    diagnostics.note("roles.detached"_code, {},
                     fmt::format("the {} do not hang from the trunk; they are joined to '{}'",
                                 index == role::chest ? "arms" : "legs", armature.bones[roles[index]].name));
  };
  const auto by_position = [&](int index, rig::Pair pair) {
    join_loose_limbs(index, nearest_bone(armature, roles, between(pair)), "nearest to where the limbs meet");
  };
  // Limbs can hang from a rig's controls, beside the spine that the mesh is weighted to.
  const auto is_control = [&](int fork) {
    return fork >= 0 && !armature.meshes.empty() && armature.bones[fork].weight == 0 &&
           !armature.is_above(fork, roles[role::head]);
  };
  const auto on_the_spine = [&](int index, rig::Pair pair) {
    const Vec3 up = between(role::upper_arm) - between(role::thigh);
    for (int bone = armature.bones[roles[role::head]].parent; bone >= 0; bone = armature.bones[bone].parent) {
      const double height = dot(armature.bones[bone].position - between(pair), up);
      if (armature.bones[bone].weight > 0 &&
          (index == role::pelvis ? bone != roles[role::chest] : roles[index] < 0 && height < -0.05 * dot(up, up)))
        roles.assign(index, bone, "on the spine, where the limbs meet it");
    }
  };
  if (roles[role::chest] < 0 && is_control(arm_fork)) on_the_spine(role::chest, role::upper_arm);
  if (roles[role::pelvis] < 0 && is_control(leg_fork) && !is_pelvis(leg_fork) && is_control(arm_fork))
    on_the_spine(role::pelvis, role::thigh);
  for (int bone = 0; bone < size_of(armature.bones) && roles[role::chest] < 0 && arm_fork == leg_fork; ++bone) {
    if (names.bones[bone].side < 0 && is_one_of(names.bones[bone].core, "chest torso thorax body") &&
        armature.deforms(bone))
      join_loose_limbs(role::chest, bone, "named so, beside the arms");
  }
  if (roles[role::chest] < 0) {
    const bool is_loose_root = arm_fork < 0 || (arm_fork == leg_fork && armature.bones[arm_fork].weight == 0);
    is_loose_root ? by_position(role::chest, role::upper_arm)
                  : roles.assign(role::chest, arm_fork, "where the arms branch");
  }
  for (int bone = leg_fork; bone >= 0 && roles[role::pelvis] < 0; bone = armature.bones[bone].parent) {
    if (is_pelvis(bone)) roles.assign(role::pelvis, bone, "named so, above both thighs");
  }
  for (int bone = 0; bone < size_of(armature.bones) && roles[role::pelvis] < 0; ++bone) {
    if (is_pelvis(bone) && armature.deforms(bone)) roles.assign(role::pelvis, bone, "named so, beside the thighs");
  }
  if (roles[role::pelvis] < 0)
    leg_fork < 0 ? by_position(role::pelvis, role::thigh)
                 : roles.assign(role::pelvis, leg_fork, "where the legs branch");
  for (const int index : {role::spine, role::neck}) {
    for (const int child : armature.bones[roles[index - 1]].children) {
      if (roles[index] < 0 && armature.is_above(child, roles[index + 1]))
        roles.assign(index, child, fmt::format("first on the way to the {}", role_name(index + 1)));
    }
  }
}

void swap_sides(Roles& roles) {
  std::swap_ranges(&roles.bones[role::upper_arm[left]], &roles.bones[role::upper_arm[right]],
                   &roles.bones[role::upper_arm[right]]);
  std::swap_ranges(&roles.reasons[role::upper_arm[left]], &roles.reasons[role::upper_arm[right]],
                   &roles.reasons[role::upper_arm[right]]);
}

void settle_sides(const Armature& armature, const BoneNames& names, bool insisted, Roles& roles,
                  Diagnostics& diagnostics) {
  // Names that do not say which limb a bone is may still say its side.
  const int one = names.bones[roles[role::upper_arm[left]]].side,
            other = names.bones[roles[role::upper_arm[right]]].side;
  const bool has_sides = one >= 0 && other == 1 - one;
  if (has_sides && one == right && !insisted) swap_sides(roles);
  const Facing facing = facing_by_anatomy(armature, roles);
  const bool named = roles.method == "names" || insisted || has_sides;
  if (facing == Facing::unknown && !named)
    diagnostics.warning("roles.facing"_code, {},
                        "neither names nor feet show which way the body faces, so left and right are a guess");
  if (facing != Facing::backward) return;
  if (insisted) {
    diagnostics.warning(
        "roles.mirrored"_code, {},
        "with the left and right limbs as the mapping or the rigging has them, the feet point backward");
    return;
  }
  swap_sides(roles);
  if (!named) return;
  roles.notes.emplace_back("the bones named left are on the body's right; the roles follow the way the feet point");
  diagnostics.warning("roles.mirrored"_code, {}, roles.notes.back());
}

void require_distinct(const Armature& armature, const Roles& roles) {
  for (int index = role::head; index < role::count; ++index) {
    for (int other = 0; other < index; ++other) {
      if (roles[index] < 0 || roles[index] != roles[other]) continue;
      refuse("roles.shared"_code, {},
             fmt::format("'{}' cannot be both the {} and the {}", armature.bones[roles[index]].name, role_name(other),
                         role_name(index)));
    }
  }
}

BoneNames names_of(const Armature& armature) {
  Strings names;
  for (const Bone& bone : armature.bones) names.push_back(bone.name);
  return parse_bone_names(names);
}

}  // namespace

std::string role_name(int index) {
  constexpr std::array names{"pelvis",  "spine", "chest", "neck", "head", "upper_arm",
                             "forearm", "hand",  "thigh", "shin", "foot"};
  return index <= role::head ? names[index]
                             : fmt::format("{}_{}", rig::side_name(role::side_of(index)), names[5 + (index - 5) % 6]);
}

Mapping parse_mapping(const Json& json, const std::string& file) {
  require_known_keys(json, join(role_names(), " "), file, "");
  Mapping mapping;
  for (int index = 0; index < role::count; ++index) {
    const std::string key = role_name(index);
    if (std::find(json.keys().begin(), json.keys().end(), key) == json.keys().end()) continue;
    if (json[key].text().empty() && !(json[key].is_null() && is_optional(index))) {
      refuse("json.value"_code, {file, 0, "/" + key}, "expected the name of a bone, in quotes");
    }
    mapping[key] = json[key].text();
  }
  return mapping;
}

Json to_json(const Mapping& mapping) {
  Json json = Json::object();
  for (const auto& [key, bone] : mapping) json.set(key, bone.empty() ? Json() : Json(bone));
  return json;
}

Roles match_roles(const source::Scene& scene, const Armature& armature, const Mapping& mapping,
                  Diagnostics& diagnostics) {
  if (!armature.is_skinned && std::count_if(armature.bones.begin(), armature.bones.end(),
                                            [](const Bone& bone) { return bone.parent >= 0; }) < 5) {
    refuse("roles.no-skeleton"_code, {}, "the file has no skeleton");
  }
  const BoneNames names = names_of(armature);
  const Roles given = given_roles(scene, armature, mapping);
  Match match = best_match(armature, names, given);
  if (!match.doubts.empty() || !match.has_limbs_and_head()) refuse_match(armature, match);

  Roles roles = std::move(match.roles);
  if (!names.shared_words.empty() && roles.method == "names")
    roles.notes.push_back("ignored in every name: " + join(names.shared_words));
  derive_trunk(armature, names, roles, diagnostics);
  settle_sides(armature, names,
               std::any_of(given.bones.begin() + role::head + 1, given.bones.end(), [](int bone) { return bone >= 0; }),
               roles, diagnostics);
  for (int index = 0; index < role::count; ++index) {
    if (const auto mapped = mapping.find(role_name(index)); mapped != mapping.end() && mapped->second.empty())
      roles.assign(index, -1, "");
  }
  require_distinct(armature, roles);
  for (const Misfit& misfit : find_misfits(armature, roles)) {
    if (!misfit.reason.empty()) roles.misfits.push_back(misfit.reason);
  }
  if (!roles.misfits.empty())
    diagnostics.warning("roles.misfit"_code, {}, "the bones may have the wrong roles: " + join(roles.misfits, "; "));
  return roles;
}

Roles guess_roles(const source::Scene& scene, const Armature& armature) {
  Roles roles;
  Diagnostics ignored;
  if (attempt(ignored, [&] { roles = match_roles(scene, armature, {}, ignored); })) return roles;
  Match match = best_match(armature, names_of(armature), given_roles(scene, armature, {}));
  for (const auto& doubt : match.doubts) match.roles.assign(doubt.first, -1, "");
  return match.roles;
}

}  // namespace charpipe::anatomy
