// Whether a value is of its type in the API's table.
#include "charpipe/modfile/ids.hpp"
#include "sf2_stand_in.hpp"

namespace charpipe::loader::api {
namespace {

std::string range_text(const Range& range, std::string_view unit = {}) {
  constexpr double open_end = 2e9;
  const bool has_low = range.low > -open_end,
             has_high = range.high < open_end || (range.high > 3e9 && range.high < HUGE_VAL);
  if (range.excludes_low)
    return fmt::format(" above {}{}", range.low, has_high ? fmt::format(" and at most {}", range.high) : "");
  if (!has_low || !has_high) return has_low ? fmt::format(" of at least {}{}", range.low, unit) : "";
  return range.low == range.high
             ? fmt::format(" of {}{}", range.low, unit)
             : fmt::format(" {} {} to {}{}", unit.empty() ? "from" : "of", range.low, range.high, unit);
}

std::string wanted(const Type& type) {
  if (!type.description.empty()) return type.description;
  Strings parts;
  switch (type.kind) {
    case Kind::boolean:
      return "true or false";
    case Kind::literal:
      return type.word;
    case Kind::integer:
      return "a whole number" + range_text(type.range);
    case Kind::number:
      return "a number" + range_text(type.range);
    case Kind::string:
    case Kind::usual_choice:
      return "a string" + range_text(type.range, " characters");
    case Kind::text:
      return type.range.high < HUGE_VAL ? "a name" + range_text(type.range, " characters")
                                        : "a string that is not blank";
    case Kind::id:
    case Kind::asset:
    case Kind::reference:
      return "an id as a string";
    case Kind::choice:
      return type.choices.size() == 1 ? type.choices[0] : "one of " + join_some(type.choices, 8);
    case Kind::handle:
      return fmt::format("{} {} handle", is_one_of(type.word.substr(0, 1), "a e i") ? "an" : "a", type.word);
    case Kind::function:
      return "a function";
    case Kind::list:
      return "a list with no holes and no named keys";
    case Kind::either:
      for (const Type* part : type.parts) parts.push_back(part->kind == Kind::list ? "a list" : wanted(*part));
      return join(parts, ", or ");
    default:
      return "a table of named fields";
  }
}

void report_mismatch(const At& at, const Type& type) {
  const std::string& text = at.value.text();
  Strings choices = type.choices;
  for (const Type* part : type.kind == Kind::either ? type.parts : std::vector<const Type*>())
    choices.insert(choices.end(), part->choices.begin(), part->choices.end());
  const bool wants_a_handle = type.kind == Kind::handle && at.value.is_string();
  at.fail(fmt::format("expected {}, not {}", wanted(type), describe(at.value)),
          wants_a_handle ? "pass what the call of sf2 that makes or finds it returns, and not its id"
          : text.empty() ? ""
                         : suggest(text, choices));
}

const Field* find_field(const Type& type, std::string_view key) {
  const auto found = std::ranges::find(type.fields, key, &Field::key);
  return found == type.fields.end() ? nullptr : &*found;
}

/// All that is asked of a string, a number or a boolean; of anything else, only its outside.
bool accepts(const Type& type, const Json& value) {
  const std::string& text = value.text();
  const auto has_its_length = [&] {
    // The game counts UTF-16 units, which are never more than the bytes.
    const auto bytes = static_cast<double>(text.size());
    return value.is_string() &&
           type.range.holds(bytes <= type.range.high ? bytes : static_cast<double>(code_points(text).size()));
  };
  switch (type.kind) {
    case Kind::boolean:
      return value.kind() == Json::Kind::boolean;
    case Kind::literal:
      return value == Json(type.word == "true");
    case Kind::integer:
    case Kind::number:
      return std::isfinite(value.number(NAN)) && type.range.holds(value.number()) &&
             (type.kind == Kind::number || value.number() == std::floor(value.number()));
    case Kind::string:
    case Kind::usual_choice:
      return has_its_length();
    case Kind::text:
      return has_its_length() && !trim(text).empty();
    case Kind::id:
      return !text.empty();
    case Kind::asset:
    case Kind::reference:
      return value.is_string();
    case Kind::choice:
      return std::ranges::count(type.choices, text) > 0;
    case Kind::pattern:
      return has_its_length() && type.matches(text);
    case Kind::handle:
      return handle_kind(value) == type.word;
    case Kind::function:
      return handle_kind(value) == "function";
    case Kind::list:
      return value.is_array();
    case Kind::either:
      return std::ranges::any_of(type.parts, [&](const Type* part) { return accepts(*part, value); });
    case Kind::table:
    case Kind::map:
      return is_plain_table(value);
    default:
      return is_plain_table(value) && (value.is_object() || value.size() == 0 || find_field(type, "[1]") != nullptr);
  }
}

void check_owner(const At& at, const Type& type, const std::string& id) {
  if (id.empty()) return;
  const bool is_own = at.call.game.is_own(id);
  if (type.owner == "own" && !is_own) at.fail(fmt::format("this must be one of this mod's own, and {} is not", id));
  if (type.owner == "foreign" && is_own)
    at.fail(fmt::format("this must be another mod's or the game's, and {} is this mod's", id));
  if (type.owner == "core" && !id.starts_with("core:"))
    at.fail(fmt::format("this must be one of the game's own, and {} is not", id));
  if (!type.choices.empty() && std::ranges::count(type.choices, item_category(id)) == 0)
    at.fail(fmt::format("this item must be of the kind {}, and {} is not", join(type.choices, " or "), id));
}

void check_count(const At& at, const Type& type) {
  // A callback may fill it from values that only play can give.
  if (type.range.holds(at.value.size()) || (at.value.size() < type.range.low && !at.call.game.is_loading())) return;
  at.fail(
      fmt::format("expected a table{}, not one of {}",
                  range_text(type.range, type.range.low == 1 && type.range.high == HUGE_VAL ? " entry" : " entries"),
                  at.value.size()));
}

void check_list(const At& at, const Type& type) {
  check_count(at, type);
  std::set<std::string> seen;
  for (int i = 0; i < at.value.size(); ++i) {
    check(at.entry(i), *type.parts[0]);
    const std::string& id = handle_id(at.value[i]);
    if (type.is_distinct && !id.empty() && !seen.insert(id).second) at.entry(i).fail(id + " is listed twice");
  }
}

void check_map(const At& at, const Type& type) {
  check_count(at, type);
  for (int i = 0; i < at.value.size(); ++i) {
    const At entry = at.entry(i);
    const std::optional<double> number =
        entry.key.starts_with('[') ? parse_number(entry.key.substr(1, entry.key.size() - 2)) : std::nullopt;
    const Json key = number ? Json(*number) : entry.key.starts_with('[') ? Json() : Json(entry.key);
    if (!accepts(*type.parts[0], key)) {
      const Strings& choices =
          (type.parts[0]->kind == Kind::either ? type.parts[0]->parts.back() : type.parts[0])->choices;
      entry.fail(fmt::format("a key here is {}, not {}", wanted(*type.parts[0]), describe(key)),
                 suggest(entry.key, choices));
      continue;
    }
    check({key, at.call, &at, entry.key}, *type.parts[0]);
    check(entry, *type.parts[1]);
  }
}

void check_record(const At& at, const Type& type) {
  const auto is_there = [&](const std::string& key) {
    return at.value.is_array() ? key.starts_with('[') && key[1] - '0' <= at.value.size() : at.value.has(key);
  };
  for (const Field& field : type.fields) {
    if (is_there(field.key)) {
      check(at.value.is_array() ? at.entry(field.key[1] - '1') : at[field.key], *field.type);
    } else if (field.is_required && at[field.key].is_surely_left_out()) {
      at[field.key].fail(field.key + " is required");
    }
  }
  for (int i = 0; i < at.value.size(); ++i) {
    const At entry = at.entry(i);
    if (find_field(type, entry.key) != nullptr) continue;
    Strings known;
    for (const Field& field : type.fields) known.push_back(field.key);
    const auto renamed = table().renamed.find(entry.key);
    entry.report(Severity::error, "lua.unknown-field"_code, "the game refuses the unknown field " + entry.key,
                 renamed != table().renamed.end() && find_field(type, renamed->second) != nullptr
                     ? "the game no longer reads the long form; write " + renamed->second
                     : suggest(entry.key, known, "the fields are " + join_some(known, 30)));
  }
}

void check_case(const At& at, const Type& type) {
  const Json& tag = at.value[type.word];
  const Type* chosen = nullptr;
  int count = 0;
  for (const auto& [key, record] : type.cases) {
    if (type.kind == Kind::by_key ? !at.value.has(key) : tag.text() != key) continue;
    chosen = record;
    ++count;
  }
  if (count == 1) return check(at, *chosen);
  Type keys{Kind::choice};
  for (const auto& each : type.cases) keys.choices.push_back(each.first);
  if (type.kind == Kind::by_tag) return check(at[type.word], keys);
  std::string hint;
  for (const std::string& key : count == 0 ? at.value.keys() : Strings()) hint = suggest(key, keys.choices, hint);
  std::erase_if(keys.choices, [](const std::string& key) { return key.starts_with("not_"); });
  at.fail(fmt::format("{} needs exactly {}", type.description, wanted(keys)),
          at.value.has("type") ? "the game no longer reads the long form; write the kind as the key" : hint);
}

/// The game has more names than are known, and many differ only by a number.
void check_stock_name(const At& at, const Type& type) {
  const auto digits_of = [](std::string name) {
    std::erase_if(name, [](char c) { return c < '0' || c > '9'; });
    return name;
  };
  const std::string &name = at.value.text(), meant = near_miss(name, type.choices);
  if (meant.empty() || std::ranges::count(type.choices, name) > 0 || digits_of(name) != digits_of(meant)) return;
  at.report(Severity::warning, "lua.stock-name"_code, fmt::format("the game is not known to have '{}'", name),
            fmt::format("did you mean '{}'?", meant));
}

void check_inside(const At& at, const Type& type) {
  const std::string& text = at.value.text();
  switch (type.kind) {
    case Kind::usual_choice:
      return check_stock_name(at, type);
    case Kind::id:
      if (const std::string fault = modfile::asset_path_fault(text); !fault.empty())
        at.report(Severity::error, "lua.id"_code, fmt::format("'{:.120}' is not a valid id: {}", text, fault));
      return;
    case Kind::asset:
    case Kind::reference:
      return check_owner(at, type, at.call.resolved_id = at.call.game.resolve(at, type));
    case Kind::handle:
      return check_owner(at, type, handle_id(at.value));
    case Kind::function:
      return at.call.game.callbacks.push_back({at.value, at.key, type.word});
    case Kind::list:
      return check_list(at, type);
    case Kind::map:
      return check_map(at, type);
    case Kind::record:
      return check_record(at, type);
    case Kind::by_key:
    case Kind::by_tag:
      return check_case(at, type);
    default:
      return;
  }
}

/// An empty table is a list where it can be.
const Type& alternative_for(const Type& type, const Json& value) {
  const Type* chosen = nullptr;
  for (const Type* part : type.parts) {
    if (accepts(*part, value) && (chosen == nullptr || part->kind == Kind::list)) chosen = part;
  }
  return chosen == nullptr ? type : *chosen;
}

}  // namespace

bool is_unknown(const Json& value) { return handle_kind(value) == "unknown"; }
bool is_plain_table(const Json& value) { return (value.is_object() || value.is_array()) && handle_kind(value).empty(); }

std::string item_category(const std::string& id) {
  const auto parts = split(id, '/');
  return parts.size() > 2 ? std::string(parts[1]) : "";
}

std::string describe(const Json& value) {
  if (handle_kind(value) == "function") return "a function";
  if (!handle_kind(value).empty()) return wanted({.kind = Kind::handle, .word = handle_kind(value)});
  if (value.is_number()) return fmt::format("{}", value.number());
  if (value.is_object() && value.size() > 0) return "a table with the key " + value.keys().back();
  if (value.is_array()) return value.size() == 0 ? "an empty table" : fmt::format("a list of {}", value.size());
  return value.is_null() ? "nil" : fmt::format("{:.60}", decode_text(value.dump()));
}

std::string near_miss(std::string_view name, const Strings& known) {
  constexpr std::size_t longest_name = 100;
  const auto plain = [](std::string_view text) { return replace_all(lower(text), "_", ""); };
  std::string best;
  std::size_t fewest = longest_name;
  for (const std::string& candidate : name.size() > longest_name ? Strings() : known) {
    // The words that both begin with do not make the rest more alike: register_pet is not register_seal.
    const std::size_t same = std::ranges::mismatch(name, candidate).in1 - name.begin();
    const std::size_t from = name.substr(0, same).find_last_of("_.") + 1;
    const std::string one = plain(name.substr(from)), other = plain(candidate.substr(from));
    const bool is_shuffled = std::ranges::is_permutation(one, other) && edit_distance(one, other) == 2;
    const std::size_t edits = is_shuffled ? 1 : edit_distance(one, other), longer = std::max(one.size(), other.size());
    const std::size_t allowed = longer < 3 ? 0 : std::clamp<std::size_t>(longer / 4, 1, 3);
    if (edits > allowed || edits >= fewest) continue;
    fewest = edits;
    best = candidate;
  }
  return best;
}

void check(At at, const Type& type) {
  if (is_unknown(at.value)) return;
  if (!accepts(type, at.value)) return report_mismatch(at, type);
  int depth = 1;
  for (const At* outer = at.parent; type.deepest > 0 && outer != nullptr; outer = outer->parent)
    depth += outer->nests == &type ? 1 : 0;
  if (type.deepest > 0 && depth > type.deepest) return at.fail(fmt::format("these nest deeper than {}", type.deepest));
  if (type.deepest > 0) at.nests = &type;
  if (type.kind == Kind::either) return check(at, alternative_for(type, at.value));
  check_inside(at, type);
  if (type.cases.empty()) check_constraints(at, type);
}

}  // namespace charpipe::loader::api
