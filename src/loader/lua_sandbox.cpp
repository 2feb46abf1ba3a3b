#include "lua_sandbox.hpp"

#include <atomic>
#include <cstdlib>
#include <future>
#include <lua.hpp>
#include <thread>

#include "charpipe/base/embedded.hpp"
#include "charpipe/base/system.hpp"
#include "lua_determinism.hpp"
#include "lua_values.hpp"
#include "sf2_stand_in.hpp"

namespace charpipe::loader {
namespace {

constexpr long most_instructions = 5'000'000, instructions_per_check = 100;
constexpr std::size_t most_heap_bytes = 48 * mebibyte, most_modules = 128;
/// Of the processor, not of the clock, so that a busy machine gives the same verdict.
constexpr double most_processor_seconds = 1.4;
/// A script is not charged for our fixed order of keys, within reason.
constexpr double allowed_seconds_per_key = 200e-9, most_allowed_seconds = 20;

/// One run. It owns all that it touches, because a run that is stuck inside one library call has to be abandoned.
class Sandbox {
 public:
  explicit Sandbox(Contents mod) : contents_(std::move(mod)), api(contents_, diagnostics) {}

  void run() {
    const std::unique_ptr<lua_State, decltype(&lua_close)> owner(lua_newstate(allocate, this), lua_close);
    lua_State* lua = owner.get();
    if (lua == nullptr) throw std::bad_alloc();
    lua_pushcfunction(lua, locate_error);
    lua_pushcfunction(lua, callback<&Sandbox::start>);
    const int status = lua_pcall(lua, 0, 0, 1);
    lua_sethook(lua, nullptr, 0, 0);
    if (status == LUA_ERRMEM) {
      diagnostics.error("lua.memory"_code, last_place(),
                        fmt::format("the script uses more than {} MiB of memory", most_heap_bytes / mebibyte));
    } else if (status != LUA_OK && !reported_) {
      report_error(lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1)
                                                    : "the script raised an error that is not text");
    } else if (status == LUA_OK && instructions_ > most_instructions / 4) {
      diagnostics.warning(
          "lua.instructions"_code, last_place(),
          fmt::format("the script runs about {} instructions; the game counts more for the same code and stops at {}",
                      instructions_, most_instructions));
    }
  }

 private:
  Contents contents_;

 public:
  Diagnostics diagnostics;
  Api api;
  std::atomic<bool> abandoned = false;
  std::atomic<const Asset*> running_script = nullptr;

  double allowed_seconds() const {
    return most_processor_seconds +
           std::min(most_allowed_seconds, allowed_seconds_per_key * static_cast<double>(determinism_.keys_visited));
  }

 private:
  static Sandbox& of(lua_State* lua) {
    void* self = nullptr;
    lua_getallocf(lua, &self);
    return *static_cast<Sandbox*>(self);
  }

  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
    std::size_t& used = static_cast<Sandbox*>(self)->memory_;
    const auto cost = [](std::size_t size) { return size == 0 ? 0 : size + 16; };
    const std::size_t before = block == nullptr ? 0 : cost(old_size);
    if (cost(new_size) > before && (new_size > most_heap_bytes || used - before + cost(new_size) > most_heap_bytes))
      return nullptr;
    used += cost(new_size) - before;
    if (new_size == 0) {
      std::free(block);
      return nullptr;
    }
    // For a new object, Lua gives its type in place of the old size.
    const bool has_identity = block == nullptr && (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION);
    void* const placed = std::realloc(block, new_size);
    if (has_identity) static_cast<Sandbox*>(self)->determinism_.note_object(placed);
    return placed;
  }

  /// Lets a member be a Lua function. A Failure in it ends the script.
  template <int (Sandbox::*Member)(lua_State*)>
  static int callback(lua_State* lua) {
    try {
      return (of(lua).*Member)(lua);
    } catch (const Failure& failure) {
      of(lua).diagnostics.add(failure.diagnostic);
      of(lua).reported_ = true;
    }
    return luaL_error(lua, "stopped");
  }

  static void count_instructions(lua_State* lua, lua_Debug* /*event*/) {
    Sandbox& self = of(lua);
    if ((self.instructions_ += instructions_per_check) <= most_instructions && !self.abandoned) return;
    self.diagnostics.error("lua.instructions"_code, self.caller(lua),
                           fmt::format("the script does not end within the game's {} instructions", most_instructions));
    self.reported_ = true;
    luaL_error(lua, "stopped");
  }

