// Between Lua's values and the Json that Registration::fields describes.
#pragma once

#include <map>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"

struct lua_State;

namespace charpipe::loader {

Json make_handle(std::string_view kind, const std::string& id);

/// Handles are empty tables known by identity, as in the game, so a script cannot forge one.
class LuaValues {
 public:
  /// Copies a value. Refuses a table that holds itself or is absurdly large, blaming `place`.
  Json read(lua_State* lua, int index, const Place& place, int depth = 0);
  void push(lua_State* lua, const Json& value);

 private:
  Json read_table(lua_State* lua, int index, const Place& place, int depth);

  std::map<const void*, Json> handles_;
  std::map<std::string, int> references_;
  std::size_t bytes_copied_ = 0;
};

}  // namespace charpipe::loader
