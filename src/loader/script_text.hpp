// What can be told from a script's words, where running it says too little.
#pragma once

#include "charpipe/base/text.hpp"

namespace charpipe::loader {

/// Of Lua that compiles.
class ScriptText {
 public:
  explicit ScriptText(std::string code) : code_(std::move(code)) {}
  ScriptText(const ScriptText&) = delete;
  ScriptText& operator=(const ScriptText&) = delete;

  /// The line of a field in the table that is written out at a call, or of the nearest field around it. `path` holds
  /// keys, and "[n]" for the number key n.
  int line_of_field(int call_line, std::string_view function, const Strings& path);
  bool sets_global(std::string_view name);
  /// Whether any table may get that key: the name is assigned to, or is there as a string.
  bool sets_field(std::string_view name);

 private:
  struct Token {
    std::string_view text;
    int line = 0;
  };
  void split_once();
  std::string_view at(std::size_t index) const { return index < tokens_.size() ? tokens_[index].text : ""; }
  /// The first tokens of the entry and of its value, in the table that opens at `open`.
  std::optional<std::pair<std::size_t, std::size_t>> find_entry(std::size_t open, const std::string& key) const;

  std::string code_;
  std::vector<Token> tokens_;
};

}  // namespace charpipe::loader
