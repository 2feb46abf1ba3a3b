// charpipe 0.1 took a move's settings as JSON, and had a function for each kind of input.
#include "charpipe/mod/authored.hpp"
#include "charpipe/mod/build.hpp"
#include "charpipe/mod/exports.hpp"

namespace charpipe::mod {

bool is_keyed_source(const std::string& source) { return is_keyed(moves::identify(source)); }
bool is_scene_path(const std::string& path) { return moves::identify(path) == moves::InputKind::editor_scene; }

LoadedTake load_take(const Json& settings, const rig::Model& body, Sources& sources, Diagnostics& diagnostics) {
  moves::LoadedTake loaded = moves::load_take(moves::parse_move_settings(settings), body, sources, diagnostics);
  return {moves::settings_json(loaded.settings),
          loaded.format,
          std::move(loaded.take),
          std::move(loaded.bound),
          loaded.credit,
          loaded.inputs};
}

MadeMove make_move(const std::string& name, const Json& settings, const rig::Rig& rig, Sources& sources,
                   Diagnostics& diagnostics) {
  return moves::make_move(name, moves::parse_move_settings(settings), rig, sources, diagnostics);
}

Built add_move(const std::string& folder, const std::string& name, const Json& settings, bool force,
               const source::LoadOptions& load, Diagnostics& diagnostics) {
  return project::add_move(folder, name, moves::parse_move_settings(settings), force, load, diagnostics);
}

std::vector<ExportedClip> load_clips(const Json& settings, const rig::Rig& rig, Sources& sources,
                                     Diagnostics& diagnostics) {
  return convert::load_clips(moves::parse_move_settings(settings), rig, sources, diagnostics);
}

ExportedCharacter export_character(const CharacterExport& request, const source::LoadOptions& load,
                                   Diagnostics& diagnostics) {
  return convert::export_character({request.source, request.options, request.clips,
                                    moves::parse_move_settings(request.settings), request.own_animations},
                                   load, diagnostics);
}

}  // namespace charpipe::mod
