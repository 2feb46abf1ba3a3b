// From a file to a checked Scene.
#pragma once

#include <functional>

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::source {

/// A take that is longer than this is sampled at no more than the game's rate, to bound its memory.
inline constexpr double long_take_seconds = 600, long_take_rate = 60;

struct LoadOptions {
  bool tracks = true;                ///< Off, animations keep only their names and times.
  bool allow_outside_files = false;  ///< Lets a file refer to files outside its own folder.
  /// The program that runs Assimp in a process of its own, because valid files can crash it: normally charpipe
  /// itself. Empty loads in this process.
  std::string worker;
  std::string blender;  ///< Empty searches for it.
  bool looks = false;   ///< Also reads attributes and textures, which only an export needs.
  /// Reads a .blend as every object's evaluated position in each frame, under nodes named after its collections, and
  /// its vertex groups as joints.
  bool sample_objects = false;
  /// Is told what each input held when it was read, since the file may be saved again before the work is done.
  std::function<void(const std::string& path, std::string_view bytes)> on_read;
  /// Cuts meshes to what their textures paint. It is for a silhouette, and does not go with `looks`.
  bool cuts_clear_parts = false;
  std::string skeleton;    ///< What a VMD or AMC is played on. Empty takes the usual one, or the one beside it.
  std::string own_folder;  ///< Where the files that it refers to must be. Empty for the folder that it is in.
  bool pictures = false;   ///< With `looks`: also gives each material the picture that paints it.
};

/// A path may go on into a ZIP, as in pack.zip/Models/Knight.fbx. This gives the ZIP; for any other path, that path.
std::string stored_file(const std::string& path);
/// What to call a file's model: its name without .mesh.ascii or the like, or for a scene.gltf that of its folder.
std::string model_name(const std::string& path);
/// Whether a file of this name in a ZIP may be, or hold, the model or take.
bool is_read_from_a_zip(const std::string& name);

/// Whether it is a take so large that it is never held whole, and so never shown to `on_read`.
bool is_read_in_pieces(const std::string& path);
/// Reads a file, and tells `on_read`.
std::string read_input(const std::string& path, const LoadOptions& options, std::size_t limit = gibibyte);

/// The format is told from the content where it can be, else from the extension.
Scene load_scene(const std::string& path, const LoadOptions& options, Diagnostics& diagnostics);

/// The same for a file that has been read. Assimp and Blender still open `path` themselves.
Scene read_scene(std::string bytes, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics);

/// A worker is started as `<program> assimp-worker <arguments>`, and prints what run_worker returns.
inline constexpr std::string_view worker_command = "assimp-worker";
std::string run_worker(const std::vector<std::string>& arguments);

}  // namespace charpipe::source
