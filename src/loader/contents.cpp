#include "charpipe/loader/contents.hpp"

#include "api_table.hpp"
#include "charpipe/modfile/ids.hpp"
#include "lua_sandbox.hpp"

namespace charpipe::loader {
namespace {

std::string asset_kind(std::string_view id, std::string_view extension) {
  if (is_one_of(extension, ".xml .modelz") && id.starts_with("models/")) return "model";
  if (extension == ".asset") return "sprite";
  if (extension == ".png") return "texture";
  if (extension == ".wav") return "audio";
  return is_one_of(extension, ".xml .toml .json .txt .lua") ? "text" : "binary";
}

void index_asset(const FileEntry& entry, Contents& contents, Diagnostics& diagnostics) {
  const std::string_view top = split(entry.path, '/')[0];
  const Place place{contents.tree.label(entry.path)};
  constexpr std::string_view indexed = "scripts assets localizations movesets weapons";
  if (!is_one_of(top, indexed)) {
    if (is_one_of(lower(top), indexed))
      diagnostics.error("asset.folder-case"_code, {contents.tree.label(std::string(top))},
                        "the game finds this folder only where file names ignore case");
    return;
  }
  if (entry.is_link) return diagnostics.error("asset.link"_code, place, "this is a link, not a file");
  if (top == entry.path) return;
  if (is_one_of(top, "movesets weapons"))
    diagnostics.note("mod.not-checked"_code, {contents.tree.label(std::string(top))},
                     "the data files in this folder were not checked");
  const std::string path = lower(entry.path.substr(top == "assets" ? top.size() + 1 : 0));
  const std::size_t name_start = path.rfind('/') + 1, dot = path.rfind('.');
  if (dot == std::string::npos || dot <= name_start || dot + 1 == path.size()) {
    return diagnostics.error("asset.name"_code, place,
                             dot == name_start ? "the game cannot index a file with nothing before its extension"
                                               : "the game cannot index a file with no extension");
  }
  const std::string id = path.substr(0, dot), extension = path.substr(dot);
  if (const std::string fault = modfile::asset_path_fault(id); !fault.empty())
    return diagnostics.error("asset.name"_code, place, "this name makes no valid asset id: " + fault);
  if (is_one_of(extension, ".ogg .mp3"))
    return diagnostics.error("asset.audio-format"_code, place, "the game refuses a mod that holds .ogg or .mp3 files");
  const auto [existing, added] = contents.assets.try_emplace(id, Asset{entry.path, asset_kind(id, extension)});
  if (!added)
    diagnostics.error("asset.clash"_code, place,
                      fmt::format("this and {} both have the id '{}'", existing->second.path, id));
}

/// Each with its file.
using TextsByLanguage = std::map<std::string, std::pair<std::string, modfile::Texts>>;

TextsByLanguage read_texts(Contents& contents, Diagnostics& diagnostics) {
  TextsByLanguage languages;
  for (const auto& entry : contents.assets) {
    const std::string &path = entry.second.path, file = contents.tree.label(path);
    if (!path.starts_with("localizations/") || file_extension(path) != ".toml") continue;
    const std::string language = entry.first.substr(entry.first.find('/') + 1);
    if (!is_lower_alphanumeric(language, "_-")) {
      diagnostics.error("localization.file"_code, {file},
                        contains(language, "/") ? "texts may not be in a subfolder"
                                                : "a language's name may hold only a-z, 0-9, '_' and '-'");
      continue;
    }
    attempt(diagnostics, [&] {
      languages[language] = {file,
                             modfile::parse_localization(contents.tree.read(path, 4 * mebibyte), file, diagnostics)};
    });
  }
  const modfile::Texts& english = languages["eng"].second;
  for (const auto& language : languages) {
    for (const auto& [key, text] : language.second.second) {
      contents.text_keys.insert(key);
      if (!english.contains(key))
        diagnostics.error("localization.fallback"_code, {language.second.first, text.line, key},
                          "this key is not in localizations/eng.toml");
    }
  }
  return languages;
}

void check_registered_texts(const Contents& contents, const TextsByLanguage& files, Diagnostics& diagnostics) {
  const auto key_of = [](const Registration* text) { return modfile::normalized_path(text->fields["id"].text()); };
  std::set<std::string> english = contents.text_keys;
  for (const Registration* text : contents.all("localization")) {
    const std::string language = lower(trim(text->fields["language"].text()));
    if (language == "eng" || !text->fields["language"].is_string()) english.insert(key_of(text));
    if (const auto file = files.find(language); file != files.end() && file->second.second.contains(key_of(text)))
      diagnostics.error("localization.duplicate"_code, text->place,
                        fmt::format("'{}' is in localizations/{}.toml too", key_of(text), language));
  }
  for (const Registration* text : contents.all("localization")) {
    if (contents.is_whole && text->fields["id"].is_string() && !english.contains(key_of(text)))
      diagnostics.error("localization.fallback"_code, text->place,
                        fmt::format("'{}' has no English text", key_of(text)),
                        "register it with language = \"eng\" too");
  }
}

}  // namespace

const std::string& handle_kind(const Json& value) { return value["$kind"].text(); }
const std::string& handle_id(const Json& value) { return value.is_string() ? value.text() : value["$id"].text(); }

const Asset* Contents::find_asset(const Json& reference) const {
  std::string id = modfile::normalized_path(handle_id(reference));
  if (id.starts_with(lower(manifest.id) + ":")) id.erase(0, manifest.id.size() + 1);
  const auto found = assets.find(id);
  return found == assets.end() ? nullptr : &found->second;
}

const Registration* Contents::find(const std::string& qualified_id) const {
  for (const Registration& registration : registrations) {
    if (registration.id == qualified_id && !qualified_id.empty()) return &registration;
  }
  return nullptr;
}

std::vector<const Registration*> Contents::all(std::string_view kind) const {
  std::vector<const Registration*> found;
  for (const Registration& registration : registrations) {
    if (registration.kind == kind) found.push_back(&registration);
  }
  return found;
}

void check_installable(const modfile::Tree& tree, const modfile::Manifest& manifest, Diagnostics& diagnostics) {
  const std::string file = tree.label("mod.toml");
  if (const std::string fault = modfile::zip_path_fault(manifest.id);
      modfile::mod_id_fault(manifest.id).empty() && !fault.empty()) {
    diagnostics.error("mod.id"_code, {file, 0, "id"}, "the installer cannot make a folder of this id: " + fault);
  }
  for (const FileEntry& entry : tree.entries) {
    if (entry.path == manifest.entrypoint || lower(entry.path) != manifest.entrypoint) continue;
    diagnostics.error(
        "manifest.entrypoint"_code, {file, 0, "entrypoint"},
        fmt::format("the installer looks for {} in lower case, but the file is {}", manifest.entrypoint, entry.path));
  }
}

Contents read_contents(modfile::Tree tree, Diagnostics& diagnostics) {
  Contents contents{std::move(tree)};
  const std::string file = contents.tree.label("mod.toml");
  if (contents.tree.find("mod.toml") == nullptr)
    refuse("mod.no-manifest"_code, {contents.tree.root}, "there is no mod.toml here, so this is not a mod");
  contents.manifest = modfile::parse_manifest(contents.tree.read("mod.toml", mebibyte), file, diagnostics);
  const modfile::Manifest& manifest = contents.manifest;
  const bool from_zip = contents.tree.folder_name.empty();
  if (from_zip) check_installable(contents.tree, manifest, diagnostics);
  if (!from_zip && !manifest.id.empty() && contents.tree.folder_name != manifest.id) {
    diagnostics.error(
        "mod.folder-name"_code, {file, 0, "id"},
        fmt::format("the id is '{}' but the folder is called '{}'", manifest.id, contents.tree.folder_name));
  }
  for (const FileEntry& entry : contents.tree.entries) index_asset(entry, contents, diagnostics);
  const TextsByLanguage file_texts = read_texts(contents, diagnostics);
  if (manifest.entrypoint.empty()) {
    if (contents.assets.contains("scripts/main") && !diagnostics.has("manifest.entrypoint")) {
      diagnostics.warning("manifest.no-entrypoint"_code, {file},
                          "the mod has scripts/main.lua but names no entrypoint, so it never runs");
    }
    return contents;
  }

  const Asset* script = contents.find_asset(with_extension(manifest.entrypoint, ""));
  if (script == nullptr || lower(script->path) != manifest.entrypoint) {
    diagnostics.error("manifest.entrypoint"_code, {file, 0, "entrypoint"},
                      fmt::format("there is no file {}", manifest.entrypoint));
    contents.is_whole = contents.loads = false;
    return contents;
  }
  run_entrypoint(contents, diagnostics);
  check_registered_texts(contents, file_texts, diagnostics);
  return contents;
}

void read_api_table() { api::table(); }

}  // namespace charpipe::loader
