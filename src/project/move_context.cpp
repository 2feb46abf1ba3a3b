#include "move_context.hpp"

#include "charpipe/moves/declaration.hpp"
#include "generated_files.hpp"

namespace charpipe::project {
namespace {

bool is_a_stance(const Json& settings) {
  return settings["role"].text() == "stance" || settings["source"].text() == "builtin:idle" ||
         (settings["loop"].boolean() && lower(settings["key"].text()) == "none");
}

}  // namespace

Json resolved_moves(const Json& moves) {
  Json resolved = Json::object();
  for (const std::string& name : moves.keys())
    resolved.set(name, with_keyed_settings(moves[name])).set("given", moves[name]);
  return resolved;
}

moves::MoveSettings in_keeping_with(moves::MoveSettings settings, const Json& moves, bool is_armed) {
  const Json own = with_keyed_settings(moves::settings_json(settings));
  const bool is_for_the_victim = lower(own["key"].text()) == "none" && !own.has("role") && !own.has("hears");
  if (is_for_the_victim || own["mapping"].has("bindings")) return settings;
  if (own["role"].text() == "throw") {
    constexpr double usual_throw_damage = 0.15;
    if (!own.has("hit_move") && !own.has("hit_type")) settings.hit_move = "thrown";
    if (!own.has("damage")) settings.damage = usual_throw_damage;
  }
  if (is_armed && !own.has("weapon")) settings.weapon = "own";
  if (is_a_stance(own) || own.has("stance") || own.has("guard") || own.has("raw")) return settings;
  const bool loops = own["loop"].boolean() || own["role"].text().starts_with("step_");
  for (const Json& other : moves.items()) {
    if (with_keyed_settings(other)["role"].text() != "stance") continue;
    const moves::MoveSettings stance = moves::parse_move_settings(other);
    if (is_keyed(moves::identify(stance.source))) {
      settings.stance = stance.source;
    } else if (!loops) {
      settings.guard = stance.source;
      settings.guard_action = stance.action;
      settings.guard_at = stance.from;
    }
  }
  return settings;
}

Json context_of(const std::string& name, const Json& moves, const Recipe& recipe, const Json& gear) {
  Json context, chains;
  for (const std::string& other : moves.keys()) {
    if (moves[other]["after"].text() == name)
      chains.set(other, moves[other].has("window") ? moves[other]["window"] : Json::array());
  }
  if (!chains.is_null()) context.set("chains", chains);
  if (recipe.look_moves && !recipe.source.empty()) context.set("helm", "look");
  if (const std::string id = wielded(gear); !id.empty() && (moves[name].has("weapon") || recipe.source.empty())) {
    context.set("weapon", gear[id]["made"]["weapon"]);
    if (recipe.source.empty()) context.set("weapon_item", id);
  }
  if (moves[name]["role"].text() == "entrance" && std::ranges::any_of(moves.items(), is_a_stance))
    context.set("has_stance", true);
  // The rows that a move borrows from one of the game's would have the computer use it out of range.
  if (!recipe.boss.is_null() && !moves[name].has("ai_like")) context.set("keeps_to_range", true);
  return context;
}

void apply_context(const Json& context, moves::MadeMove& move) {
  if (context.is_null()) return;
  moves::MoveScript& script = move.script;
  for (const std::string& follower : context["chains"].keys()) {
    const Json& window = context["chains"][follower];
    moves::open_window(
        script, follower,
        window.size() == 2 ? std::optional(std::array{window[0].number(), window[1].number()}) : std::nullopt);
  }
  if (context.has("helm")) script.owner_items["Helm"] = context["helm"].text();
  if (context.has("weapon_item")) script.owner_items["Weapon"] = context["weapon_item"].text();
  script.is_a_warriors = !context.has("weapon_item");
  script.has_own_idle = context.has("has_stance");
  if (context.has("keeps_to_range")) script.ai_like.clear();
  move.report.set("context", context);
}

FileSet files_of(const moves::MadeMove& move, const rig::Rig& body, const std::string& rung) {
  FileSet files = moves::files_in_a_mod(move, body);
  if (rung.empty()) return files;
  moves::MoveScript script = move.script;
  const auto prefixed = [&](const std::string& id) { return id.empty() ? id : fmt::format("{}.{}", rung, id); };
  script.clip = fmt::format("{}/{}", rung_part(rung), script.clip);
  for (std::string* id : {&script.id, &script.after, &script.hit_move}) *id = prefixed(*id);
  for (const auto& [follower, samples] : std::exchange(script.windows, {}))
    script.windows[prefixed(follower)] = samples;
  files[moves::move_script_path(move.script.id)] = moves::write_move_script(script);
  return files;
}

}  // namespace charpipe::project
