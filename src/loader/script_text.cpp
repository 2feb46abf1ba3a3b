#include "script_text.hpp"

#include <algorithm>

namespace charpipe::loader {
namespace {

/// Of a text such as [==[ ... ]==] at the start; 0 if there is none.
std::size_t long_bracket_size(std::string_view code) {
  const std::size_t second = code.find_first_not_of('=', 1);
  if (!code.starts_with('[') || second == std::string_view::npos || code[second] != '[') return 0;
  const std::size_t close = code.find("]" + std::string(second - 1, '=') + "]");
  return close == std::string_view::npos ? code.size() : close + second + 1;
}

std::size_t token_size(std::string_view code) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  if (code.starts_with("--")) {
    const std::size_t block = long_bracket_size(code.substr(2));
    return block > 0 ? block + 2 : code.find_first_of("\r\n");
  }
  if (code[0] == '"' || code[0] == '\'') {
    std::size_t end = 1;
    while (end < code.size() && code[end] != code[0]) end += code[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  if (is_one_of(code.substr(0, 2), "== ~= <= >=")) return 2;
  return std::max({std::size_t{1}, long_bracket_size(code), code.find_first_not_of(letters)});
}

std::string_view unquoted(std::string_view token) {
  return token.size() > 1 && (token[0] == '"' || token[0] == '\'') ? token.substr(1, token.size() - 2) : "";
}

}  // namespace

void ScriptText::split_once() {
  int line = 1;
  for (std::string_view rest = tokens_.empty() ? std::string_view(code_) : ""; !rest.empty();) {
    const std::string_view text = rest.substr(0, token_size(rest));
    if (!trim(text).empty() && !text.starts_with("--")) tokens_.push_back({text, line});
    rest.remove_prefix(text.size());
    line += static_cast<int>(std::ranges::count(text, '\n')) + (text == "\r" && !rest.starts_with('\n') ? 1 : 0);
  }
}

std::optional<std::pair<std::size_t, std::size_t>> ScriptText::find_entry(std::size_t open,
                                                                          const std::string& key) const {
  int position = 0;
  for (std::size_t first = open + 1; !at(first).empty() && at(first) != "}";) {
    const bool is_named = at(first + 1) == "=", is_keyed = at(first) == "[" && at(first + 3) == "=";
    const std::string own = is_named                          ? std::string(at(first))
                            : !is_keyed                       ? fmt::format("[{}]", ++position)
                            : unquoted(at(first + 1)).empty() ? fmt::format("[{}]", at(first + 1))
                                                              : std::string(unquoted(at(first + 1)));
    std::size_t next = first + (is_named ? 2 : is_keyed ? 4 : 0);
    if (own == key) return std::pair(first, next);
    for (int depth = 0; !at(next).empty() && (depth > 0 || !is_one_of(at(next), ", ; }")); ++next)
      depth += is_one_of(at(next), "{ ( [ function if do repeat") ? 1 : is_one_of(at(next), "} ) ] end until") ? -1 : 0;
    first = next + (at(next) == "}" ? 0 : 1);
  }
  return std::nullopt;
}

WrittenField ScriptText::find_field(int call_line, std::string_view function, const Strings& path) {
  split_once();
  std::size_t value = std::ranges::lower_bound(tokens_, call_line, {}, &Token::line) - tokens_.begin();
  while (value < tokens_.size() && tokens_[value].line == call_line &&
         !(at(value) == function && opens_arguments(value + 1)))
    ++value;
  WrittenField found{call_line};
  if (at(value) != function || tokens_[value].line != call_line) return found;
  value += at(value + 1) == "(" ? 2 : 1;
  for (const std::string& key : path) {
    const auto entry = at(value) == "{" ? find_entry(value, key) : std::nullopt;
    found.is_left_out = !entry && at(value) == "{" && &key == &path.back();
    if (!entry) break;
    found.line = tokens_[entry->first].line;
    value = entry->second;
  }
  return found;
}

bool ScriptText::opens_arguments(std::size_t index) const {
  return at(index) == "(" || at(index) == "{" || at(index).starts_with('"') || at(index).starts_with('\'');
}

std::vector<WrittenCall> ScriptText::calls() {
  constexpr std::string_view keywords =
      "and break do else elseif end false for function goto if in local nil not or repeat return then true until while "
      "self _ENV";
  split_once();
  std::vector<WrittenCall> found;
  std::set<std::string> modules, mentioned;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    const std::string name(at(i));
    if (!is_lower_alphanumeric(lower(name), "_") || name[0] <= '9' || at(i - 1) == ".") continue;
    if (at(i + 1) == "=" && at(i + 2) == "require" && (unquoted(at(i + 3)) == "sf2" || unquoted(at(i + 4)) == "sf2") &&
        at(i + 5) != ".")
      modules.insert(name);
    if (modules.contains(name) && at(i + 1) == ".") {
      const std::string member =
          at(i + 3) == "." ? fmt::format("{}.{}", at(i + 2), at(i + 4)) : "." + std::string(at(i + 2));
      at(i + 3) == "." && opens_arguments(i + 5)
          ? found.push_back({WrittenCall::Kind::of_sf2, member, "", tokens_[i].line})
          : void(mentioned.insert(member));
    } else if (at(i - 1) == ":") {
      if (opens_arguments(i + 1))
        found.push_back({WrittenCall::Kind::of_a_method, name, std::string(at(i - 2)), tokens_[i].line});
    } else if ((at(i + 1) == "(" || (at(i + 1) == "." && at(i + 2) != ".")) &&
               !is_one_of(at(i - 1), "function local ,") && !is_one_of(name, keywords)) {
      found.push_back({WrittenCall::Kind::of_a_global, name, "", tokens_[i].line});
    } else {
      mentioned.insert(name);
    }
  }
  std::erase_if(found, [&](const WrittenCall& call) {
    return call.kind != WrittenCall::Kind::of_a_method &&
           (mentioned.contains(call.name) || (call.kind == WrittenCall::Kind::of_sf2 &&
                                              mentioned.contains("." + call.name.substr(0, call.name.find('.')))));
  });
  return found;
}

Strings ScriptText::local_names() {
  Strings names;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (at(i) == "local") names.emplace_back(at(i + (at(i + 1) == "function" ? 2 : 1)));
  }
  return names;
}

