#include "character_files.hpp"

#include "charpipe/base/embedded.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/skin/evaluator.hpp"

namespace charpipe::project {
namespace {

Json mesh_rows(const Imported& imported) {
  const std::vector<fit::SurfaceReport>& surfaces = imported.character.surfaces;
  const fit::SkinMesh& mesh = imported.reduction.mesh;
  std::vector<int> vertices(surfaces.size()), triangles(surfaces.size());
  for (const int surface : mesh.surfaces) ++vertices[surface];
  for (const source::Face& face : mesh.faces) ++triangles[mesh.surfaces[face[0]]];
  Json rows = Json::array();
  for (int i = 0; i < size_of(surfaces); ++i) {
    const fit::SurfaceReport& surface = surfaces[i];
    rows.push(!surface.skipped.empty()
                  ? Json::object({{"name", surface.name}, {"skipped", surface.skipped}, {"material", surface.material}})
                  : Json::object({{"name", surface.name},
                                  {"source_vertices", surface.source_vertices},
                                  {"vertices", vertices[i]},
                                  {"triangles", triangles[i]},
                                  {"specks_removed", surface.specks_removed},
                                  {"material", surface.material},
                                  {"class", to_string(surface.kind)}}));
  }
  return rows;
}

Json fidelity_report(const fit::Fidelity& fidelity) {
  return Json::object({{"overlap", rounded(fidelity.mean_overlap, 5)},
                       {"worst_overlap", rounded(fidelity.worst_overlap, 5)},
                       {"worst_outline_distance", rounded(fidelity.worst_distance, 2)},
                       {"worst_pose", motion::stock_poses()[fidelity.worst_pose].name}});
}

std::vector<std::pair<std::string, std::string>> credit_lines(const Imported& imported) {
  const source::Credit& declared = imported.scene.credit;
  std::vector<std::pair<std::string, std::string>> all{{"credit", imported.recipe.credit},
                                                       {"licence", imported.recipe.licence},
                                                       {"declared_title", declared.title},
                                                       {"declared_author", declared.author},
                                                       {"declared_licence", declared.licence}};
  std::erase_if(all, [](const auto& line) { return line.second.empty(); });
  return all;
}

void draw_joints(const fit::Character& character, const Mat3& view, render::Cell& cell) {
  render::Layer bones{{}, render::rgb(0xfff4d6)}, joints{{}, render::rgb(0xd62f1f)};
  for (const int index : character.roles.bones) {
    const anatomy::Bone& bone = character.armature.bones[index];
    const bool is_root = index == character.roles[anatomy::role::pelvis];
    const auto ends = render::project(
        std::array{bone.position, is_root ? bone.position : character.armature.bones[bone.parent].position}, view);
    render::add_capsule(bones.contours, ends[0], ends[1], 0.7);
    render::add_capsule(joints.contours, ends[0], ends[0], 2.4);
  }
  cell.layers.insert(cell.layers.end(), {bones, joints});
}

}  // namespace

Json import_report(const Imported& imported, const std::string& source_digest, const std::string& rig_digest) {
  const fit::Character& character = imported.character;
  Json mapping, reasons, inherited = Json::object(), credits = Json::object();
  for (int index = 0; index < anatomy::role::count; ++index) {
    if (character.roles[index] < 0) continue;
    mapping.set(anatomy::role_name(index), character.armature.bones[character.roles[index]].name);
    reasons.set(anatomy::role_name(index), character.roles.reasons[index]);
  }
  for (const auto& [bone, followed] : character.inherited_bones) inherited.set(bone, followed);
  for (const auto& [key, value] : credit_lines(imported)) credits.set(key, value);
  return Json::object(
      {{"version", 1},
       {"source_sha256", source_digest},
       {"rig_sha256", rig_digest},
       {"blender", imported.scene.format == "Blender" ? "used only to read the source" : "not used"},
       {"armature", character.armature.name},
       {"mapping", mapping},
       {"mapping_method", character.roles.method},
       {"mapping_notes", character.roles.notes},
       {"repaired_vertices", character.repaired_vertices},
       {"warrior", imported.recipe.id + ":warriors/authored_character"},
       {"voice", imported.recipe.voice},
       {"max_vertices", imported.recipe.reduction.max_vertices.value_or(fit::default_vertex_cap)},
       {"inherited_bones", inherited},
       {"meshes", mesh_rows(imported)},
       {"clips", Json::array()},
       {"combat", "The game's own unarmed moves, hit shapes and reach, on the standard skeleton."},
       {"renderer", "A flat silhouette of the mesh posed in 3D, blended by dual quaternions."},
       {"limitations", Strings{"Not verified in a running game.", "Of textures, only the clear parts are used.",
                               "Springs do not collide with the body."}},
       {"tool", fmt::format("charpipe {}", version())},
       {"verdict", imported.doubts.empty() ? "good" : "doubtful"},
       {"reasons", imported.doubts},
       {"proportions", character.proportions},
       {"limb_clearance", rounded(character.limb_clearance, 2)},
       {"source_format", imported.scene.format},
       {"source_pose", character.armature.uses_bind_pose ? "bind" : "stored"},
       {"mapping_reasons", reasons},
       {"auto_rig", imported.completion.fitting ? fit::to_json(*imported.completion.fitting) : Json()},
       {"grown_chains", imported.completion.grown_chains},
       {"synthesised_roles", character.synthesised_roles},
       {"fingers", Json::object({{"left", character.fingers[rig::left]}, {"right", character.fingers[rig::right]}})},
       {"springs", character.spring_bones},
       {"welded_vertices", character.welded_vertices},
       {"full_vertices", character.mesh.vertex_count()},
       {"vertices", imported.reduction.mesh.vertex_count()},
       {"triangles", imported.reduction.mesh.faces.size()},
       {"fidelity", fidelity_report(imported.reduction.fidelity)},
       {"credits", credits}});
}

std::vector<render::Cell> source_cells(const fit::Character& character, bool with_joints) {
  constexpr render::Color source_color = render::rgb(0x7d6f58);
  const fit::SkinMesh& full = character.mesh;
  const render::Tracer tracer(full.faces);
  std::vector<render::Cell> cells;
  for (const auto& [label, view] :
       {std::pair{"source, from the side", Mat3{}}, {"source, from the front", rotation(y_axis, -pi / 2)}}) {
    cells.push_back({label, {{tracer.trace(render::project(full.positions, view)), source_color}}});
    if (with_joints) draw_joints(character, view, cells.back());
  }
  return cells;
}

std::string import_picture(std::vector<render::Cell> cells, const rig::Model& fighter, const std::string& title) {
  skin::Evaluator evaluator(fighter);
  const render::Figure figure(fighter);
  for (const char* name : {"guard", "cross", "front kick", "axe kick", "sweep", "handstand"}) {
    cells.push_back({name, {{figure.contours(render::project(evaluator.still(motion::stock_pose(name))))}}});
  }
  return render::draw_sheet(cells, {title, 4}).to_png();
}

std::string import_strip(render::Cell source, const rig::Model& fighter, const std::vector<rig::Pose>& poses) {
  constexpr int cell_pixels = 320;
  skin::Evaluator evaluator(fighter);
  const render::Figure figure(fighter);
  source.label.clear();
  std::vector<render::Cell> cells{std::move(source)};
  for (const rig::Pose& pose : poses)
    cells.push_back({"", {{figure.contours(render::project(evaluator.still(pose)))}}});
  return render::draw_strip(cells, cell_pixels).to_png();
}

Json with_clips(Json report, const Json& moves) {
  Json& rows = report.set("clips", Json::array());
  for (const Json& move : moves.items()) {
    Json& row = rows.push(Json::object({{"name", move["name"]},
                                        {"control", move["control"]},
                                        {"action", move["action"]},
                                        {"samples", move["samples"]}}));
    for (const char* key : {"role", "after"}) {
      if (move.has(key)) row.set(key, move[key]);
    }
  }
  return report;
}

Json with_gear(const Json& report, const Json& gear) {
  Json rows;
  for (const Json& item : gear.items()) {
    Json& row = rows.push(moves::overlaid(item["made"], Json::object({{"version", {}}, {"context", {}}})));
    row.set("source", file_name(item["source"].text()));
    for (const char* key : {"title", "credit", "licence"}) row.set(key, item[key]);
  }
  Json result = Json::object();
  for (const std::string& key : report.keys()) {
    if (key != "gear") result.set(key, report[key]);
  }
  if (!rows.is_null()) result.set("gear", rows);
  return result;
}

std::string import_readme(const Recipe& recipe, const Json& report, const Json& moves) {
  std::string table;
  for (const Json& move : moves.items()) {
    if (move["control"].text().empty()) continue;
    table += fmt::format(
        "| {} | {} | {} |\n", modfile::as_markdown_text(move["name"].text()),
        modfile::as_markdown_text(move["control"].text() + (move.has("after") ? " after " + move["after"].text()
                                                            : move["role"].text() == "throw" ? ", close up"
                                                                                             : "")),
        move.has("damage") ? format_number(move["damage"].number(), 4) : "none");
  }
  const bool has_fighter = !recipe.source.empty();
  std::string text = fmt::format("# {}\n\n", modfile::as_markdown_text(recipe.title));
  if (has_fighter) text += "![The source model, then the fighter](preview.png)\n\n";
  for (const Json& item : report["gear"].items())
    text += fmt::format("![The {}](gear/{}.png)\n\n", item["kind"].text(), item["id"].text());
  if (recipe.about.has("description")) text += modfile::as_markdown_text(recipe.about["description"].text()) + "\n\n";
  text += fmt::format(
      "{} for Project Eclipse, made with charpipe.\n\n"
      "1. Put this folder in the game's `Mods` folder, or install its ZIP with Mods > Install ZIP.\n"
      "2. Choose Apply & Restart.\n3. {}\n\n",
      has_fighter ? "A fighter" : "Gear",
      has_fighter ? "Fight it from its page on the map, or wear it as Shadow's look from Mods > Characters."
                  : "Buy it in the shop.");
  if (!table.empty()) text += "| Move | Control | Damage |\n|---|---|---|\n" + table + "\n";
  if (!table.empty() && recipe.look_moves && has_fighter)
    text += "To keep these moves under the look, buy and wear this mod's helm, which costs one coin from level 2.\n\n";
  return text +
         "CREDITS.md says whose model this is. The mod passed charpipe's checks, which follow the game's formats;\n"
         "it was not tried in a running game.\n";
}

std::string import_credits(const Recipe& recipe, const Json& report, const Json& moves) {
  std::string text = "# Credits\n";
  if (!recipe.source.empty())
    text += fmt::format("\nThe fighter is made from the model {}.\n\n",
                        modfile::as_markdown_text(file_name(recipe.source)));
  const Json& credits = report["credits"];
  for (const std::string& key : credits.keys()) {
    std::string label =
        key.starts_with("declared_") ? key.substr(key.find('_') + 1) + ", as the file declares it" : key;
    label[0] = static_cast<char>(label[0] - 'a' + 'A');
    text += fmt::format("- {}: {}\n", label, modfile::as_markdown_text(credits[key].text()));
  }
  if (credits.size() == 0 && !recipe.source.empty()) text += "No author or licence was given for it.\n";
  const auto add_line = [&](const Json& name, const Json& made, const Json& given) {
    Strings facts{"from " + made["source"].text(), given["credit"].text(), given["licence"].text(),
                  made["declared_credit"]["author"].text(), made["declared_credit"]["licence"].text()};
    for (const auto& [key, part] : {std::pair{"upper_body", "upper body"}, {"additive", "added layer"}}) {
      if (given.has(key)) facts.push_back(fmt::format("{} from {}", part, given[key].text()));
    }
    std::erase(facts, "");
    text +=
        fmt::format("- {}: {}\n", modfile::as_markdown_text(name.text()), modfile::as_markdown_text(join(facts, "; ")));
  };
  if (report.has("gear")) text += "\n## Gear\n\n";
  for (const Json& item : report["gear"].items()) add_line(item["id"], item, item);
  if (moves.size() > 0) text += "\n## Moves\n\n";
  for (const Json& move : moves.items()) add_line(move["name"], move, move["settings"]);
  return text;
}

}  // namespace charpipe::project
