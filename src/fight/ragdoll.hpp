// A limp body. When it starts is the game's rule; how it falls is a simple physics of our own.
#pragma once

#include "playing.hpp"

namespace charpipe::fight {

/// The game's PhysicalFall.
const MovePointer& ragdoll_move();
/// It ends once the body has come to rest.
Progress fall_tick(Fighter& fighter);

}  // namespace charpipe::fight
