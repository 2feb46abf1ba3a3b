#pragma once

#include <mutex>
#include <pugixml.hpp>

#include "charpipe/base/diagnostics.hpp"
#include "plain_tags.hpp"

namespace charpipe::rig {

/// A node of the parsed tree, or a plain tag in one.
class Tag {
 public:
  Tag(pugi::xml_node node) : node_(node) {}
  Tag(pugi::xml_node parent, PlainTag plain) : node_(parent), plain_(plain) {}

  std::string_view name() const { return is_plain() ? plain_.name : node_.name(); }
  bool is_element() const { return is_plain() || node_.type() == pugi::node_element; }
  std::string path() const { return is_plain() ? node_.path() + "/" + std::string(name()) : node_.path(); }
  /// Calls `visit(name, value)` on each attribute until that returns false.
  template <class Visit>
  void visit_attributes(const Visit& visit) const {
    if (is_plain()) return plain_.visit_attributes(visit);
    for (pugi::xml_attribute at = node_.first_attribute(); at && visit(at.name(), at.value());)
      at = at.next_attribute();
  }

 private:
  friend class XmlFile;
  bool is_plain() const { return !plain_.name.empty(); }

  pugi::xml_node node_;
  PlainTag plain_;
};

/// A parsed model file that can name the line of any element.
class XmlFile {
 public:
  /// With `strict`, also reports what pugixml forgives but the game's reader does not, except for repeated
  /// attributes, which Element finds.
  XmlFile(std::string text, std::string file, bool strict, Diagnostics& diagnostics);

  /// Empty if the file is not well formed. What is in Nodes and Figures may be missing from it: ask `children`.
  pugi::xml_node root() const { return root_; }
  std::vector<Tag> children(pugi::xml_node section) const;
  Place place(const Tag& tag, std::string location) const;

 private:
  /// A list that was taken out of the text before that was parsed.
  struct Lifted {
    const char* name;
    PlainList list;
    pugi::xml_node section;
  };

  bool parse_around_plain_lists(bool strict);
  void parse(const std::string& text, bool strict, Diagnostics& diagnostics);
  bool check_text(const std::string& text, Diagnostics& diagnostics) const;
  std::size_t offset_of(pugi::xml_node node) const;
  int line(std::size_t offset) const;

  std::string text_, file_;
  std::vector<Lifted> lifted_;  ///< In the file's order.
  /// Found when the first fault needs them.
  mutable std::vector<std::size_t> line_starts_;
  mutable std::once_flag lines_found_;
  pugi::xml_document document_;
  pugi::xml_node root_;
};

}  // namespace charpipe::rig
