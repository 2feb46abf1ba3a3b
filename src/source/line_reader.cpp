#include "line_reader.hpp"

#include "charpipe/base/diagnostics.hpp"

namespace charpipe::source {

bool spells_no_number(std::string_view word) {
  const std::string text = lower(word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0));
  return text.starts_with("nan") || text.starts_with("1.#") || is_one_of(text, "inf infinity");
}

LineReader::LineReader(std::string bytes, const std::string& path, std::string_view comment_mark)
    : file_(decode_text(std::move(bytes))), path_(path), comment_mark_(comment_mark), left_(file_) {}

bool LineReader::advance() {
  for (line_ = {}; line_.empty() && !left_.empty(); ++line_number_) {
    line_ = left_.substr(0, left_.find_first_of("\r\n"));
    left_.remove_prefix(line_.size());
    left_.remove_prefix(left_.starts_with("\r\n") ? 2 : left_.empty() ? 0 : 1);
    // A mark inside a word is part of a name or a number.
    for (std::size_t at = line_.find(comment_mark_); at != line_.npos; at = line_.find(comment_mark_, at + 1)) {
      if (at == 0 || static_cast<unsigned char>(line_[at - 1]) <= ' ') line_ = line_.substr(0, at);
    }
    line_ = trim(line_);
  }
  words_ = words(line_);
  return !line_.empty();
}

void LineReader::require(std::string_view wanted) {
  if (!advance())
    refuse("source.truncated"_code, {path_, line_number_}, fmt::format("the file ends before {}", wanted));
}

double LineReader::number(int index) const {
  if (index >= word_count()) invalid(fmt::format("expected at least {} on this line", counted(index + 1, "value")));
  std::optional<double> value = parse_number(words_[index]);
  if (!value && spells_no_number(words_[index])) return NAN;
  if (!value) value = parse_number(replace_all(words_[index], ",", "."));
  if (!value || std::abs(*value) > 1e12) invalid(fmt::format("'{:.40}' is not a usable number", words_[index]));
  return *value;
}

int LineReader::integer(int index) const {
  const std::optional<int> value = parse_integer(word(index));
  if (!value) invalid(fmt::format("expected a whole number, not '{:.40}'", word(index)));
  return *value;
}

int LineReader::count(int index) const {
  const int stated = integer(index);
  if (stated < 0) invalid("a count cannot be negative");
  if (static_cast<std::size_t>(stated) > left_.size() / 2)
    refuse("source.truncated"_code, {path_, line_number_},
           fmt::format("the file is too short for the {} items that this line counts", stated));
  return stated;
}

void LineReader::invalid(std::string message) const {
  refuse("source.invalid"_code, {path_, line_number_}, std::move(message));
}

}  // namespace charpipe::source
