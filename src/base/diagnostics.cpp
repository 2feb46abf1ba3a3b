#include "charpipe/base/diagnostics.hpp"

#include <algorithm>

#include "charpipe/base/embedded.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

constexpr std::size_t listed_per_kind = 25;

/// The manual is the one catalogue of codes: its rows are | `code` | cause | fix |.
const std::map<std::string, std::string, std::less<>>& catalogue() {
  static const auto fixes = [] {
    std::map<std::string, std::string, std::less<>> rows;
    for (const std::string_view line : split(embedded_file("diagnostics.md"), '\n')) {
      const auto cells = split(line, '|');
      if (!line.starts_with("| `") || cells.size() < 4) continue;
      rows[replace_all(trim(cells[1]), "`", "")] = replace_all(trim(cells[3]), "`", "");
    }
    return rows;
  }();
  return fixes;
}

Diagnostic make(Severity severity, Code code, Place place, std::string message, std::string hint) {
  if (hint.empty()) hint = documented_fix(code.text);
  return {std::string(code.text), severity, std::move(place), std::move(message), std::move(hint)};
}

}  // namespace

std::string documented_fix(std::string_view code) {
  const auto row = catalogue().find(code);
  return row == catalogue().end() ? "" : row->second;
}

std::vector<std::string> documented_codes() {
  std::vector<std::string> codes;
  for (const auto& row : catalogue()) codes.push_back(row.first);
  return codes;
}

std::string_view to_string(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

void Diagnostics::report(Severity severity, Code code, Place place, std::string message, std::string hint) {
  add(make(severity, code, std::move(place), std::move(message), std::move(hint)));
}

void Diagnostics::error(Code code, Place place, std::string message, std::string hint) {
  report(Severity::error, code, std::move(place), std::move(message), std::move(hint));
}

void Diagnostics::warning(Code code, Place place, std::string message, std::string hint) {
  report(Severity::warning, code, std::move(place), std::move(message), std::move(hint));
}

void Diagnostics::note(Code code, Place place, std::string message, std::string hint) {
  report(Severity::note, code, std::move(place), std::move(message), std::move(hint));
}

void Diagnostics::stop_on_errors() const {
  if (has_errors()) throw Failure(ExitStatus::refused, {});
}

void Diagnostics::add(Diagnostic diagnostic) {
  if (diagnostic.code.empty()) return;
  auto& alike = entries_by_kind_[diagnostic.code + ' ' + to_string(diagnostic.severity)[0] + diagnostic.place.file];
  for (const std::size_t index : alike) {
    Diagnostic& earlier = entries_[index];
    if (earlier.place == diagnostic.place && earlier.message == diagnostic.message) {
      earlier.count += diagnostic.count;
      return;
    }
  }
  if (alike.size() > listed_per_kind) {
    entries_[alike.back()].count += diagnostic.count;
    return;
  }
  if (alike.size() == listed_per_kind) {
    diagnostic.place.location.clear();
    diagnostic.message = "more of this kind follow and are only counted";
  }
  alike.push_back(entries_.size());
  entries_.push_back(std::move(diagnostic));
}

void Diagnostics::absorb(const Diagnostics& other, const std::string& default_file) {
  for (Diagnostic diagnostic : other.entries_) {
    if (diagnostic.place.file.empty()) diagnostic.place.file = default_file;
    add(std::move(diagnostic));
  }
}

int Diagnostics::count(Severity severity) const {
  int total = 0;
  for (const Diagnostic& entry : entries_) total += entry.severity == severity ? entry.count : 0;
  return total;
}

bool Diagnostics::has(std::string_view code) const {
  return std::any_of(entries_.begin(), entries_.end(), [&](const Diagnostic& entry) { return entry.code == code; });
}

void refuse(Code code, Place place, std::string message, std::string hint) {
  throw Failure(ExitStatus::refused,
                make(Severity::error, code, std::move(place), std::move(message), std::move(hint)));
}

void cannot_run(Code code, Place place, std::string message, std::string hint) {
  throw Failure(ExitStatus::could_not_run,
                make(Severity::error, code, std::move(place), std::move(message), std::move(hint)));
}

void warn_of_code_page(std::string_view bytes, const std::string& file, Diagnostics& diagnostics) {
  if (!is_in_a_code_page(bytes)) return;
  diagnostics.warning("text.encoding"_code, {file, line_at(bytes, find_invalid_utf8(bytes))},
                      "the file is not UTF-8, so it was read as Latin-1, which garbles other alphabets",
                      "save it as UTF-8");
}

}  // namespace charpipe
