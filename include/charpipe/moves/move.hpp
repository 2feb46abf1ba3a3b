// From a move's settings to its clip, its attack and its files.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/motion/checks.hpp"
#include "charpipe/moves/move_script.hpp"
#include "charpipe/moves/takes.hpp"

namespace charpipe::moves {

struct MadeMove {
  rig::Clip clip;
  MoveScript script;
  motion::Contract contract;
  bool ends_alike = false;                ///< It ends as it starts, but not in the guard.
  std::vector<motion::Measure> measures;  ///< Empty on a body with points of its own.
  Json report;                            ///< The content of retarget.json.
  Strings inputs;                         ///< Every file that was read.
  /// The clip at 60 samples a second, once `clip` has been thinned to the game's rate.
  std::optional<rig::Clip> full_rate_clip;
  MoveSettings settings;                                 ///< Those given, over any that the source brings.
  std::optional<motion::Posture> stance;                 ///< The pose of the setting of that name.
  std::vector<motion::Blow> blows;                       ///< Their frames are at 60 a second.
  std::vector<double> source_seconds;                    ///< Of each such frame.
  std::shared_ptr<const tracking::Performance> footage;  ///< If it is from a video or landmarks.
  bool is_mirrored = false;

  /// The clip at 60 samples a second.
  const rig::Clip& frames() const { return full_rate_clip ? *full_rate_clip : clip; }
};

/// The settings have been checked, and have a source. Without a key, the move gets the one for its limb.
MadeMove make_move(const std::string& name, const MoveSettings& settings, const rig::Rig& rig, Sources& sources,
                   Diagnostics& diagnostics);

/// The clip at `path` and its sidecar.
FileSet clip_files(const MadeMove& move, const rig::Rig& rig, const std::string& path);
/// Where a mod keeps a move's clip, less the extension.
std::string clip_stem(const std::string& name);
/// At the game's rate.
FileSet files_in_a_mod(const MadeMove& move, const rig::Rig& rig);
/// The text of a frames.json, for a clip at 60 samples a second.
std::string frames_json(const rig::Clip& clip, const rig::Model& body);

}  // namespace charpipe::moves