std::map<std::string, std::vector<Json>> ScriptText::compared_values() {
  split_once();
  std::map<std::string, std::vector<Json>> found;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (at(i - 2) != "." || (at(i) != "==" && at(i) != "~=")) continue;
    const std::optional<int> number = at(i + 2) == "." ? std::nullopt : parse_integer(at(i + 1));
    const Json value = number                               ? Json(*number)
                       : is_one_of(at(i + 1), "true false") ? Json(at(i + 1) == "true")
                                                            : Json(unquoted(at(i + 1)));
    if (value == Json("")) continue;
    if (std::vector<Json>& values = found[std::string(at(i - 1))]; std::ranges::count(values, value) == 0)
      values.push_back(value);
  }
  return found;
}

bool ScriptText::sets_global(std::string_view name) {
  split_once();
  Strings open;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (is_one_of(at(i), "{ ( function if do repeat")) open.emplace_back(at(i));
    if (is_one_of(at(i), "} ) end until") && !open.empty()) open.pop_back();
    if (at(i) != name) continue;
    std::size_t first = i, last = i;
    while (at(first - 1) == ",") first -= 2;
    while (at(last + 1) == ",") last += 2;
    const bool is_in_a_table = !open.empty() && open.back() == "{";
    if (at(i - 1) == "function" ? at(i - 2) != "local" && at(i + 1) == "("
        : at(i - 1) == "."      ? at(i - 2) == "_G" && at(i + 1) == "="
                                : at(last + 1) == "=" && !is_in_a_table && !is_one_of(at(first - 1), "local for"))
      return true;
  }
  return false;
}

bool ScriptText::sets_field(std::string_view name) {
  split_once();
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    const bool is_assigned = at(i + 1) == "=" || at(i - 3) == "function" || (at(i - 1) == "." && at(i + 1) == ",");
    if (unquoted(at(i)) == name || (at(i) == name && is_assigned)) return true;
  }
  return false;
}

}  // namespace charpipe::loader
