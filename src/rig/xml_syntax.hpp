#pragma once

#include <mutex>
#include <pugixml.hpp>

#include "charpipe/base/diagnostics.hpp"

namespace charpipe::rig {

/// A parsed model file that can name the line of any element.
class XmlFile {
 public:
  /// With `strict`, also reports what pugixml forgives but the game's reader does not, except for repeated
  /// attributes, which Element finds.
  XmlFile(std::string text, std::string file, bool strict, Diagnostics& diagnostics);

  /// Empty if the file is not well formed.
  pugi::xml_node root() const { return root_; }
  Place place(pugi::xml_node node, std::string location) const;

 private:
  void parse(bool strict, Diagnostics& diagnostics);
  bool check_text(bool is_ascii, Diagnostics& diagnostics) const;
  int line(std::size_t offset) const;

  std::string text_, file_;
  /// Found when the first fault needs them.
  mutable std::vector<std::size_t> line_starts_;
  mutable std::once_flag lines_found_;
  pugi::xml_document document_;
  pugi::xml_node root_;
};

}  // namespace charpipe::rig
