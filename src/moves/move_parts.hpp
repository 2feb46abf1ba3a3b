// The steps of make_move that follow the motion.
#pragma once

#include "charpipe/moves/move.hpp"

namespace charpipe::moves {

/// Refuses any of those settings that is set: "--x does not apply <reason>".
void forbid(const MoveSettings& settings, SettingFields fields, std::string_view reason);

motion::MotionOptions motion_options(const MoveSettings& settings);

/// Empty unless the settings name one. Refuses a name that is neither the fighter's weapon nor a family.
std::optional<rig::Weapon> weapon_of(const MoveSettings& settings, const Sources& sources);
/// With the weapon's edges, if there is one.
rig::Model armed_body(rig::Model body, const std::optional<rig::Weapon>& weapon);

/// Works the attack out from the motion's blows, then applies the overrides. An empty name is taken from the blow.
/// `opening_frame` is that of a move that has been brought to the game's pace.
MoveScript derive_script(const std::string& name, const MoveSettings& settings, const motion::Motion& motion,
                         const rig::Clip& clip, std::optional<int> opening_frame, const rig::Model& body,
                         const std::optional<rig::Weapon>& weapon, Diagnostics& diagnostics);

/// A step that goes nowhere, say, or a defeat that ends standing.
void warn_if_unlike_its_role(const MoveSettings& settings, const motion::Motion& motion, Diagnostics& diagnostics);

Json move_report(const MadeMove& move, const LoadedTake& loaded, const motion::Motion& motion);

}  // namespace charpipe::moves
