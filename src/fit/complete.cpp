#include "charpipe/fit/complete.hpp"

#include "charpipe/anatomy/names.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

using anatomy::SurfaceClass;

/// A body of rigid parts has a skeleton too, if its nodes make one.
bool has_skeleton(const source::Scene& scene, const CharacterOptions& options) {
  const bool is_skinned = std::any_of(scene.meshes.begin(), scene.meshes.end(),
                                      [](const source::Mesh& mesh) { return !mesh.weights.empty(); });
  if (is_skinned || scene.meshes.empty() || !options.mapping.empty() || !options.armature.empty()) return true;
  Diagnostics ignored;
  return attempt(ignored, [&] {
    const anatomy::Armature armature = anatomy::find_armature(scene, "", ignored);
    anatomy::measure_axes(armature, anatomy::match_roles(scene, armature, {}, ignored));
  });
}

void transform_attributes(source::Mesh& mesh, const std::vector<Affine>& world) {
  for (int vertex = 0; vertex < size_of(mesh.positions) && !mesh.attributes.empty(); ++vertex) {
    const auto weights = mesh.weights_of(vertex);
    const auto main = std::max_element(weights.begin(), weights.end(),
                                       [](const auto& a, const auto& b) { return a.value < b.value; });
    const Mat3 axes = weights.empty()
                          ? world[mesh.node].axes
                          : world[mesh.joints[main->joint].node].axes * mesh.joints[main->joint].inverse_bind.axes;
    for (source::Attribute& attribute : mesh.attributes) {
      if (!is_one_of(attribute.name, "POSITION NORMAL TANGENT")) continue;
      float* value = &attribute.values[static_cast<std::size_t>(vertex) * attribute.width];
      const Vec3 turned =
          axes * Vec3{value[0], value[1], value[2]} / (attribute.name == "POSITION" ? 1 : length(axes.a));
      for (int axis = 0; axis < 3; ++axis) value[axis] = static_cast<float>(turned[axis]);
    }
  }
}

/// Leaves only meshes, in world space, on nodes of their own. Returns why each is not part of the body, if it is not.
Strings flatten(source::Scene& scene, const CharacterOptions& options) {
  Diagnostics ignored;
  const anatomy::Armature armature = anatomy::find_armature(scene, options.armature, ignored);
  Strings reasons = reasons_to_skip(scene, options);
  std::vector<source::Node> nodes;
  std::map<int, int> new_nodes;
  for (int index = 0; index < size_of(scene.meshes); ++index) {
    source::Mesh& mesh = scene.meshes[index];
    if (armature.is_skinned && !std::binary_search(armature.meshes.begin(), armature.meshes.end(), index))
      reasons[index] = "hidden";
    transform_attributes(mesh, armature.node_to_world);
    mesh.positions = source::posed_positions(mesh, armature.node_to_world);
    if (mesh.joints.empty() && determinant(armature.node_to_world[mesh.node].axes) < 0) {
      for (source::Face& face : mesh.faces) std::swap(face[1], face[2]);
    }
    const auto [entry, is_new] = new_nodes.try_emplace(mesh.node, size_of(nodes));
    if (is_new)
      nodes.push_back({.name = scene.nodes[mesh.node].name,
                       .hidden = is_one_of(reasons[index], "hidden") || contains(reasons[index], "level")});
    mesh.node = entry->second;
    mesh.joints.clear();
    mesh.weights.clear();
  }
  scene.nodes = std::move(nodes);
  return reasons;
}

