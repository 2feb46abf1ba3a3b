#include "checks.hpp"

namespace charpipe::validation {
namespace {

bool is_16_bit_pcm(std::string_view wav) {
  constexpr std::uint16_t pcm = 1, extensible = 0xFFFE;
  if (wav.size() < 12 || !wav.starts_with("RIFF") || wav.substr(8, 4) != "WAVE") return false;
  for (std::size_t at = 12; at + 24 <= wav.size();) {
    const std::size_t size = load<std::uint32_t>(wav, at + 4);
    if (wav.substr(at, 4) == "fmt ") {
      const auto tag = load<std::uint16_t>(wav, at + 8);
      const bool is_pcm =
          tag == pcm || (tag == extensible && at + 34 <= wav.size() && load<std::uint16_t>(wav, at + 32) == pcm);
      return is_pcm && load<std::uint16_t>(wav, at + 22) == 16;
    }
    at += 8 + size + size % 2;
  }
  return false;
}

}  // namespace

void check_media(const loader::Contents& contents, Diagnostics& diagnostics) {
  constexpr std::size_t largest_checked_sound = 64 * mebibyte;
  for (const auto& entry : contents.assets) {
    const loader::Asset& asset = entry.second;
    const Place place{contents.tree.label(asset.path)};
    if (!is_one_of(asset.kind, "audio sprite")) continue;
    if (asset.kind == "sprite" || contents.tree.find(asset.path)->size > largest_checked_sound) {
      diagnostics.note("mod.not-checked"_code, place, "the contents of this file were not checked");
      continue;
    }
    attempt(diagnostics, [&] {
      if (!is_16_bit_pcm(contents.tree.read(asset.path, largest_checked_sound)))
        diagnostics.warning("asset.audio-format"_code, place,
                            "this is not a 16-bit PCM WAV, so the game cannot play it");
    });
  }
}

}  // namespace charpipe::validation
