// A workspace with the sample imported as local.hero, and its capture beside it.
#pragma once

#include "takes.hpp"

namespace charpipe::test {

struct WithMod : Workspace {
  WithMod() {
    write("hero.glb", sample::to_glb(sample::make_fighter()));
    write("take.bvh", sample::to_bvh(sample::make_fighter()));
    REQUIRE(run({"import", "hero.glb"}).status == 0);
  }

  /// A command whose words hold no spaces.
  Outcome say(std::string_view command) const {
    const auto pieces = words(command);
    return run({pieces.begin(), pieces.end()});
  }
  FileSet files(const std::string& folder = "local.hero") const {
    FileSet all;
    for (const FileEntry& entry : list_files(*this / folder)) all[entry.path] = read(folder + "/" + entry.path);
    return all;
  }
  std::string script(const std::string& move) const { return read("local.hero/scripts/moves/" + move + ".lua"); }
  void edit(const std::string& name, std::string_view old_text, std::string_view new_text) const {
    write(name, edited(read(name), old_text, new_text));
  }
};

}  // namespace charpipe::test
