#include "charpipe/base/embedded.hpp"

#include <stdexcept>
#include <string>

namespace charpipe {

std::string_view find_embedded(std::string_view name);  // Written by cmake/Embed.cmake.

std::string_view embedded_file(std::string_view name) {
  const std::string_view content = find_embedded(name);
  if (content.data() == nullptr) throw std::logic_error("no embedded file is called " + std::string(name));
  return content;
}

std::string_view version() { return CHARPIPE_VERSION; }

}  // namespace charpipe
