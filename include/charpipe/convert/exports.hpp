// Clips and characters for other editors and engines. docs/exchange.md and docs/export.md describe the files.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/exchange/levels.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/moves/takes.hpp"
#include "charpipe/rig/sidecar.hpp"

namespace charpipe::convert {

struct ExportedClip {
  exchange::PointClip points;
  std::string source;
  Json hits = Json::array();     ///< Each with a time in seconds of the clip, a limb and a kind.
  Json attacks = Json::array();  ///< As a clip's sidecar has them.
  bool loops = false;
  bool hits_estimated = false;  ///< Nothing came with the clip, so they were found from its motion.
  Json events = Json::array();  ///< As moves::presentation_json gives them.
  rig::Contract contract;
  std::optional<double> free_from_seconds;  ///< When the player has control again.
  std::string weapon;                       ///< The subtype that it was made for, if any.
};

/// The clips in a native, keyed or captured source: one, or every action of a file unless the settings name one.
/// A native clip is never cleaned up.
std::vector<ExportedClip> load_clips(const moves::MoveSettings& settings, const rig::Rig& rig, moves::Sources& sources,
                                     Diagnostics& diagnostics);

/// An authoring scene (.glb, .blend), sampled points (.json) or a capture (.bvh), by the extension of `path`.
std::string export_clip(const exchange::PointClip& clip, const rig::Rig& rig, const std::string& path,
                        const source::LoadOptions& load);

struct CharacterExport {
  std::string source;  ///< A model, or a mod that has its recipe.
  /// For a model; a mod's are in its recipe.
  fit::CharacterOptions options;
  /// Files, patterns of files, built-in moves, or a mod's moves. With none, a mod gives all of its own.
  Strings clips;
  moves::MoveSettings settings;  ///< Of every clip that has to be made.
  bool own_animations = true;
  exchange::LevelOptions levels;
  /// Patterns over the names of the exported clips, which each get a layer. A clip in both gets one that is both.
  Strings upper_body, additive;
};

struct ExportedCharacter {
  std::string glb;
  Json sidecar;
  Strings inputs;  ///< Every file that was read.
};

ExportedCharacter export_character(const CharacterExport& request, const source::LoadOptions& load,
                                   Diagnostics& diagnostics);

}  // namespace charpipe::convert
