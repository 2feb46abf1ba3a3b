#include "xml_rules.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "charpipe/base/text.hpp"

namespace charpipe::rig {
namespace {

bool starts_entity(std::string_view text) {
  const std::size_t end = text.substr(0, 12).find(';');
  if (end == std::string_view::npos) return false;
  const std::string_view name = text.substr(1, end - 1);
  if (!name.starts_with('#')) return is_one_of(name, "amp lt gt quot apos");
  const bool hex = name.starts_with("#x");
  const std::string_view digits = name.substr(hex ? 2 : 1);
  if (digits.empty() ||
      digits.find_first_not_of(hex ? "0123456789abcdefABCDEF" : "0123456789") != std::string_view::npos)
    return false;
  const unsigned long long point = std::stoull(std::string(digits), nullptr, hex ? 16 : 10);
  return point == '\t' || point == '\n' || point == '\r' || (point >= 0x20 && point < 0xD800) ||
         (point >= 0xE000 && point < 0xFFFE) || (point >= 0x10000 && point <= 0x10FFFF);
}

/// Where the tag that starts `text` closes, or nowhere if `text` ends inside one of its values.
std::size_t end_of_tag(std::string_view text) {
  char open = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (open == 0 && c == '>') return at;
    if (open == 0 ? c == '"' || c == '\'' : c == open) open = open == 0 ? c : '\0';
  }
  return open == 0 ? text.size() : std::string_view::npos;
}

/// With no apostrophe about, a quote after a letter or digit can only close a value, so the tag needs no scan.
bool plainly_closed(std::string_view tag_and_text) {
  const std::size_t quote = tag_and_text.find_last_not_of(" \t\r\n/>");
  return quote != std::string_view::npos && quote > 0 && tag_and_text[quote] == '"' &&
         std::isalnum(static_cast<unsigned char>(tag_and_text[quote - 1])) != 0;
}

bool is_name_character(char32_t c) {
  constexpr std::pair<char32_t, char32_t> ranges[] = {
      {0, 0x7F},        {0xB7, 0xB7},     {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x37D},
      {0x37F, 0x1FFF},  {0x200C, 0x200D}, {0x203F, 0x2040}, {0x2070, 0x218F}, {0x2C00, 0x2FEF},
      {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}};
  return std::any_of(std::begin(ranges), std::end(ranges),
                     [c](const auto& range) { return c >= range.first && c <= range.second; });
}

std::string_view name_fault(std::string_view name, pugi::xml_node owner) {
  const auto points = code_points(name);
  if (!std::all_of(points.begin(), points.end(), is_name_character)) return "a name holds a character that XML forbids";
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos || is_one_of(name.substr(0, colon), "xml xmlns")) return {};
  const std::string declaration = fmt::format("xmlns:{}", name.substr(0, colon));
  for (pugi::xml_node node = owner; node; node = node.parent()) {
    if (node.attribute(declaration.c_str())) return {};
  }
  return "a name holds a colon, and no xmlns declares its prefix";
}

class NameWalker : public pugi::xml_tree_walker {
 public:
  explicit NameWalker(bool plain_names) : plain_names_(plain_names) {}

  bool for_each(pugi::xml_node& node) override {
    if (node.type() != pugi::node_element) return true;
    if (depth() == 1) in_section_ = is_one_of(node.name(), "Nodes Edges Figures");
    const bool left_to_element = depth() == 2 && in_section_;
    if (plain_names_ && left_to_element) return true;
    std::string_view reason = name_fault(node.name(), node);
    std::set<std::string_view> seen;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      if (reason.empty()) reason = name_fault(attribute.name(), node);
      if (!left_to_element && !seen.insert(attribute.name()).second) reason = "an attribute is given twice";
    }
    fault = {static_cast<std::size_t>(node.offset_debug()), reason};
    return reason.empty();
  }

  XmlFault fault;

 private:
  bool plain_names_, in_section_ = false;
};

}  // namespace

XmlFault find_markup_fault(std::string_view text) {
  const auto is_control = [](char c) {
    return static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\r' && c != '\t';
  };
  unsigned char any_control = 0;
  for (const char c : text) any_control |= static_cast<unsigned char>(is_control(c));
  if (any_control != 0) {
    return {static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_control) - text.begin()),
            "a control character"};
  }
  if (text.starts_with("<?xml ") && !trim(text.substr(6, 200)).starts_with("version"))
    return {0, "the <?xml declaration does not start with its version"};
  const std::size_t body = text.starts_with("<?xml ") ? std::min(text.find('>'), text.size()) : 0;
  const bool unusual = text.find('\'', body) != std::string_view::npos || text.find("]]>") != std::string_view::npos;
  for (std::size_t at = 0; (at += std::strcspn(text.data() + at, "<&")) < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '&' && !starts_entity(rest)) return {at, "an & that starts no known entity (write &amp;)"};
    if (at != 0 && rest.starts_with("<?xml ")) return {at, "the <?xml declaration is not the very first text"};
    if (rest.starts_with("<![CDATA[")) at = std::min(text.size() - 1, text.find("]]>", at));
    if (rest[0] == '<' && rest.size() > 1 && rest[1] != '!') {
      const std::string_view piece = rest.substr(0, rest.find('<', 1));
      const std::size_t end = !unusual && plainly_closed(piece) ? piece.size() : end_of_tag(piece);
      if (end == std::string_view::npos) return {at, "a quote is not closed, or a value holds a < (write &lt;)"};
      if (contains(piece.substr(end), "]]>")) return {at, "text holds ]]>"};
    }
    if (!rest.starts_with("<!--")) continue;
    const std::size_t end = text.find("--", at + 4);
    if (end == std::string_view::npos || !text.substr(end).starts_with("-->"))
      return {at, "a comment that holds -- or never ends"};
    at = end;
  }
  return {};
}

XmlFault find_name_fault(pugi::xml_node top, bool plain_names) {
  NameWalker walker(plain_names);
  top.parent().traverse(walker);
  return walker.fault;
}

}  // namespace charpipe::rig
