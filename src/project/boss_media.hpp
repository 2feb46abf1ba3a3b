// The parts of a mod that are gear, pictures and sounds.
#pragma once

#include "part_store.hpp"

namespace charpipe::project {

/// `wearer` is the fighter whom a helm or armour is cut to, or null.
Part make_gear_part(const std::string& id, const PartOrder& order, const rig::Model* wearer,
                    const source::LoadOptions& load, Json& out_report, Diagnostics& diagnostics);
Part make_portrait_part(const Recipe& recipe, source::LoadOptions load, Diagnostics& diagnostics);
/// Refuses any file that the game could not play.
Part make_sounds_part(const Json& boss, const source::LoadOptions& load);

/// The label of the game's that starts each occasion for a sound; being hurt is an event of its own.
inline constexpr std::pair<std::string_view, std::string_view> occasions[] = {
    {"attack", "Unarmed Weapon"}, {"hurt", ""}, {"entrance", "StartStance"}, {"victory", "Win"}, {"defeat", "Loss"}};
/// Refuses a sound that is for neither an occasion nor a move.
void require_occasions(const Json& boss, const Json& moves, const Place& place);

}  // namespace charpipe::project
