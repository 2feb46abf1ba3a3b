#include "xml_syntax.hpp"

#include <algorithm>
#include <cstring>

#include "charpipe/base/text.hpp"

namespace charpipe::rig {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool starts_entity(std::string_view text) {
  const std::size_t end = text.substr(0, 12).find(';');
  if (end == nowhere) return false;
  const std::string_view name = text.substr(1, end - 1);
  if (!name.starts_with('#')) return is_one_of(name, "amp lt gt quot apos");
  const bool hex = name.starts_with("#x");
  const std::string_view digits = name.substr(hex ? 2 : 1);
  if (digits.empty() || digits.find_first_not_of(hex ? "0123456789abcdefABCDEF" : "0123456789") != nowhere)
    return false;
  const unsigned long long point = std::stoull(std::string(digits), nullptr, hex ? 16 : 10);
  return (point >= 0x20 && point <= 0x10FFFF) || point == '\t' || point == '\n' || point == '\r';
}

/// Whether the tag that starts `text` is still inside a value where `text` ends.
bool ends_inside_quotes(std::string_view text) {
  unsigned char quotes = 0;
  for (const char c : text) quotes ^= static_cast<unsigned char>(c == '"');
  if (quotes == 0 && !contains(text, "'")) return false;
  char open = 0;
  for (const char c : text) {
    if (open == 0 && c == '>') return false;
    if (open == 0 ? c == '"' || c == '\'' : c == open) open = open == 0 ? c : '\0';
  }
  return open != 0;
}

struct Fault {
  std::size_t offset = nowhere;
  std::string_view reason;
};

Fault find_markup_fault(std::string_view text) {
  const auto is_control = [](char c) {
    return static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\r' && c != '\t';
  };
  unsigned char any_control = 0;
  for (const char c : text) any_control |= static_cast<unsigned char>(is_control(c));
  if (any_control != 0) {
    return {static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_control) - text.begin()),
            "a control character"};
  }
  for (std::size_t at = 0; (at += std::strcspn(text.data() + at, "<&")) < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '&' && !starts_entity(rest)) return {at, "an & that starts no known entity (write &amp;)"};
    if (at != 0 && rest.starts_with("<?xml ")) return {at, "the <?xml declaration is not the very first text"};
    if (rest.starts_with("<![CDATA[")) at = std::min(text.size() - 1, text.find("]]>", at));
    if (rest[0] == '<' && rest.size() > 1 && rest[1] != '!' && ends_inside_quotes(rest.substr(0, rest.find('<', 1)))) {
      return {at, "a quote is not closed, or a value holds a < (write &lt;)"};
    }
    if (!rest.starts_with("<!--")) continue;
    const std::size_t end = text.find("--", at + 4);
    if (end == nowhere || !text.substr(end).starts_with("-->")) return {at, "a comment that holds -- or never ends"};
    at = end;
  }
  return {};
}

}  // namespace

XmlFile::XmlFile(std::string text, std::string file, bool strict, Diagnostics& diagnostics)
    : text_(std::move(text)), file_(std::move(file)) {
  for (std::size_t at = text_.find('\n'); at != nowhere; at = text_.find('\n', at + 1)) line_starts_.push_back(at + 1);
  if (strict && !check_text(diagnostics)) return;

  const auto result = document_.load_buffer_inplace(text_.data(), text_.size(),
                                                    pugi::parse_default | pugi::parse_doctype | pugi::parse_fragment,
                                                    pugi::encoding_utf8);
  const auto malformed = [&](Place where, std::string_view reason) {
    diagnostics.error("xml.syntax"_code, std::move(where), fmt::format("not well-formed XML: {}", reason));
  };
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

bool XmlFile::check_text(Diagnostics& diagnostics) const {
  if (const std::size_t bad = find_invalid_utf8(text_); bad != nowhere) {
    diagnostics.error("text.encoding"_code, {file_, line(bad)}, "the file is not UTF-8");
    return false;
  }
  const Fault fault = find_markup_fault(text_);
  if (fault.offset == nowhere) return true;
  diagnostics.error("xml.syntax"_code, {file_, line(fault.offset)},
                    fmt::format("not well-formed XML: {}", fault.reason));
  return false;
}

int XmlFile::line(std::size_t offset) const {
  return 1 +
         static_cast<int>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

Place XmlFile::place(pugi::xml_node node, std::string location) const {
  return {file_, line(std::max<std::ptrdiff_t>(node.offset_debug(), 0)), std::move(location)};
}

}  // namespace charpipe::rig
