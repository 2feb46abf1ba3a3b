// Labels, in the embedded DejaVu Sans.
#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include "charpipe/base/text.hpp"

#include <stb_truetype.h>

#include "charpipe/base/embedded.hpp"
#include "charpipe/render/canvas.hpp"

namespace charpipe::render {
namespace {

const stbtt_fontinfo& font() {
  static const stbtt_fontinfo loaded = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(embedded_file("DejaVuSans.ttf").data()), 0);
    return info;
  }();
  return loaded;
}

float advance_of(char32_t letter, float scale) {
  int advance = 0, bearing = 0;
  stbtt_GetCodepointHMetrics(&font(), static_cast<int>(letter), &advance, &bearing);
  return static_cast<float>(advance) * scale;
}

}  // namespace

void Canvas::text(int x, int y, std::string_view utf8, double size_pixels, Color color) {
  const float scale = stbtt_ScaleForMappingEmToPixels(&font(), static_cast<float>(size_pixels));
  const std::u32string letters = code_points(utf8);
  auto pen = static_cast<float>(x);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const bool cut = i + 1 < letters.size() && pen + advance_of(letters[i], scale) + size_pixels > width_;
    const int letter = static_cast<int>(cut ? U'\u2026' : letters[i]);
    int columns = 0, rows = 0, left = 0, top = 0;
    unsigned char* glyph = stbtt_GetCodepointBitmapSubpixel(&font(), scale, scale, pen - std::floor(pen), 0, letter,
                                                            &columns, &rows, &left, &top);
    for (int at = 0; glyph != nullptr && at < columns * rows; ++at) {
      blend(static_cast<int>(std::floor(pen)) + left + at % columns, y + top + at / columns, color, glyph[at] / 255.0);
    }
    stbtt_FreeBitmap(glyph, nullptr);
    if (cut) return;
    pen += advance_of(letters[i], scale);
  }
}

}  // namespace charpipe::render
