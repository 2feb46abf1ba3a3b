// Checked access to the attributes of one model element.
#pragma once

#include <limits>
#include <memory_resource>

#include "charpipe/base/text.hpp"
#include "charpipe/rig/model_xml.hpp"
#include "xml_syntax.hpp"

namespace charpipe::rig {

/// What the readers of one document share.
struct Reading {
  Model& model;
  const XmlFile& xml;
  Diagnostics& diagnostics;
  bool strict;
  /// Nodes from this index on count as not yet declared.
  int declared_nodes = std::numeric_limits<int>::max();
};

/// An attribute's name: "Weight2" is {"Weight", 2}.
struct Field {
  template <std::size_t Size>
  constexpr Field(const char (&stem_text)[Size], int suffix = 0)
      : Field(std::string_view(stem_text, Size - 1), suffix) {}
  constexpr Field(std::string_view stem_text, int suffix) : stem(stem_text), number(suffix) {}
  std::string name() const { return number == 0 ? std::string(stem) : fmt::format("{}{}", stem, number); }
  constexpr std::uint8_t bucket() const {
    return static_cast<std::uint8_t>(number * 37 + stem.size() * 11 + stem.front() * 5 + stem.back());
  }
  std::string_view stem;
  int number;
};

struct Range {
  double low = -largest_coordinate, high = largest_coordinate;
};
inline constexpr Range not_negative{0, largest_coordinate}, zero_to_one{0, 1};
inline constexpr Range local_range{-largest_local_coordinate, largest_local_coordinate};
inline constexpr Range length_range{0.01, largest_local_coordinate};

/// A faulty value is reported (in a strict reading) and read as zero, so that checking can go on.
class Element {
 public:
  /// `label` goes in brackets after the element's path in locations.
  Element(const Reading& reading, pugi::xml_node tag, std::string label = {});

  std::string_view name() const { return tag_.name(); }
  bool has(Field field) const { return find(field) != nullptr; }
  std::string_view text(Field field) const {
    const std::string_view* value = find(field);
    return value == nullptr ? "" : *value;
  }
  /// Reports an absent or empty attribute.
  bool require(Field field);
  /// Without a fallback the attribute is required. `range_code` blames a number outside the range.
  double number(Field field, Range range, std::optional<double> fallback = {}, Code range_code = "model.range"_code);
  int integer(Field field, int low, int high, std::optional<int> fallback, Code code);
  Vec3 triple(Field field, std::string_view value, Range range, Code range_code);
  Vec3 triple(Field field, Range range, Code range_code);
  /// An earlier node, or -1.
  int node(Field field);
  /// The attributes whose stems are not in the space-separated `known`.
  Attributes others(std::string_view known);

  void error(Code code, std::string message, std::optional<Field> field = {}, std::string hint = {});
  void warning(Code code, std::string message, std::optional<Field> field = {});
  bool faulty() const { return faulty_; }

 private:
  static constexpr std::size_t usual_attributes = 48;
  struct Entry {
    Field field;
    std::string_view value;
    int earlier;  ///< In the same bucket, counting from 1; 0 ends the chain.
  };
  bool add(std::string_view name, std::string_view value);
  const std::string_view* find(Field field) const {
    for (int at = latest_[field.bucket()]; at != 0; at = entries_[at - 1].earlier) {
      const Entry& entry = entries_[at - 1];
      if (entry.field.number == field.number && same_name(entry.field.stem, field.stem)) return &entry.value;
    }
    return nullptr;
  }
  Place place(const std::optional<Field>& field) const;
  double checked(Field field, std::string_view value, Range range, Code range_code);

  const Reading& reading_;
  pugi::xml_node tag_;
  std::string label_;
  /// A model has thousands of elements, and nearly all fit here without allocating.
  std::array<std::byte, usual_attributes * sizeof(Entry)> storage_;
  std::pmr::monotonic_buffer_resource pool_{storage_.data(), storage_.size()};
  std::pmr::vector<Entry> entries_{&pool_};
  std::array<std::uint16_t, 256> latest_{};  ///< The last entry of each bucket.
  bool faulty_ = false;
};

/// Proportions and Rest, into the model's last document.
void read_visual_rig(const Reading& reading, pugi::xml_node scene);
/// Reports points that those two sections need and the model lacks; call it once the nodes are read.
void check_visual_rig_points(const Reading& reading, pugi::xml_node scene);
std::vector<Influence> read_influences(const Reading& reading, Element& element);

}  // namespace charpipe::rig
