#include "charpipe/anatomy/names.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

using anatomy::SurfaceClass;
namespace segment = rig::segment;

constexpr std::string_view swinging_words = "tail jiggle spring phys physic dyn dynamic chain strap antenna";
constexpr std::string_view rigid_words =
    "twist roll helper ik pole target eye eyelid lid lip jaw mouth teeth tooth tongue brow eyebrow cheek nose chin "
    "face finger thumb toe "
    "weapon wep prop sword shield slot socket bust breast boob pec belly butt glute muscle clavicle shoulder scapula "
    "spine neck pelvis hip "
    "chest armor armour pauldron backpack";
/// Shorter springs mostly flicker: the game resets one whose root moves three lengths in a tick.
constexpr double shortest_spring = 4;

struct Evidence {
  std::array<double, anatomy::surface_class_names.size()> weight_by_class{};
  double weight = 0, reach = 0;

  bool mostly(SurfaceClass kind) const {
    constexpr double least_share_of_weight = 0.7;
    return weight_by_class[static_cast<int>(kind)] > least_share_of_weight * weight;
  }
};

std::vector<Evidence> gather_evidence(const Character& character) {
  constexpr double least_flesh_weight = 0.3;
  std::vector<Evidence> evidence(character.armature.bones.size());
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    for (const anatomy::Share& share : character.mesh.shares[vertex]) {
      const anatomy::Bone& bone = character.armature.bones[share.index];
      Evidence& own = evidence[share.index];
      own.weight += share.weight;
      own.weight_by_class[static_cast<int>(character.class_of(vertex))] += share.weight;
      if (share.weight > least_flesh_weight)
        own.reach = std::max(
            own.reach, dot(character.mesh.positions[vertex] - bone.position, unit(bone.centroid - bone.position)));
    }
  }
  return evidence;
}

/// Files do not store where a last bone ends; its flesh shows.
Vec3 tip_of(const anatomy::Armature& armature, int index, const Evidence& evidence) {
  const anatomy::Bone& bone = armature.bones[index];
  if (bone.children.size() == 1) return armature.bones[bone.children[0]].position;
  return bone.position + unit(bone.centroid - bone.position) * evidence.reach;
}

/// Whether a bone starts an unbranched run of weighted bones, long enough to be a tail or a braid.
bool starts_rope(const anatomy::Armature& armature, int index, const std::vector<Evidence>& evidence) {
  double rope = 0;
  int count = 0;
  for (int bone = index; evidence[bone].weight > 0 && armature.bones[bone].children.size() <= 1;
       bone = armature.bones[bone].children[0]) {
    rope += distance(armature.bones[bone].position, tip_of(armature, bone, evidence[bone]));
    ++count;
    if (armature.bones[bone].children.empty()) break;
  }
  return count >= 2 && rope > 25;
}

/// Hair snaps back, cloth trails, a tail carries its swing.
SpringSetting usual_setting(const Strings& name, const Evidence& evidence) {
  if (evidence.mostly(SurfaceClass::hair) || anatomy::mentions(name, anatomy::hair_words)) return {true, 0.26, 0.84};
  if (evidence.mostly(SurfaceClass::cloth) || anatomy::mentions(name, anatomy::loose_cloth_words))
    return {true, 0.18, 0.8};
  return {true, 0.32, 0.88};
}

/// For each spring, how many there are in the longest chain that passes through it. Parents come first.
std::vector<int> links_in_chains(const std::vector<rig::Spring>& springs) {
  std::vector<int> links(springs.size(), 1);
  for (int i = 0; i < size_of(springs); ++i) {
    if (springs[i].parent_spring >= 0) links[i] += links[springs[i].parent_spring];
  }
  for (int i = size_of(springs) - 1; i >= 0; --i) {
    if (const int parent = springs[i].parent_spring; parent >= 0) links[parent] = std::max(links[parent], links[i]);
  }
  return links;
}

/// Makes a spring as firm as the cloth checks need. A spring trails its goal in proportion to its slack, which is
/// (1 - stiffness) / stiffness, and each link of a chain adds its own trailing to that of the links above.
void steady(rig::Spring& spring, int links) {
  // A slacker spring is flung through the legs and the floor, even alone.
  constexpr double most_slack = 2.3;
  // In the idle a chain's end turns about 0.45 links * slack / length degrees a tick; this keeps that near 0.08.
  constexpr double most_chain_slack_a_unit = 0.18;
  // Each link also amplifies the swing of the last, so a long chain cracks like a whip unless its slack falls faster.
  constexpr double most_slack_times_links_squared = 16;
  // The speed kept above this only prolongs the ringing. Halving the excess leaves a tail livelier than cloth.
  constexpr double calm_damping = 0.7;
  const double slack = std::min(
      {most_slack, most_chain_slack_a_unit * spring.length / links, most_slack_times_links_squared / square(links)});
  spring.stiffness = std::max(spring.stiffness, rounded(1 / (1 + slack), 3));
  spring.damping = std::min(spring.damping, rounded((spring.damping + calm_damping) / 2, 3));
}

class SpringFinder {
 public:
  SpringFinder(const source::Scene& scene, Character& character, const anatomy::Roles& roles,
               const std::vector<int>& segments)
      : character_(character),
        roles_(roles),
        segments_(segments),
        evidence_(gather_evidence(character)),
        followed_(segments.size(), -1) {
    for (const source::DeclaredSpring& spring : scene.declared_springs) declared_[spring.node] = spring;
  }

