// Binary data is held in std::string. Every format we touch is little-endian, as is every supported processor.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

namespace charpipe {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::size_t gibibyte = std::size_t{1} << 30;

/// The caller has checked that the value lies inside `bytes`.
template <class Value>
Value load(std::string_view bytes, std::size_t offset) {
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

template <class Value>
void append(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Lower-case hexadecimal.
std::string sha256(std::string_view bytes);
/// Of all that `next_piece` gives before it gives nothing.
std::string sha256_of_pieces(const std::function<std::string_view()>& next_piece);

/// One gzip member with no time stamp.
std::string gzip(std::string_view bytes);
/// These refuse damaged data, and output over `limit` bytes, naming `file`.
std::string gunzip(std::string_view bytes, std::size_t limit, const std::string& file);
std::string unlz4(std::string_view frame, std::size_t limit, const std::string& file);

/// From zlib's own format. Empty unless it unpacks to exactly `size` bytes.
std::string inflated(std::string_view bytes, std::size_t size);

/// Refuses `size` bytes if they are more than `limit`.
void require_size_within(std::uintmax_t size, std::size_t limit, const std::string& file);

}  // namespace charpipe
