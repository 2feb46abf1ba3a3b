// The steps of make_move that follow the motion.
#pragma once

#include "charpipe/mod/move.hpp"

namespace charpipe::mod {

/// Works the attack out from the motion's blows, then applies the overrides. An empty name is taken from the blow.
MoveScript derive_script(const std::string& name, const Json& settings, const motion::Motion& motion, int samples,
                         const rig::Model& body, Diagnostics& diagnostics);
/// What previews and checks need to know of a clip that is on its own.
Json sidecar_extras(const MadeMove& move);
Json move_report(const MadeMove& move, const LoadedTake& loaded, const motion::Motion& motion);

}  // namespace charpipe::mod
