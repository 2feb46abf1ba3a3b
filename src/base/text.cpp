#include "charpipe/base/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace charpipe {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Up to 15 digits and a power of ten are both exact, so their quotient is the correctly rounded value.
std::optional<double> parse_short_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.size() > 15 || text == ".") return std::nullopt;
  std::int64_t digits = 0, divisor = 0;
  for (const char c : text) {
    if (c >= '0' && c <= '9') {
      digits = digits * 10 + (c - '0');
      divisor *= 10;
    } else if (c == '.' && divisor == 0) {
      divisor = 1;
    } else {
      return std::nullopt;
    }
  }
  const double value = static_cast<double>(digits) / static_cast<double>(std::max<std::int64_t>(divisor, 1));
  return negative ? -value : value;
}

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc{} || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (text = trim(text); !text.empty(); text = trim(text.substr(pieces.back().size()))) {
    pieces.push_back(text.substr(0, text.find_first_of(blanks)));
  }
  return pieces;
}

std::vector<std::string_view> lines(std::string_view text) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = text.find_first_of("\r\n");
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) break;
    text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
  }
  return pieces;
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) text.append(&piece == pieces.data() ? "" : separator).append(piece);
  return text;
}

std::string join_some(const Strings& pieces, std::size_t most) {
  if (pieces.size() <= most) return join(pieces);
  return fmt::format("{} and {} more", join({pieces.data(), pieces.data() + most}), pieces.size() - most);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string replace_all(std::string_view text, std::string_view old_text, std::string_view new_text) {
  std::string result;
  for (std::size_t at = text.find(old_text); at != std::string_view::npos; at = text.find(old_text)) {
    result.append(text.substr(0, at)).append(new_text);
    text.remove_prefix(at + old_text.size());
  }
  return result.append(text);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool is_one_of(std::string_view word, std::string_view list) {
  if (word.empty() || contains(word, " ")) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool is_lower_alphanumeric(std::string_view text, std::string_view extra) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || extra.find(c) != std::string_view::npos;
  });
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  const std::u32string wanted = code_points(lower(pattern)), given = code_points(lower(text));
  std::size_t p = 0, t = 0, star = std::string::npos, resume = 0;
  while (t < given.size()) {
    if (p < wanted.size() && wanted[p] == '*') {
      star = p++;
      resume = t;
    } else if (p < wanted.size() && (wanted[p] == '?' || wanted[p] == given[t])) {
      ++p;
      ++t;
    } else if (star != std::string::npos) {
      p = star + 1;
      t = ++resume;
    } else {
      return false;
    }
  }
  return wanted.find_first_not_of('*', p) == std::string::npos;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

std::string suggest(std::string_view wrong, const Strings& known, std::string otherwise) {
  constexpr std::size_t longest_name = 200;
  std::size_t best = wrong.size() / 3 + 2;
  for (const std::string& candidate : known) {
    if (std::max(wrong.size(), candidate.size()) > longest_name) continue;
    const std::size_t edits = edit_distance(lower(wrong), lower(candidate));
    if (edits >= best) continue;
    best = edits;
    otherwise = fmt::format("did you mean '{}'?", candidate);
  }
  return otherwise;
}

std::optional<double> parse_number(std::string_view text) {
  if (const auto value = parse_short_decimal(text)) return value;
  const auto value = parse_whole_text<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int> parse_integer(std::string_view text) { return parse_whole_text<int>(text); }

std::string format_number(double value, int decimals) {
  char buffer[400];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), value, std::chars_format::fixed, decimals).ptr);
  if (contains(text, ".")) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

double rounded(double value, int decimals) {
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  return std::round(value * scale) / scale;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular) : fmt::format("{} {}", count, plural);
}

}  // namespace charpipe
