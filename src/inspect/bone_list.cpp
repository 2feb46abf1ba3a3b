#include "charpipe/inspect/bone_list.hpp"

namespace charpipe::inspect {

BoneList list_bones(const std::string& model, const std::string& armature_name, source::LoadOptions load) {
  Diagnostics ignored;
  load.tracks = false;
  const source::Scene scene = source::load_scene(model, load, ignored);
  const anatomy::Armature armature = anatomy::find_armature(scene, armature_name, ignored);
  const anatomy::Roles roles = anatomy::guess_roles(scene, armature);
  BoneList list;
  std::vector<std::pair<int, int>> pending;  // Each a bone and its depth; the next is last.
  const auto add_children = [&](std::vector<int> bones, int depth) {
    std::ranges::sort(bones, std::greater(), [&](int bone) { return armature.bones[bone].name; });
    for (const int bone : bones) pending.emplace_back(bone, depth);
  };
  std::vector<int> roots;
  for (int bone = 0; bone < size_of(armature.bones); ++bone) {
    if (armature.bones[bone].parent < 0) roots.push_back(bone);
  }
  for (add_children(roots, 0); !pending.empty();) {
    const auto [bone, depth] = pending.back();
    pending.pop_back();
    if (!armature.deforms(bone) && std::ranges::count(roles.bones, bone) == 0) continue;
    list.rows.push_back({depth, armature.unique_name(bone)});
    // A bone can have only one role there, and a short trunk may give it two here.
    const int role = static_cast<int>(std::ranges::find(roles.bones, bone) - roles.bones.begin());
    if (role < anatomy::role::count) list.suggested[anatomy::role_name(role)] = list.rows.back().name;
    add_children(armature.bones[bone].children, depth + 1);
  }
  return list;
}

}  // namespace charpipe::inspect
