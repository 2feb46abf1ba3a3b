#include "lua_values.hpp"

#include <algorithm>
#include <lua.hpp>

#include "charpipe/loader/contents.hpp"

namespace charpipe::loader {
namespace {

constexpr int deepest_table = 40;
constexpr std::size_t most_copied_bytes = 40 * mebibyte, most_keys = 2000;

std::string text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return {text, size};
}

std::string key_at(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TNUMBER) return fmt::format("[{}]", lua_tonumber(lua, index));
  if (lua_type(lua, index) != LUA_TSTRING) return fmt::format("[{}]", luaL_typename(lua, index));
  const std::string key = text_at(lua, index).substr(0, 200);
  return key.starts_with('$') || key.starts_with('[') ? fmt::format("\"{}\"", key) : key;
}

std::string key_of_handle(const Json& handle) { return handle_kind(handle) + " " + handle_id(handle); }

}  // namespace

Json make_handle(std::string_view kind, const std::string& id) { return Json::object({{"$kind", kind}, {"$id", id}}); }

bool has_mark(lua_State* lua, int index, const char* mark) {
  if (luaL_getmetafield(lua, index, mark) == 0) return false;
  lua_pop(lua, 1);
  return true;
}

Json LuaValues::read(lua_State* lua, int index, const Place& place, int depth) {
  bytes_copied_ += 2 * sizeof(Json) + (lua_type(lua, index) == LUA_TSTRING ? lua_rawlen(lua, index) : 0);
  if (depth > deepest_table) refuse("lua.field"_code, place, "a table passed to sf2 holds itself, or nests too deep");
  if (bytes_copied_ > most_copied_bytes)
    refuse("lua.memory"_code, place, "the tables passed to sf2 are too large to be a real mod's");
  switch (lua_type(lua, index)) {
    case LUA_TNIL:
      return {};
    case LUA_TBOOLEAN:
      return lua_toboolean(lua, index) != 0;
    case LUA_TNUMBER:
      return lua_tonumber(lua, index);
    case LUA_TSTRING:
      return text_at(lua, index);
    case LUA_TTABLE:
      return read_table(lua, lua_absindex(lua, index), place, depth);
    default:
      return read_function(lua, index);
  }
}

Json LuaValues::read_function(lua_State* lua, int index) {
  const auto [known, is_new] =
      handles_.try_emplace(lua_topointer(lua, index), make_handle("function", std::to_string(handles_.size())));
  if (is_new) {
    luaL_checkstack(lua, 2, nullptr);
    lua_pushvalue(lua, index);
    references_[key_of_handle(known->second)] = luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  return known->second;
}

Json LuaValues::read_table(lua_State* lua, int index, const Place& place, int depth) {
  luaL_checkstack(lua, 4, nullptr);
  if (const auto handle = handles_.find(lua_topointer(lua, index)); handle != handles_.end()) return handle->second;
  if (has_mark(lua, index, "charpipe_unknown")) return make_handle("unknown", "");
  std::size_t count = 0;
  double highest = 0;
  bool only_positions = true;
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    const double key = lua_type(lua, -2) == LUA_TNUMBER ? lua_tonumber(lua, -2) : 0;
    only_positions = only_positions && key >= 1 && key < 1e9 && key == static_cast<int>(key);
    highest = std::max(highest, key);
    ++count;
  }
  if (only_positions && highest == static_cast<double>(count)) {
    Json array = Json::array();
    for (std::size_t i = 1; i <= count; ++i, lua_pop(lua, 1)) {
      lua_rawgeti(lua, index, static_cast<int>(i));
      array.push(read(lua, -1, place, depth + 1));
    }
    return array;
  }
  if (count > most_keys) refuse("lua.field"_code, place, fmt::format("a table passed to sf2 has {} keys", count));
  // Lua's own order changes from run to run.
  std::map<std::string, Json> members;
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    if (lua_istable(lua, -2) && has_mark(lua, -2, "charpipe_unknown")) {
      lua_pop(lua, 2);
      return make_handle("unknown", "");
    }
    members[key_at(lua, -2)] = read(lua, -1, place, depth + 1);
  }
  Json object;
  for (auto& [key, value] : members) object.set(key, std::move(value));
  return object;
}

void LuaValues::push(lua_State* lua, const Json& value) {
  luaL_checkstack(lua, 3, nullptr);
  if (handle_kind(value) == "unknown") {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, maker_of_unknowns);
    lua_pushstring(lua, handle_id(value).c_str());
    lua_call(lua, 1, 1);
  } else if (!handle_kind(value).empty()) {
    const std::string key = key_of_handle(value);
    if (!references_.contains(key)) {
      lua_newtable(lua);
      handles_[lua_topointer(lua, -1)] = value;
      references_[key] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, references_[key]);
  } else if (value.is_array() || value.is_object()) {
    lua_newtable(lua);
    for (int i = 0; i < value.size(); ++i) {
      push(lua, value[i]);
      value.is_array() ? lua_rawseti(lua, -2, i + 1) : lua_setfield(lua, -2, value.keys()[i].c_str());
    }
  } else if (value.is_string()) {
    lua_pushlstring(lua, value.text().data(), value.text().size());
  } else if (value.is_number()) {
    lua_pushnumber(lua, value.number());
  } else {
    value.is_null() ? lua_pushnil(lua) : lua_pushboolean(lua, value.boolean() ? 1 : 0);
  }
}

}  // namespace charpipe::loader
