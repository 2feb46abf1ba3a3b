#include "charpipe/modfile/scaffold.hpp"

#include "charpipe/base/embedded.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/manifest.hpp"

namespace charpipe::modfile {
namespace {

std::string character_script(const Scaffold& scaffold) {
  Strings skins;
  for (int i = 1; i <= scaffold.skin_count; ++i) skins.push_back(fmt::format("sf2.assets.model(\"models/skin{}\")", i));
  std::string extras = scaffold.voice.empty() ? "" : fmt::format("    voice = {},\n", quoted(scaffold.voice));
  if (scaffold.is_imported)
    extras +=
        "    skeleton = \"Skeleton\",\n    items = { sf2.items.get(\"core:items/weapon/Fists\"), armor, helm },\n";
  return from_template("character.lua.in",
                       {{"equipment", scaffold.is_imported ? from_template("equipment.lua.in") : ""},
                        {"extras", extras},
                        {"skins", join(skins)}});
}

std::string move_list_script(const Scaffold& scaffold) {
  std::string modules;
  for (const std::string& name : scaffold.moves) modules += fmt::format("\n    require(\"moves.{}\"),", name);
  return from_template("move_list.lua.in",
                       {{"modules", modules.empty() ? "" : modules + "\n"},
                        {"decide", from_template("decide_in_turn.lua.in",
                                                 {{"during_pause", scaffold.is_imported ? "nil" : "\"wait\""}})},
                        {"template", "Standard"},
                        {"look", ""},
                        {"tactic_id", scaffold.is_imported ? "imported_motion" : "authored_preview"}});
}

}  // namespace

std::string from_template(std::string_view name,
                          std::initializer_list<std::pair<std::string_view, std::string>> values) {
  std::string text(embedded_file(name));
  for (const auto& [key, value] : values) text = replace_all(text, fmt::format("${{{}}}", key), value);
  return text;
}

FileSet write_scaffold(const Scaffold& scaffold) {
  const Manifest manifest{scaffold.id,          scaffold.title,          "1.0.0", {"Local author"}, "scripts/main.lua",
                          {"content.register"}, {{"core", ">=1.0 <2.0"}}};
  const Texts texts{{"title", {scaffold.title}},
                    {"zones/preview", {scaffold.title}},
                    {"fighter", {scaffold.title}},
                    {"description", {scaffold.description}}};
  return {{"mod.toml", write_manifest(manifest)},
          {"localizations/eng.toml", write_localization(texts)},
          {"scripts/character.lua", character_script(scaffold)},
          {"scripts/move_list.lua", move_list_script(scaffold)},
          {"scripts/main.lua",
           from_template("main.lua.in",
                         {{"arena", from_template("arena.lua.in")},
                          {"player", scaffold.playable ? "    player_character = character.warrior,\n" : ""}})}};
}

void add_model(FileSet& files, const std::string& name, std::string xml, bool modelz) {
  files[fmt::format("assets/models/{}.{}", name, modelz ? "modelz" : "xml")] = modelz ? gzip(xml) : std::move(xml);
}

std::string as_markdown_text(std::string_view text) {
  std::string result;
  for (const char c : to_utf8(code_points(text))) {
    if (contains("\\`*_[]<>&#|", {&c, 1})) result += '\\';
    result += static_cast<unsigned char>(c) < 0x20 ? ' ' : c;
  }
  return result;
}

}  // namespace charpipe::modfile
