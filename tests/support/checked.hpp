// Validating a small mod that is broken in one way.
#pragma once

#include "charpipe/validation/validate.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {

struct Break {
  std::string old_text, new_text, expected;
};

inline const FileSet& good_mod() {
  static const FileSet files = small_mod();
  return files;
}

inline Diagnostics validated(const FileSet& files, const validation::Game& game = {}) {
  Diagnostics diagnostics;
  attempt(diagnostics, [&] { validation::validate_mod(modfile::memory_tree(files, "local.test"), game, diagnostics); });
  return diagnostics;
}

inline FileSet with_file(const std::string& path, const std::string& bytes, FileSet files = good_mod()) {
  files[path] = bytes;
  return files;
}

inline FileSet with_edit(const std::string& path, std::string_view old_text, std::string_view new_text) {
  return with_file(path, edited(good_mod().at(path), old_text, new_text));
}

inline constexpr const char* main_lua = "scripts/main.lua";

/// Each line of Lua runs just before the mod registers its `move`.
inline void check_lines(const std::string& expected, std::initializer_list<const char*> lines) {
  for (const char* line : lines) {
    INFO(line);
    CHECK(summary(validated(with_edit(main_lua, "--edit", line))) == expected);
  }
}

inline void check_breaks(const std::string& path, std::initializer_list<Break> breaks) {
  for (const Break& each : breaks) {
    INFO(each.new_text);
    CHECK(summary(validated(with_edit(path, each.old_text, each.new_text))) == each.expected);
  }
}

}  // namespace charpipe::test