  static int locate_error(lua_State* lua) {
    lua_Debug frame;
    Sandbox& self = of(lua);
    self.error_place_ = self.caller(lua);
    self.raised_on_purpose_ = lua_getstack(lua, 1, &frame) != 0 && lua_getinfo(lua, "n", &frame) != 0 &&
                              frame.name != nullptr && is_one_of(frame.name, "assert error");
    self.held_unknown_value_ = holds_unknown_value(lua);
    return 1;
  }

  /// Whether an unmodelled value is among the arguments, variables and temporaries of the function that failed.
  static bool holds_unknown_value(lua_State* lua) {
    lua_Debug frame;
    bool found = false;
    for (int i = 1; !found && lua_getstack(lua, 1, &frame) != 0 && lua_getlocal(lua, &frame, i) != nullptr; ++i) {
      found = luaL_getmetafield(lua, -1, "charpipe_unknown") != 0;
      lua_pop(lua, found ? 2 : 1);
    }
    return found;
  }

  /// The innermost line of the mod's own code.
  Place caller(lua_State* lua) const {
    lua_Debug frame;
    for (int level = 0; level < 200 && lua_getstack(lua, level, &frame) != 0; ++level) {
      if (lua_getinfo(lua, "Sl", &frame) != 0 && frame.source[0] == '@')
        return {contents_.tree.label(frame.source + 1), frame.currentline};
    }
    return last_place();
  }

  Place last_place() const { return {contents_.tree.label(contents_.manifest.entrypoint)}; }

  /// Lua puts "file:line: " first, which the place says already.
  static std::pair<int, std::string> split_message(std::string_view message) {
    const auto parts = split(message, ':');
    const auto line = parts.size() > 2 ? parse_integer(parts[1]) : std::nullopt;
    return {line.value_or(0),
            decode_text(std::string(trim(message.substr(line ? parts[0].size() + parts[1].size() + 2 : 0, 300))))};
  }

  void report_error(std::string_view raw) {
    const std::string message = split_message(raw).second;
    // A comparison leaves no trace, so an assertion after any unmodelled call may rest on it.
    if (raised_on_purpose_ && api.handed_out_unknown_value()) {
      return diagnostics.warning(
          "lua.stopped"_code, error_place_,
          fmt::format("the script stopped itself ({}), perhaps over a value that charpipe does not model", message));
    }
    const bool over_a_table = contains(message, "got table") || contains(message, "a table value") ||
                              contains(message, "(table)") || message.starts_with("'for' ");
    if (held_unknown_value_ && over_a_table) {
      return diagnostics.note(
          "lua.not-checked"_code, error_place_,
          "the script was not checked past here, where it needs a value that charpipe does not model");
    }
    const bool needs_absent_global = contains(message, "global '") && contains(message, "a nil value");
    diagnostics.error("lua.error"_code, error_place_, message,
                      needs_absent_global ? "check the spelling; sf2 comes from require(\"sf2\"), and the game has no "
                                            "pcall, setmetatable, load, os, io or coroutine"
                                          : "");
  }

