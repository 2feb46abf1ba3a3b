#include "parsers.hpp"

#include <functional>

#include "charpipe/base/files.hpp"
#include "charpipe/fit/complete.hpp"
#include "charpipe/modfile/manifest.hpp"
#include "charpipe/motion/checks.hpp"
#include "charpipe/motion/keys.hpp"
#include "charpipe/motion/motion.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/recipe.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/source/write.hpp"
#include "charpipe/tracking/performance.hpp"

namespace charpipe::test {
namespace {

/// Longer takes are valid, but would only slow the search.
constexpr double longest_seconds = 4;

void use_take(const motion::Take& take, Diagnostics& found) {
  motion::measure_motion(motion::make_motion(take, {}, found).poses, {});
}

void read_take(const std::string& bytes, const char* name, Diagnostics& found) {
  const source::Scene scene = source::read_scene(bytes, name, {}, found);
  if (motion::choose_action(scene, {}).duration() < longest_seconds)
    use_take(motion::make_take(scene, {}, found), found);
}

void read_gltf(const std::string& bytes, Diagnostics& found) {
  // Any other content would go to Assimp or Blender.
  if (!bytes.starts_with("glTF") && (!bytes.starts_with('{') || contains(bytes, "<COLLADA")))
    refuse("source.format"_code, {}, "");
  source::Scene scene = source::read_scene(bytes, "absent/a.gltf", {.looks = true}, found);
  attempt(found, [&] { fit::make_character(scene, {}, found); });
  for (const source::Animation& animation : scene.animations) source::animated_pose(scene, animation, 0.1);
  source::conform_to_gltf(scene);
  source::write_glb(scene);
}

void read_model(const std::string& bytes, const char* name, Diagnostics& found) {
  const source::Scene scene = source::read_scene(bytes, name, {.looks = true}, found);
  Diagnostics of_the_body;
  attempt(of_the_body, [&] { fit::make_character(scene, {}, of_the_body); });
  for (const source::Animation& animation : scene.animations) source::animated_pose(scene, animation, 0.1);
}

/// The skeleton and the motion are parted by the motion's first line.
void read_acclaim(const std::string& bytes, Diagnostics& found) {
  const TemporaryFolder folder;
  const std::size_t motion = std::min(bytes.find(":FULLY"), bytes.size());
  write_file(folder / "a.asf", bytes.substr(0, motion));
  const source::Scene scene = source::read_scene(":\n" + bytes.substr(motion), folder / "a.amc", {}, found);
  source::animated_pose(scene, scene.animations.at(0), 0.1);
}

void read_picture(const std::string& bytes, Diagnostics& found) {
  const TemporaryFolder folder;
  write_file(folder / "a.tga", bytes);
  source::read_scene(
      "0\n1\n7_a\n1\n1\na.tga\n0\n3\n0 0 0\n0 0 1\n0\n0 0\n1 0 0\n0 0 1\n0\n1 0\n1 1 0\n0 0 1\n0\n1 1\n1\n0 1 2\n",
      folder / "a.ascii", {.cuts_clear_parts = true}, found);
  if (!found.has("mesh.cut-out")) refuse("source.format"_code, {}, "");
}

void read_xml(const std::string& bytes, Diagnostics& found) {
  Diagnostics lenient;
  rig::Model model = rig::standard_skeleton(), worn = model;
  rig::read_document(worn, bytes, "a.xml", rig::Strictness::equipment, lenient);
  if (!lenient.has_errors()) skin::Evaluator(worn).step(rig::guard_pose());
  rig::read_document(model, bytes, "a.xml", rig::Strictness::authored, found);
  if (found.has_errors()) return;
  skin::Evaluator(model).step(rig::guard_pose());
  rig::write_document(model, 1);
}

void read_clip(const std::string& bytes, Diagnostics& found) {
  const rig::Clip clip = rig::Clip::decode(bytes, "a.bytes");
  rig::check_clip(clip, rig::standard_skeleton(), "a.bytes", found);
  if (!found.has_errors()) motion::measure_motion(clip.poses(), {});
}

void read_move(const std::string& bytes, Diagnostics& found) {
  const Json json = Json::parse(bytes, "a.json");
  if (json.has("settings")) moves::check_move_settings(json["settings"], "a.json", "/settings");
  const motion::Take take = motion::KeyedMove(json, "a.json").perform(nullptr);
  if (take.end_seconds - take.start_seconds < longest_seconds) use_take(take, found);
}

void read_landmarks(const std::string& bytes, Diagnostics& found) {
  const tracking::Performance performance =
      tracking::fit_performance(tracking::parse_landmarks(Json::parse(bytes, "a.json"), "a.json"), found);
  tracking::warn_of_doubts(performance, 0, HUGE_VAL, found);
  use_take(tracking::make_take(performance), found);
}

void read_recipe(const std::string& bytes) {
  const project::Recipe recipe = project::parse_recipe(bytes, "absent/local.a");
  project::write_recipe(recipe, "absent/local.a");
}

}  // namespace

bool feed(std::string_view parser, const std::string& bytes) {
  Diagnostics found;
  // Such content would go to Assimp or Blender.
  const bool is_other = contains(bytes, "<COLLADA") || bytes.starts_with("BLENDER") || bytes.starts_with("PK");
  const auto model = [&](const char* name) { return [&, name] { read_model(is_other ? "" : bytes, name, found); }; };
  const std::map<std::string_view, std::function<void()>> parsers{
      {"gltf", [&] { read_gltf(bytes, found); }},
      {"fbx", model("absent/a.fbx")},
      {"fbx6", model("absent/a.fbx")},
      {"fbx-text", model("absent/a.fbx")},
      {"pmx", model("absent/a.pmx")},
      {"pmd", model("absent/a.pmd")},
      {"xps", model("absent/a.xps")},
      {"xps-text", model("absent/a.mesh.ascii")},
      {"smd", model("absent/a.smd")},
      {"asf", model("absent/a.asf")},
      {"amc", [&] { read_acclaim(is_other ? "" : bytes, found); }},
      {"picture", [&] { read_picture(bytes, found); }},
      {"vmd", [&] { read_take(is_other ? "" : bytes, "absent/a.vmd", found); }},
      {"bvh", [&] { read_take(is_other ? "" : bytes, "absent/a.bvh", found); }},
      {"c3d", [&] { read_take(is_other ? "" : bytes, "absent/a.c3d", found); }},
      {"bytes", [&] { read_clip(bytes, found); }},
      {"frames", [&] { rig::bake_frames_json(bytes, rig::standard_skeleton(), "frames.json"); }},
      {"xml", [&] { read_xml(bytes, found); }},
      {"manifest", [&] { modfile::parse_manifest(bytes, "mod.toml", found); }},
      {"localization", [&] { modfile::parse_localization(bytes, "eng.toml", found); }},
      {"tar", [&] { rig::measure_equipment(rig::read_tar(bytes, "a.tar")); }},
      {"landmarks", [&] { read_landmarks(bytes, found); }},
      {"recipe", [&] { read_recipe(bytes); }},
      {"move", [&] { read_move(bytes, found); }}};
  return attempt(found, parsers.at(parser)) && !found.has_errors();
}

}  // namespace charpipe::test
