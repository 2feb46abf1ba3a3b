// Nearly all of a model is two long lists of childless tags in the simplest spelling. Those are read in place, which
// takes a fraction of the time of building a tree of them; anything else is left to pugixml.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace charpipe::rig {

/// A well-formed `<Name a="b" c="d"/>` in ASCII, with no entity or namespace. It points into the file's text.
struct PlainTag {
  std::string_view name;

  /// Calls `visit(name, value)` on each attribute until that returns false.
  template <class Visit>
  void visit_attributes(const Visit& visit) const {
    for (const char* at = name.data() + name.size();; ++at) {
      while (*at <= ' ') ++at;
      if (*at == '/') return;
      const char* const start = at;
      while (*at != '=') ++at;
      const char* const value = at += 2;
      while (*at != '"') ++at;
      if (!visit(std::string_view(start, value - 2), std::string_view(value, at))) return;
    }
  }
};

struct PlainList {
  std::size_t start = 0, end = 0;  ///< Of what lies between the section's own tags.
  std::vector<PlainTag> tags;
};

/// What follows the first `<section>` in `text`, if only plain tags and space lead from there to `</section>`.
std::optional<PlainList> find_plain_list(const std::string& text, std::string_view section);

}  // namespace charpipe::rig
