// Faults as data. Checks that can carry on add to a Diagnostics; a stage that cannot throws a Failure.
#pragma once

#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace charpipe {

/// A stable diagnostic code, written as a literal with the suffix below. docs/diagnostics.md lists them all.
struct Code {
  std::string_view text;
};
constexpr Code operator""_code(const char* text, std::size_t size) { return {{text, size}}; }

/// The fix that docs/diagnostics.md gives for a code; empty for an unknown code.
std::string documented_fix(std::string_view code);
std::vector<std::string> documented_codes();

enum class Severity { error, warning, note };
std::string_view to_string(Severity severity);

/// Algorithms know no file names and leave `file` empty; the caller that opened the file fills it in.
struct Place {
  std::string file;
  int line = 0;  ///< From 1; 0 when unknown.
  std::string location;
  bool operator==(const Place&) const = default;
};

struct Diagnostic {
  std::string code;
  Severity severity = Severity::error;
  Place place;
  std::string message;
  std::string hint;
  int count = 1;
};

/// An empty hint becomes the code's documented fix. Identical entries merge, and past 25 of one code in one
/// file the rest are only counted.
class Diagnostics {
 public:
  void report(Severity severity, Code code, Place place, std::string message, std::string hint = {});
  void error(Code code, Place place, std::string message, std::string hint = {});
  void warning(Code code, Place place, std::string message, std::string hint = {});
  void note(Code code, Place place, std::string message, std::string hint = {});
  void add(Diagnostic diagnostic);
  /// Entries that name no file are blamed on `default_file`.
  void absorb(const Diagnostics& other, const std::string& default_file = {});

  const std::vector<Diagnostic>& all() const { return entries_; }
  int count(Severity severity) const;
  bool has_errors() const { return count(Severity::error) > 0; }
  bool has(std::string_view code) const;
  /// Throws a Failure that has no diagnostic of its own if any error is here.
  void stop_on_errors() const;

 private:
  std::vector<Diagnostic> entries_;
  std::map<std::string, std::vector<std::size_t>> entries_by_kind_;
};

/// For a file that people write in, whose accented letters would be misread without a word.
void warn_of_code_page(std::string_view bytes, const std::string& file, Diagnostics& diagnostics);

enum class ExitStatus { done = 0, refused = 1, could_not_run = 2 };

class Failure : public std::exception {
 public:
  Failure(ExitStatus exit_status, Diagnostic cause) : status(exit_status), diagnostic(std::move(cause)) {}
  const char* what() const noexcept override { return diagnostic.message.c_str(); }

  ExitStatus status;
  Diagnostic diagnostic;
};

/// The input is invalid or not acceptable.
[[noreturn]] void refuse(Code code, Place place, std::string message, std::string hint = {});
/// The work could not be tried: wrong usage, a missing file, a full disk.
[[noreturn]] void cannot_run(Code code, Place place, std::string message, std::string hint = {});

/// Runs a step, recording its failure instead of passing it on. Returns whether it finished.
template <class Step>
bool attempt(Diagnostics& diagnostics, const Step& step) {
  try {
    step();
    return true;
  } catch (const Failure& failure) {
    diagnostics.add(failure.diagnostic);
    return false;
  }
}

/// Runs a step with diagnostics of its own, then blames on `file` whatever it reported or failed with that names none.
template <class Step>
void blaming(const std::string& file, Diagnostics& diagnostics, const Step& step) {
  Diagnostics found;
  try {
    step(found);
  } catch (Failure& failure) {
    diagnostics.absorb(found, file);
    if (failure.diagnostic.place.file.empty()) failure.diagnostic.place.file = file;
    throw;
  }
  diagnostics.absorb(found, file);
}

}  // namespace charpipe
