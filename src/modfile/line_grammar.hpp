// What the manifest and the localization files have in common.
#pragma once

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::modfile {

struct Line {
  int number;
  std::string_view text;        ///< Trimmed, without its comment; never empty.
  std::string_view key, value;  ///< Around the first '=' outside quotes.
  bool has_equals;
};

/// Reports text that is not UTF-8.
std::vector<Line> split_lines(std::string_view text, const std::string& file, Diagnostics& diagnostics);
/// The first `wanted` outside double quotes, or npos.
std::size_t find_unquoted(std::string_view text, char wanted);

struct Unquoted {
  std::string text;
  std::string fault;  ///< Empty if `text` is good.
};
Unquoted unquote(std::string_view value);

}  // namespace charpipe::modfile
