// Between Lua's values and the Json that Registration::fields describes.
#pragma once

#include <map>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"

struct lua_State;

namespace charpipe::loader {

Json make_handle(std::string_view kind, const std::string& id);

/// Whether a value's metatable has that field.
bool has_mark(lua_State* lua, int index, const char* mark);

/// Handles are empty tables known by identity, as in the game, so a script cannot forge one.
class LuaValues {
 public:
  /// Copies a value. Refuses a table that holds itself or is absurdly large, blaming `place`.
  Json read(lua_State* lua, int index, const Place& place, int depth = 0);
  /// Handles and functions come back as themselves.
  void push(lua_State* lua, const Json& value);

  /// In the registry: the function that makes an unknown value, given the kind of object that it is.
  int maker_of_unknowns = 0;

 private:
  Json read_function(lua_State* lua, int index);
  Json read_table(lua_State* lua, int index, const Place& place, int depth);

  std::map<const void*, Json> handles_;
  std::map<std::string, int> references_;
  std::size_t bytes_copied_ = 0;
};

}  // namespace charpipe::loader
