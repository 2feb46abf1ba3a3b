#include "lua_machine.hpp"

#include <cstdlib>

#include "charpipe/base/embedded.hpp"

namespace charpipe::loader {
namespace {

constexpr long instructions_per_check = 100;
constexpr std::size_t most_modules = 128;

/// Lua puts "file:line: " first, which the place says already.
std::pair<int, std::string> split_message(std::string_view message) {
  const auto parts = split(message, ':');
  const auto line = parts.size() > 2 ? parse_integer(parts[1]) : std::nullopt;
  return {line.value_or(0),
          decode_text(std::string(trim(message.substr(line ? parts[0].size() + parts[1].size() + 2 : 0, 300))))};
}

bool holds_unknown_value(lua_State* lua) {
  lua_Debug frame;
  bool found = false;
  for (int i = 1; !found && lua_getstack(lua, 1, &frame) != 0 && lua_getlocal(lua, &frame, i) != nullptr; ++i) {
    found = has_mark(lua, -1, "charpipe_unknown");
    lua_pop(lua, 1);
  }
  return found;
}

}  // namespace

LuaMachine::LuaMachine(Contents mod, api::Misses misses)
    : contents(std::move(mod)), game(contents, misses, diagnostics), state_(lua_newstate(allocate, this), lua_close) {
  if (!state_) throw std::bad_alloc();
  api::table();  // A fault in it must not pass through Lua, which would lose its message.
}

LuaMachine& LuaMachine::of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<LuaMachine*>(self);
}

void* LuaMachine::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
  std::size_t& used = static_cast<LuaMachine*>(self)->memory_;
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
  if (placed == nullptr) static_cast<LuaMachine*>(self)->lacks_real_memory_ = true;
  if (has_identity) static_cast<LuaMachine*>(self)->determinism.note_object(placed);
  return placed;
}

/// Lets a member be a Lua function. A Failure in it ends the step.
template <int (LuaMachine::*Member)(lua_State*)>
int LuaMachine::bound(lua_State* lua) {
  try {
    return (of(lua).*Member)(lua);
  } catch (const Failure& failure) {
    of(lua).diagnostics.add(failure.diagnostic);
    of(lua).fault_.kind = LuaFault::Kind::reported;
  }
  return luaL_error(lua, "stopped");
}

void LuaMachine::count_instructions(lua_State* lua, lua_Debug* /*event*/) {
  LuaMachine& self = of(lua);
  if ((self.instructions += instructions_per_check) <= self.most_instructions_ && !self.abandoned) return;
  self.fault_.kind = LuaFault::Kind::instructions;
  luaL_error(lua, "stopped");
}

int LuaMachine::locate_error(lua_State* lua) {
  lua_Debug frame;
  LuaFault& fault = of(lua).fault_;
  fault.place = of(lua).caller(lua);
  fault.is_on_purpose = lua_getstack(lua, 1, &frame) != 0 && lua_getinfo(lua, "n", &frame) != 0 &&
                        frame.name != nullptr && is_one_of(frame.name, "assert error");
  fault.held_unknown_value = holds_unknown_value(lua);
  return 1;
}

Place LuaMachine::caller(lua_State* lua) const {
  lua_Debug frame;
  for (int level = 0; level < 200 && lua_getstack(lua, level, &frame) != 0; ++level) {
    if (lua_getinfo(lua, "Sl", &frame) != 0 && frame.source[0] == '@')
      return {contents.tree.label(frame.source + 1), frame.currentline};
  }
  return entrypoint();
}

int LuaMachine::run_step(lua_State* lua) {
  (*step_)(lua);
  return 0;
}

