// The encodings half of base/text.hpp.
#include <nettle/base64.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

/// A unit that is half of a pair, with no other half, becomes U+FFFD.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto unit = load<char16_t>(bytes, i);
    units.push_back(big_endian ? static_cast<char16_t>(unit << 8 | unit >> 8) : unit);
  }
  std::string text;
  for (auto at = units.begin(); at != units.end();) {
    const bool is_pair = at + 1 != units.end() && at[0] >> 10 == 0x36 && at[1] >> 10 == 0x37;
    if (!is_pair && *at >> 11 == 0x1B) *at = u'\uFFFD';
    at += is_pair ? 2 : 1;
  }
  utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  return text;
}

const unsigned char* as_bytes(const char* text) { return reinterpret_cast<const unsigned char*>(text); }

}  // namespace

std::size_t find_invalid_utf8(std::string_view text) { return utf8::find_invalid(text); }

std::u32string code_points(std::string_view text) { return utf8::utf8to32(utf8::replace_invalid(text)); }

std::string to_utf8(std::u32string_view points) { return utf8::utf32to8(points); }

bool has_control_character(std::string_view text) {
  const std::u32string points = code_points(text);
  return std::any_of(points.begin(), points.end(), [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); });
}

bool is_in_a_code_page(std::string_view bytes) { return !is_utf16(bytes) && !utf8::is_valid(bytes); }

std::string decode_text(std::string bytes) {
  if (is_utf16(bytes)) return from_utf16(bytes, bytes[0] == '\xFE');
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  if (find_invalid_utf8(bytes) == std::string_view::npos) return bytes;
  return to_utf8(std::u32string(as_bytes(bytes.data()), as_bytes(bytes.data()) + bytes.size()));
}

int line_at(std::string_view text, std::size_t offset) {
  text = text.substr(0, offset);
  return 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

std::string escaped_above(unsigned char highest, std::string_view json) {
  std::string bytes;
  for (const unsigned unit : utf8::utf8to16(json))
    bytes += unit <= highest ? std::string(1, static_cast<char>(unit)) : fmt::format("\\u{:04x}", unit);
  return bytes;
}

std::string percent_encoded(std::string_view path) {
  std::string text;
  for (const char c : path)
    text += is_lower_alphanumeric(lower({&c, 1}), "-._~/") ? std::string(1, c)
                                                           : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return text;
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = 0;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
    bytes += is_escape ? static_cast<char>(byte) : text[i];
    i += is_escape ? 2 : 0;
  }
  return bytes;
}

std::string encode_base64(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), as_bytes(bytes.data()));
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  std::string bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
  std::size_t size = bytes.size();
  base64_decode_ctx state;
  base64_decode_init(&state);
  if (base64_decode_update(&state, &size, reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(), text.data()) == 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

}  // namespace charpipe
