#pragma once

#include "command.hpp"

namespace charpipe::cli {

enum class Format { text, json, github };

/// Results on standard output; diagnostics on standard error, unless the format carries them. Returns false if
/// standard output could not be written.
bool print_report(const Report& report, ExitStatus status, Format format);
bool print_bytes(std::string_view bytes);

}  // namespace charpipe::cli
