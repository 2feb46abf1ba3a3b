#include "generated_files.hpp"

#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/move.hpp"

namespace charpipe::project {

std::optional<std::string> part_of(const std::string& path) {
  if (is_one_of(path,
                "mod.toml README.md CREDITS.md import.json localizations/eng.toml scripts/main.lua "
                "scripts/character.lua scripts/move_list.lua"))
    return "";
  if (path == "preview.png") return character_part;
  const std::size_t name_start = path.rfind('/') + 1, dot = std::min(path.find('.', name_start), path.size());
  const std::string folder = path.substr(0, name_start), name = path.substr(name_start, dot - name_start),
                    ending = path.substr(dot);
  if (folder == "assets/models/" && is_one_of(name, "body skin1 empty") && is_one_of(ending, ".xml .modelz"))
    return character_part;
  const bool is_clip =
      folder == moves::clip_stem("") && is_one_of(ending, ".bytes .rig.json .frames.json .retarget.json");
  const bool is_script = folder == "scripts/moves/" && ending == ".lua";
  if ((is_clip || is_script) && modfile::move_name_fault(name).empty()) return move_part(name);
  return std::nullopt;
}

}  // namespace charpipe::project
