// Something to draw for a fighter that has no skin.
#pragma once

#include "charpipe/rig/model.hpp"

namespace charpipe::skin {

/// Gives a model that has nothing to draw a plain body of capsules. Returns whether it did.
bool add_plain_body(rig::Model& model);

}  // namespace charpipe::skin
