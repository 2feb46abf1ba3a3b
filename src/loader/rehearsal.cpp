#include "rehearsal.hpp"

#include "charpipe/loader/registered_moves.hpp"
#include "unreached.hpp"

namespace charpipe::loader {
namespace {

constexpr long callback_instructions = 200'000;
/// For all of a mod's callbacks, which keeps them well within the time that its Lua may take.
constexpr long rehearsal_instructions = 8'000'000;
constexpr int most_callbacks = 600, decision_count = 28, most_own_actions = 40;

/// Some of the game's moves, and the mod's own.
Json actions_for(const std::vector<Registration>& registrations) {
  const auto key = [](const std::string& control, const Json& press) {
    return Json::object({{"control", control}, {"press", press.is_string() ? lower(press.text()) : "tap"}});
  };
  const auto action = [](const std::string& name, const std::string& type, int priority, Json inputs) {
    return Json::object({{"name", name}, {"type", type}, {"priority", priority}, {"inputs", std::move(inputs)}});
  };
  Json actions = Json::array({action("StepForward", "move", 10, Json::array({key("Forward", "hold")})),
                              action("HighPunch", "attack", 110, Json::array({key("Punch", {})})),
                              action("FrontKick", "attack", 110, Json::array({key("Kick", {})})),
                              action("StepBack", "move", 10, Json::array({key("Back", "hold")}))});
  for (const Registration& move : registrations) {
    if (move.kind != "move" || actions.size() >= most_own_actions) continue;
    Json inputs = Json::array();
    for (const Json* condition : requirements(move.fields)) {
      if (condition->has("key")) inputs.push(key((*condition)["key"].text(), (*condition)["press"]));
      for (const Json& entry : (*condition)["keys"].items())
        inputs.push(key((entry.is_string()  ? entry
                         : entry.is_array() ? entry[0]
                                            : entry["[1]"])
                            .text(),
                        entry["press"]));
    }
    const std::string type = lower(move.fields["type"].text());
    actions.push(
        action(move.id, is_one_of(type, "move attack") ? type : "none", move.fields["priority"].integer(0), inputs));
  }
  return actions;
}

/// The name in "attempt to call global 'name' (a nil value)", for the given sorts of variable.
std::string nil_name(const std::string& message, std::string_view sorts) {
  const auto parts = split(message, '\'');
  const bool fits = parts.size() == 3 && parts[2] == " (a nil value)" && !words(parts[0]).empty() &&
                    is_one_of(words(parts[0]).back(), sorts) && parts[1] != "?";
  return fits ? std::string(parts[1]) : "";
}

int turn_in_play(const api::Callback& callback) {
  if (is_one_of(callback.name, "on_actor_end on_round_end on_fight_end on_result")) return 3;
  return callback.style == "decision" ? 2 : callback.name.ends_with("_begin") ? 0 : 1;
}

/// One way of making up a callback's events.
struct Guess {
  bool answer = false, is_first_play = false;
  Json field_values = Json::object();
};

class Rehearsal {
 public:
  explicit Rehearsal(LuaMachine& machine) : machine_(machine), diagnostics_(machine.diagnostics) {}

  void run() {
    if (machine_.game.callbacks.empty() ||
        machine_.protect(callback_instructions, [&](lua_State* lua) { set_up(lua); }))
      return;
    const std::size_t said_before = diagnostics_.all().size();
    std::ranges::stable_sort(machine_.game.callbacks, {}, turn_in_play);
    std::map<std::tuple<std::string, int, std::string>, int> tries;
    // Trying one may bring more.
    for (std::size_t i = 0; i < machine_.game.callbacks.size(); ++i) {
      callback_ = machine_.game.callbacks[i];
      machine_.protect(callback_instructions, [&](lua_State* lua) { find_definition(lua); });
      // Closures of one function differ only in their upvalues, and one may make another without end.
      constexpr int most_closures = 8;
      if (++tries[{defined_at_.file, defined_at_.line, callback_.name}] > most_closures) continue;
      if (++tried_ > most_callbacks || spent_ > rehearsal_instructions) {
        diagnostics_.note("lua.not-checked"_code, defined_at_,
                          "there are too many callbacks to try them all, from this one on");
        break;
      }
      machine_.game.callback = callback_.name == "callback" ? "this callback" : callback_.name;
      callback_.style == "decision" ? try_decisions() : try_on_unknown_events();
    }
    report_globals();
    check_unreached_calls(machine_.game, globals());
    // How often a line was tried is of no interest.
    const std::vector<Diagnostic> said = std::exchange(diagnostics_, {}).all();
    for (std::size_t i = 0; i < said.size(); ++i) {
      Diagnostic each = said[i];
      if (i >= said_before) each.count = 1;
      diagnostics_.add(std::move(each));
    }
  }

