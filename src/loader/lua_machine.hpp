// One Lua state with the game's globals and limits.
#pragma once

#include <atomic>
#include <lua.hpp>
#include <memory>

#include "lua_determinism.hpp"
#include "lua_values.hpp"
#include "sf2_stand_in.hpp"

namespace charpipe::loader {

/// Why a call into the mod's Lua did not return.
struct LuaFault {
  enum class Kind { raised, reported, memory, instructions };
  Kind kind = Kind::raised;
  Place place;
  std::string message;
  bool is_on_purpose = false;       ///< By assert or error.
  bool held_unknown_value = false;  ///< Among the arguments, variables and temporaries of the function that failed.
};

/// It owns all that it touches, because a run that is stuck inside one library call has to be abandoned.
class LuaMachine {
 public:
  static constexpr std::size_t most_heap_bytes = 48 * mebibyte;

  LuaMachine(Contents mod, api::Misses misses);
  LuaMachine(const LuaMachine&) = delete;
  LuaMachine& operator=(const LuaMachine&) = delete;

  /// Runs `step`, which may use the Lua API freely, and stops it after that many of the mod's instructions.
  std::optional<LuaFault> protect(long most_instructions, const std::function<void(lua_State*)>& step);
  /// Sets up the globals and runs the entrypoint. For `protect`.
  void load(lua_State* lua);
  /// Runs one of our own files, which takes the topmost values.
  static void run_own_file(lua_State* lua, const char* name, int arguments, int results);
  void push_stage(lua_State* lua) const { lua_rawgeti(lua, LUA_REGISTRYINDEX, stage_); }
  /// The innermost line of the mod's own code.
  Place caller(lua_State* lua) const;
  Place entrypoint() const { return {contents.tree.label(contents.manifest.entrypoint)}; }

  const Contents contents;
  Diagnostics diagnostics;
  api::StandIn game;
  LuaDeterminism determinism;
  LuaValues values;
  long instructions = 0;  ///< Of the current or last step.
  bool loaded_cleanly = false;
  std::atomic<bool> abandoned = false;
  std::atomic<const Asset*> running_script = nullptr;

 private:
  static LuaMachine& of(lua_State* lua);
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
  template <int (LuaMachine::*Member)(lua_State*)>
  static int bound(lua_State* lua);
  static void count_instructions(lua_State* lua, lua_Debug* event);
  static int locate_error(lua_State* lua);
  static int bind_api(lua_State* lua);
  int run_step(lua_State* lua);
  void run_file(lua_State* lua, const std::string& path);
  int require_module(lua_State* lua);
  int call_api(lua_State* lua);
  int resolve_missing(lua_State* lua);

  std::map<std::string, int> modules_;
  std::size_t memory_ = 0;
  bool lacks_real_memory_ = false;
  long most_instructions_ = 0;
  int stage_ = 0;
  const std::function<void(lua_State*)>* step_ = nullptr;
  LuaFault fault_;
  std::unique_ptr<lua_State, decltype(&lua_close)> state_;
};

}  // namespace charpipe::loader
