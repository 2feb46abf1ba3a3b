// The game's rules for names. Each `*_fault` returns what is wrong, or nothing.
#pragma once

#include <string>
#include <string_view>

namespace charpipe::modfile {

/// The controls that a single move can be bound to from the command line.
inline constexpr std::string_view bindable_controls = "Punch Kick Ranged Magic Up Down Forward Back";
/// All that the game has.
inline constexpr std::string_view control_names =
    "Up Up-Forward Forward Down-Forward Down Down-Back Back Up-Back Punch Kick Ranged Magic RaidCharge Super";
/// The reactions that an attack can ask of the game.
inline constexpr std::string_view hit_names =
    "High HighHeavy HighHeavyDeflect HighLong HighPlus HighShort HighShortPlus Middle MiddleHeavy "
    "MiddleHeavyDeflect MiddlePlus MiddleShort MiddleShortPlus Low LowHeavy LowHeavyDeflect LowPull Overhead "
    "OverheadHeavy OverheadHeavyDeflect Spinning SpinningHeavy SpinningHeavyDeflect Sweep SweepHeavy "
    "SweepHeavyDeflect Physycal NoReaction TitanHighHeavy TitanMiddleHeavy TitanOverhead TitanSweep "
    "TitansHarpoonHit TitansHarpoonHitGrab TitansHarpoonStrikeFall Earthquake Electrocution ElectrocutionPowerfield "
    "HermitStorm HoaxenPierce MindThrowHit MindThrowHitNormal RatWaveHit RootHit TornadoHit ToxicCloud WaspFly "
    "WaterWaveHit";

/// By the game's own rule.
std::string mod_id_fault(std::string_view id);
/// Also by those of its tools and its ZIP installer: for ids that we write.
std::string new_mod_id_fault(std::string_view id);
/// An asset path, a localization key or a local id.
std::string asset_path_fault(std::string_view path);
/// A path inside an install ZIP.
std::string zip_path_fault(std::string_view path);
std::string move_name_fault(std::string_view name);
std::string title_fault(std::string_view title);

/// Lower case, with forward slashes.
std::string normalized_path(std::string_view path);
/// What move_name_fault allows of `wanted`; perhaps nothing.
std::string name_from(std::string_view wanted);
/// "local." and what the game's alphabet keeps of `name`.
std::string default_mod_id(std::string_view name);

/// In double quotes, with only the five escapes that the game's manifest, texts and Lua all read.
std::string quoted(std::string_view text);

}  // namespace charpipe::modfile
