#include "xml_syntax.hpp"

#include <algorithm>
#include "charpipe/base/text.hpp"
#include "xml_rules.hpp"

namespace charpipe::rig {
namespace {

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
  parse(strict, diagnostics);
}

void XmlFile::parse(bool strict, Diagnostics& diagnostics) {
  const bool is_plain = strict && has_plain_names(text_);
  if (strict && !check_text(is_plain, diagnostics)) return;
  const pugi::xml_parse_result result =
      document_.load_buffer(text_.data(), text_.size(),
                            pugi::parse_default | pugi::parse_doctype | pugi::parse_fragment, pugi::encoding_utf8);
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
    if (const XmlFault fault = find_name_fault(top, is_plain); !fault.reason.empty())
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

bool XmlFile::check_text(bool is_ascii, Diagnostics& diagnostics) const {
  if (const std::size_t bad = is_ascii ? std::string_view::npos : find_invalid_utf8(text_);
      bad != std::string_view::npos) {
    diagnostics.error("text.encoding"_code, {file_, line(bad)}, "the file is not UTF-8");
    return false;
  }
  const XmlFault fault = find_markup_fault(text_);
  if (fault.reason.empty()) return true;
  diagnostics.error("xml.syntax"_code, {file_, line(fault.offset)},
                    fmt::format("not well-formed XML: {}", fault.reason));
  return false;
}

int XmlFile::line(std::size_t offset) const {
  std::call_once(lines_found_, [&] {
    for (std::size_t at = text_.find('\n'); at != std::string_view::npos; at = text_.find('\n', at + 1))
      line_starts_.push_back(at + 1);
  });
  return 1 +
         static_cast<int>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

Place XmlFile::place(pugi::xml_node node, std::string location) const {
  return {file_, line(std::max<std::ptrdiff_t>(node.offset_debug(), 0)), std::move(location)};
}

}  // namespace charpipe::rig
