// From an authoring scene back to the game's files.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::convert {

struct SceneOptions {
  std::string rig;  ///< Empty takes the one that the scene holds, else the built-in one.
  std::string action;
  bool whole_export = false;  ///< Also makes the body, the skin and their companions.
  bool modelz = false;
  source::LoadOptions load;
};

struct BakedScene {
  rig::Rig rig;  ///< The one that the scene was made from.
  rig::Clip clip;
  FileSet files;  ///< The whole export, by the guide's paths.
  std::vector<std::string> skin_meshes;
  int skin_vertices = 0;
};

BakedScene bake_scene(const std::string& path, const SceneOptions& options, Diagnostics& diagnostics);

/// Writes the whole export. In a folder that is there, it replaces an earlier export's files and nothing else.
void write_whole_export(const BakedScene& baked, const std::string& folder);

}  // namespace charpipe::convert
