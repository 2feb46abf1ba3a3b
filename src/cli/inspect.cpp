// The game's own kinds of file; inspect_source.cpp has the rest.
#include "inspect.hpp"

#include "charpipe/inspect/game_files.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::cli {
namespace {

Json describe_document(const inspect::DocumentFacts& facts, Report& report) {
  const auto& [points, macros, centres, skinned] = facts.nodes_by_kind;
  report.say("  {}", facts.file);
  report.say("    {} ({} points, {} macro, {} centre of mass, {} skinned), {}, {}, {}{}", counted(facts.nodes, "node"),
             points, macros, centres, skinned, counted(facts.edges, "edge"), counted(facts.triangles, "triangle"),
             counted(facts.capsules, "capsule"),
             facts.has_rest_pose     ? fmt::format(", its own proportions in 3D, {}", counted(facts.springs, "spring"))
             : facts.has_proportions ? ", its own proportions"
                                     : "");
  return Json::object({{"file", facts.file},
                       {"nodes", facts.nodes},
                       {"skinned_nodes", skinned},
                       {"edges", facts.edges},
                       {"triangles", facts.triangles},
                       {"capsules", facts.capsules},
                       {"proportions", facts.has_proportions},
                       {"springs", facts.springs}});
}

void describe(const inspect::ModelFacts& facts, Report& report) {
  report.say("{}", facts.has_standard_points ? "A body with the standard 67 points"
                   : facts.is_body           ? "A body with points of its own"
                                             : "A skin or piece of equipment");
  report.result = describe_document(facts.document, report);
  report.result.set("kind", "model");
  report.result.set("is_body", facts.is_body);
  report.result.set("standard_points", facts.has_standard_points);
}

void describe(const inspect::ClipFacts& facts, Report& report) {
  report.result = Json::object({{"kind", "clip"},
                                {"frames", facts.samples},
                                {"nodes", facts.nodes},
                                {"mid_frames", facts.mid_frames},
                                {"seconds", rounded(facts.seconds, 4)},
                                {"sidecar", facts.has_sidecar}});
  report.say("A clip of {} for {}: {:.2f} s with mid_frames {}; {}", counted(facts.samples, "sample"),
             counted(facts.nodes, "node"), facts.seconds, facts.mid_frames,
             facts.has_sidecar ? "it has a sidecar" : "no sidecar");
  if (!facts.travel) return;
  report.result.set("travel", rounded(*facts.travel, 2));
  report.say("  the pelvis travels {:.0f} units ({:.2f} m) toward the opponent", *facts.travel,
             *facts.travel * rig::metres_per_unit);
}

void describe(const inspect::ArchiveFacts& facts, Report& report) {
  const rig::Equipment& equipment = facts.equipment;
  report.result = Json::object({{"kind", "archive"}, {"files", facts.files}, {"models", facts.models}});
  report.say("The game's model archive: {}, {}", counted(facts.files, "file"), counted(facts.models.size(), "model"));
  for (const std::string& name : facts.models) report.say("  {}", name);
  if (!equipment.measured) return;
  report.result.set("equipment_nodes",
                    Json::object({{"typical", equipment.typical_nodes}, {"heaviest", equipment.heaviest_nodes}}));
  report.say("Equipment adds {} nodes typically and {} at most, which leaves {} for skins", equipment.typical_nodes,
             equipment.heaviest_nodes, facts.nodes_left_for_skins);
}

void describe(const inspect::ModFacts& facts, Report& report) {
  const modfile::Manifest& manifest = facts.manifest;
  report.say("The mod {} {}: {}, by {}", manifest.id, manifest.version, manifest.name, join(manifest.authors));
  Json warriors = Json::array(), moves = Json::array(), assets = Json::object();
  for (const inspect::ModFacts::Fighter& fighter : facts.fighters) {
    report.say("Fighter {}: {} of {} nodes", fighter.id, fighter.nodes, rig::most_nodes);
    Json documents;
    for (const inspect::DocumentFacts& document : fighter.documents)
      documents.push(describe_document(document, report));
    warriors.push(Json::object({{"id", fighter.id}, {"nodes", fighter.nodes}, {"models", documents}}));
  }
  for (const inspect::ModFacts::Move& move : facts.moves) {
    moves.push(Json::object({{"id", move.id},
                             {"type", move.type},
                             {"keys", move.keys},
                             {"animation", move.animation},
                             {"frames", move.samples}}));
    report.say("Move {}: {} on {}, {}", move.id, move.type, move.keys.empty() ? "no control" : move.keys,
               counted(move.samples, "sample"));
  }
  for (const auto& [id, kind] : facts.asset_kinds) assets.set(id, kind);
  report.result = Json::object({{"kind", "mod"},
                                {"id", manifest.id},
                                {"name", manifest.name},
                                {"version", manifest.version},
                                {"authors", manifest.authors},
                                {"warriors", warriors},
                                {"moves", moves},
                                {"assets", assets},
                                {"errors", facts.errors},
                                {"warnings", facts.warnings}});
  report.say("{}; charpipe validate finds {} and {}", counted(assets.size(), "asset"), counted(facts.errors, "error"),
             counted(facts.warnings, "warning"));
}

void run_inspect(const Arguments& arguments, Report& report) {
  using moves::InputKind;
  const std::string path = report.subject = arguments.required("--source");
  switch (moves::identify(path)) {
    case InputKind::archive:
    case InputKind::other_folder:
      if (const std::string archive = rig::find_archive(path); !archive.empty())
        return describe(inspect::inspect_archive(archive), report);
      [[fallthrough]];
    case InputKind::mod_folder:
    case InputKind::mod_zip:
      return describe(inspect::inspect_mod(path), report);
    case InputKind::game_model:
      return describe(inspect::inspect_model(path, arguments.text("--rig"), report.diagnostics), report);
    case InputKind::clip:
      return describe(inspect::inspect_clip(path, arguments.integer("--mid-frames", 0, rig::most_mid_frames)), report);
    case InputKind::built_in_move:
    case InputKind::keyed_move:
    case InputKind::sampled_points:
    case InputKind::capture:
    case InputKind::video:
    case InputKind::landmarks:
      return inspect_take(path, arguments, report);
    case InputKind::editor_scene:
    case InputKind::character_scene:
    case InputKind::bare_mesh:
    case InputKind::unknown:
      return arguments.has("--action") ? inspect_take(path, arguments, report)
                                       : inspect_source(path, arguments, report);
  }
}

}  // namespace

