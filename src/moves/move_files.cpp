// What is written for a move.
#include "charpipe/base/embedded.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/reports.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "move_parts.hpp"

namespace charpipe::moves {

std::string frames_json(const rig::Clip& clip, const rig::Model& body) {
  return rig::write_frames_json(body.body_node_names(), clip.poses(), rig::ticks_per_second);
}

Json move_report(const MadeMove& move, const LoadedTake& loaded, const motion::Motion& motion) {
  const motion::Take& take = loaded.take;
  const Json settings = settings_json(loaded.settings);
  const MoveScript& script = move.script;
  Json hits = Json::array(), times = Json::array();
  for (const motion::Blow& blow : motion.blows) {
    hits.push(Json::object({{"frame", blow.frame},
                            {"time", rounded(blow.frame / rig::ticks_per_second, 4)},
                            {"source_time", rounded(blow.strike.seconds, 4)},
                            {"limb", to_string(blow.strike.limb)},
                            {"kind", to_string(blow.strike.technique)}}));
  }
  for (const double seconds : motion.source_seconds) times.push(rounded(seconds, 4));
  const auto name_of = [](const Json& path) { return path.is_string() ? Json(file_name(path.text())) : Json(); };
  Json report =
      Json::object({{"version", 1},
                    {"tool", fmt::format("charpipe {}", version())},
                    {"name", script.id},
                    {"control", join(script.controls, "+")},
                    {"source", name_of(settings["source"])},
                    {"source_format", loaded.format},
                    {"action", take.action},
                    {"source_fps", rounded(take.source_rate, 4)},
                    {"from", times[0]},
                    {"to", times[times.size() - 1]},
                    {"scale", rounded(take.units_per_source_unit, 6)},
                    {"rest_floor", rounded(take.source_floor, 6)},
                    {"calibration_frame", take.dropped_calibration_frame},
                    {loaded.bound ? "bindings" : "mapping", take.mapping},
                    {"settings", overlaid(settings, Json::object({{"source", {}},
                                                                  {"mapping", {}},
                                                                  {"guard", name_of(settings["guard"])},
                                                                  {"stance", name_of(settings["stance"])},
                                                                  {"upper_body", name_of(settings["upper_body"])},
                                                                  {"additive", name_of(settings["additive"])},
                                                                  {"skeleton", name_of(settings["skeleton"])}}))
                                     .sorted()},
                    {"hits", hits},
                    {"damage", script.hurts() ? settings["damage"] : Json()},
                    {"priority", script.effective_priority()}});
  describe_playback(move, report);
  if (loaded.settings.role) report.set("role", *loaded.settings.role);
  if (loaded.settings.game_effects) report.set("mirrored", move.is_mirrored);
  if (!script.after.empty()) report.set("after", script.after);
  if (script.weapon) report.set("weapon", script.weapon->subtype);
  if (!script.like.empty()) report.set("like", script.like);
  if (!script.hit_move.empty()) report.set("hit_move", script.hit_move);
  if (!motion.poses.empty())
    report.set("travel", rounded((motion.poses.back()[rig::point::pivot] - motion.poses[0][rig::point::pivot]).x, 1));
  report.set("checks", to_json(move.measures));
  report.set("declared_credit", Json::object({{"author", loaded.credit.author}, {"licence", loaded.credit.licence}}));
  report.set("limitations", Strings{"Not verified in a running game."});
  report.set("source_seconds", times);
  return report;
}

FileSet clip_files(const MadeMove& move, const rig::Rig& rig, const std::string& path) {
  FileSet files;
  const std::string& bytes = files[path] = move.clip.encode();
  files[rig::sidecar_path(path)] =
      rig::write_sidecar(rig, bytes, {move.script.mid_frames, "", rig::sidecar_extras(sidecar_for(move))});
  return files;
}

std::string clip_stem(const std::string& name) { return "assets/animations/" + name; }

FileSet files_in_a_mod(const MadeMove& made, const rig::Rig& rig) {
  const MadeMove move = at_game_rate(made);
  const std::string stem = clip_stem(move.script.id);
  FileSet files = clip_files(move, rig, stem + ".bytes");
  files[stem + ".frames.json"] = frames_json(move.full_rate_clip.value_or(move.clip), rig.model);
  files[stem + ".retarget.json"] = move.report.dump(2) + "\n";
  files[move_script_path(move.script.id)] = write_move_script(move.script);
  return files;
}

}  // namespace charpipe::moves