std::optional<LuaFault> LuaMachine::protect(long most_instructions, const std::function<void(lua_State*)>& step) {
  lua_State* lua = state_.get();
  step_ = &step;
  fault_ = {.place = entrypoint()};
  instructions = 0;
  most_instructions_ = most_instructions;
  lua_settop(lua, 0);
  lua_pushcfunction(lua, locate_error);
  lua_pushcfunction(lua, bound<&LuaMachine::run_step>);
  lua_sethook(lua, count_instructions, LUA_MASKCOUNT, instructions_per_check);
  const int status = lua_pcall(lua, 0, 0, 1);
  lua_sethook(lua, nullptr, 0, 0);
  if (status == LUA_OK) return std::nullopt;
  // Lua gives a status of its own to an exception that passed through it, which only the machine's memory can cause.
  if (status < 0 || (status == LUA_ERRMEM && lacks_real_memory_)) throw std::bad_alloc();
  if (status == LUA_ERRMEM) fault_.kind = LuaFault::Kind::memory;
  fault_.message = lua_type(lua, -1) == LUA_TSTRING ? split_message(lua_tostring(lua, -1)).second
                                                    : "the script raised an error that is not text";
  return fault_;
}

void LuaMachine::run_own_file(lua_State* lua, const char* name, int arguments, int results) {
  const std::string_view code = embedded_file(name);
  if (luaL_loadbufferx(lua, code.data(), code.size(), "=charpipe", "t") != LUA_OK) lua_error(lua);
  lua_insert(lua, -1 - arguments);
  lua_call(lua, arguments, results);
}

void LuaMachine::load(lua_State* lua) {
  for (const luaL_Reg& library :
       {luaL_Reg{"_G", luaopen_base}, luaL_Reg{"string", luaopen_string}, luaL_Reg{"table", luaopen_table},
        luaL_Reg{"math", luaopen_math}, luaL_Reg{"bit32", luaopen_bit32}}) {
    luaL_requiref(lua, library.name, library.func, 1);
  }
  determinism.install(lua);
  values.push(lua, game.description());
  lua_pushcfunction(lua, bind_api);
  lua_pushcfunction(lua, bound<&LuaMachine::resolve_missing>);
  lua_pushcfunction(lua, bound<&LuaMachine::require_module>);
  run_own_file(lua, "sandbox.lua", 4, 2);
  lua_getfield(lua, -1, "made_up");
  values.maker_of_unknowns = luaL_ref(lua, LUA_REGISTRYINDEX);
  stage_ = luaL_ref(lua, LUA_REGISTRYINDEX);
  modules_["sf2"] = luaL_ref(lua, LUA_REGISTRYINDEX);
  instructions = 0;
  run_file(lua, contents.find_asset(with_extension(contents.manifest.entrypoint, ""))->path);
}

void LuaMachine::run_file(lua_State* lua, const std::string& path) {
  const std::string file = contents.tree.label(path);
  std::string code = contents.tree.read(path, mebibyte);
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
  game.scripts.try_emplace(file, std::move(code));
  lua_call(lua, 0, 1);
}

int LuaMachine::require_module(lua_State* lua) {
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
  const Asset* script = contents.find_asset(id);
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
int LuaMachine::bind_api(lua_State* lua) {
  lua_pushcclosure(lua, bound<&LuaMachine::call_api>, 1);
  return 1;
}

int LuaMachine::call_api(lua_State* lua) {
  const std::string name = lua_tostring(lua, lua_upvalueindex(1));
  const api::Function& function = api::table().functions.at(name);
  const Place place = caller(lua);
  const bool is_a_method = contains(name, ":"),
             has_object = is_a_method && lua_gettop(lua) > 0 && has_mark(lua, 1, "charpipe_object");
  if (is_a_method && !has_object) {
    diagnostics.warning("lua.field"_code, {place.file, place.line, name}, "this is a method, and is called with a dot",
                        "write a colon before its name");
  }
  std::vector<Json> arguments;
  const std::size_t wanted = function.takes_table ? 1 : function.input->fields.size();
  for (int index = has_object ? 2 : 1; index <= lua_gettop(lua) && arguments.size() < wanted; ++index)
    arguments.push_back(values.read(lua, index, place));
  values.push(lua, game.call(name, arguments, place));
  return 1;
}

int LuaMachine::resolve_missing(lua_State* lua) {
  values.push(lua, game.resolve_missing(decode_text(luaL_checkstring(lua, 1)), caller(lua)));
  return 1;
}

}  // namespace charpipe::loader
