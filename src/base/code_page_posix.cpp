#include <iconv.h>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

#ifndef CHARPIPE_SHIFT_JIS
#define CHARPIPE_SHIFT_JIS "CP932"
#endif

namespace charpipe {

std::string decode_shift_jis(std::string_view bytes) {
  iconv_t converter = iconv_open("UTF-32LE", CHARPIPE_SHIFT_JIS);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    cannot_run("system.code-page"_code, {}, "this system's iconv cannot read Shift-JIS, the text of PMD and VMD files");
  std::string input(bytes);
  std::u32string letters(bytes.size(), U'\0');
  char *from = input.data(), *to = reinterpret_cast<char*>(letters.data());
  std::size_t unread = input.size(), room = sizeof(char32_t) * letters.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  letters.resize(letters.size() - room / sizeof(char32_t));
  return to_utf8(letters);
}

}  // namespace charpipe
