#include "generated_files.hpp"

#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/move.hpp"

namespace charpipe::project {
namespace {

std::optional<std::string> own_part_of(const std::string& path) {
  if (is_one_of(path,
                "mod.toml README.md CREDITS.md import.json localizations/eng.toml scripts/main.lua "
                "scripts/character.lua scripts/move_list.lua"))
    return "";
  if (path == "preview.png") return character_part;
  if (path == "assets/textures/portrait.png") return portrait_part;
  if (path == "assets/sprites/portrait.asset") return "";
  const std::size_t name_start = path.rfind('/') + 1, dot = std::min(path.find('.', name_start), path.size());
  const std::string folder = path.substr(0, name_start), name = path.substr(name_start, dot - name_start),
                    ending = path.substr(dot);
  if (!modfile::move_name_fault(name).empty()) return std::nullopt;
  const bool is_model = is_one_of(ending, ".xml .modelz");
  if (folder == "assets/models/" && is_one_of(name, "body skin1 empty") && is_model) return character_part;
  if (folder == "assets/audio/boss/" && ending == ".wav") return sounds_part;
  if (folder == "assets/sprites/gear/" && ending == ".asset") return "";
  if ((is_one_of(folder, "assets/models/gear/ assets/models/worn/") && is_model) ||
      (folder == "assets/textures/gear/" && ending == ".png") || (folder == "gear/" && is_one_of(ending, ".png .json")))
    return gear_part(name);
  const bool is_clip =
      folder == moves::clip_stem("") && is_one_of(ending, ".bytes .rig.json .frames.json .retarget.json");
  if (is_clip || (folder == "scripts/moves/" && ending == ".lua")) return move_part(name);
  return std::nullopt;
}

/// Where a fighter's name goes: after assets/KIND/, after scripts/, or else first.
std::size_t rung_place(const std::string& path) {
  return path.starts_with("assets/")    ? path.find('/', path.find('/') + 1) + 1
         : path.starts_with("scripts/") ? path.find('/') + 1
                                        : 0;
}

}  // namespace

std::string rung_path(const std::string& name, const std::string& path) {
  return std::string(path).insert(rung_place(path), rung_part(name) + "/");
}

std::optional<std::string> part_of(const std::string& path) {
  const std::string mark = rung_part("");
  const std::size_t at = rung_place(path), name_end = path.find('/', at + mark.size());
  if (path.compare(at, mark.size(), mark) != 0 || name_end == std::string::npos) return own_part_of(path);
  const std::string name = path.substr(at + mark.size(), name_end - at - mark.size());
  const std::optional<std::string> own = own_part_of(path.substr(0, at) + path.substr(name_end + 1));
  return own && modfile::move_name_fault(name).empty() ? std::optional(rung_part(name)) : std::nullopt;
}

}  // namespace charpipe::project
