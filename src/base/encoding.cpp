// The encodings half of base/text.hpp.
#include <nettle/base64.h>

#include <algorithm>

#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

/// The length of the valid sequence at the start of `text`, or 0.
std::size_t decode_one(std::string_view text, char32_t& out_point) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t size = lead < 0x80 ? 1 : lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
  if (size == 0 || size > text.size()) return 0;
  out_point = size == 1 ? lead : lead & (0xFF >> (size + 1));
  for (std::size_t i = 1; i < size; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    out_point = out_point << 6 | (text[i] & 0x3F);
  }
  const bool overlong = (size == 3 && out_point < 0x800) || (size == 4 && out_point < 0x10000);
  return overlong || out_point > 0x10FFFF || (out_point >= 0xD800 && out_point < 0xE000) ? 0 : size;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u32string points;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const char32_t first = static_cast<unsigned char>(bytes[i]), second = static_cast<unsigned char>(bytes[i + 1]);
    const char32_t unit = big_endian ? first << 8 | second : second << 8 | first;
    if (unit >> 10 == 0x37 && !points.empty() && points.back() >> 10 == 0x36) {
      points.back() = 0x10000 + ((points.back() & 0x3FF) << 10 | (unit & 0x3FF));
    } else {
      points.push_back(unit);
    }
  }
  return to_utf8(points);
}

const unsigned char* as_bytes(const char* text) { return reinterpret_cast<const unsigned char*>(text); }

}  // namespace

std::size_t find_invalid_utf8(std::string_view text) {
  unsigned char any_bits = 0;
  for (const char c : text) any_bits |= static_cast<unsigned char>(c);
  if (any_bits < 0x80) return std::string_view::npos;
  char32_t point = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = decode_one(text.substr(at), point);
    if (size == 0) return at;
    at += size;
  }
  return std::string_view::npos;
}

std::u32string code_points(std::string_view text) {
  std::u32string points;
  while (!text.empty()) {
    char32_t point = 0;
    const std::size_t size = decode_one(text, point);
    points.push_back(size == 0 ? U'\uFFFD' : point);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return points;
}

std::string to_utf8(std::u32string_view points) {
  std::string text;
  for (const char32_t point : points) {
    const int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    text.push_back(static_cast<char>(trailing == 0 ? point : (0xFF80U >> trailing) | point >> (6 * trailing)));
    for (int i = trailing - 1; i >= 0; --i) text.push_back(static_cast<char>(0x80 | (point >> (6 * i) & 0x3F)));
  }
  return text;
}

bool has_control_character(std::string_view text) {
  const std::u32string points = code_points(text);
  return std::any_of(points.begin(), points.end(), [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); });
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return from_utf16(bytes, bytes[0] == '\xFE');
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  if (find_invalid_utf8(bytes) == std::string_view::npos) return bytes;
  return to_utf8(std::u32string(as_bytes(bytes.data()), as_bytes(bytes.data()) + bytes.size()));
}

int line_at(std::string_view text, std::size_t offset) {
  text = text.substr(0, offset);
  return 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n'));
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
