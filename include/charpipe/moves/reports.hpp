// What a move's report and sidecar say of how it plays.
#pragma once

#include "charpipe/fight/frame_data.hpp"
#include "charpipe/moves/move.hpp"

namespace charpipe::moves {

/// Of its clip as it is stored. A harmless move's blows count too.
fight::FrameData frame_data_of(const MadeMove& move);
/// Sets the fields of retarget.json that count the clip's samples or ticks.
void describe_playback(const MadeMove& move, Json& report);
/// What previews and checks need to know of a clip that is on its own.
rig::Sidecar sidecar_for(const MadeMove& move);

}  // namespace charpipe::moves
