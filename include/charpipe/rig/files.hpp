// The game's files, from disk.
#pragma once

#include "charpipe/rig/archive.hpp"
#include "charpipe/rig/clip.hpp"
#include "charpipe/rig/model_xml.hpp"

namespace charpipe::rig {

/// A .xml or .modelz as UTF-8 XML. Warns if the file is saved in a way that the game would not read.
std::string read_model_file(const std::string& path, Diagnostics& diagnostics);
Clip read_clip_file(const std::string& path);
Clip bake_frames_file(const std::string& path, const Model& body);
/// Null if the clip has none.
Json read_sidecar_of(const std::string& clip_path);

/// The archive that `path` is, or that the game's folder `path` holds; empty if there is none.
std::string find_archive(const std::string& path);

/// What --rig names: a model file, the game's archive or folder, or with an empty path the built-in skeleton.
/// `out_equipment` is measured when the path leads to the archive.
Rig load_rig(const std::string& path, Diagnostics& diagnostics, Equipment* out_equipment = nullptr);

}  // namespace charpipe::rig
