#include "charpipe/source/picture.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_MAX_DIMENSIONS 8192
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"  // Of fields that stb uses only for a stream.
#endif
#include <stb_image.h>
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

#include <memory>

namespace charpipe::source {

std::optional<Picture> decode_picture(std::string_view bytes, int channels) {
  Picture picture;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                            &picture.width, &picture.height, &picture.channels, channels),
      stbi_image_free);
  if (!pixels || picture.width < 1 || picture.height < 1) return std::nullopt;
  if (channels > 0) picture.channels = channels;
  picture.values.assign(pixels.get(),
                        pixels.get() + static_cast<std::size_t>(picture.width) * picture.height * picture.channels);
  return picture;
}

}  // namespace charpipe::source