 private:
  static Rehearsal& of(lua_State* lua) { return *static_cast<Rehearsal*>(lua_touserdata(lua, lua_upvalueindex(1))); }

  static int note_global(lua_State* lua) {
    of(lua).unset_globals_.try_emplace(decode_text(lua_tostring(lua, 1)), of(lua).machine_.caller(lua));
    return 0;
  }

  static int note_field(lua_State* lua) {
    const std::string name = decode_text(lua_tostring(lua, 2));
    const auto names = words(lua_tostring(lua, 3));
    const Strings known(names.begin(), names.end());
    // Any other name may be a field of a newer game, or one that the script sets itself.
    if (const std::string meant = api::near_miss(name, known); !meant.empty()) {
      of(lua).warn_once("lua.callback"_code, of(lua).machine_.caller(lua),
                        fmt::format("the {} has no field '{}', so this is always nil", lua_tostring(lua, 1), name),
                        fmt::format("did you mean '{}'?", meant));
    }
    of(lua).last_fields_ = known;
    return 0;
  }

  void warn_once(Code code, const Place& place, const std::string& message, const std::string& hint = {}) {
    if (said_.insert({place.file, place.line, message}).second) diagnostics_.warning(code, place, message, hint);
  }

  void set_up(lua_State* lua) {
    machine_.push_stage(lua);
    machine_.values.push(lua, actions_for(machine_.game.registrations));
    for (const lua_CFunction function : {note_global, note_field}) {
      lua_pushlightuserdata(lua, this);
      lua_pushcclosure(lua, function, 1);
    }
    LuaMachine::run_own_file(lua, "rehearsal.lua", 4, 0);
  }

  void find_definition(lua_State* lua) {
    lua_Debug info;
    machine_.values.push(lua, callback_.function);
    lua_getinfo(lua, ">S", &info);
    defined_at_ = info.source[0] == '@' ? Place{machine_.contents.tree.label(info.source + 1), info.linedefined}
                                        : machine_.entrypoint();
  }

  std::optional<LuaFault> attempt_call(const std::function<void(lua_State*)>& step) {
    std::optional<LuaFault> fault = machine_.protect(callback_instructions, step);
    spent_ += machine_.instructions;
    return fault;
  }

  void report_error(const LuaFault& fault, const std::string& hint = {}) {
    if (fault.kind == LuaFault::Kind::reported) return;
    const std::string& name = machine_.game.callback;
    if (fault.kind == LuaFault::Kind::instructions) {
      return diagnostics_.error(
          "lua.instructions"_code, fault.place,
          fmt::format("{} does not end within the game's {} instructions", name, callback_instructions));
    }
    const std::string global = nil_name(fault.message, "global");
    unset_globals_.erase(global);
    diagnostics_.error("lua.callback"_code, fault.place, fmt::format("{} fails: {}", name, fault.message),
                       global.empty() ? hint : global_hint(global));
  }

  std::optional<LuaFault> call_with(const Guess& guess) {
    machine_.game.answer = guess.answer;
    machine_.game.is_first_play = guess.is_first_play;
    return attempt_call([&](lua_State* lua) {
      machine_.push_stage(lua);
      for (const auto& [key, value] :
           {Json::Member{"answer", guess.answer}, {"touches", 0}, {"field_values", guess.field_values}}) {
        machine_.values.push(lua, value);
        lua_setfield(lua, -2, std::string(key).c_str());
      }
      machine_.values.push(lua, callback_.function);
      for (const char* kind : {"", callback_.style == "combat" ? "fighter" : "", "", ""})
        machine_.values.push(lua, make_handle("unknown", kind));
      lua_call(lua, 4, 0);
    });
  }

