#include "charpipe/loader/registered_moves.hpp"

namespace charpipe::loader {
namespace {

/// The conditions that must all hold, with nested lists laid flat.
void flatten(const Json& conditions, std::vector<const Json*>& flat) {
  for (const Json& condition : conditions.items()) {
    if (condition.is_array() || condition.has("all")) {
      flatten(condition.is_array() ? condition : condition["all"], flat);
    } else {
      flat.push_back(&condition);
    }
  }
}

void lay_in_templates(const Contents& contents, const Json& own, Json& fields, std::set<const Registration*>& seen) {
  for (const std::string& key : own.keys()) {
    if (!fields.has(key)) {
      fields.set(key, own[key]);
    } else if (is_one_of(key, "conditions locks intervals core_templates templates") && fields[key].is_array()) {
      Json joined = fields[key];
      for (const Json& item : own[key].items()) joined.push(item);
      fields.set(key, joined);
    }
  }
  for (const Json& handle : own["templates"].items()) {
    const Registration* base = contents.find(handle_id(handle));
    if (base != nullptr && seen.size() < 200 && seen.insert(base).second)
      lay_in_templates(contents, base->fields, fields, seen);
  }
}

std::size_t count_values(const Json& value) {
  std::size_t count = 1;
  for (const Json& item : value.items()) count += count_values(item);
  return count;
}

}  // namespace

std::vector<const Json*> requirements(const Json& fields) {
  std::vector<const Json*> flat;
  flatten(fields["conditions"], flat);
  flatten(fields["locks"], flat);
  return flat;
}

std::pair<std::string, std::string> trigger_of(const RegisteredMove& move) {
  Strings keys;
  std::set<std::string> others;
  const auto add_key = [&](const Json& key, const Json& press) {
    keys.push_back(key.text() + (press.is_null() || press.text() == "Tap" ? "" : " (" + press.text() + ")"));
  };
  for (const Json* condition : requirements(move.fields)) {
    if (condition->has("key")) add_key((*condition)["key"], (*condition)["press"]);
    for (const Json& entry : (*condition)["keys"].items())
      add_key(entry.is_string() ? entry : entry.is_array() ? entry[0] : entry["[1]"], entry["press"]);
    const bool usual = condition->has("controllable") || (*condition)["not_interval"].text() == "Uninterrupt" ||
                       (*condition)["item"].text() == "Skeleton";
    if (!condition->has("key") && !condition->has("keys") && !usual) others.insert(condition->dump());
  }
  return {join(keys, "+"), join({others.begin(), others.end()})};
}

std::vector<RegisteredMove> registered_moves(const Contents& contents, std::string_view kind) {
  constexpr std::size_t most_values = 500'000;
  std::vector<RegisteredMove> found;
  std::size_t values = 0;
  for (const Registration* registration : contents.all(kind)) {
    RegisteredMove& move = found.emplace_back(RegisteredMove{registration});
    std::set<const Registration*> seen;
    lay_in_templates(contents, registration->fields, move.fields, seen);
    if ((values += count_values(move.fields)) > most_values) {
      refuse("limit.exceeded"_code, registration->place,
             fmt::format("with their templates laid in, the moves hold over {} values", most_values));
    }
    for (const Json* condition : requirements(move.fields)) {
      if (condition->has("character")) move.warrior = handle_id((*condition)["character"]);
      if (const Json& first = (*condition)["any"][0]; first.has("character"))
        move.warrior = handle_id(first["character"]);
      if (move.warrior.empty() && (*condition)["item"].text() == "Weapon" &&
          contents.find((*condition)["name"].text()) != nullptr)
        move.warrior = (*condition)["name"].text();
    }
    move.keys = trigger_of(move).first;
  }
  return found;
}

}  // namespace charpipe::loader
