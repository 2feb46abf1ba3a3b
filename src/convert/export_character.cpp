#include "charpipe/base/embedded.hpp"
#include "charpipe/convert/exports.hpp"
#include "charpipe/exchange/engines.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/source/write.hpp"
#include "clip_rows.hpp"
#include "staged_character.hpp"

namespace charpipe::convert {
namespace {

/// glTF is in metres with Y up.
source::Transform to_gltf_space(const source::Scene& scene, const fit::Character& character) {
  const Vec3 up = character.source_axes.axes.b;
  return {{}, up.y > 0.9 ? Quat{} : normalized(to_quat(swing(up, y_axis))), Vec3{1, 1, 1} * scene.metres_per_unit};
}

/// The guard, which bends every joint, then the stored pose, then a few of the stock poses.
std::vector<std::vector<Affine>> poses_for_levels(const StagedCharacter& staged, const Affine& to_output) {
  constexpr std::size_t stock_poses_used = 4;
  const std::vector<motion::NamedPose>& stock = motion::stock_poses();
  std::vector<std::vector<Affine>> poses;
  for (std::size_t i = 0; i < stock_poses_used; ++i) {
    const motion::Posture posture = motion::to_posture(stock[i * stock.size() / stock_poses_used].points);
    poses.push_back(
        source::animated_pose(staged.scene, exchange::animate(staged.scene, staged.character, "", {posture}), 0));
  }
  poses.push_back(source::stored_pose(staged.scene));
  for (std::vector<Affine>& pose : poses) {
    for (Affine& node : pose) node = to_output * node;
  }
  return poses;
}

/// Takes out the excluded meshes, and the model's own lower levels if others are to be made. Returns the rows of the
/// sidecar's surfaces that are left.
Json drop_meshes(StagedCharacter& staged, const Json& surface_rows, bool drops_lower_levels) {
  const auto is_dropped = [&](const std::string& reason) {
    return reason == "excluded" || (drops_lower_levels && reason == "a lower level of detail");
  };
  std::erase_if(staged.scene.meshes, [&, index = 0](const source::Mesh&) mutable {
    return is_dropped(staged.character.surfaces[index++].skipped);
  });
  std::vector<Json> rows = surface_rows.items();
  std::erase_if(rows, [&](const Json& row) { return is_dropped(row["not_in_the_fighter"].text()); });
  return Json::array(rows);
}

/// The scene's first meshes are those of the sidecar's surfaces, whose nodes change.
void add_and_describe_levels(StagedCharacter& staged, const std::vector<std::vector<Affine>>& poses,
                             const exchange::LevelOptions& options, Json& sidecar, Diagnostics& diagnostics) {
  constexpr double most_pixels = 1e6;
  const exchange::Levels made = exchange::add_levels(staged.scene, poses, options);
  if (size_of(made.levels) <= options.coarser_levels) {
    diagnostics.warning(
        "export.levels"_code, {staged.source},
        fmt::format("{} of the {} coarser levels could be made; more would not be lighter, or would spoil the shape",
                    std::max(0, size_of(made.levels) - 1), options.coarser_levels));
  }
  if (!made.hidden_in_scene.empty()) {
    diagnostics.warning(
        "export.rigid-levels"_code, {staged.source},
        "no joint carries these meshes, so their levels are in the scene, where some viewers draw them all: " +
            join_some(made.hidden_in_scene));
  }
  Json levels = Json::array();
  std::vector<Json> surfaces = sidecar["surfaces"].items();
  for (const exchange::Level& level : made.levels) {
    const double pixels = std::min(most_pixels, sidecar["height_metres"].number() / std::max(level.worst_error, 1e-12));
    const bool is_full = levels.size() == 0;
    levels.push(Json::object({{"level", levels.size()},
                              {"triangles", level.triangles},
                              {"vertices", level.vertices},
                              {"worst_error_metres", rounded(level.worst_error, 6)},
                              {"mean_error_metres", rounded(level.mean_error, 6)},
                              {"worst_surface", is_full ? Json() : Json(level.worst_surface)},
                              {"below_pixels", is_full ? Json() : Json(std::floor(pixels))},
                              {"nodes", Json::array({level.nodes.begin(), level.nodes.end()})}}));
  }
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    const int full_node = staged.scene.meshes[i].node;
    surfaces[i].set("node", full_node);
    for (std::size_t at = 0; !made.levels.empty() && at < made.levels[0].nodes.size(); ++at) {
      if (made.levels[0].nodes[at] != full_node) continue;
      Json& nodes = surfaces[i].set("level_nodes", Json::array());
      for (const exchange::Level& level : made.levels) nodes.push(level.nodes[at]);
    }
  }
  sidecar.set("levels", levels);
  sidecar.set("surfaces", Json::array(surfaces));
}

}  // namespace

ExportedCharacter export_character(const CharacterExport& request, const source::LoadOptions& load,
                                   Diagnostics& diagnostics) {
  StagedCharacter staged = stage_character(request, load, true, diagnostics);
  source::Scene& scene = staged.scene;
  const source::Transform root = to_gltf_space(scene, staged.character);
  const Affine to_output = source::to_affine(root);
  Json sidecar = moves::overlaid(
      Json::object(
          {{"version", 1}, {"tool", fmt::format("charpipe {}", version())}, {"source", file_name(staged.source)}}),
      exchange::describe_character(scene, staged.character, to_output));
  Json clips = Json::array();
  std::set<std::string> clip_names;
  for (const StagedClip& clip : staged.clips) {
    // Viewers play the first animation.
    scene.animations.insert(scene.animations.begin() + clips.size(), clip.animation);
    clip_names.insert(clip.animation.name);
    clips.push(describe_clip(staged, clip, exchange::metres_per_native_unit(staged.character, to_output)));
  }
  sidecar.set("clips", clips);

  const bool has_levels = request.levels.coarser_levels > 0;
  const auto poses = has_levels ? poses_for_levels(staged, to_output) : std::vector<std::vector<Affine>>();
  sidecar.set("surfaces", drop_meshes(staged, sidecar["surfaces"], has_levels));
  for (source::Node& node : scene.nodes) node.hidden = node.hidden || node.level_of_detail > 0;
  if (root.rotation.w != 1 || root.scale.x != 1) source::add_root(scene, "Root", root);
  source::conform_to_gltf(scene);
  Strings own_names;
  for (const source::Animation& animation : scene.animations) {
    if (!clip_names.contains(animation.name)) own_names.push_back(animation.name);
  }
  sidecar.set("own_animations", own_names);
  add_layers(staged, request, sidecar, diagnostics);
  sidecar.set("levels", Json::array());
  if (has_levels) add_and_describe_levels(staged, poses, request.levels, sidecar, diagnostics);
  sidecar.set("vrm", scene.vrm_tables.empty() ? Json() : Json(scene.format));
  return {source::write_glb(scene), sidecar, staged.inputs};
}

}  // namespace charpipe::convert
