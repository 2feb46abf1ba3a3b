#include "unreached.hpp"

namespace charpipe::loader {
namespace {

constexpr std::string_view string_methods = "byte char find format gmatch gsub len lower match rep reverse sub upper";

/// The API's functions that a call may mean.
std::vector<const api::Function*> candidates_for(const WrittenCall& call) {
  std::vector<const api::Function*> found;
  for (const std::string& name :
       call.kind == WrittenCall::Kind::of_sf2 ? Strings{call.name}
       : call.object == "opponent"            ? Strings{"opponent:" + call.name}
                                   : Strings{"fighter:" + call.name, "actor:" + call.name, "projectile:" + call.name}) {
    if (const auto function = api::table().functions.find(name); function != api::table().functions.end())
      found.push_back(&function->second);
  }
  return found;
}

void check_capabilities(const std::vector<const api::Function*>& candidates, const Place& place, api::StandIn& game) {
  std::string lacking;
  for (const api::Function* function : candidates) {
    const auto missing = std::ranges::find_if(function->needs, [&](const std::string& need) {
      return std::ranges::count(game.contents.manifest.capabilities, need) == 0;
    });
    if (missing == function->needs.end()) return;
    if (lacking.empty()) lacking = *missing;
  }
  if (game.lacking.insert(lacking).second)
    game.diagnostics.warning("lua.capability"_code, place,
                             "if this line ever runs, it fails without the capability " + lacking);
}

void check_method(const WrittenCall& call, const Place& place, api::StandIn& game) {
  Strings known;
  for (const auto& function : api::table().functions) {
    if (contains(function.first, ":")) known.push_back(function.first.substr(function.first.find(':') + 1));
  }
  if (const std::string meant = api::near_miss(call.name, known); !meant.empty() && meant != call.name) {
    game.diagnostics.error("lua.unknown-api"_code, place, fmt::format("nothing has the method {}", call.name),
                           fmt::format("did you mean '{}'?", meant));
  }
}

}  // namespace

void check_unreached_calls(api::StandIn& game, const std::set<std::string>& globals) {
  std::set<std::pair<std::string, int>> faulted;
  for (const Diagnostic& each : game.diagnostics.all()) {
    if (each.severity != Severity::note) faulted.insert({each.place.file, each.place.line});
  }
  const auto any_script = [&](bool (ScriptText::*sets)(std::string_view), const std::string& name) {
    return std::ranges::any_of(game.scripts, [&](auto& script) { return (script.second.*sets)(name); });
  };
  for (auto& [file, script] : game.scripts) {
    for (const WrittenCall& call : script.calls()) {
      const Place place{file, call.line};
      if (faulted.contains({file, call.line})) continue;
      if (call.kind == WrittenCall::Kind::of_a_global) {
        if (!globals.contains(call.name) && !any_script(&ScriptText::sets_global, call.name))
          game.diagnostics.warning(
              "lua.callback"_code, place,
              fmt::format("if this line ever runs, it fails: nothing sets '{:.80}'", call.name),
              suggest(call.name, script.local_names(),
                      "check its spelling; the game has no pcall, setmetatable, load, os, io or coroutine"));
        continue;
      }
      const bool is_a_method = call.kind == WrittenCall::Kind::of_a_method;
      if (is_a_method && (is_one_of(call.name, string_methods) || any_script(&ScriptText::sets_field, call.name)))
        continue;
      if (const auto candidates = candidates_for(call); !candidates.empty()) {
        check_capabilities(candidates, place, game);
      } else if (is_a_method) {
        check_method(call, place, game);
      } else if (!any_script(&ScriptText::sets_field, call.name.substr(call.name.find('.') + 1)) ||
                 api::table().removed.contains(call.name)) {
        const std::string space = call.name.substr(0, call.name.find('.'));
        const auto next = api::table().functions.lower_bound(space + ".");
        const bool is_a_namespace =
            space == "mod" || (next != api::table().functions.end() && next->first.starts_with(space + "."));
        game.resolve_missing(is_a_namespace ? call.name : space, place, true);
      }
    }
  }
}

}  // namespace charpipe::loader