  /// The arguments are unknown values. Each comparison is taken to fail and to hold, and each field to have the values
  /// that the script looks for.
  std::vector<Guess> guesses() {
    constexpr std::size_t most_values = 6;
    // Enough for what happens once in a second or two.
    constexpr int ticks = 130;
    std::vector<Json> values(1, Json::object());
    if (const auto script = machine_.game.scripts.find(defined_at_.file); script != machine_.game.scripts.end()) {
      for (const auto& [field, compared] : script->second.compared_values()) {
        values.resize(std::max(values.size(), std::min(compared.size(), most_values) + 1));
        for (std::size_t i = 1; i <= std::min(compared.size(), most_values); ++i) values[i].set(field, compared[i - 1]);
      }
    }
    std::vector<Guess> all;
    for (const Json& each : values)
      all.insert(all.end(), {{false, false, each}, {true, false, each}, {true, true, each}});
    for (int tick = 0; callback_.name == "on_tick" && tick < ticks; ++tick)
      all.push_back({true, tick % 2 == 0, values[tick % values.size()]});
    return all;
  }

  void try_on_unknown_events() {
    // A loop that has used this many unknown values may be waiting for one of them to change.
    constexpr int most_touches = 1000, most_faults = 12;
    std::vector<LuaFault> doubtful;
    bool has_ended = false;
    for (const Guess& guess : guesses()) {
      if (size_of(doubtful) >= most_faults || spent_ > rehearsal_instructions) break;
      const std::optional<LuaFault> fault = call_with(guess);
      has_ended = has_ended || !fault;
      if (!fault) continue;
      const bool is_endless =
          fault->kind == LuaFault::Kind::instructions && touches() < most_touches && !has_ended && !doubtful.empty();
      if (is_endless || is_never_set(fault->message)) return report_error(*fault);
      doubtful.push_back(*fault);
    }
    if (!has_ended && !doubtful.empty() && doubtful[0].kind != LuaFault::Kind::reported) note_unfinished(doubtful[0]);
  }

  void note_unfinished(const LuaFault& fault) {
    diagnostics_.note(
        "lua.not-checked"_code, fault.place,
        fmt::format("{} was not tried past here, where it needs what only play can give", machine_.game.callback));
  }

  std::set<std::string> globals() {
    std::set<std::string> names;
    machine_.protect(callback_instructions, [&](lua_State* lua) {
      lua_pushglobaltable(lua);
      for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) names.insert(lua_tostring(lua, -2));
      }
    });
    return names;
  }

  int touches() {
    int count = 0;
    machine_.protect(callback_instructions, [&](lua_State* lua) {
      machine_.push_stage(lua);
      lua_getfield(lua, -1, "touches");
      count = static_cast<int>(lua_tointeger(lua, -1));
    });
    return count;
  }

  bool is_never_set(const std::string& message) {
    const std::string global = nil_name(message, "global"), field = nil_name(message, "field method");
    return !(global.empty() && field.empty()) && std::ranges::none_of(machine_.game.scripts, [&](auto& script) {
      return global.empty() ? script.second.sets_field(field) : script.second.sets_global(global);
    });
  }

