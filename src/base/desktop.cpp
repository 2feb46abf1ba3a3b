#include "charpipe/base/desktop.hpp"

#include "charpipe/base/system.hpp"

namespace charpipe {

std::string find_program(const std::string& name) {
  const std::vector<std::string> found = find_programs(name);
  return found.empty() ? "" : found[0];
}

}  // namespace charpipe
