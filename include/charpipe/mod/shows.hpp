// Previews of mods and of loose files.
#pragma once

#include "charpipe/mod/validate.hpp"
#include "charpipe/render/show.hpp"

namespace charpipe::mod {

struct ShowOptions {
  std::string warrior;  ///< A local id; empty for the owner of `clip`, else the first.
  std::string clip;     ///< One of the mod's moves, by its local id; empty for all of them.
  Strings equipment;
  Strings animations;             ///< Clip files to play instead.
  std::optional<int> mid_frames;  ///< For those; without it their sidecars say, else 0.
};

/// A clip on its own, with the attacks that its sidecar lists.
render::Act act_of_clip(std::string name, rig::Clip clip, const Json& sidecar, const rig::Model& model);
/// A fighter of the mod with the moves that its Lua gives it, then our own poses.
render::Show show_of_mod(const CheckedMod& mod, const ShowOptions& options, Diagnostics& diagnostics);
/// The same from a folder or ZIP. Faults that do not touch the picture are only counted in a warning.
render::Show show_of_mod(const std::string& path, const Game& game, const ShowOptions& options,
                         Diagnostics& diagnostics);
render::Show show_of_files(const std::string& rig, const Strings& skins, const ShowOptions& options,
                           Diagnostics& diagnostics);

}  // namespace charpipe::mod
