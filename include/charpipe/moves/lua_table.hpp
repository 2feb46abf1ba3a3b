// A move's declaration as Lua that a person can read and edit.
#pragma once

#include "charpipe/base/json.hpp"

namespace charpipe::moves {

/// The fields of the table, on lines indented by `indent` spaces. A warrior's handle is written as the variable
/// `warrior`, and a move's as its entry in `moves`. Every key must be a Lua name, or a number in brackets.
/// A string that starts with a colon gets the mod's id before it.
std::string lua_fields(const Json& table, int indent);
/// A value that lua_fields writes as it is. It must hold no text of a user's.
Json lua_expression(std::string code);

}  // namespace charpipe::moves
