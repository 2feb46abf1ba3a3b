#include "charpipe/validation/catalog.hpp"

#include <pugixml.hpp>

#include "charpipe/rig/archive.hpp"

namespace charpipe::validation {
namespace {

/// The lists of a checkout of the game, and the kinds of id that each defines.
constexpr std::pair<std::string_view, std::string_view> game_lists[] = {
    {"list.xml", "items/"},
    {"perks.xml", "perks/"},
    {"moves.xml", "moves/"},
    {"stages.xml", "zones/ battles/ fights/ warrior-templates/"}};

/// A zone's battles and their fights lie inside it, and their ids are the names on the way. An item's has its type.
void collect_names(const std::string& path, std::string_view kinds, std::set<std::string>& names) {
  const std::string bytes = read_file(path, 64 * mebibyte);
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size()); !result)
    refuse("xml.syntax"_code, {path, line_at(bytes, result.offset)}, result.description());
  for (const pugi::xpath_node& found : document.select_nodes("//*[@Name]")) {
    std::string id = found.node().attribute("Name").value();
    for (pugi::xml_node outer = found.node().parent(); kinds.starts_with("zones/") && !outer.empty();
         outer = outer.parent()) {
      if (const pugi::xml_attribute name = outer.attribute("Name")) id = fmt::format("{}/{}", name.value(), id);
    }
    if (const pugi::xml_attribute type = found.node().attribute("Type"); kinds == "items/" && !type.empty())
      id = fmt::format("{}/{}", type.value(), id);
    names.insert(lower(id));
  }
}

void add_game_file(const std::string& path, Catalog& catalog) {
  const std::string folded = "/" + lower(replace_all(path, "\\", "/")), name = lower(file_name(path));
  if (name == "models.tar.lz4") {
    for (const auto& member : rig::read_archive(read_file(path), path)) {
      if (lower(member.first).starts_with("models/"))
        catalog.names["gamedata/models/"].insert(lower(file_stem(member.first)));
    }
  }
  if (contains(folded, "/gamedata/animations/binary/") && name.ends_with(".bytes"))
    catalog.names["gamedata/animations/binary/"].insert(file_stem(name));
  for (const auto& [file, kinds] : game_lists) {
    if (name != file || !contains(folded, "/vanillaxml/")) continue;
    std::set<std::string> names;
    collect_names(path, kinds, names);
    for (const std::string_view kind : names.empty() ? std::vector<std::string_view>() : words(kinds))
      catalog.names[std::string(kind)].insert(names.begin(), names.end());
  }
}

}  // namespace

std::string game_root(const std::string& game) {
  if (!path_exists(game))
    cannot_run("file.missing"_code, {game}, "there is no such folder", "give --game the game's folder");
  const bool is_inside = is_folder(game) ? lower(file_name(game)) == "mods" : !rig::is_archive_path(game);
  return is_inside ? parent_folder(absolute_path(game)) : game;
}

Catalog read_catalog(const std::string& game) {
  const std::string root = game_root(game);
  Catalog catalog;
  if (!is_folder(root)) add_game_file(root, catalog);
  for (const FileEntry& entry : is_folder(root) ? list_files(root) : std::vector<FileEntry>()) {
    if (!entry.path.starts_with("Mods/")) add_game_file(join_path(root, entry.path), catalog);
  }
  if (is_folder(join_path(root, "Mods"))) catalog.mods_folder = join_path(root, "Mods");
  if (catalog.names.empty() && catalog.mods_folder.empty()) {
    cannot_run("file.missing"_code, {game},
               "this has neither the game's MODELS.tar.lz4, nor its lists, nor a Mods folder",
               "give --game the game's folder, or a checkout of it");
  }
  return catalog;
}

}  // namespace charpipe::validation
