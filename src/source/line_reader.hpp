// Reading a text format line by line.
#pragma once

#include <optional>

#include "charpipe/base/geometry.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source {

/// What programs print for a number that is not finite, such as nan or -1.#IND00.
bool spells_no_number(std::string_view word);

/// Passes over blank lines and comments. `path` must outlive it.
class LineReader {
 public:
  LineReader(std::string bytes, const std::string& path, std::string_view comment_mark);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// Moves to the next line, and says whether there is one.
  bool advance();
  /// The same where the file must go on. `wanted` says with what.
  void require(std::string_view wanted);

  std::string_view text() const { return line_; }
  int word_count() const { return size_of(words_); }
  /// Empty past the last.
  std::string_view word(int index) const { return index < word_count() ? words_[index] : ""; }
  /// NaN where the file says so. A decimal comma is read as a point.
  double number(int index) const;
  Vec3 vector(int first) const { return {number(first), number(first + 1), number(first + 2)}; }
  int integer(int index) const;
  /// A number of things that take a line or more each. It is checked against what is left.
  int count(int index) const;

  [[noreturn]] void invalid(std::string message) const;
  const std::string& path() const { return path_; }

 private:
  std::string file_;
  const std::string& path_;
  std::string_view comment_mark_, left_, line_;
  std::vector<std::string_view> words_;
  int line_number_ = 0;
};

}  // namespace charpipe::source
