#pragma once

#include "command.hpp"

namespace charpipe::cli {

enum class Format { text, json, github, sarif, junit };

/// Names come from other people's files, and must not steer the terminal or start a line of their own.
std::string printable(std::string_view text);
/// With its location and its count.
std::string message_of(const Diagnostic& diagnostic);
/// Whole lines.
std::string as_text(const Diagnostic& diagnostic, bool color, bool with_hint);

/// Results on standard output; diagnostics on standard error, unless the format carries them. Returns false if
/// standard output could not be written.
bool print_report(const Report& report, ExitStatus status, Format format);
bool print_bytes(std::string_view bytes);

}  // namespace charpipe::cli
