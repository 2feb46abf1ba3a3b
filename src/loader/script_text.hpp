// What can be told from a script's words, where running it says too little.
#pragma once

#include <map>
#include <set>

#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::loader {

struct WrittenCall {
  enum class Kind { of_sf2, of_a_method, of_a_global };
  Kind kind = Kind::of_sf2;
  std::string name;    ///< "moves.register", or one word.
  std::string object;  ///< The word before a method's colon.
  int line = 0;
};

struct WrittenField {
  int line = 0;              ///< Its own, or else that of the nearest field or call around it.
  bool is_left_out = false;  ///< Its table is written out there, without it.
};

/// Of Lua that compiles.
class ScriptText {
 public:
  explicit ScriptText(std::string code) : code_(std::move(code)) {}
  ScriptText(const ScriptText&) = delete;
  ScriptText& operator=(const ScriptText&) = delete;

  /// In the table that is written out at a call. `path` holds keys, and "[n]" for the number key n.
  WrittenField find_field(int call_line, std::string_view function, const Strings& path);
  /// Of the module sf2, of methods, and of names that the file never declares. A name that the file also uses without
  /// calling it is left out, since that may be a test of whether it exists.
  std::vector<WrittenCall> calls();
  Strings local_names();
  /// For each field that is compared with a string or a number, as in event.scene == "map", those values.
  std::map<std::string, std::vector<Json>> compared_values();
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

  bool opens_arguments(std::size_t index) const;

  std::string code_;
  std::vector<Token> tokens_;
};

}  // namespace charpipe::loader
