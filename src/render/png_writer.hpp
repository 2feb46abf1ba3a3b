#pragma once

#include <string>

namespace charpipe::render {

/// `pixels` are rows from the top, with a byte each for red, green, blue and perhaps alpha.
std::string write_png(const void* pixels, int width, int height, bool has_alpha);

}  // namespace charpipe::render