  int start(lua_State* lua) {
    for (const luaL_Reg& library :
         {luaL_Reg{"_G", luaopen_base}, luaL_Reg{"string", luaopen_string}, luaL_Reg{"table", luaopen_table},
          luaL_Reg{"math", luaopen_math}, luaL_Reg{"bit32", luaopen_bit32}}) {
      luaL_requiref(lua, library.name, library.func, 1);
    }
    determinism_.install(lua);
    const std::string_view prelude = embedded_file("sandbox.lua");
    if (luaL_loadbufferx(lua, prelude.data(), prelude.size(), "=sandbox", "t") != LUA_OK) return lua_error(lua);
    values_.push(lua, api.description());
    lua_pushcfunction(lua, bind_api);
    lua_pushcfunction(lua, callback<&Sandbox::note_unmodelled>);
    lua_pushcfunction(lua, callback<&Sandbox::require_module>);
    lua_call(lua, 4, 1);
    modules_["sf2"] = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, instructions_per_check);
    return run_file(lua, contents_.find_asset(with_extension(contents_.manifest.entrypoint, ""))->path);
  }

  int run_file(lua_State* lua, const std::string& path) {
    const std::string file = contents_.tree.label(path);
    std::string code = contents_.tree.read(path, mebibyte);
    if (const std::size_t bad = find_invalid_utf8(code); bad != std::string::npos)
      refuse("text.encoding"_code, {file, line_at(code, bad)}, "the file is not UTF-8");
    if (code.starts_with(byte_order_mark)) {
      diagnostics.warning("text.byte-order-mark"_code, {file, 1},
                          "the game may not read a script that starts with a byte order mark");
      code.erase(0, byte_order_mark.size());
    }
    const int status = luaL_loadbufferx(lua, code.data(), code.size(), ("@" + path).c_str(), "t");
    if (status != LUA_OK) {
      const auto [line, message] = split_message(lua_tostring(lua, -1));
      refuse(status == LUA_ERRMEM ? "lua.memory"_code : "lua.syntax"_code, {file, line}, message);
    }
    lua_call(lua, 0, 1);
    return 1;
  }

  int require_module(lua_State* lua) {
    const std::string name = lower(luaL_checkstring(lua, 1));
    const auto fail = [&](std::string_view reason) {
      refuse("lua.require"_code, caller(lua), fmt::format("cannot require '{:.80}': {}", name, reason));
    };
    if (const auto known = modules_.find(name); known != modules_.end()) {
      if (known->second == LUA_NOREF) fail("it is still loading, so the modules require each other");
      lua_rawgeti(lua, LUA_REGISTRYINDEX, known->second);
      return 1;
    }
    if (!is_lower_alphanumeric(name, "_-.") || contains("." + name + ".", ".."))
      fail("a name is letters, digits, '_' and '-', with single dots between folders");
    const std::string id = "scripts/" + replace_all(name, ".", "/");
    const Asset* script = contents_.find_asset(id);
    if (script == nullptr || file_extension(script->path) != ".lua") fail(fmt::format("there is no {}.lua", id));
    if (modules_.size() >= most_modules) fail(fmt::format("the game loads at most {} modules", most_modules));
    modules_[name] = LUA_NOREF;
    const Asset* const requirer = running_script.exchange(script);
    run_file(lua, script->path);
    running_script = requirer;
    if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
    lua_pushvalue(lua, -1);
    modules_[name] = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 1;
  }

  /// Makes the sf2 function of a given name. A tail call to one written in Lua would drop the caller's line.
  static int bind_api(lua_State* lua) {
    lua_pushcclosure(lua, callback<&Sandbox::call_api>, 1);
    return 1;
  }

  int call_api(lua_State* lua) {
    const std::string name = lua_tostring(lua, lua_upvalueindex(1));
    const Place place = caller(lua);
    lua_settop(lua, 1);
    values_.push(lua, api.call(name, name.starts_with("log.") ? Json() : values_.read(lua, 1, place), place));
    return 1;
  }

  int note_unmodelled(lua_State* lua) {
    api.note_unmodelled(luaL_checkstring(lua, 1), caller(lua));
    return 0;
  }

  LuaDeterminism determinism_;
  LuaValues values_;
  std::map<std::string, int> modules_;
  std::size_t memory_ = 0;
  long instructions_ = 0;
  Place error_place_;
  bool reported_ = false, raised_on_purpose_ = false, held_unknown_value_ = false;
};

}  // namespace

std::vector<Registration> run_entrypoint(const Contents& contents, Diagnostics& diagnostics) {
  const auto sandbox = std::make_shared<Sandbox>(contents);
  std::promise<std::function<double()>> started;
  std::future<std::function<double()>> clock = started.get_future();
  std::packaged_task<void()> task([sandbox, started = std::move(started)]() mutable {
    started.set_value(own_thread_clock());
    sandbox->run();
  });
  std::future<void> finished = task.get_future();
  std::thread runner;
  try {
    runner = std::thread(std::move(task));
  } catch (const std::system_error&) {
    throw std::bad_alloc();  // There was no room for its stack.
  }
  // Counting instructions cannot stop one that is slow in itself, such as a pattern that backtracks without end.
  const std::function<double()> used_seconds = clock.get();
  while (finished.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
    if (used_seconds() < sandbox->allowed_seconds()) continue;
    sandbox->abandoned = true;
    runner.detach();
    const Asset* const script = sandbox->running_script;
    diagnostics.error("lua.time"_code,
                      {contents.tree.label(script != nullptr ? script->path : contents.manifest.entrypoint)},
                      fmt::format("the script was still running after {} s of processor time", most_processor_seconds));
    return {};
  }
  runner.join();
  finished.get();
  diagnostics.absorb(sandbox->diagnostics);
  return sandbox->api.registrations();
}

}  // namespace charpipe::loader
