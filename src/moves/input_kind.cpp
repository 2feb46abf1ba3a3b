#include "charpipe/moves/input_kind.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/base/zip_reader.hpp"
#include "charpipe/motion/keys.hpp"
#include "charpipe/rig/archive.hpp"
#include "charpipe/source/load.hpp"
#include "charpipe/tracking/video.hpp"

namespace charpipe::moves {
namespace {

bool holds_keys(const std::string& path) {
  // Sampled points run to many megabytes, and are not worth parsing twice.
  Diagnostics not_keys;
  bool is_keyed_move = false;
  attempt(not_keys, [&] { is_keyed_move = motion::is_keyed_move(Json::parse(read_file(path, mebibyte), path)); });
  return is_keyed_move;
}

bool holds_landmarks(const std::string& path) {
  constexpr std::size_t telling_bytes = 4096;
  Diagnostics unreadable;
  bool says_so = lower(path).ends_with(".landmarks.json");
  if (!says_so)
    attempt(unreadable, [&] { says_so = tracking::is_landmarks_text(read_file_start(path, telling_bytes)); });
  return says_so;
}

/// Whether a ZIP is a download rather than a mod.
bool holds_a_source(const std::string& path) {
  Diagnostics unreadable;
  bool has_source = false, has_manifest = false;
  attempt(unreadable, [&] {
    for (const ZipReader::Entry& entry : ZipReader(read_file(path), path).list()) {
      const std::string name = lower(entry.name.substr(entry.name.find_last_of("/\\") + 1));
      has_manifest = has_manifest || name == "mod.toml";
      has_source = has_source || (!entry.is_no_file() && source::is_read_from_a_zip(name));
    }
  });
  return has_source && !has_manifest;
}

}  // namespace

InputKind identify(const std::string& path) {
  constexpr std::pair<std::string_view, InputKind> by_extension[] = {
      {".bytes", InputKind::clip},
      {".bvh .c3d .vrma .vmd .amc .asf", InputKind::capture},
      {".glb .gltf .fbx .blend", InputKind::editor_scene},
      {".vrm .dae .pmx .pmd .smd .xps .mesh .ascii", InputKind::character_scene},
      {".obj .ply .stl", InputKind::bare_mesh},
      {".xml .modelz", InputKind::game_model},
      {tracking::video_extensions, InputKind::video},
      {".zip", InputKind::mod_zip}};
  if (path.starts_with(builtin_prefix)) return InputKind::built_in_move;
  if (is_folder(path))
    return path_exists(join_path(path, "mod.toml")) ? InputKind::mod_folder : InputKind::other_folder;
  if (rig::is_archive_path(path)) return InputKind::archive;
  const std::string extension = file_extension(path);
  if (extension == ".json" && holds_landmarks(path)) return InputKind::landmarks;
  if (extension == ".json") return holds_keys(path) ? InputKind::keyed_move : InputKind::sampled_points;
  if (extension == ".zip" && holds_a_source(path)) return InputKind::character_scene;
  for (const auto& [extensions, kind] : by_extension) {
    if (is_one_of(extension, extensions)) return kind;
  }
  return InputKind::unknown;
}

std::string input_stem(const std::string& path) {
  if (lower(path).ends_with(".landmarks.json")) return file_stem(file_stem(path));
  return path.starts_with(builtin_prefix) ? path.substr(builtin_prefix.size()) : file_stem(path);
}

}  // namespace charpipe::moves