  std::vector<int> run(const CharacterOptions& options) {
    const std::vector<anatomy::Bone>& bones = character_.armature.bones;
    std::vector<rig::Spring>& springs = character_.binding.rest.springs;
    std::vector<bool> is_stated;  // By spring: the recipe gives one of its values, so its author has tuned it.
    for (int index = 0; index < size_of(bones); ++index) {
      if (is_body(index) || bones[index].node < 0) continue;
      if (bones[index].parent >= 0) followed_[index] = followed_[bones[index].parent];
      SpringSetting setting = judge(index);
      bool has_stated_value = false;
      for (const auto& [pattern, given] : options.springs) {
        if (!matches_glob(pattern, bones[index].name)) continue;
        has_stated_value = has_stated_value || given.stiffness || given.damping;
        setting = {given.swings, given.stiffness ? given.stiffness : setting.stiffness,
                   given.damping ? given.damping : setting.damping};
      }
      if (setting.swings && evidence_[index].weight > 0 && span_of(index) >= shortest_spring) add(index, setting);
      is_stated.resize(springs.size(), has_stated_value);
    }
    const std::vector<int> links = links_in_chains(springs);
    for (int i = 0; i < size_of(springs); ++i) {
      if (!is_stated[i]) steady(springs[i], links[i]);
    }
    return followed_;
  }

 private:
  bool is_body(int index) const {
    return std::any_of(roles_.bones.begin(), roles_.bones.end(),
                       [&](int bone) { return bone == index || character_.armature.is_above(index, bone); });
  }

  double span_of(int index) const {
    return distance(character_.armature.bones[index].position, tip_of(character_.armature, index, evidence_[index]));
  }

  SpringSetting judge(int index) const {
    const anatomy::Bone& bone = character_.armature.bones[index];
    const Strings name = anatomy::name_words(bone.name);
    const Evidence& own = evidence_[index];
    SpringSetting setting = usual_setting(name, own);
    const bool named = anatomy::mentions(name, anatomy::hair_words) ||
                       anatomy::mentions(name, anatomy::loose_cloth_words) || anatomy::mentions(name, swinging_words);
    const bool on_trunk = segments_[index] <= segment::head;
    if (bone.name.starts_with(grown_prefix)) {
      // With nothing to collide with, cloth must stay close and settle at once.
      setting = {true, 0.4, 0.7};
    } else if (const auto table = declared_.find(bone.node); table != declared_.end()) {
      setting = {!anatomy::mentions(name, "bust breast"), std::clamp(0.12 + 0.08 * table->second.stiffness, 0.1, 0.5),
                 std::clamp(0.92 - 0.25 * table->second.drag, 0.6, 0.92)};
    } else {
      const bool by_structure = on_trunk && !anatomy::mentions(name, rigid_words) &&
                                !own.mostly(SurfaceClass::accessory) &&
                                (own.mostly(SurfaceClass::hair) || starts_rope(character_.armature, index, evidence_));
      const bool at_extremity = segment::is_hand(segments_[index]) || segments_[index] >= segment::foot[rig::left];
      setting.swings = declared_.empty() && bone.children.size() <= 1 &&
                       (followed_[index] >= 0 || by_structure || (named && !at_extremity));
    }
    // Gravity pulls a tip 0.33 (1 - s) / s units off its goal; this keeps that to about five degrees.
    setting.stiffness = std::max(setting.stiffness.value_or(0), 0.33 / (0.33 + 0.09 * span_of(index)));
    return setting;
  }

  void add(int index, const SpringSetting& setting) {
    Binding& binding = character_.binding;
    const anatomy::Bone& bone = character_.armature.bones[index];
    const int parent = followed_[index];
    const Affine frame = binding.frame_of({segments_[index], parent});
    const Vec3 span = tip_of(character_.armature, index, evidence_[index]) - bone.position;
    const Vec3 head = tidy(in_axes(frame.axes, bone.position - frame.origin), 4);
    if (largest_magnitude(head) > rig::largest_local_coordinate) return;
    followed_[index] = size_of(binding.rest.springs);
    binding.rest.springs.push_back(
        {parent < 0 ? segments_[index] : -1, parent, head, tidy(unit(in_axes(frame.axes, span)), 7),
         std::min(rounded(length(span), 3), rig::largest_local_coordinate), rounded(setting.stiffness.value_or(0), 3),
         rounded(setting.damping.value_or(0), 3), Affine{frame.axes, tidy(frame * head, 4)}});
    character_.spring_bones.push_back(bone.name);
  }

  Character& character_;
  const anatomy::Roles& roles_;
  const std::vector<int>& segments_;
  std::vector<Evidence> evidence_;
  std::map<int, source::DeclaredSpring> declared_;
  std::vector<int> followed_;
};

}  // namespace

std::vector<int> find_springs(const source::Scene& scene, Character& character, const anatomy::Roles& roles,
                              const std::vector<int>& segments, const CharacterOptions& options,
                              Diagnostics& diagnostics) {
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  for (const auto& setting : options.springs) {
    if (std::any_of(bones.begin(), bones.end(),
                    [&](const anatomy::Bone& bone) { return matches_glob(setting.first, bone.name); }))
      continue;
    diagnostics.warning("spring.setting-unused"_code, {},
                        fmt::format("no bone matches the spring setting '{}'", setting.first));
  }
  return SpringFinder(scene, character, roles, segments).run(options);
}

}  // namespace charpipe::fit
