// What every test uses. Catch2 2 and 3 both work.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <functional>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/geometry.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"

/// Ends the test, visibly skipped, where the reference material is absent.
#define NEEDS_SHARED() \
  if (!charpipe::test::has_shared()) return

/// The same on Windows, where making a link or running a shell script is not open to every user.
#define NEEDS_POSIX() \
  if (!charpipe::test::is_posix()) return
/// The same for a program that tools/test installs, which a Windows build under Wine cannot run.
#define NEEDS_PROGRAM(name) \
  if (!charpipe::test::has_program(name)) return

namespace charpipe::test {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

std::string project_path(const std::string& path);
std::string shared_path(const std::string& path);
std::string binary_path();
bool has_shared();
bool is_posix();
bool has_program(const std::string& name);
/// Says that part of a test is left out. The test is then reported as skipped, unless it fails.
void skip(const char* reason);
bool has_skipped();

/// The diagnostic that a step fails with; its code is empty if it does not fail.
Diagnostic failure_of(const std::function<void()>& step);
/// Every diagnostic as "severity code", sorted and without repeats, with notes only if asked for.
std::string summary(const Diagnostics& diagnostics, bool with_notes = false);
/// `text` with the first `old_text` replaced; that must be there.
std::string edited(std::string text, std::string_view old_text, std::string_view new_text);

struct Outcome {
  int status;
  std::string output, errors;
  Json json;

  /// The first diagnostic with this code; null if there is none.
  const Json& diagnostic(std::string_view code) const;
  bool has(std::string_view code) const { return !diagnostic(code).is_null(); }
};

/// A folder to run the real binary in.
class Workspace : public TemporaryFolder {
 public:
  /// With --json.
  Outcome run(Strings arguments) const;
  Outcome run_plain(Strings arguments) const;
  /// Runs Python in an empty scene of the installed Blender, with bpy and os imported. It must succeed.
  void run_blender(const std::string& script) const;
  /// The errors that the Khronos validator finds in these files, a line each. Without it, the test is marked skipped.
  std::string gltf_errors(const Strings& names) const;
  void write(const std::string& name, std::string_view bytes) const { write_file(*this / name, bytes); }
  std::string read(const std::string& name) const { return read_file(*this / name); }
  std::string names() const { return join(list_names(path()), " "); }
};

}  // namespace charpipe::test
