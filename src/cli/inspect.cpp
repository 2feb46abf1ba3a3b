// The game's own kinds of file; inspect_source.cpp has the rest.
#include "inspect.hpp"

#include "charpipe/rig/skeleton.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::cli {
namespace {

Json describe_document(const rig::Model& model, int index, Report& report) {
  const rig::Document& document = model.documents[index];
  std::array<int, 4> kinds{};
  for (int node = document.first_node; node < model.end_node(index); ++node)
    ++kinds[static_cast<int>(model.nodes[node].kind)];
  const int nodes = model.end_node(index) - document.first_node, edges = model.end_edge(index) - document.first_edge;
  const std::size_t springs = document.rest ? document.rest->springs.size() : 0;
  report.say("  {}", document.file);
  report.say("    {} ({} points, {} macro, {} centre of mass, {} skinned), {}, {}, {}{}", counted(nodes, "node"),
             kinds[0], kinds[1], kinds[2], kinds[3], counted(edges, "edge"),
             counted(document.triangles.size(), "triangle"), counted(document.capsules.size(), "capsule"),
             document.rest          ? fmt::format(", its own proportions in 3D, {}", counted(springs, "spring"))
             : document.proportions ? ", its own proportions"
                                    : "");
  return Json::object({{"file", document.file},
                       {"nodes", nodes},
                       {"skinned_nodes", kinds[3]},
                       {"edges", edges},
                       {"triangles", document.triangles.size()},
                       {"capsules", document.capsules.size()},
                       {"proportions", document.proportions.has_value()},
                       {"springs", springs}});
}

void inspect_model(const std::string& path, const Arguments& arguments, Report& report) {
  // A body stands alone. Anything else needs one under it, and is a skin if it keeps the strict rules, else equipment.
  const std::string xml = rig::read_model_file(path, report.diagnostics);
  const rig::Model body = rig::load_rig(arguments.text("--rig"), report.diagnostics).model;
  rig::Model model;
  Diagnostics faults;
  rig::read_document(model, xml, path, rig::Strictness::authored, faults);
  const bool is_body = !faults.has_errors() || model.find_node("NPivot") >= 0;
  bool is_equipment = false;
  if (!is_body) {
    rig::read_document(model = body, xml, path, rig::Strictness::authored, faults = {});
    is_equipment = faults.has_errors() && !contains(xml, "SkinnedNode");
  }
  if (is_equipment) rig::read_document(model = body, xml, path, rig::Strictness::equipment, faults = {});
  report.diagnostics.absorb(faults);
  const bool standard = is_body && rig::has_standard_points(model);
  report.say("{}", standard  ? "A body with the standard 67 points"
                   : is_body ? "A body with points of its own"
                             : "A skin or piece of equipment");
  report.result = describe_document(model, size_of(model.documents) - 1, report);
  report.result.set("kind", "model");
  report.result.set("is_body", is_body);
  report.result.set("standard_points", standard);
}

void inspect_clip(const std::string& path, const Arguments& arguments, Report& report) {
  const rig::Clip clip = rig::read_clip_file(path);
  const std::string sidecar = rig::sidecar_path(path);
  const int stated = rig::read_sidecar_of(path)["mid_frames"].integer(0);
  const int mid_frames = arguments.integer("--mid-frames", 0, rig::most_mid_frames).value_or(stated);
  const double seconds = clip.sample_count() * (mid_frames + 1.0) / rig::ticks_per_second;
  report.result = Json::object({{"kind", "clip"},
                                {"frames", clip.sample_count()},
                                {"nodes", clip.node_count()},
                                {"mid_frames", mid_frames},
                                {"seconds", rounded(seconds, 4)},
                                {"sidecar", path_exists(sidecar)}});
  report.say("A clip of {} for {}: {:.2f} s with mid_frames {}; {}", counted(clip.sample_count(), "sample"),
             counted(clip.node_count(), "node"), seconds, mid_frames,
             path_exists(sidecar) ? "it has a sidecar" : "no sidecar");
  if (clip.node_count() != rig::point::count) return;
  const Vec3 travel = clip.at(clip.sample_count() - 1, rig::point::pivot) - clip.at(0, rig::point::pivot);
  report.result.set("travel", rounded(travel.x, 2));
  report.say("  the pelvis travels {:.0f} units ({:.2f} m) toward the opponent", travel.x,
             travel.x * rig::metres_per_unit);
}

void inspect_archive(const std::string& path, Report& report) {
  const FileSet members = rig::read_archive(read_file(path), path);
  const rig::Equipment equipment = rig::measure_equipment(members);
  Strings models;
  for (const auto& member : members) {
    if (member.first.starts_with("models/")) models.push_back(file_stem(member.first));
  }
  report.result = Json::object({{"kind", "archive"}, {"files", members.size()}, {"models", models}});
  report.say("The game's model archive: {}, {}", counted(members.size(), "file"), counted(models.size(), "model"));
  for (const std::string& name : models) report.say("  {}", name);
  if (!equipment.measured) return;
  report.result.set("equipment_nodes",
                    Json::object({{"typical", equipment.typical_nodes}, {"heaviest", equipment.heaviest_nodes}}));
  report.say("Equipment adds {} nodes typically and {} at most, which leaves {} for skins", equipment.typical_nodes,
             equipment.heaviest_nodes, rig::most_nodes - rig::point::count - equipment.heaviest_nodes);
}

void inspect_mod(const std::string& path, Report& report) {
  Diagnostics found;
  const validation::CheckedMod checked = validation::validate_mod(modfile::open_tree(path, found), {}, found);
  const modfile::Manifest& manifest = checked.contents.manifest;
  report.say("The mod {} {}: {}, by {}", manifest.id, manifest.version, manifest.name, join(manifest.authors));
  Json warriors = Json::array(), moves = Json::array(), assets = Json::object();
  for (const validation::Fighter& fighter : checked.fighters) {
    report.say("Fighter {}: {} of {} nodes", fighter.id, fighter.rig->model.nodes.size(), rig::most_nodes);
    Json documents;
    for (int i = 0; i < size_of(fighter.rig->model.documents); ++i)
      documents.push(describe_document(fighter.rig->model, i, report));
    warriors.push(
        Json::object({{"id", fighter.id}, {"nodes", fighter.rig->model.nodes.size()}, {"models", documents}}));
  }
  for (const loader::RegisteredMove& move : checked.moves()) {
    const rig::Clip* clip = checked.clip_of(move);
    const int samples = clip == nullptr ? 0 : clip->sample_count();
    moves.push(Json::object({{"id", move.fields["id"].text()},
                             {"type", move.fields["type"].text()},
                             {"keys", move.keys},
                             {"animation", loader::handle_id(move.fields["animation"])},
                             {"frames", samples}}));
    report.say("Move {}: {} on {}, {}", move.fields["id"].text(), move.fields["type"].text(),
               move.keys.empty() ? "no control" : move.keys, counted(samples, "sample"));
  }
  for (const auto& [id, asset] : checked.contents.assets) assets.set(id, asset.kind);
  report.result = Json::object({{"kind", "mod"},
                                {"id", manifest.id},
                                {"name", manifest.name},
                                {"version", manifest.version},
                                {"authors", manifest.authors},
                                {"warriors", warriors},
                                {"moves", moves},
                                {"assets", assets},
                                {"errors", found.count(Severity::error)},
                                {"warnings", found.count(Severity::warning)}});
  report.say("{}; charpipe validate finds {} and {}", counted(assets.size(), "asset"),
             counted(found.count(Severity::error), "error"), counted(found.count(Severity::warning), "warning"));
}

void run(const Arguments& arguments, Report& report) {
  const std::string path = report.subject = arguments.required("--source"), extension = file_extension(path);
  const std::string archive = path_exists(join_path(path, "mod.toml")) ? "" : rig::find_archive(path);
  if (!archive.empty()) return inspect_archive(archive, report);
  if (is_folder(path) || modfile::is_zip_path(path)) return inspect_mod(path, report);
  if (is_one_of(extension, ".xml .modelz")) return inspect_model(path, arguments, report);
  if (extension == ".bytes") return inspect_clip(path, arguments, report);
  inspect_source(path, arguments, report);
}

}  // namespace

Command inspect_command() {
  return {
      "inspect",
      "Say what a file holds and what charpipe would make of it",
      {{"FILE,--source", "FILE",
        "A character, a take, a game model or clip, the game's archive, or a mod's folder or ZIP"},
       {"--action", "NAME", "One of the file's animations, to list its strikes"},
       {"--armature", "NAME", "A character or take: which skeleton or subject"},
       {"--mapping", "FILE", "A character or take: roles or markers to try"},
       {"--auto-rig", "", "A character: as if it had no skeleton"},
       {"--joints", "FILE", "A bare mesh: joint hints to try"},
       {"--grow-cloth", "", "A character: with the spring bones that would be grown"},
       {"--fps", "RATE", "A take: its frame rate, if the file has it wrong"},
       {"--reference-frame", "N", "A take: a frame in which the performer stands straight"},
       {"--mid-frames", "N", "A clip: its ticks between samples"},
       rig_option,
       blender_option,
       outside_option},
      {"inspect hero.fbx", "inspect karate.bvh", "inspect hero.fbx --action Punch", "inspect local.ninja.zip --json"},
      run};
}

}  // namespace charpipe::cli
