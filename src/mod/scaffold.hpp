// The files that every mod of ours has around its geometry: manifest, texts and Lua.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::mod {

/// A harmless move that plays a clip when a control is pressed.
struct ScaffoldMove {
  std::string id, clip, control;
  int mid_frames = 0;
  int samples = 0;
};

struct Scaffold {
  std::string id, title, description;
  std::string voice;  ///< Empty leaves the template's.
  int skin_count = 1;
  bool replaces_body = true;  ///< Hides the stock armor and helmet, which are what draws the stock body.
  bool playable = true;
  std::vector<ScaffoldMove> moves;
};

/// Users' text goes only into the manifest and the texts; the Lua holds nothing but checked ids.
FileSet write_scaffold(const Scaffold& scaffold);
/// Adds assets/models/<name>.xml, or .modelz.
void add_model(FileSet& files, const std::string& name, std::string xml, bool modelz);
/// On one line, with nothing that Markdown or HTML would act on.
std::string as_markdown_text(std::string_view text);

}  // namespace charpipe::mod
