#include "plain_tags.hpp"

#include <array>
#include <cstdint>

namespace charpipe::rig {
namespace {

enum CharacterClass : std::uint8_t { space = 1, name_start = 2, name_part = 4, value_part = 8 };

constexpr std::array<std::uint8_t, 256> classes = [] {
  std::array<std::uint8_t, 256> table{};
  for (int c = ' '; c <= '~'; ++c) {
    if ((c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_') table[c] |= name_start | name_part;
    if ((c >= '0' && c <= '9') || c == '-' || c == '.') table[c] |= name_part;
    if (c != '"' && c != '<' && c != '&') table[c] |= value_part;
  }
  for (const unsigned char c : {' ', '\t', '\r', '\n'}) table[c] |= space;
  return table;
}();

// The text's closing zero is of no class, so no scan runs past it.
bool is(CharacterClass wanted, const char* at) { return (classes[static_cast<unsigned char>(*at)] & wanted) != 0; }

const char* past(CharacterClass wanted, const char* at) {
  while (is(wanted, at)) ++at;
  return at;
}

/// From the end of a tag's name to the end of the tag; null unless it is plain.
const char* past_attributes(const char* at) {
  while (is(space, at) && is(name_start, at = past(space, at))) {
    at = past(name_part, at);
    if (at[0] != '=' || at[1] != '"') return nullptr;
    at = past(value_part, at + 2);
    if (*at++ != '"') return nullptr;
  }
  return at[0] == '/' && at[1] == '>' ? at + 2 : nullptr;
}

}  // namespace

std::optional<PlainList> find_plain_list(const std::string& text, std::string_view section) {
  const std::string opening = "<" + std::string(section) + ">", closing = "</" + opening.substr(1);
  const std::size_t found = text.find(opening);
  if (found == std::string::npos) return {};
  PlainList list{found + opening.size()};
  const char* at = past(space, text.c_str() + list.start);
  while (at[0] == '<' && is(name_start, at + 1)) {
    const char* const name_end = past(name_part, at + 1);
    list.tags.push_back({{at + 1, name_end}});
    at = past_attributes(name_end);
    if (at == nullptr) return {};
    at = past(space, at);
  }
  list.end = at - text.c_str();
  if (text.compare(list.end, closing.size(), closing) != 0) return {};
  return list;
}

}  // namespace charpipe::rig
