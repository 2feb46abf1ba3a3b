// What kind of thing a path that a user gave names. Nothing else tells inputs apart by their extensions.
#pragma once

#include <string>
#include <string_view>

namespace charpipe::moves {

/// A source that starts with this is one of charpipe's own keyed moves, not a file.
inline constexpr std::string_view builtin_prefix = "builtin:";

enum class InputKind {
  built_in_move,
  keyed_move,
  sampled_points,   ///< Any other .json.
  clip,             ///< The game's .bytes.
  capture,          ///< Motion with no mesh.
  editor_scene,     ///< It may hold a character, takes or an authoring scene.
  character_scene,  ///< It may hold a character or takes.
  bare_mesh,
  game_model,
  archive,
  mod_folder,
  mod_zip,
  other_folder,
  unknown,  ///< Its content may still tell `source` what it is.
  video,
  landmarks  ///< What a tracker saw in a video.
};

/// The path need not exist. Only a .json or a .zip is opened.
InputKind identify(const std::string& path);

constexpr bool is_keyed(InputKind kind) { return kind == InputKind::built_in_move || kind == InputKind::keyed_move; }
/// Already on the game's points.
constexpr bool is_native(InputKind kind) { return kind == InputKind::clip || kind == InputKind::sampled_points; }
constexpr bool is_footage(InputKind kind) { return kind == InputKind::video || kind == InputKind::landmarks; }
/// It is read as a scene, which can have several actions.
constexpr bool has_actions(InputKind kind) { return !is_keyed(kind) && !is_native(kind) && !is_footage(kind); }
/// It holds motion and nothing else.
constexpr bool is_only_motion(InputKind kind) {
  return is_keyed(kind) || is_native(kind) || is_footage(kind) || kind == InputKind::capture;
}
constexpr bool may_hold_motion(InputKind kind) {
  return is_only_motion(kind) || kind == InputKind::editor_scene || kind == InputKind::character_scene;
}
constexpr bool may_hold_character(InputKind kind) {
  return kind == InputKind::editor_scene || kind == InputKind::character_scene || kind == InputKind::bare_mesh;
}

/// "jab", for "builtin:jab" as for "moves/jab.json".
std::string input_stem(const std::string& path);

}  // namespace charpipe::moves
