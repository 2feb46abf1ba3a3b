// The moves of a recipe: those of its shared lists, then its own.
#include <mutex>

#include "charpipe/modfile/ids.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/takes.hpp"
#include "charpipe/project/recipe.hpp"
#include "charpipe/project/recipe_settings.hpp"
#include "move_context.hpp"
#include "move_lists.hpp"

namespace charpipe::project {
namespace {

/// A mod's Lua may have 128 modules, and each move is one.
constexpr int most_moves = 120;

std::string reaction_of(const Json& settings) {
  return (settings.has("hit_type") ? settings : with_keyed_settings(settings))["hit_move"].text();
}

bool is_dropped(const Json& entry) { return !entry.is_object(); }

Json shared_moves(const Recipe& recipe, const std::string& recipe_file) {
  Json moves = Json::object();
  for (const std::string& file : recipe.move_lists) {
    const Json list = read_move_list(file, recipe_file);
    const Json own = read_moves(list["moves"], file);
    for (const std::string& name : own.keys())
      moves.set(name, is_dropped(own[name]) ? Json() : moves::overlaid(moves[name], own[name]));
  }
  return moves;
}

void add_built_in_reactions(Json& moves) {
  for (int i = 0; i < moves.size(); ++i) {
    const std::string name = reaction_of(moves[i]);
    if (!moves.has(name) && is_one_of(name, motion::library_names))
      moves.set(name, Json::object({{"source", std::string(moves::builtin_prefix) + name}, {"key", "none"}}));
  }
}

/// A reaction goes before the moves that name it.
void add_in_order(const std::string& name, const Json& moves, const std::string& file, int depth, Json& ordered) {
  if (ordered.has(name)) return;
  const std::string reaction = reaction_of(moves[name]);
  const Place place{file, 0, fmt::format("/moves/{}/hit_move", name)};
  if (depth > moves.size())
    refuse("move.name"_code, place, "this move would be its own reaction",
           "name another move with --hit-move, such as knockdown");
  if (!reaction.empty() && !moves.has(reaction))
    refuse("move.name"_code, place, fmt::format("the mod has no move '{}'", reaction), suggest(reaction, moves.keys()));
  if (!reaction.empty()) add_in_order(reaction, moves, file, depth + 1, ordered);
  ordered.set(name, moves[name]);
}

void require_leaders(const Json& moves, const std::string& file) {
  for (const std::string& name : moves.keys()) {
    const Place place{file, 0, fmt::format("/moves/{}/after", name)};
    std::string leader = name;
    for (int depth = 0; !(leader = with_keyed_settings(moves[leader])["after"].text()).empty(); ++depth) {
      if (!moves.has(leader))
        refuse("move.name"_code, place, fmt::format("the mod has no move '{}' to follow", leader),
               suggest(leader, moves.keys(), "add that move first"));
      if (depth > moves.size())
        refuse("move.name"_code, place, "this chain leads back to itself, so it could never start",
               "begin it with a move that has no --after");
    }
  }
}

}  // namespace

Json read_move_list(const std::string& file, const std::string& recipe_file) {
  const bool is_built_in = file.starts_with(moves::builtin_prefix);
  if (!is_built_in && !path_exists(file)) {
    cannot_run("file.missing"_code, {recipe_file, 0, "/move_lists"},
               fmt::format("the move list '{}' is not there", file),
               "put it back, or correct its path in the recipe; the path is relative to the mod's folder");
  }
  Json list = Json::parse(
      is_built_in ? std::string(style_text(file.substr(moves::builtin_prefix.size()))) : read_file(file, 16 * mebibyte),
      file);
  require_known_keys(list, "$schema version description weapon moves", file, "");
  if (list["version"].integer() != 1)
    refuse("recipe.version"_code, {file, 0, "/version"}, "this move list is not version 1");
  if (list.has("weapon") && list["weapon"].text().empty())
    refuse("json.value"_code, {file, 0, "/weapon"}, "expected the path of a prop, builtin:sword or builtin:staff");
  return list;
}

namespace {

/// What a keyed move says of itself; null for any other source.
Json own_settings_of(const std::string& source) {
  const moves::InputKind kind = moves::identify(source);
  if (!is_keyed(kind)) return {};
  if (kind == moves::InputKind::keyed_move) return Json::parse(read_file(source), source)["settings"];
  // A build asks for these many times over.
  static std::mutex mutex;
  static std::map<std::string, Json> of_built_in;
  const std::lock_guard lock(mutex);
  if (!of_built_in.contains(source)) {
    const Json move =
        Json::parse(std::string(motion::library_move(source.substr(moves::builtin_prefix.size()))), source);
    of_built_in[source] = move["settings"];
  }
  return of_built_in[source];
}

}  // namespace

Json with_keyed_settings(const Json& settings) {
  Json own = own_settings_of(settings["source"].text());
  if (settings.has("upper_body")) {
    // As in moves::make_move: an attack takes no role from its legs, and an upper body brings its stance and weapon.
    if (settings.has("damage"))
      own = moves::overlaid(own, Json::object({{"role", {}}, {"loop", {}}, {"hears", {}}, {"key", {}}}));
    const Json of_upper = own_settings_of(settings["upper_body"].text());
    own = moves::overlaid(Json::object({{"stance", of_upper["stance"]}, {"weapon", of_upper["weapon"]}}), own);
  }
  return own.is_null() ? settings : moves::overlaid(own, settings);
}

void require_move_name(const std::string& name, const Place& place) {
  if (const std::string fault = modfile::move_name_fault(name); !fault.empty())
    refuse("move.name"_code, place, fmt::format("'{}' cannot name a move: {}", name, fault));
}

Json read_moves(const Json& json, const std::string& file) {
  if (!json.is_null() && !json.is_object()) refuse("json.value"_code, {file, 0, "/moves"}, "expected an object in { }");
  Json moves = Json::object();
  for (const std::string& name : json.keys()) {
    require_move_name(name, {file, 0, "/moves/" + name});
    if (json[name] != Json(false)) moves::check_move_settings(json[name], file, "/moves/" + name);
    moves.set(name, is_dropped(json[name]) ? json[name] : moves::with_paths_from(json[name], parent_folder(file)));
  }
  return moves;
}

Json all_moves(const Recipe& recipe, const std::string& recipe_file) {
  Json moves = shared_moves(recipe, recipe_file);
  for (const std::string& name : recipe.moves.keys()) {
    const Json& own = recipe.moves[name];
    // With a source of its own, an entry is a whole move; without, it changes the shared one.
    moves.set(name, is_dropped(own) ? Json() : moves::overlaid(own.has("source") ? Json() : moves[name], own));
  }
  moves = moves::overlaid(moves, {});
  add_built_in_reactions(moves);
  if (moves.size() > most_moves)
    refuse("limit.exceeded"_code, {recipe_file},
           fmt::format("{} moves is over the limit of {}", moves.size(), most_moves));
  Json ordered = Json::object();
  for (const std::string& name : moves.keys()) {
    if (!moves[name].has("source"))
      refuse("json.value"_code, {recipe_file, 0, "/moves/" + name}, "this move has no source, here or in a move list");
    add_in_order(name, moves, recipe_file, 0, ordered);
  }
  require_leaders(ordered, recipe_file);
  return ordered;
}

void add_offered_moves(Recipe& recipe, const Json& offered) {
  const auto slot_of = [](const Json& given) {
    const Json settings = with_keyed_settings(given);
    const std::string role = settings.has("role")    ? settings["role"].text()
                             : settings.has("hears") ? "reaction"
                                                     : "attack";
    return role != "attack" ? role : lower(settings["key"].text()) + settings["after"].text();
  };
  const Json shared = shared_moves(recipe, recipe_name), own = recipe.moves;
  const bool is_armed = !wielded(all_gear(recipe, recipe_name)).empty();
  // A style's moves are laid over its own stance, and its steps join that. Its reactions hear far more than one action
  // could.
  const bool has_a_stance =
      std::ranges::any_of(shared.items(), [&](const Json& each) { return slot_of(each) == "stance"; });
  Strings names = offered.keys();
  std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name == "stance"; });
  for (const std::string& offered_name : names) {
    const Json& settings = offered[offered_name];
    if (has_a_stance && is_one_of(slot_of(settings), "stance step_forward step_back reaction")) continue;
    const auto is_in_its_slot = [&](const Json& other) {
      return other.has("source") && slot_of(other) == slot_of(settings);
    };
    if (own.has(offered_name) || std::ranges::any_of(own.items(), is_in_its_slot)) continue;
    // It takes over the name of the move that it replaces, so that chains still follow it.
    std::string name;
    for (const std::string& other : shared.keys()) {
      if (!is_in_its_slot(shared[other])) continue;
      name.empty() ? void(name = other) : void(recipe.moves.set(other, false));
    }
    recipe.moves.set(name.empty() ? offered_name : name,
                     moves::settings_json(in_keeping_with(moves::parse_move_settings(settings),
                                                          all_moves(recipe, recipe_name), is_armed)));
  }
}

void set_move(Recipe& recipe, const std::string& name, const Json& settings) { recipe.moves.set(name, settings); }

void remove_move(Recipe& recipe, const std::string& name, const std::string& recipe_file) {
  const Json moves = all_moves(recipe, recipe_file);
  if (!moves.has(name)) {
    refuse("move.name"_code, {recipe_file}, fmt::format("the mod has no move '{}'", name),
           suggest(name, moves.keys(), moves.size() == 0 ? "it has none" : "it has " + join_some(moves.keys(), 20)));
  }
  for (const std::string& other : moves.keys()) {
    if (with_keyed_settings(moves[other])["after"].text() == name)
      refuse("move.name"_code, {recipe_file}, fmt::format("'{}' is a chain after '{}'", other, name),
             "remove that move first");
    if (reaction_of(moves[other]) != name) continue;
    refuse("move.name"_code, {recipe_file}, fmt::format("'{}' is the reaction to '{}'", name, other),
           "remove that move first, or give it another reaction");
  }
  const bool is_shared = shared_moves(recipe, recipe_file).has(name);
  recipe.moves = moves::overlaid(recipe.moves, Json::object({{name, is_shared ? Json(false) : Json()}}));
}

}  // namespace charpipe::project
