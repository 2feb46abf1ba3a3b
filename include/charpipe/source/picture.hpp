// Decoding the pictures that models and modders bring.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace charpipe::source {

struct Picture {
  int width = 0, height = 0;
  int channels = 0;                  ///< Grey, grey and alpha, RGB, or RGBA.
  std::vector<std::uint8_t> values;  ///< Rows from the top.
};

/// From a PNG, JPEG, TGA or BMP of at most 8192 pixels a side. With `channels` 0, it has those of the file.
std::optional<Picture> decode_picture(std::string_view bytes, int channels = 0);

}  // namespace charpipe::source
