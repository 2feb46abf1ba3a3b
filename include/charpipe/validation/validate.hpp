// Will the game load it? Every check reports all the faults that it can find in one pass.
#pragma once

#include <memory>

#include "charpipe/loader/contents.hpp"
#include "charpipe/loader/registered_moves.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/sidecar.hpp"
#include "charpipe/validation/catalog.hpp"

namespace charpipe::validation {

/// What is known of the game that a mod will be loaded into.
struct Game {
  rig::Rig skeleton = rig::standard_rig();
  rig::Equipment equipment;
  Catalog catalog;
};

struct Fighter {
  std::string id;  ///< The warrior's, or in a mod with none a weapon's; empty for one put together from file names.
  /// Its model is the whole composition: body, the mod's own equipment, skins. Warriors that look alike share one.
  std::shared_ptr<const rig::Rig> rig;
  bool wears_unknown_equipment = false;
};

struct CheckedMod {
  loader::Contents contents;
  std::vector<Fighter> fighters;
  std::map<std::string, rig::Clip> clips;  ///< By path; only those that decode.

  /// They point into `contents`.
  std::vector<loader::RegisteredMove> moves() const { return loader::registered_moves(contents); }
  /// These are null where the move has none of the mod's own.
  const rig::Clip* clip_of(const loader::RegisteredMove& move) const;
  const Fighter* fighter_of(const loader::RegisteredMove& move) const;
  /// Null if the clip has none that can be read.
  Json sidecar_of(const std::string& clip_path) const;
  rig::Sidecar sidecar(const std::string& clip_path) const { return rig::parse_sidecar(sidecar_of(clip_path)); }
};

/// Reports all that would stop the game loading it. Refuses a tree that is not a mod at all.
CheckedMod load_mod(modfile::Tree tree, const Game& game, Diagnostics& diagnostics);
/// The same, and then plays its moves.
CheckedMod validate_mod(modfile::Tree tree, const Game& game, Diagnostics& diagnostics);

struct LooseFiles {
  std::string rig;  ///< As for rig::load_rig.
  Strings equipment, skins, clips;
};

/// Returns the body with the equipment and skins laid over it.
rig::Rig validate_loose_files(const LooseFiles& files, Diagnostics& diagnostics);

struct Verdict {
  std::string path, id;
  Diagnostics diagnostics;
  bool could_run = true;
  Json details;  ///< For the caller's own checks.
};

/// The mods and ZIPs in a folder of them; for any other path, that path.
Strings mods_at(const std::string& path);

/// Each path is a mod's folder, a ZIP, or a folder of those. Mods are checked in parallel, and then together. They
/// come back in order.
/// `also`, if given, is called with each mod and its verdict.
std::vector<Verdict> validate_paths(const Strings& paths, const Game& game,
                                    const std::function<void(const CheckedMod&, Verdict&)>& also = {});

}  // namespace charpipe::validation
