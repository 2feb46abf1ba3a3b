#include "table_schema.hpp"

#include <cmath>
#include <set>

namespace charpipe::loader::rules {
namespace {

std::string describe(const Json& value) {
  if (!handle_kind(value).empty())
    return handle_kind(value) == "function" ? "a function" : fmt::format("a {} handle", handle_kind(value));
  if (value.is_number()) return fmt::format("{}", value.number());
  if (value.is_object() && value.size() > 0) return fmt::format("a table with the key {}", value.keys().back());
  return value.is_null()    ? "nil"
         : value.is_array() ? fmt::format("a list of {}", value.size())
                            : fmt::format("{:.60}", value.dump());
}

std::string short_form_of(std::string_view key) {
  constexpr std::pair<std::string_view, std::string_view> removed[] = {
      {"start", "from"},        {"end", "to"},
      {"actions", "timeline"},  {"not", "a not_ prefix on the kind"},
      {"warrior", "character"}, {"object", "node or pivot"},
      {"part", "node"},         {"shift_x", "x"},
      {"shift_y", "y"},         {"axis", "distance"},
      {"minimum", "min"},       {"maximum", "max"}};
  for (const auto& [old_key, replacement] : removed) {
    if (old_key == key) return fmt::format("the game no longer reads the long form; write {}", replacement);
  }
  return {};
}

Rule expect(std::string what, std::function<bool(const Json&)> holds) {
  return [what = std::move(what), holds = std::move(holds)](const At& at) {
    if (!holds(at.value)) at.expected(what);
  };
}

std::string range_text(double low, double high) {
  return low < -2e9 ? "" : high > 2e9 ? fmt::format(" of at least {}", low) : fmt::format(" from {} to {}", low, high);
}

}  // namespace

At At::operator[](std::string_view key) const {
  return {value[key], fmt::format("{}{}{}", path, key.starts_with('[') ? "" : ".", key), call, diagnostics};
}
At At::element(int index) const { return {value[index], fmt::format("{}[{}]", path, index + 1), call, diagnostics}; }
void At::fail(const std::string& message, const std::string& hint) const {
  diagnostics.error("lua.field"_code, {call.file, call.line, path}, message, hint);
}
void At::expected(std::string_view what) const { fail(fmt::format("expected {}, not {}", what, describe(value))); }
bool At::is_table() const { return (value.is_object() || value.is_array()) && handle_kind(value).empty(); }

void At::not_checked(std::string_view what) const {
  diagnostics.note("lua.not-checked"_code, {call.file, call.line, path}, fmt::format("{} was not checked", what));
}

int At::count_of(std::string_view keys) const {
  int count = 0;
  for (const std::string_view key : words(keys)) count += value.has(key) ? 1 : 0;
  return count;
}

void Rule::operator()(const At& at) const {
  if (handle_kind(at.value) != "unknown") check_(at);
}

Rule record(std::vector<Fields> fields, Extra extra) {
  return [fields = std::move(fields), extra](const At& at) {
    if (!at.is_table() || (at.value.is_array() && at.value.size() > 0)) return at.expected("a table of named fields");
    Strings known;
    for (const Fields& group : fields) {
      for (const std::string_view marked : words(group.keys)) {
        const bool required = marked.ends_with('!');
        const std::string& key = known.emplace_back(marked.substr(0, marked.size() - (required ? 1 : 0)));
        if (at.value.has(key)) group.rule(at[key]);
        if (required && (!at.value.has(key) || at.value[key] == Json("")))
          at[key].fail(fmt::format("{} is required", key));
      }
    }
    for (const std::string& key : at.value.keys()) {
      if (std::find(known.begin(), known.end(), key) != known.end()) continue;
      const bool refused = extra == Extra::refused || key.starts_with('[');
      const std::string long_form = refused ? short_form_of(key) : "";
      at.diagnostics.report(
          refused ? Severity::error : Severity::warning, "lua.unknown-field"_code,
          {at.call.file, at.call.line, at[key].path},
          fmt::format(refused ? fmt::runtime("the game refuses the unknown field {}")
                              : fmt::runtime("{} is not a known field; the game refuses it unless it is a newer one"),
                      key),
          long_form.empty() ? suggest(key, known) : long_form);
    }
  };
}

Rule list(Rule item, int fewest, int most) {
  return [item = std::move(item), fewest, most](const At& at) {
    if (!at.value.is_array()) return at.expected("a list with no holes and no named keys");
    if (at.value.size() < fewest || at.value.size() > most)
      at.expected(most >= 100000 ? fmt::format("at least {}", counted(fewest, "entry", "entries"))
                                 : fmt::format("{} to {} entries", fewest, most));
    for (int i = 0; i < at.value.size(); ++i) item(at.element(i));
  };
}

Rule distinct_list(Rule item, int fewest, int most) {
  return with(list(std::move(item), fewest, most), [](const At& at) {
    std::set<std::string> seen;
    for (int i = 0; i < at.value.size(); ++i) {
      if (handle_kind(at.value[i]) != "unknown" && !seen.insert(at.value[i].dump()).second)
        at.element(i).fail("this entry is listed twice");
    }
  });
}

Rule with(Rule shape, Rule condition) {
  return [shape = std::move(shape), condition = std::move(condition)](const At& at) {
    shape(at);
    const auto is_unknown = [](const Json& member) { return handle_kind(member) == "unknown"; };
    if (at.is_table() && std::none_of(at.value.items().begin(), at.value.items().end(), is_unknown)) condition(at);
  };
}

Rule text_or(Rule for_text, Rule otherwise) {
  return [for_text = std::move(for_text), otherwise = std::move(otherwise)](const At& at) {
    (at.value.is_string() ? for_text : otherwise)(at);
  };
}

Rule text() {
  return expect("a string", [](const Json& value) { return value.is_string(); });
}
Rule boolean() {
  return expect("true or false", [](const Json& value) { return value.kind() == Json::Kind::boolean; });
}

Rule name(std::size_t longest) {
  return expect(longest < 1000 ? fmt::format("a name of 1 to {} characters", longest) : "a name",
                [longest](const Json& value) { return !trim(value.text()).empty() && value.text().size() <= longest; });
}

Rule symbol() {
  return expect("1 to 128 letters, digits, '_', '-' and '.'", [](const Json& value) {
    return is_lower_alphanumeric(lower(value.text()), "_-.") && value.text().size() <= 128;
  });
}

Rule one_of(std::string_view choices) {
  return [choices](const At& at) {
    if (is_one_of(at.value.text(), choices)) return;
    const auto pieces = words(choices);
    const Strings names(pieces.begin(), pieces.end());
    at.fail(fmt::format("expected one of {}, not {}", join_some(names, 8), describe(at.value)),
            suggest(at.value.text(), names));
  };
}

Rule number(double low, double high) {
  return expect("a number" + range_text(low, high),
                [=](const Json& value) { return value.number(NAN) >= low && value.number() <= high; });
}

Rule positive(double high) {
  return expect(high > 2e9 ? "a number above 0" : fmt::format("a number above 0 and at most {}", high),
                [=](const Json& value) { return value.number() > 0 && value.number() <= high; });
}

Rule integer(double low, double high) {
  return expect("a whole number" + range_text(low, high), [=](const Json& value) {
    return value.number(NAN) >= low && value.number() <= high && value.number() == std::floor(value.number());
  });
}

Rule handle(std::string_view kind) {
  return [kind](const At& at) {
    if (handle_kind(at.value) != kind)
      return at.expected(kind == "function" ? "a function" : fmt::format("a {} handle", kind));
    if (kind == "function") at.not_checked("this function runs only in play, and");
  };
}

Rule unchecked() {
  return [](const At& at) {
    if (!at.is_table() || at.value.size() > 0) at.not_checked("this field");
  };
}

}  // namespace charpipe::loader::rules
