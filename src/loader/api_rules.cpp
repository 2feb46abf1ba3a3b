// The rules of the API that its table cannot hold.
#include "charpipe/modfile/ids.hpp"
#include "sf2_stand_in.hpp"

namespace charpipe::loader::api {
namespace {

std::string asset_exists(const At& at, const Strings& /*arguments*/) {
  StandIn& game = at.call.game;
  const std::string& id = at.call.resolved_id;
  const bool is_foreign = !id.empty() && !game.is_own(id);
  if (is_foreign) at.report(Severity::note, "lua.not-checked"_code, fmt::format("'{}' is taken to exist", id));
  at.call.result = is_foreign || game.contents.find_asset(id) != nullptr;
  return {};
}

std::string replacement_kind(const At& at, const Strings& /*arguments*/) {
  StandIn& game = at.call.game;
  const Asset* own = game.contents.find_asset(at.value["replacement"]);
  if (own == nullptr) return {};
  if (!is_one_of(own->kind, "sprite texture audio model"))
    return fmt::format("only a sprite, texture, audio or model can be replaced, and {} is none", own->path);
  if (!game.references.empty() && game.references.back().asset_kind == "any")
    game.references.back().asset_kind = own->kind;
  return {};
}

std::string extension_version(const At& at, const Strings& /*arguments*/) {
  std::vector<Reference>& references = at.call.game.references;
  if (!references.empty() && references.back().id == at.call.resolved_id)
    references.back().version = at.value["version"].integer(0);
  return {};
}

/// An alias or a tombstone, for the id in the named field.
std::string former_item(const At& at, const Strings& arguments) {
  StandIn& game = at.call.game;
  const std::string local = modfile::normalized_path(at.value[arguments[0]].text());
  const std::string id = fmt::format("{}:items/{}", game.contents.manifest.id, local), category = item_category(id);
  if (local.empty()) return {};
  if (!is_one_of(category, "weapon armor helm ranged magic consumable free seal"))
    return fmt::format("{} must be a kind of item and an id, such as weapon/old_sword", arguments[0]);
  if (const std::string& to = handle_id(at.value["to"]); !to.empty() && item_category(to) != category)
    return fmt::format("{} is not of the kind {}", to, category);
  // An item that is registered later under this id then counts as a second one.
  return game.taken.try_emplace(id + " ", at.call.place).second ? "" : id + " is in use, as an item or a former one";
}

std::string stored_defaults(const At& at, const Strings& /*arguments*/) {
  for (int i = 0; i < at.value.size(); ++i) {
    const Json& field = at.value[i];
    if (is_plain_table(field) && field["required"].boolean(true) && !field.has("default"))
      at.entry(i).fail("a stored field needs a default, unless it has required = false");
  }
  return {};
}

std::string state_field(const At& at, const Strings& arguments) {
  const Registration* state = at.call.game.maker_of("state.register");
  const std::string& name = at.value[arguments[0]].text();
  if (name.empty() || (state != nullptr && is_unknown(state->fields["fields"]))) return {};
  if (state == nullptr) return "the mod has no saved state; declare it with sf2.state.register";
  const Json& fields = state->fields["fields"];
  if (!fields.has(name)) {
    const std::string hint = suggest(name, fields.keys());
    return fmt::format("the saved state has no field '{}'{}{}", name, hint.empty() ? "" : "; ", hint);
  }
  return arguments.size() > 1 && fields[name]["type"].text() != arguments[1]
             ? fmt::format("the saved field '{}' must be of the type {}", name, arguments[1])
             : "";
}

std::string ascending_rows(const At& at, const Strings& /*arguments*/) {
  int reached = 0;
  for (const Json& row : at.value["rows"].items()) {
    if (is_unknown(row)) return {};
    if (row["level"].integer(row["min_level"].integer(1)) <= reached)
      return "the rows must ascend by level, and not overlap";
    reached = row["level"].integer(row["max_level"].integer(1000));
  }
  return {};
}

std::string most_actions(const At& at, const Strings& arguments) {
  int count = 0;
  for (const Json& entry : at.value.items()) count += entry.is_array() ? entry.size() : 1;
  return count > parse_integer(arguments[0])
             ? fmt::format("the timeline has {} actions, over the limit of {}", count, arguments[0])
             : "";
}

std::string fork_name(const At& at, const Strings& /*arguments*/) {
  constexpr std::size_t longest = 128;
  if (is_unknown(at.value["id"])) return {};
  at.call.result = at.call.game.contents.manifest.id + "." + at.value["id"].text();
  return at.call.result.text().size() > longest
             ? fmt::format("with the mod's id before it, the id has over {} characters", longest)
             : "";
}

std::string one_referee(const At& at, const Strings& /*arguments*/) {
  const auto overlap = [](const Json& one, const Json& other) {
    const auto is_shared = [&](const Json& round) { return std::ranges::count(other["rounds"].items(), round) > 0; };
    const bool has_one_mode =
        is_one_of(one["mode"].text(), "normal eclipse") && is_one_of(other["mode"].text(), "normal eclipse");
    return (!has_one_mode || one["mode"] == other["mode"]) &&
           (one["rounds"].size() == 0 || other["rounds"].size() == 0 ||
            std::ranges::any_of(one["rounds"].items(), is_shared));
  };
  std::vector<const Registration*> referees;
  for (const Json& handle : at.value["rules"].items()) {
    const Registration* rule = at.call.game.maker_of(handle_id(handle));
    if (rule == nullptr || !rule->fields["controls_outcome"].boolean()) continue;
    for (const Registration* other : referees) {
      if (other != rule && overlap(rule->fields, other->fields))
        return fmt::format("{} and {} both control the outcome of a round", other->id, rule->id);
    }
    referees.push_back(rule);
  }
  return {};
}

std::string has_referee(const At& at, const Strings& /*arguments*/) {
  const auto controls = [](const Registration& each) { return each.fields["controls_outcome"].boolean(); };
  return std::ranges::any_of(at.call.game.registrations, controls)
             ? ""
             : "this works only from a rule with controls_outcome";
}

void collect_node_ids(const Json& node, Strings& ids) {
  ids.push_back(node["id"].text());
  for (const Json& child : node["children"].items()) collect_node_ids(child, ids);
}

std::string distinct_nodes(const At& at, const Strings& arguments) {
  Strings ids;
  collect_node_ids(at.value["root"], ids);
  if (size_of(ids) > parse_integer(arguments[0]))
    return fmt::format("the view has {} nodes, over the limit of {}", ids.size(), arguments[0]);
  std::erase(ids, "");
  std::ranges::sort(ids);
  const auto twice = std::ranges::adjacent_find(ids);
  return twice == ids.end() ? "" : fmt::format("two nodes have the id '{}'", *twice);
}

}  // namespace

bool is_of_type(const Json& value, std::string_view type) {
  constexpr double largest_whole_number = 9007199254740991;
  if (type == "integer")
    return value.number(NAN) == std::floor(value.number()) && std::abs(value.number()) <= largest_whole_number;
  if (type == "word") return words(value.text()).size() == 1;
  if (type == "function") return handle_kind(value) == type;
  if (type == "table") return value.is_object() || value.is_array();
  return value.kind() == (type == "number"    ? Json::Kind::number
                          : type == "boolean" ? Json::Kind::boolean
                                              : Json::Kind::string);
}

std::string apply_rule(const At& at, const std::vector<Term>& name_and_arguments) {
  static const std::map<std::string_view, std::string (*)(const At&, const Strings&)> rules{
      {"asset_exists", asset_exists},
      {"replacement_kind", replacement_kind},
      {"extension_version", extension_version},
      {"former_item", former_item},
      {"stored_defaults", stored_defaults},
      {"state_field", state_field},
      {"ascending_rows", ascending_rows},
      {"most_actions", most_actions},
      {"fork_name", fork_name},
      {"one_referee", one_referee},
      {"has_referee", has_referee},
      {"distinct_nodes", distinct_nodes}};
  Strings arguments;
  for (const Term& term : std::span(name_and_arguments).subspan(1)) arguments.push_back(term.path_text);
  return rules.at(name_and_arguments[0].path_text)(at, arguments);
}

}  // namespace charpipe::loader::api