  /// Calls on_decide, and gives what it returned if the game would not take that.
  std::string decide(lua_State* lua, int memory, int moment, const std::string& lacks) {
    machine_.push_stage(lua);
    lua_getfield(lua, -1, "decision");
    lua_pushinteger(lua, moment);
    lua_pushstring(lua, lacks.c_str());
    lua_call(lua, 2, 1);
    const int event = lua_gettop(lua);
    lua_getfield(lua, event, "actions");
    std::set<const void*> offered;
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) offered.insert(lua_topointer(lua, -1));
    machine_.values.push(lua, callback_.function);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, memory);
    lua_pushvalue(lua, event);
    machine_.instructions = 0;
    lua_call(lua, 2, 1);
    if (lua_isnil(lua, -1) || has_mark(lua, -1, "charpipe_unknown")) return {};
    if (lua_istable(lua, -1))
      return offered.contains(lua_topointer(lua, -1)) ? "" : "a table that is not one of this call's event.actions";
    const Json result = machine_.values.read(lua, -1, defined_at_);
    return result == Json("wait") ? "" : api::describe(result);
  }

  void try_decisions() {
    constexpr std::pair<const char*, const char*> gaps[] = {{"opponent", "event.opponent is nil"},
                                                            {"animation", "a fighter's animation is nil"},
                                                            {"timing", "an action's timing is nil"},
                                                            {"actions", "event.actions is empty"},
                                                            {"wall", "event.back_wall_distance is nil"}};
    constexpr int tries_of_a_gap = 3;
    int memory = 0;
    long longest = 0;
    machine_.protect(callback_instructions, [&](lua_State* lua) {
      lua_newtable(lua);
      memory = luaL_ref(lua, LUA_REGISTRYINDEX);
    });
    for (int moment = 0; moment < decision_count + tries_of_a_gap * static_cast<int>(std::size(gaps)); ++moment) {
      const auto* gap = moment < decision_count ? nullptr : &gaps[(moment - decision_count) / tries_of_a_gap];
      machine_.game.answer = moment % 2 == 1;
      std::string wrong;
      last_fields_.clear();
      const auto fault =
          attempt_call([&](lua_State* lua) { wrong = decide(lua, memory, moment, gap == nullptr ? "" : gap->first); });
      longest = std::max(longest, machine_.instructions);
      if (!wrong.empty()) {
        return diagnostics_.error("lua.callback"_code, defined_at_,
                                  fmt::format("on_decide returns {}, and the game then switches it off", wrong),
                                  "return one of event.actions, \"wait\" or nil");
      }
      if (!fault || fault->held_unknown_value) continue;
      const bool has_company = std::ranges::any_of(machine_.game.callbacks,
                                                   [](const api::Callback& each) { return each.style != "decision"; });
      const bool is_over_shared_state =
          !nil_name(fault->message, "upvalue global").empty() || contains(fault->message, "field '?'");
      if (has_company && is_over_shared_state && !is_never_set(fault->message)) return note_unfinished(*fault);
      if (gap == nullptr || fault->kind != LuaFault::Kind::raised || !nil_name(fault->message, "global").empty())
        return report_error(*fault, suggest(nil_name(fault->message, "field"), last_fields_));
      warn_once("lua.callback"_code, fault->place,
                fmt::format("on_decide fails when {}, as it may be: {}", gap->second, fault->message),
                "test for that first; after one failure the game switches on_decide off for that fighter");
    }
    if (longest <= callback_instructions / 4) return;
    diagnostics_.warning(
        "lua.instructions"_code, defined_at_,
        fmt::format("on_decide runs about {} instructions; the game counts more for the same code and stops at {}",
                    longest, callback_instructions));
  }

  static std::string global_hint(const std::string& name) {
    return is_one_of(name, absent_globals) ? "the game's Lua has no " + name
                                           : "check its spelling, and that a local is declared above its use";
  }

  void report_globals() {
    for (const auto& [name, place] : unset_globals_) {
      const std::string& wanted = name;
      if (is_one_of(name, absent_globals) ||
          std::ranges::any_of(machine_.game.scripts, [&](auto& script) { return script.second.sets_global(wanted); }))
        continue;
      diagnostics_.warning("lua.callback"_code, place,
                           fmt::format("no script sets the global '{:.80}', so it is always nil", name),
                           global_hint(name));
    }
  }

  static constexpr std::string_view absent_globals =
      "pcall xpcall setmetatable getmetatable rawget rawset rawequal rawlen load loadfile dofile coroutine os io debug "
      "package json utf8";

  LuaMachine& machine_;
  Diagnostics& diagnostics_;
  api::Callback callback_;
  Place defined_at_;
  std::map<std::string, Place> unset_globals_;
  std::set<std::tuple<std::string, int, std::string>> said_;
  Strings last_fields_;  ///< Those of the made-up table that was last asked for one that it lacks.
  long spent_ = 0;
  int tried_ = 0;
};

}  // namespace

void rehearse(LuaMachine& machine) { Rehearsal(machine).run(); }

}  // namespace charpipe::loader
