#include "unskinned.hpp"

#include "capes.hpp"
#include "charpipe/anatomy/names.hpp"
#include "charpipe/anatomy/parts.hpp"
#include "one_body.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

using anatomy::SurfaceClass;

bool is_skinned(const source::Scene& scene) {
  return std::any_of(scene.meshes.begin(), scene.meshes.end(),
                     [](const source::Mesh& mesh) { return !mesh.weights.empty(); });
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
  const anatomy::Armature armature = anatomy::find_armature(scene, wanted_armature(scene, options), ignored);
  Strings reasons = reasons_to_skip(scene, options);
  const bool has_weights = is_skinned(scene);
  std::vector<source::Node> nodes;
  std::map<int, int> new_nodes;
  for (int index = 0; index < size_of(scene.meshes); ++index) {
    source::Mesh& mesh = scene.meshes[index];
    if (has_weights && !std::binary_search(armature.meshes.begin(), armature.meshes.end(), index))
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
  scene.vrm_tables.clear();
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

struct Shown {
  std::vector<anatomy::Surface> surfaces;
  std::vector<bool> props;  ///< For every mesh.
};

/// Flattens the scene, and hides all but one figure.
Shown flat_figure(source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics) {
  const Strings reasons = flatten(scene, options);
  Shown shown{classified_surfaces(scene, options)};
  for (const anatomy::Surface& surface : shown.surfaces) shown.props.push_back(surface.kind == SurfaceClass::accessory);
  std::erase_if(shown.surfaces, [&](const anatomy::Surface& surface) { return !reasons[surface.mesh].empty(); });
  const LeftOut others = find_other_figures(shown.surfaces, options.character, diagnostics);
  for (const auto& other : others) scene.nodes[scene.meshes[other.first].node].hidden = true;
  std::erase_if(shown.surfaces, [&](const anatomy::Surface& surface) { return others.contains(surface.mesh); });
  return shown;
}

anatomy::Fitting rig_by_shape(source::Scene& scene, const CharacterOptions& options, const anatomy::JointHints& hints,
                              Diagnostics& diagnostics) {
  const Shown figure = flat_figure(scene, options, diagnostics);
  anatomy::Soup body, shown;
  Box body_box, shown_box;
  for (const anatomy::Surface& surface : figure.surfaces) {
    const Strings name = anatomy::name_words(surface.name + " " + surface.material);
    shown.add(surface.positions, surface.faces);
    shown_box.add(surface.bounds);
    // Held props, long hair and capes would pass for limbs, or hide them. A helmet may be all the head there is.
    const bool is_worn = anatomy::mentions(name, "helmet helm hood mask belt");
    if ((figure.props[surface.mesh] && !is_worn) || surface.kind == SurfaceClass::hair ||
        anatomy::mentions(name, "cape cloak mantle wing"))
      continue;
    body.add(surface.positions, surface.faces);
    body_box.add(surface.bounds);
  }
  // If the names leave less than this for the body, all that is shown is rigged.
  constexpr double least_body_share_of_diagonal = 0.5;
  anatomy::Fitting fitting = anatomy::fit_joints(
      body_box.diagonal() > least_body_share_of_diagonal * shown_box.diagonal() ? body : shown, hints);
  if (part_capes(scene, figure.surfaces, fitting)) {
    // The joints are found again without it.
    CharacterOptions chosen = options;
    chosen.character.clear();
    return rig_by_shape(scene, chosen, hints, diagnostics);
  }
  anatomy::bind_scene(scene, shown, fitting, figure.props);
  return fitting;
}

/// What the nodes of a scene with no skin amount to.
struct NodeBody {
  bool moves_the_mesh = false;
  bool is_sound = false;       ///< Its limbs hang from its trunk, have knees, and turn about their ends.
  anatomy::JointHints joints;  ///< Those of a skeleton that moves nothing, if they lie within the mesh.
};

NodeBody read_nodes_as_body(const source::Scene& scene) {
  namespace role = anatomy::role;
  NodeBody found;
  Diagnostics ignored;
  attempt(ignored, [&] {
    anatomy::Armature armature = anatomy::find_armature(scene, "", ignored);
    const auto carried = std::count_if(armature.bones.begin(), armature.bones.end(),
                                       [](const anatomy::Bone& bone) { return bone.weight > 0; });
    if (carried < 4) armature.meshes.clear();
    const anatomy::Roles roles = anatomy::match_roles(scene, armature, {}, ignored);
    const anatomy::BodyAxes body = anatomy::measure_axes(armature, roles);
    found.moves_the_mesh = !armature.meshes.empty() && armature.deforms(roles[role::thigh[0]]);
    found.is_sound = found.moves_the_mesh && roles.misfits.empty() && roles[role::shin[0]] >= 0;
    Box meshes;
    for (const source::Mesh& mesh : scene.meshes) {
      for (const Vec3 position : source::posed_positions(mesh, armature.node_to_world)) meshes.add(position);
    }
    bool lies_within = true;
    for (int index = role::head; index < role::count; ++index) {
      if (roles[index] < 0) continue;
      const anatomy::Bone& bone = armature.bones[roles[index]];
      const bool is_limb_root = std::count(role::limb_roots.begin(), role::limb_roots.end(), index) > 0;
      const int parent = index == role::head || is_limb_root ? -1 : roles[index - 1];
      found.is_sound = found.is_sound &&
                       (parent < 0 || armature.is_above(parent, roles[index]) || !role::is_arm(index)) &&
                       (bone.weight == 0 || distance(bone.centroid, bone.position) > 0.01 * body.size || !is_limb_root);
      Box with_joint = meshes;
      with_joint.add(bone.position);
      lies_within = lies_within && with_joint.diagonal() < 1.02 * meshes.diagonal();
      found.joints.joints[index] = bone.position;
    }
    found.is_sound = found.is_sound && armature.is_above(roles[role::chest], roles[role::upper_arm[0]]) &&
                     armature.is_above(roles[role::chest], roles[role::head]);
    found.joints.up = body.axes.b;
    found.joints.forward = body.axes.a;
    if (!lies_within || body.size < 0.35 * largest_magnitude(meshes.size())) found.joints = {};
  });
  return found;
}

/// Returns whether the scene is a figure of parts, which it has then rigged.
bool rig_by_parts(source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics) {
  const std::vector<Affine> node_to_world = source::stored_pose(scene);
  const Strings reasons = reasons_to_skip(scene, options);
  std::map<int, int> part_of_node;
  std::vector<int> parts_below(scene.nodes.size());
  std::vector<anatomy::RigidPart> parts;
  for (int index = 0; index < size_of(scene.meshes); ++index) {
    const source::Mesh& mesh = scene.meshes[index];
    if (!reasons[index].empty()) continue;
    const auto [entry, is_new] = part_of_node.try_emplace(mesh.node, size_of(parts));
    if (is_new) parts.emplace_back();
    for (int node = mesh.node; is_new && node >= 0; node = scene.nodes[node].parent) ++parts_below[node];
    const std::vector<Vec3> points = source::posed_positions(mesh, node_to_world);
    parts[entry->second].points.insert(parts[entry->second].points.end(), points.begin(), points.end());
  }
  for (const auto& [own, part] : part_of_node) {
    int node = own;
    while (scene.nodes[node].parent >= 0 && parts_below[scene.nodes[node].parent] == 1) node = scene.nodes[node].parent;
    parts[part].name = scene.nodes[node].name;
    parts[part].is_prop = anatomy::mentions(anatomy::name_words(parts[part].name), anatomy::accessory_words);
  }
  const std::optional<anatomy::PartFigure> figure = anatomy::find_part_figure(parts);
  if (!figure) return false;
  std::vector<int> role_of_mesh;
  for (const source::Mesh& mesh : scene.meshes)
    role_of_mesh.push_back(part_of_node.contains(mesh.node) ? figure->role_of_part[part_of_node[mesh.node]]
                                                            : anatomy::role::chest);
  flatten(scene, options);
  anatomy::bind_parts(scene, *figure, role_of_mesh);
  diagnostics.note("rigging.parts"_code, {},
                   fmt::format("the model is built of {} rigid parts, which are its bones", parts.size()));
  if (!figure->is_facing_known)
    diagnostics.warning("roles.facing"_code, {},
                        "neither names nor feet show which way the body faces, so left and right are a guess");
  return true;
}

}  // namespace

std::optional<anatomy::Fitting> rig_if_needed(source::Scene& scene, const CharacterOptions& options,
                                              Diagnostics& diagnostics) {
  anatomy::JointHints hints = options.joint_hints;
  bool has_own_joints = false;
  if (!options.auto_rig) {
    const bool is_given =
        is_skinned(scene) || scene.meshes.empty() || !options.mapping.empty() || !options.armature.empty();
    const NodeBody nodes = is_given ? NodeBody{true, true} : read_nodes_as_body(scene);
    if (!nodes.is_sound && hints.empty() && rig_by_parts(scene, options, diagnostics)) return std::nullopt;
    if (nodes.moves_the_mesh && !hints.empty())
      refuse("rigging.settings"_code, {},
             "joint hints are for a model that is rigged from its shape, and this one has a skeleton");
    if (nodes.moves_the_mesh) return std::nullopt;
    has_own_joints = hints.empty() && !nodes.joints.empty();
    if (has_own_joints) hints = nodes.joints;
  }
  anatomy::Fitting fitting = rig_by_shape(scene, options, hints, diagnostics);
  diagnostics.note("rigging.automatic"_code, {},
                   has_own_joints ? "the model has a skeleton but no weights, so its shape was weighted to those joints"
                                  : fmt::format("{}, so it was rigged from its shape, with a confidence of {:.2f}",
                                                options.auto_rig ? "the model's own skeleton is ignored"
                                                                 : "the model has no skeleton",
                                                fitting.confidence));
  if (fitting.is_doubtful())
    diagnostics.warning("rigging.low-confidence"_code, {},
                        "the joints may be misplaced: " + join(fitting.doubts, "; "));
  return fitting;
}

}  // namespace charpipe::fit