Command inspect_command() {
  return {
      "inspect",
      "Say what a file holds and what charpipe would make of it",
      {{"FILE,--source", "FILE",
        "A character, a take, a video, a game model or clip, the game's archive, or a mod's folder or ZIP"},
       {"--action", "NAME", "One of the file's animations, to list its strikes"},
       {"--armature", "NAME", "A character or take: which skeleton or subject"},
       {"--character", "NAME", "A pack: which of its characters"},
       {"--skeleton", "FILE", "A VMD or AMC: the model or ASF to play it on"},
       {"--mapping", "FILE", "A character or take: roles or markers to try"},
       {"--auto-rig", "", "A character: as if it had no skeleton"},
       {"--joints", "FILE", "A bare mesh: joint hints to try"},
       {"--grow-cloth", "", "A character: with the spring bones that would be grown"},
       {"--fps", "RATE", "A take: its frame rate, if the file has it wrong"},
       {"--reference-frame", "N", "A take: a frame in which the performer stands straight"},
       {"--person", "N", "A video: whom to follow"},
       {"--slow-motion", "X", "A video: how many times slower than life it plays"},
       {"--mid-frames", "N", "A clip: its ticks between samples"},
       rig_option,
       blender_option,
       outside_option},
      {"inspect hero.fbx", "inspect karate.bvh", "inspect hero.fbx --action Punch", "inspect local.ninja.zip --json"},
      run_inspect};
}

}  // namespace charpipe::cli
