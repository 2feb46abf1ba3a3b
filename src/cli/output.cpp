#include "output.hpp"

#include "charpipe/base/desktop.hpp"
#include "charpipe/base/system.hpp"
#include "ci_formats.hpp"

namespace charpipe::cli {

std::string printable(std::string_view text) {
  std::u32string letters = code_points(text);
  std::replace_if(
      letters.begin(), letters.end(),
      [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0xFFFE || c == 0xFFFF; }, U'\uFFFD');
  return to_utf8(letters);
}

std::string message_of(const Diagnostic& diagnostic) {
  return fmt::format("{}{}{}{}", diagnostic.place.location, diagnostic.place.location.empty() ? "" : ": ",
                     diagnostic.message, diagnostic.count > 1 ? fmt::format(" ({} times)", diagnostic.count) : "");
}

std::string as_text(const Diagnostic& diagnostic, bool color, bool with_hint) {
  constexpr std::array colors{"\033[1;31m", "\033[1;33m", "\033[36m"};
  const Place& place = diagnostic.place;
  std::string text = fmt::format(
      "{}{}: {}{}{}: {} [{}]\n", place.file.empty() ? "charpipe" : printable(place.file),
      place.line > 0 ? fmt::format(":{}", place.line) : "", color ? colors[static_cast<int>(diagnostic.severity)] : "",
      to_string(diagnostic.severity), color ? "\033[0m" : "", printable(message_of(diagnostic)), diagnostic.code);
  return with_hint && !diagnostic.hint.empty() ? text + fmt::format("  hint: {}\n", printable(diagnostic.hint)) : text;
}

namespace {

std::string as_annotation(const Diagnostic& diagnostic) {
  const auto data = [](std::string_view text) {
    return printable(replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A"));
  };
  const auto property = [&](std::string_view text) {
    return replace_all(replace_all(data(text), ":", "%3A"), ",", "%2C");
  };
  Strings properties;
  if (!diagnostic.place.file.empty()) properties.push_back("file=" + property(diagnostic.place.file));
  if (diagnostic.place.line > 0) properties.push_back(fmt::format("line={}", diagnostic.place.line));
  properties.push_back("title=" + property(diagnostic.code));
  return fmt::format("::{} {}::{}\n", diagnostic.severity == Severity::note ? "notice" : to_string(diagnostic.severity),
                     join(properties, ","), data(message_of(diagnostic) + "\n" + diagnostic.hint));
}

Json as_json(const Diagnostic& diagnostic) {
  Json entry = Json::object({{"code", diagnostic.code}, {"severity", to_string(diagnostic.severity)}});
  if (!diagnostic.place.file.empty()) entry.set("file", diagnostic.place.file);
  if (diagnostic.place.line > 0) entry.set("line", diagnostic.place.line);
  if (!diagnostic.place.location.empty()) entry.set("location", diagnostic.place.location);
  entry.set("message", diagnostic.message);
  entry.set("hint", diagnostic.hint);
  entry.set("count", diagnostic.count);
  return entry;
}

}  // namespace

bool print_bytes(std::string_view bytes) { return print_to(Stream::output, bytes); }

bool print_report(const Report& report, ExitStatus status, Format format) {
  if (format == Format::sarif) return print_bytes(as_sarif(report, status));
  if (format == Format::junit) return print_bytes(as_junit(report, status));
  if (format == Format::json) {
    Json diagnostics = Json::array();
    for (const Diagnostic& diagnostic : report.diagnostics.all()) diagnostics.push(as_json(diagnostic));
    return print_bytes(Json::object({{"schema", 1},
                                     {"ok", status == ExitStatus::done},
                                     {"result", report.result},
                                     {"diagnostics", diagnostics}})
                           .dump(2) +
                       "\n");
  }
  const bool color = errors_go_to_terminal() && environment_variable("NO_COLOR").empty();
  std::string output, last_hint;
  for (const Diagnostic& diagnostic : report.diagnostics.all()) {
    if (format == Format::github) {
      output += as_annotation(diagnostic);
    } else {
      print_to(Stream::errors,
               as_text(diagnostic, color, diagnostic.severity != Severity::note && diagnostic.hint != last_hint));
      last_hint = diagnostic.hint;
    }
  }
  // A workflow would obey a line of ours that began with "::".
  for (const std::string& line : report.lines)
    output += (trim(line).starts_with("::") && format == Format::github ? "- " : "") + printable(line) + "\n";
  // It would also obey "##[", its older syntax, anywhere in a line.
  return print_bytes(format == Format::github ? replace_all(output, "##[", "## [") : output);
}

}  // namespace charpipe::cli
