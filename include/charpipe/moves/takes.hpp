// From a move's settings to its take, whatever kind of file that is in.
#pragma once

#include <functional>
#include <memory>

#include "charpipe/base/text.hpp"
#include "charpipe/motion/take.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/rig/clip.hpp"
#include "charpipe/rig/sidecar.hpp"
#include "charpipe/rig/weapons.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::tracking {
struct Performance;
}

namespace charpipe::moves {

/// Keeps the last scene that was read, since moves in a row often share one.
class Sources {
 public:
  explicit Sources(source::LoadOptions options) : options_(std::move(options)) {}
  /// The result lasts until the next call.
  const source::Scene& scene(const std::string& path, Diagnostics& diagnostics, const std::string& skeleton = {});
  /// The same for a video or landmarks.
  std::shared_ptr<const tracking::Performance> footage(const std::string& path, const MoveSettings& settings,
                                                       Diagnostics& diagnostics);

  const source::LoadOptions& options() const { return options_; }

  /// Gives the fighter that a lying body is measured on. Without it, that is a plain body.
  std::function<rig::Model()> fighter;
  std::optional<rig::Weapon> weapon;  ///< The fighter's own.

 private:
  source::LoadOptions options_;
  std::string path_, skeleton_;
  source::Scene scene_;
  std::string footage_key_;
  std::shared_ptr<const tracking::Performance> footage_;

 public:
  /// The texts of keyed moves that are being edited, by source. They are used instead of what is saved.
  std::map<std::string, std::string> unsaved;
};

struct LoadedTake {
  MoveSettings settings;  ///< Those given, over any that the source brings. A cut by frames is in seconds here.
  std::string format;
  motion::Take take;
  std::optional<rig::Clip> bound;  ///< What the game's bindings give; the take is then empty unless it is needed.
  source::Credit credit;
  Strings inputs;                                        ///< Every file that was read.
  std::optional<motion::Posture> stance;                 ///< The pose of the setting of that name.
  std::shared_ptr<const tracking::Performance> footage;  ///< If the take is from a video or landmarks.
};

/// Gives a native clip's take the blows that its sidecar lists, if it lists them.
void declare_blows(const rig::Sidecar& sidecar, int mid_frames, motion::Take& take);

/// Faults that name no file are blamed on the source. `body` matters only to bindings.
LoadedTake load_take(const MoveSettings& settings, const rig::Model& body, Sources& sources, Diagnostics& diagnostics);

}  // namespace charpipe::moves
