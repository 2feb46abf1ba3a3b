// From each kind of move to something that a preview can perform.
#pragma once

#include "charpipe/moves/move.hpp"
#include "charpipe/preview/shows.hpp"

namespace charpipe::preview {

struct ShownMove {
  render::Act act;
  /// What its first attack asks of the opponent: a hit's name, or the id of a move.
  std::string hit, hit_move;
  std::string name;  ///< At run time, for a move of a mod.
};

ShownMove show_move(const validation::CheckedMod& mod, const loader::RegisteredMove& move, const rig::Model& model);
ShownMove show_move(const moves::MadeMove& move, const rig::Model& model);
/// A .bytes file, a keyed move or a built-in one, which is fitted to `model`. `power` is for the last two.
ShownMove show_file(const std::string& path, std::optional<double> power, const rig::Model& model,
                    const ShowOptions& options, Diagnostics& diagnostics);
/// Some of the built-in attacks, one after another.
render::Act stock_act(const rig::Model& model);

}  // namespace charpipe::preview
