#include "charpipe/modfile/ids.hpp"

#include <algorithm>

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::modfile {
namespace {

/// Accented Latin letters from U+00C0, as their plain letters.
constexpr std::string_view plain_letters = "aaaaaaaceeeeiiiidnooooo-ouuuuytsaaaaaaaceeeeiiiidnooooo-ouuuuyty";

}  // namespace

std::string mod_id_fault(std::string_view id) {
  if (id.empty()) return "it is empty";
  if (!is_lower_alphanumeric(id, "._-")) return "only a-z, 0-9, '.', '_' and '-' are allowed";
  return is_one_of(id, "core sf2de") ? "the game reserves it" : "";
}

std::string new_mod_id_fault(std::string_view id) {
  if (std::string fault = mod_id_fault(id); !fault.empty()) return fault;
  if (!is_lower_alphanumeric(id.substr(0, 1))) return "it must start with a letter or digit";
  return id.size() > 128 ? "it is longer than 128 characters" : zip_path_fault(id);
}

std::string asset_path_fault(std::string_view path) {
  if (path.empty() || trim(path) != path) return "it is empty, or starts or ends with a space";
  if (contains(path, ":") || has_control_character(path)) return "it holds a colon or a control character";
  const std::string forward = normalized_path(path);
  for (const std::string_view segment : split(forward, '/')) {
    if (segment.empty() || segment == "." || segment == "..") return "it has an empty, '.' or '..' part";
  }
  return {};
}

std::string zip_path_fault(std::string_view path) {
  if (contains(path, "\\")) return "it holds a backslash; ZIP paths use forward slashes";
  if (path.find_first_of(":<>\"|?*") != std::string_view::npos || has_control_character(path))
    return "it holds one of : < > \" | ? * or a control character";
  for (const std::string_view segment : split(path, '/')) {
    if (segment.empty() || segment == "." || segment == "..")
      return "it is absolute, or has an empty, '.' or '..' part";
    if (segment.ends_with('.') || segment.ends_with(' ')) return "a name may not end in a dot or a space";
    if (is_device_name(segment))
      return fmt::format("Windows reserves the name '{}'", segment.substr(0, segment.find('.')));
  }
  return {};
}

std::string move_name_fault(std::string_view name) {
  if (!is_lower_alphanumeric(name, "_") || name[0] < 'a' || name.size() > 48)
    return "it must be 1 to 48 of a-z, 0-9 and '_', starting with a letter";
  return zip_path_fault(name);
}

std::string name_from(std::string_view wanted) {
  std::string name;
  for (const char c : lower(wanted)) {
    const bool fits = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9' && !name.empty());
    if (fits || (!name.empty() && name.back() != '_')) name += fits ? c : '_';
  }
  name.resize(std::min<std::size_t>(name.find_last_not_of('_') + 1, 48));
  return move_name_fault(name).empty() ? name : "";
}

std::string title_fault(std::string_view title) {
  if (find_invalid_utf8(title) != std::string_view::npos) return "it is not valid UTF-8";
  if (has_control_character(title)) return "it holds a control character, such as a line break or a tab";
  const std::u32string letters = code_points(title);
  const auto is_space = [](char32_t c) {
    return c == ' ' || c == 0xA0 || c == 0x3000 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029;
  };
  if (std::all_of(letters.begin(), letters.end(), is_space)) return "it is blank";
  return letters.size() > 80 ? "it is longer than 80 characters" : "";
}

std::string normalized_path(std::string_view path) { return lower(replace_all(path, "\\", "/")); }

std::string default_mod_id(std::string_view name) {
  std::string stem;
  for (const char32_t letter : code_points(lower(name))) {
    const char plain = letter < 0x80                      ? static_cast<char>(letter)
                       : letter >= 0xC0 && letter <= 0xFF ? plain_letters[letter - 0xC0]
                                                          : '-';
    if (is_lower_alphanumeric({&plain, 1}, "_")) {
      stem += plain;
    } else if (!stem.empty() && !stem.ends_with('-') && (letter < 0x300 || letter > 0x36F)) {
      stem += '-';
    }
  }
  stem.resize(std::min<std::size_t>(stem.size(), 60));
  if (stem.ends_with('-')) stem.pop_back();
  return "local." + (stem.empty() ? "fighter" : stem);
}

std::string quoted(std::string_view text) {
  constexpr std::string_view special = "\\\"\n\r\t", letters = "\\\"nrt";
  std::string result = "\"";
  for (const char c : text) {
    const std::size_t escape = special.find(c);
    if (escape != std::string_view::npos) result += '\\';
    result += escape == std::string_view::npos ? c : letters[escape];
  }
  return result + '"';
}

}  // namespace charpipe::modfile
