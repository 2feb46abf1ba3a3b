#include "line_grammar.hpp"

namespace charpipe::modfile {

std::size_t find_unquoted(std::string_view text, char wanted) {
  bool inside = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!inside && text[i] == wanted) return i;
    if (text[i] == '"') inside = !inside;
    if (inside && text[i] == '\\') ++i;
  }
  return std::string_view::npos;
}

std::vector<Line> split_lines(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
  if (const std::size_t bad = find_invalid_utf8(text); bad != std::string_view::npos) {
    diagnostics.error("text.encoding"_code, {file, line_at(text, bad)}, "the file is not UTF-8");
    if (bad == 0) return {};
  }
  std::vector<Line> found;
  int number = 0;
  for (std::string_view line : lines(text)) {
    ++number;
    line = trim(line.substr(0, find_unquoted(line, '#')));
    const std::size_t equals = find_unquoted(line, '=');
    const bool has_equals = equals != std::string_view::npos;
    if (!line.empty())
      found.push_back(
          {number, line, trim(line.substr(0, equals)), has_equals ? trim(line.substr(equals + 1)) : "", has_equals});
  }
  return found;
}

Unquoted unquote(std::string_view value) {
  if (value.starts_with("\"\"\"")) return {"", "the game does not read triple-quoted text"};
  if (value.size() < 2 || !value.starts_with('"') || !value.ends_with('"'))
    return {"", "text must be in double quotes, on one line"};
  constexpr std::string_view letters = "\\\"nrt", meanings = "\\\"\n\r\t";
  Unquoted result;
  for (std::size_t i = 1; i + 1 < value.size(); ++i) {
    if (value[i] == '"') return {"", "a quote inside the text must be written \\\""};
    if (value[i] != '\\') {
      result.text += value[i];
      continue;
    }
    const std::size_t escape = ++i + 1 < value.size() ? letters.find(value[i]) : std::string_view::npos;
    if (escape == std::string_view::npos) return {"", R"(the game reads only the escapes \n \r \t \" and \\)"};
    result.text += meanings[escape];
  }
  return result;
}

}  // namespace charpipe::modfile
