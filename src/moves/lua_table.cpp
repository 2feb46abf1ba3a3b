#include "charpipe/moves/lua_table.hpp"

#include "charpipe/base/text.hpp"

#include "charpipe/base/geometry.hpp"
#include "charpipe/loader/contents.hpp"
#include "charpipe/modfile/ids.hpp"

namespace charpipe::moves {
namespace {

constexpr int widest_line = 120, indent_step = 4;
constexpr std::string_view own_move_prefix = ":moves/", expression_key = "$lua";

std::string key_text(const Json& table, int index) {
  const bool is_positional = table.is_array() || (table.keys()[index] == "[1]" && table.has("press"));
  return is_positional ? "" : table.keys()[index] + " = ";
}

std::string on_one_line(const Json& value) {
  if (loader::handle_kind(value) == "warrior") return "warrior";
  if (loader::handle_kind(value) == "move")
    return fmt::format("moves[{}]", modfile::quoted(loader::handle_id(value).substr(own_move_prefix.size())));
  if (value.has(expression_key)) return value[expression_key].text();
  if (value.is_string()) return (value.text().starts_with(':') ? "sf2.mod.id .. " : "") + modfile::quoted(value.text());
  if (!value.is_array() && !value.is_object()) return value.dump();
  Strings entries;
  for (int i = 0; i < value.size(); ++i) entries.push_back(key_text(value, i) + on_one_line(value[i]));
  return entries.empty() ? "{}" : fmt::format("{{ {} }}", join(entries));
}

}  // namespace

Json lua_expression(std::string code) { return Json::object({{expression_key, std::move(code)}}); }

std::string lua_fields(const Json& table, int indent) {
  const std::string margin(indent, ' ');
  std::string text, line;
  const auto end_line = [&] { text += line.empty() ? "" : margin + std::exchange(line, {}) + "\n"; };
  const auto fits = [&](const std::string& wanted) { return indent + size_of(wanted) <= widest_line; };
  for (int i = 0; i < table.size(); ++i) {
    const std::string entry = key_text(table, i) + on_one_line(table[i]) + ",";
    // Plain values share a line, and each table has its own.
    const bool is_table = table[i].size() > 0 && !table[i].has(expression_key);
    if (is_table || !fits(fmt::format("{} {}", line, entry))) end_line();
    if (is_table && !fits(entry)) {
      text +=
          fmt::format("{0}{1}{{\n{2}{0}}},\n", margin, key_text(table, i), lua_fields(table[i], indent + indent_step));
      continue;
    }
    line += (line.empty() ? "" : " ") + entry;
    if (is_table) end_line();
  }
  end_line();
  return text;
}

}  // namespace charpipe::moves
