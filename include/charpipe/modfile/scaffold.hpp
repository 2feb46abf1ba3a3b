// The files that every mod of ours has around its geometry: manifest, texts and Lua.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::modfile {

struct Scaffold {
  std::string id, title, description;
  std::string voice;  ///< Empty leaves the template's.
  int skin_count = 1;
  /// An imported fighter hides the stock armor and helmet, which are what draws the stock body, and fights between its
  /// own moves. Otherwise the opponent only shows them.
  bool is_imported = true;
  bool playable = true;
  Strings moves;  ///< Each has a script of its own. One that another refers to comes first.
};

/// Users' text goes only into the manifest and the texts; the Lua holds nothing but checked ids.
FileSet write_scaffold(const Scaffold& scaffold);
/// A template of data/lua with each ${name} filled in.
std::string from_template(std::string_view name,
                          std::initializer_list<std::pair<std::string_view, std::string>> values = {});
/// Adds assets/models/<name>.xml, or .modelz.
void add_model(FileSet& files, const std::string& name, std::string xml, bool modelz);
/// On one line, with nothing that Markdown or HTML would act on.
std::string as_markdown_text(std::string_view text);

}  // namespace charpipe::modfile