std::vector<anatomy::Surface> classified_surfaces(const source::Scene& scene, const CharacterOptions& options) {
  Diagnostics ignored;
  const anatomy::Armature armature = anatomy::find_armature(scene, "", ignored);
  std::vector<anatomy::Surface> surfaces;
  Box box;
  for (int mesh = 0; mesh < size_of(scene.meshes); ++mesh)
    box.add(surfaces.emplace_back(anatomy::make_surface(scene, armature, mesh, {})).bounds);
  anatomy::classify_surfaces(surfaces, armature, largest_magnitude(box.size()));
  for (anatomy::Surface& surface : surfaces) {
    for (const auto& [pattern, kind] : options.surface_classes)
      surface.kind =
          matches_glob(pattern, surface.name) || matches_glob(pattern, surface.material) ? kind : surface.kind;
  }
  return surfaces;
}

anatomy::Fitting rig_scene(source::Scene& scene, const CharacterOptions& options) {
  const Strings reasons = flatten(scene, options);
  anatomy::Soup body, shown;
  Box body_box, shown_box;
  std::vector<bool> props;
  for (const anatomy::Surface& surface : classified_surfaces(scene, options)) {
    const Strings name = anatomy::name_words(surface.name + " " + surface.material);
    props.push_back(surface.kind == SurfaceClass::accessory);
    if (!reasons[surface.mesh].empty()) continue;
    shown.add(surface.positions, surface.faces);
    shown_box.add(surface.bounds);
    // Held props, long hair and capes would pass for limbs, or hide them. A helmet may be all the head there is.
    const bool is_worn = anatomy::mentions(name, "helmet helm hood mask belt");
    if ((props.back() && !is_worn) || surface.kind == SurfaceClass::hair ||
        anatomy::mentions(name, "cape cloak mantle wing"))
      continue;
    body.add(surface.positions, surface.faces);
    body_box.add(surface.bounds);
  }
  // If the names leave less than this for the body, all that is shown is rigged.
  constexpr double least_body_share_of_diagonal = 0.5;
  anatomy::Fitting fitting = anatomy::fit_joints(
      body_box.diagonal() > least_body_share_of_diagonal * shown_box.diagonal() ? body : shown, options.joint_hints);
  anatomy::bind_scene(scene, shown, fitting, props);
  return fitting;
}

}  // namespace

Completion complete_scene(source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics) {
  Completion completion;
  if (options.auto_rig && !options.mapping.empty())
    refuse("rigging.settings"_code, {}, "a mapping names bones of the skeleton that --auto-rig ignores");
  if (options.auto_rig || !has_skeleton(scene, options)) {
    const anatomy::Fitting& fitting = completion.fitting.emplace(rig_scene(scene, options));
    diagnostics.note("rigging.automatic"_code, {},
                     fmt::format("{}, so it was rigged from its shape, with a confidence of {:.2f}",
                                 options.auto_rig ? "the model's own skeleton is ignored" : "the model has no skeleton",
                                 fitting.confidence));
    if (fitting.is_doubtful())
      diagnostics.warning("rigging.low-confidence"_code, {},
                          "the joints may be misplaced: " + join(fitting.doubts, "; "));
  } else if (!options.joint_hints.empty()) {
    refuse("rigging.settings"_code, {},
           "joint hints are for a model that is rigged from its shape, and this one has a skeleton");
  }
  if (options.grow_cloth) completion.grown_chains = grow_cloth(scene, options, diagnostics);
  return completion;
}

Json to_json(const anatomy::Fitting& fitting) {
  const double size = distance(fitting.joints[anatomy::role::head], fitting.joints[anatomy::role::foot[0]]);
  const int decimals = std::clamp(4 - static_cast<int>(std::floor(std::log10(size))), 0, 12);
  anatomy::JointHints hints{tidy(fitting.axes.b, 5), tidy(fitting.axes.a, 5)};
  for (int index = anatomy::role::head; index < anatomy::role::count; ++index)
    hints.joints[index] = tidy(fitting.joints[index], decimals);
  return Json::object({{"confidence", rounded(fitting.confidence, 2)},
                       {"low_confidence", fitting.is_doubtful()},
                       {"doubts", fitting.doubts},
                       {"joints", anatomy::to_json(hints)}});
}

}  // namespace charpipe::fit
