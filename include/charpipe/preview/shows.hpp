// Previews of mods and of loose files.
#pragma once

#include "charpipe/render/show.hpp"
#include "charpipe/source/load.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::preview {

/// An attack played at an idle opponent, by the fight simulator.
struct Pairing {
  std::optional<rig::Model> opponent;  ///< Without one, the fighter's double.
  /// A move of the mod, a built-in one or a file. Empty leaves the reaction to the game's rules.
  std::string reaction;
  std::optional<double> power;
  std::string opponent_mod;  ///< Instead of `opponent`: a folder or ZIP, whose own idle and reactions count too.
  bool unguarded = false;    ///< The opponent does not block.
};

/// Each name is a move of the mod, a built-in one or a file.
struct Mixing {
  Strings followers;  ///< Played after the first clip, each fading into the next.
  double fade_seconds = 0.15;
  std::string flinch;  ///< Added to the upper body; may be empty.
  std::optional<double> flinch_seconds;
  double flinch_weight = 1;
};

struct ShowOptions {
  std::string warrior;  ///< A local id; empty for the owner of `clip`, else the first.
  std::string clip;     ///< One of the mod's moves, by its local id; empty for all of them.
  Strings equipment;
  Strings animations;             ///< Clips or keyed moves to play instead.
  std::optional<int> mid_frames;  ///< For those; without it their sidecars say, else 0.
  std::optional<Pairing> pairing;
  source::LoadOptions load;      ///< For keys that lie over a take.
  std::optional<Mixing> mixing;  ///< Then the chosen clips become one act.
};

/// A fighter of the mod with the moves that its Lua gives it, then a few of our own.
render::Show show_of_mod(const validation::CheckedMod& mod, const ShowOptions& options, Diagnostics& diagnostics);
/// The same from a folder or ZIP. Faults that do not touch the picture are only counted in a warning.
render::Show show_of_mod(const std::string& path, const validation::Game& game, const ShowOptions& options,
                         Diagnostics& diagnostics);
render::Show show_of_files(const std::string& rig, const Strings& skins, const ShowOptions& options,
                           Diagnostics& diagnostics);

}  // namespace charpipe::preview
