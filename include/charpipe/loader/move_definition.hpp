// From the table that a mod gives to sf2.moves.register to the move that the engine makes of it.
#pragma once

#include "charpipe/base/json.hpp"
#include "charpipe/fight/move.hpp"

namespace charpipe::loader {

/// The labels that the game is known to have, apart from some 90 for magic, missiles and the shop.
inline constexpr std::string_view known_labels =
    "Controlled NotTitan SoundStrike Unarmed Arms Punch Kick Jump Weapon 1key 2key 3key Central Forward Back Up Down "
    "UpForward UpBack DownForward DownBack Step ForwardStep BackStep Retreat Throw Hit Recoil Stance IdleStance "
    "StartIdleStance StageStance StartStance StanceLeft StanceRight EndStance Win Loss Transition ChangeDirection "
    "DoubleStep Wall Block Fall Physical AfterPhysics GetUp ThrowFall AfterThrowFall UpperCut DoubleSlash";

/// `fields` have their templates laid in. A value that is malformed takes its default, and a condition that cannot be
/// read becomes an unknown one. `name` is the run-time name.
fight::Move define_move(const Json& fields, std::string name, std::shared_ptr<const rig::Clip> clip);

}  // namespace charpipe::loader
