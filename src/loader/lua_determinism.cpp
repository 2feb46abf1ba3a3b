#include "lua_determinism.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <lua.hpp>
#include <string_view>
#include <tuple>
#include <vector>

namespace charpipe::loader {
namespace {

/// Every function here has these upvalues. The second maps a table, weakly, to the sorted list of its keys.
constexpr int owner_upvalue = lua_upvalueindex(1), key_lists_upvalue = lua_upvalueindex(2),
              next_upvalue = lua_upvalueindex(3);

LuaDeterminism& owner_of(lua_State* lua) { return *static_cast<LuaDeterminism*>(lua_touserdata(lua, owner_upvalue)); }

/// Numbers come first, then texts, then the rest by type and age. Lua's own functions have no age, only an address.
using KeyRank = std::tuple<int, double, std::string_view, std::uintptr_t>;

KeyRank rank_at(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  if (type == LUA_TNUMBER) return {-2, lua_tonumber(lua, index), {}, 0};
  if (type == LUA_TSTRING) return {-1, 0, {lua_tostring(lua, index), lua_rawlen(lua, index)}, 0};
  if (type == LUA_TBOOLEAN) return {type, lua_toboolean(lua, index) != 0 ? 1.0 : 0.0, {}, 0};
  const void* address = lua_topointer(lua, index);
  return {type, static_cast<double>(owner_of(lua).serial_of(address)), {}, reinterpret_cast<std::uintptr_t>(address)};
}

/// Pushes the sorted keys of the table at index 1, which are listed once for each traversal.
void push_key_list(lua_State* lua) {
  lua_pushvalue(lua, 1);
  lua_rawget(lua, key_lists_upvalue);
  if (!lua_isnil(lua, -1)) return;
  lua_newtable(lua);
  const int unsorted = lua_gettop(lua);
  std::vector<std::pair<KeyRank, int>> ranks;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    lua_copy(lua, -2, -1);
    ranks.emplace_back(rank_at(lua, -1), static_cast<int>(ranks.size()) + 1);
    lua_rawseti(lua, unsorted, ranks.back().second);
  }
  std::sort(ranks.begin(), ranks.end());
  owner_of(lua).keys_visited += static_cast<long long>(ranks.size()) * static_cast<int>(std::bit_width(ranks.size()));
  lua_createtable(lua, static_cast<int>(ranks.size()), 0);
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    lua_rawgeti(lua, unsorted, ranks[i].second);
    lua_rawseti(lua, -2, static_cast<int>(i) + 1);
  }
  lua_pushvalue(lua, 1);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, key_lists_upvalue);
}

/// Often only a test for emptiness, so nothing is sorted yet.
int first_entry(lua_State* lua) {
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  lua_rawset(lua, key_lists_upvalue);
  KeyRank least;
  long long count = 0;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    if (const KeyRank rank = rank_at(lua, -2); count++ == 0 || rank < least) {
      least = rank;
      lua_copy(lua, -2, 2);
    }
  }
  owner_of(lua).keys_visited += count;
  if (lua_isnil(lua, 2)) return 1;
  lua_pushvalue(lua, 2);
  lua_rawget(lua, 1);
  return 2;
}

int next_in_order(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  if (lua_isnil(lua, 2)) return first_entry(lua);
  push_key_list(lua);
  const int keys = lua_gettop(lua), count = static_cast<int>(lua_rawlen(lua, keys));
  const KeyRank current = rank_at(lua, 2);
  int low = 1;
  for (int high = count + 1; low < high; lua_pop(lua, 1)) {
    const int middle = (low + high) / 2;
    lua_rawgeti(lua, keys, middle);
    current < rank_at(lua, -1) ? high = middle : low = middle + 1;
  }
  // A traversal may clear fields as it goes.
  for (; low <= count; ++low, lua_pop(lua, 2)) {
    lua_rawgeti(lua, keys, low);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    if (!lua_isnil(lua, -1)) return 2;
  }
  lua_pushnil(lua);
  return 1;
}

int pairs_in_order(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_pushvalue(lua, next_upvalue);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

int text_without_address(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (lua_istable(lua, 1) || lua_isfunction(lua, 1)) {
    lua_pushfstring(lua, "%s: %d", luaL_typename(lua, 1),
                    static_cast<int>(owner_of(lua).serial_of(lua_topointer(lua, 1))));
  } else {
    luaL_tolstring(lua, 1, nullptr);
  }
  return 1;
}

int random_number(lua_State* lua) {
  const int count = lua_gettop(lua);
  if (count > 2) return luaL_error(lua, "wrong number of arguments");
  const double share = static_cast<double>(owner_of(lua).random()) / (1.0 + std::mt19937::max());
  const double low = count == 2 ? luaL_checknumber(lua, 1) : 1, high = count > 0 ? luaL_checknumber(lua, count) : 1;
  luaL_argcheck(lua, low <= high, count, "interval is empty");
  lua_pushnumber(lua, count == 0 ? share : std::floor(share * (high - low + 1)) + low);
  return 1;
}

int seed_random(lua_State* lua) {
  owner_of(lua).random.seed(luaL_checkunsigned(lua, 1));
  return 0;
}

}  // namespace

long LuaDeterminism::serial_of(const void* address) const {
  const auto found = serials_.find(address);
  return found == serials_.end() ? 0 : found->second;
}

void LuaDeterminism::install(lua_State* lua) {
  lua_newtable(lua);
  const int key_lists = lua_gettop(lua);
  lua_newtable(lua);
  lua_pushliteral(lua, "k");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, key_lists);
  const auto replace = [&](const char* library, const char* name, lua_CFunction function) {
    lua_getglobal(lua, library);
    lua_pushlightuserdata(lua, this);
    lua_pushvalue(lua, key_lists);
    lua_getglobal(lua, "next");
    lua_pushcclosure(lua, function, 3);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
  };
  replace("_G", "next", next_in_order);
  replace("_G", "pairs", pairs_in_order);
  replace("_G", "tostring", text_without_address);
  replace("math", "random", random_number);
  replace("math", "randomseed", seed_random);
  lua_pop(lua, 1);
}

}  // namespace charpipe::loader
