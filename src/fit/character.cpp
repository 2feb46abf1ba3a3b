#include "stages.hpp"

namespace charpipe::fit {
namespace {

/// Moves the bones into body space and returns the map that did it.
Affine enter_body_space(Character& character) {
  const anatomy::BodyAxes& body = character.source_axes;
  const Mat3 axes = transpose(body.axes) * (working_size / body.size);
  const Affine world_to_body{axes, -(axes * character.armature.bones[character.roles[anatomy::role::head]].position)};
  for (anatomy::Bone& bone : character.armature.bones) {
    bone.position = world_to_body * bone.position;
    bone.centroid = world_to_body * bone.centroid;
  }
  return world_to_body;
}

void require_limb_lengths(const anatomy::Armature& armature, const anatomy::Roles& roles) {
  for (const int root : anatomy::role::limb_roots) {
    for (const int index : {root, root + 1}) {
      if (distance(armature.bones[roles[index]].position, armature.bones[roles[index + 1]].position) >
          1e-3 * working_size)
        continue;
      refuse("body.degenerate"_code, {},
             fmt::format("the {} ('{}') has no length", anatomy::role_name(index), armature.bones[roles[index]].name));
    }
  }
}

/// Turns the mesh's shares of bones into shares of regions.
void bind_to_regions(Character& character, const std::vector<int>& segments, const std::vector<int>& springs,
                     const std::array<HandShape, 2>& hands) {
  Binding& binding = character.binding;
  std::vector<int> region_of_bone = segments;
  for (int index = 0; index < rig::segment::framed_count; ++index) binding.regions.push_back({index});
  for (int id = 0; id < size_of(binding.rest.springs); ++id) {
    const rig::Spring& spring = binding.rest.springs[id];
    binding.regions.push_back({spring.parent_spring < 0
                                   ? spring.parent_segment
                                   : binding.regions[rig::segment::framed_count + spring.parent_spring].segment,
                               id});
  }
  for (int bone = 0; bone < size_of(springs); ++bone) {
    if (springs[bone] >= 0) region_of_bone[bone] = rig::segment::framed_count + springs[bone];
  }
  for (const int side : rig::sides) {
    character.fingers[side] = size_of(hands[side].fingers);
    for (const std::vector<int>& finger : hands[side].fingers) {
      Region region{rig::segment::hand[side]};
      const Affine frame = binding.frame_of(region);
      for (const int joint : finger) {
        region.pivots[region.curl_level++] =
            tidy(in_axes(frame.axes, character.armature.bones[joint].position - frame.origin), 3);
        for (const int bone : character.armature.subtree(joint)) region_of_bone[bone] = size_of(binding.regions);
        binding.regions.push_back(region);
      }
    }
  }
  for (anatomy::Shares& shares : character.mesh.shares) {
    anatomy::Shares merged;
    for (const anatomy::Share& share : shares) anatomy::add_share(merged, region_of_bone[share.index], share.weight);
    anatomy::normalize(merged, 0.005, rig::most_influences);
    shares = std::move(merged);
  }
}

void list_inherited_bones(Character& character) {
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  const auto has_role = [&](int bone) {
    return std::count(character.roles.bones.begin(), character.roles.bones.end(), bone) > 0;
  };
  for (int bone = 0; bone < size_of(bones); ++bone) {
    if (bones[bone].weight == 0 || bones[bone].node < 0 || has_role(bone)) continue;
    int followed = bones[bone].parent;
    while (followed >= 0 && !has_role(followed)) followed = bones[followed].parent;
    character.inherited_bones[bones[bone].name] =
        bones[followed < 0 ? character.roles[anatomy::role::pelvis] : followed].name;
  }
}

}  // namespace

std::vector<anatomy::SurfaceClass> Character::surface_classes() const {
  std::vector<anatomy::SurfaceClass> classes;
  for (const SurfaceReport& surface : surfaces) classes.push_back(surface.kind);
  return classes;
}

Character make_character(const source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics) {
  Character character;
  character.armature =
      anatomy::find_armature(scene, options.auto_rig ? "" : wanted_armature(scene, options), diagnostics);
  character.roles = anatomy::match_roles(scene, character.armature, options.mapping, diagnostics);
  anatomy::require_upright(character.armature, character.roles, options.mapping, diagnostics);
  character.source_axes = anatomy::measure_axes(character.armature, character.roles);

  const Affine world_to_body = character.world_to_native = enter_body_space(character);
  merge_surfaces(choose_surfaces(scene, world_to_body, options, character, diagnostics), character, diagnostics);
  const anatomy::Roles& roles = character.all_roles = complete_limbs(character, diagnostics);
  require_limb_lengths(character.armature, roles);
  std::vector<int>& segments = character.bone_segments =
      assign_segments(character.armature, roles, place_strays(character, roles, diagnostics));
  redraw_proportions(character, roles, segments, options.proportions, diagnostics);
  const auto& hands = character.hands = {shape_hand(character, roles, segments, rig::left, options.fingers),
                                         shape_hand(character, roles, segments, rig::right, options.fingers)};
  measure(character, roles, segments, hands, options, diagnostics);
  character.bone_springs = find_springs(scene, character, roles, segments, options, diagnostics);
  bind_to_regions(character, segments, character.bone_springs, hands);
  bridge_joints(character, diagnostics);
  list_inherited_bones(character);
  return character;
}

}  // namespace charpipe::fit
