#include "charpipe/modfile/sound.hpp"

#include "charpipe/base/bytes.hpp"

namespace charpipe::modfile {

std::string wav_fault(std::string_view bytes) {
  constexpr std::size_t smallest_file = 44, header = 8, format_size = 16;
  constexpr std::uint16_t pcm = 1;
  if (bytes.size() < smallest_file || !bytes.starts_with("RIFF") || bytes.substr(8, 4) != "WAVE")
    return "it is not a WAV file";
  std::size_t frame_bytes = 0, data_bytes = 0;
  for (std::size_t at = 12; at + header <= bytes.size();) {
    const std::size_t size = load<std::uint32_t>(bytes, at + 4);
    if (size + size % 2 > bytes.size() - at - header) return "it is cut short";
    if (bytes.substr(at, 4) == "fmt " && size >= format_size) {
      if (load<std::uint16_t>(bytes, at + 22) != 16) return "it is not a 16-bit PCM WAV";
      if (load<std::uint16_t>(bytes, at + 8) != pcm)
        return "it has the extensible header, not that of a plain 16-bit PCM WAV";
      frame_bytes = std::size_t{2} * load<std::uint16_t>(bytes, at + 10);
    }
    if (bytes.substr(at, 4) == "data") data_bytes = size;
    at += header + size + size % 2;
  }
  return frame_bytes == 0 || data_bytes == 0 ? "it holds no sound"
         : data_bytes % frame_bytes != 0     ? "it is cut short"
                                             : "";
}

}  // namespace charpipe::modfile
