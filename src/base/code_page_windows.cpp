#include "charpipe/base/text.hpp"
#include "windows.hpp"

namespace charpipe {

std::string decode_shift_jis(std::string_view bytes) {
  constexpr UINT japanese = 932;
  return narrow(wide(bytes, japanese));
}

}  // namespace charpipe
