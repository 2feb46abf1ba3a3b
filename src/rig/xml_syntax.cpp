#include "xml_syntax.hpp"

#include <algorithm>
#include <cstring>
#include "charpipe/base/geometry.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "xml_rules.hpp"

namespace charpipe::rig {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// Far more than a model within the game's limits has; a parsed tag or attribute takes ten times its text.
constexpr std::size_t most_tags_and_attributes = 1'500'000;

/// Counting in bytes, a block at a time, lets the compiler use vector instructions.
template <class Matches>
std::size_t count_bytes(std::string_view text, const Matches& matches) {
  std::size_t total = 0;
  for (std::size_t start = 0; start < text.size(); start += 240) {
    unsigned char count = 0;
    for (const char c : text.substr(start, 240)) count += static_cast<unsigned char>(matches(c));
    total += count;
  }
  return total;
}

bool has_plain_names(std::string_view text) {
  return count_bytes(text, [](char c) { return c == ':' || static_cast<unsigned char>(c) >= 0x80; }) == 0;
}

}  // namespace

XmlFile::XmlFile(std::string text, std::string file, bool strict, Diagnostics& diagnostics)
    : text_(std::move(text)), file_(std::move(file)) {
  if (count_bytes(text_, [](char c) { return c == '<' || c == '='; }) > most_tags_and_attributes) {
    diagnostics.error("limit.exceeded"_code, {file_},
                      fmt::format("the file has over {} tags and attributes", most_tags_and_attributes));
    return;
  }
  if (parse_around_plain_lists(strict)) return;
  lifted_.clear();
  root_ = {};
  parse(text_, strict, diagnostics);
}

/// Gives up at any fault, so that one reading of the whole text reports them all.
bool XmlFile::parse_around_plain_lists(bool strict) {
  constexpr std::array names{"Nodes", "Figures"};
  std::array<std::optional<PlainList>, names.size()> lists;
  parallel_for(size_of(names), [&](int i) { lists[i] = find_plain_list(text_, names[i]); });
  for (int i = 0; i < size_of(names); ++i) {
    if (auto& list = lists[i]) lifted_.push_back({names[i], std::move(*list)});
  }
  if (lifted_.empty()) return false;
  std::ranges::sort(lifted_, {}, [](const Lifted& lifted) { return lifted.list.start; });
  std::string rest;
  std::size_t taken = 0;
  for (const Lifted& lifted : lifted_) {
    if (lifted.list.start < taken) return false;
    rest.append(text_, taken, lifted.list.start - taken);
    taken = lifted.list.end;
  }
  Diagnostics faults;
  parse(rest.append(text_, taken), strict, faults);
  if (faults.has_errors()) return false;
  // What looked like the section may have been in a comment, or deeper in the tree.
  for (Lifted& lifted : lifted_) {
    lifted.section = root_.child(lifted.name);
    if (!lifted.section || offset_of(lifted.section) + std::strlen(lifted.name) + 1 != lifted.list.start) return false;
  }
  return true;
}

void XmlFile::parse(const std::string& text, bool strict, Diagnostics& diagnostics) {
  if (strict && !check_text(text, diagnostics)) return;
  const pugi::xml_parse_result result = document_.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_doctype | pugi::parse_fragment, pugi::encoding_utf8);
  const auto malformed = [&](Place where, std::string_view reason) {
    diagnostics.error("xml.syntax"_code, std::move(where), fmt::format("not well-formed XML: {}", reason));
  };
  if (result.status == pugi::status_end_element_mismatch) {
    // A list's entries hold nothing, so one that has swallowed its successors is the real fault.
    const pugi::xml_node entry = document_.document_element().last_child().last_child();
    if (entry.first_child().type() == pugi::node_element &&
        is_one_of(entry.parent().name(), "Nodes Edges Figures Proportions Rest"))
      return malformed(place(entry, ""), fmt::format("{:.40} is never closed; end it with />", entry.name()));
  }
  if (!result) {
    malformed({file_, line(result.offset)}, lower(result.description()));
    return;
  }
  const pugi::xml_node top = document_.document_element();
  if (!top) {
    malformed({file_, 1}, "there is no element");
    return;
  }
  if (strict) {
    if (const XmlFault fault = find_name_fault(top, has_plain_names(text)); !fault.reason.empty())
      malformed({file_, line(fault.offset)}, fault.reason);
    for (const pugi::xml_node node : document_.children()) {
      if (node.type() == pugi::node_doctype) {
        diagnostics.error("xml.doctype"_code, place(node, ""), "a document type declaration is not allowed");
      } else if (node != top) {
        malformed(place(node, ""), "there is content outside the top element");
      }
    }
  }
  root_ = top;
}

bool XmlFile::check_text(const std::string& text, Diagnostics& diagnostics) const {
  if (const std::size_t bad = find_invalid_utf8(text); bad != nowhere) {
    diagnostics.error("text.encoding"_code, {file_, line(bad)}, "the file is not UTF-8");
    return false;
  }
  const XmlFault fault = find_markup_fault(text);
  if (fault.reason.empty()) return true;
  diagnostics.error("xml.syntax"_code, {file_, line(fault.offset)},
                    fmt::format("not well-formed XML: {}", fault.reason));
  return false;
}

int XmlFile::line(std::size_t offset) const {
  std::call_once(lines_found_, [&] {
    for (std::size_t at = text_.find('\n'); at != nowhere; at = text_.find('\n', at + 1))
      line_starts_.push_back(at + 1);
  });
  return 1 +
         static_cast<int>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

std::size_t XmlFile::offset_of(pugi::xml_node node) const {
  std::size_t offset = std::max<std::ptrdiff_t>(node.offset_debug(), 0);
  for (const Lifted& lifted : lifted_) {
    if (offset >= lifted.list.start) offset += lifted.list.end - lifted.list.start;
  }
  return offset;
}

std::vector<Tag> XmlFile::children(pugi::xml_node section) const {
  std::vector<Tag> tags(section.begin(), section.end());
  for (const Lifted& lifted : lifted_) {
    if (lifted.section != section) continue;
    tags.reserve(lifted.list.tags.size());
    for (const PlainTag plain : lifted.list.tags) tags.emplace_back(section, plain);
  }
  return tags;
}

Place XmlFile::place(const Tag& tag, std::string location) const {
  return {file_, line(tag.is_plain() ? tag.name().data() - text_.data() : offset_of(tag.node_)), std::move(location)};
}

}  // namespace charpipe::rig
