// What accompanies a move for the eye and the ear, and decides nothing in a fight. docs/layers.md describes each event.
#pragma once

#include "charpipe/moves/move.hpp"

namespace charpipe::moves {

struct PresentationEvent {
  enum class Kind { trail_on, trail_off, sound, effect, footstep, camera_shake };

  Kind kind = Kind::sound;
  double clip_seconds = 0;
  /// The game's name for a sound or an effect. A footstep has one only if the user chose it.
  std::string name;
  /// The body part, such as left_foot, as it is in the clip. Empty for a sound and a shake.
  std::string part;
  std::optional<double> strength;  ///< Of a footstep or a shake: 1 is a hard one.
  bool needs_contact = false;      ///< It happens only if the blow at that time lands.
};
std::string_view to_string(PresentationEvent::Kind kind);

/// In time order. Trails and footsteps come from the motion, and so does a shake for each blow that hurts, unless the
/// settings state shakes. Sounds and effects are those of the move's script.
std::vector<PresentationEvent> presentation_of(const MadeMove& move);
/// The same for a native clip, played with the sidecar's `mid_frames`. `report` is the retarget.json that was written
/// with it. If that is null, the blows are the sidecar's or are found in the motion, and no event has a name.
/// Empty for a clip that lacks the standard points.
std::vector<PresentationEvent> presentation_of(const rig::Clip& clip, const rig::Sidecar& sidecar, const Json& report);

/// Objects with `time` and `event`, and where they apply `name`, `part`, `strength` and `needs_contact`.
Json presentation_json(const std::vector<PresentationEvent>& events);

}  // namespace charpipe::moves
