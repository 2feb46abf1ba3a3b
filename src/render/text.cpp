// Labels, in the embedded DejaVu Sans, or GNU Unifont for the scripts that it lacks.
#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include "charpipe/base/text.hpp"

#include <fribidi.h>
#include <stb_truetype.h>

#include "charpipe/base/embedded.hpp"
#include "charpipe/render/canvas.hpp"

namespace charpipe::render {
namespace {

stbtt_fontinfo open_font(std::string_view name) {
  stbtt_fontinfo info{};
  stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(embedded_file(name).data()), 0);
  return info;
}

const stbtt_fontinfo& font_for(char32_t letter) {
  static const stbtt_fontinfo usual = open_font("DejaVuSans.ttf");
  if (stbtt_FindGlyphIndex(&usual, static_cast<int>(letter)) != 0) return usual;
  static const stbtt_fontinfo universal = open_font("unifont.otf");
  return stbtt_FindGlyphIndex(&universal, static_cast<int>(letter)) != 0 ? universal : usual;
}

/// From left to right as they are seen, with Arabic letters in their joined forms.
std::u32string in_visual_order(std::string_view utf8) {
  const std::u32string letters = code_points(utf8);
  const std::vector<FriBidiChar> logical(letters.begin(), letters.end());
  std::vector<FriBidiChar> visual = logical;
  FriBidiParType direction = FRIBIDI_PAR_ON;
  if (fribidi_log2vis(logical.data(), size_of(logical), &direction, visual.data(), nullptr, nullptr, nullptr) == 0)
    throw std::bad_alloc();
  std::erase(visual, FRIBIDI_CHAR_FILL);
  return {visual.begin(), visual.end()};
}

}  // namespace

void Canvas::text(int x, int y, std::string_view utf8, double size_pixels, Color color) {
  const std::u32string letters = in_visual_order(utf8);
  auto pen = static_cast<float>(x);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const bool cut = i + 1 < letters.size() && pen + 2 * size_pixels > width_;
    const stbtt_fontinfo& font = font_for(cut ? U'\u2026' : letters[i]);
    const int letter = static_cast<int>(cut ? U'\u2026' : letters[i]);
    const float scale = stbtt_ScaleForMappingEmToPixels(&font, static_cast<float>(size_pixels));
    int columns = 0, rows = 0, left = 0, top = 0;
    unsigned char* glyph = stbtt_GetCodepointBitmapSubpixel(&font, scale, scale, pen - std::floor(pen), 0, letter,
                                                            &columns, &rows, &left, &top);
    for (int at = 0; glyph != nullptr && at < columns * rows; ++at) {
      blend(static_cast<int>(std::floor(pen)) + left + at % columns, y + top + at / columns, color, glyph[at] / 255.0);
    }
    stbtt_FreeBitmap(glyph, nullptr);
    if (cut) return;
    int advance = 0, bearing = 0;
    stbtt_GetCodepointHMetrics(&font, letter, &advance, &bearing);
    pen += static_cast<float>(advance) * scale;
  }
}

}  // namespace charpipe::render
