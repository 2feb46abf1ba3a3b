#pragma once

#include <string_view>

namespace charpipe {

/// A file compiled into the library, by its name without folders. Asking for another name is a bug and throws.
std::string_view embedded_file(std::string_view name);
std::string_view version();

}  // namespace charpipe
