// The game's MODELS.tar.lz4.
#pragma once

#include <array>
#include <set>

#include "charpipe/base/files.hpp"

namespace charpipe::rig {

inline constexpr std::string_view skeleton_member = "models/mdl_skeleton.xml";

bool is_archive_path(const std::string& path);
/// The archive's members, by the game's own rules: plain USTAR files with safe, distinct paths.
FileSet read_tar(const std::string& tar, const std::string& file);
/// The same inside LZ4.
FileSet read_archive(std::string_view bytes, const std::string& file);

/// The nodes that worn equipment adds to a fighter. The defaults are from one release of the stock models.
struct Equipment {
  int typical_nodes = 510;    ///< The median weapon, armor and helmet.
  int heaviest_nodes = 1663;  ///< The largest of each.
  bool measured = false;
  std::set<std::string> node_names;  ///< Only when measured.
};

Equipment measure_equipment(const FileSet& members);

}  // namespace charpipe::rig
