#include "parts.hpp"

#include "character_files.hpp"
#include "charpipe/base/embedded.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/fit/check_fighter.hpp"
#include "charpipe/loader/contents.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::project {
namespace {

void warn_if_poor(const fit::Reduction& reduction, Diagnostics& diagnostics) {
  const fit::Fidelity& fidelity = reduction.fidelity;
  if (!fidelity.is_poor()) return;
  diagnostics.warning("fidelity.poor"_code, {},
                      fmt::format("at {} vertices the silhouette overlaps the full model's by only {:.1f}%, and strays "
                                  "{:.1f} units in the pose '{}'",
                                  reduction.mesh.vertex_count(), 100 * fidelity.mean_overlap, fidelity.worst_distance,
                                  motion::stock_poses()[fidelity.worst_pose].name));
}

}  // namespace

validation::Game load_game(const Recipe& recipe, Diagnostics& diagnostics) {
  validation::Game game;
  game.skeleton = rig::load_rig(recipe.rig, diagnostics, &game.equipment);
  diagnostics.stop_on_errors();
  if (!rig::has_standard_points(game.skeleton.model)) {
    refuse("rig.not-standard"_code, {recipe.rig},
           "the game's moves need the standard skeleton's 67 points in their order, and this rig differs");
  }
  game.skeleton.model.documents[0].triangles.clear();
  game.skeleton.model.documents[0].capsules.clear();
  return game;
}

rig::Rig body_of(const validation::Game& game) {
  const std::string xml = rig::write_document(game.skeleton.model, 0);
  return {game.skeleton.model, xml, sha256(xml)};
}

std::string default_title(const Recipe& recipe, const std::string& declared_title) {
  for (const std::string& name : {declared_title, replace_all(source::model_name(recipe.source), "_", " ")}) {
    // Exporters write these where the artist gave no title.
    const bool is_none = is_one_of(replace_all(lower(trim(name)), " ", ""),
                                   "undefined null none untitled noname unknown title model scene");
    if (!is_none && modfile::title_fault(name).empty()) return std::string(trim(name));
  }
  return "Imported Fighter";
}

Part make_character_part(Recipe& recipe, const validation::Game& game, source::LoadOptions load, const NewMod& kind,
                         Fingerprints& fingerprints, Json& out_report, Diagnostics& diagnostics) {
  const std::size_t earlier_diagnostics = diagnostics.all().size();
  load.tracks = false;
  load.cuts_clear_parts = recipe.character.texture_alpha;
  source::Scene scene;
  fit::Completion completion;
  fit::Character character;
  parallel_for(2, [&](int task) {
    // Reading and fitting use one core, so the other makes the tables that later steps need.
    if (task == 1) {
      loader::read_api_table();
      return void(motion::stock_poses());
    }
    scene = source::load_scene(recipe.source, load, diagnostics);
    if (recipe.title.empty()) recipe.title = default_title(recipe, scene.credit.title);
    set_stage("fitting the skeleton");
    completion = fit::complete_scene(scene, recipe.character, diagnostics);
    character = fit::make_character(scene, recipe.character, diagnostics);
  });
  set_stage("reducing the mesh");
  fit::Reduction reduction;
  std::vector<render::Cell> cells;
  parallel_for(2, [&](int task) {
    if (task == 0) return void(reduction = fit::reduce(character.mesh, character.binding, recipe.reduction));
    fit::CharacterOptions as_modelled = recipe.character;
    as_modelled.proportions = 0;
    as_modelled.leg_room = false;
    Diagnostics said_already;
    cells = character.proportions > 0
                ? source_cells(fit::make_character(scene, as_modelled, said_already), completion.fitting.has_value())
                : source_cells(character, completion.fitting.has_value());
  });
  warn_if_poor(reduction, diagnostics);
  const std::string source_digest = fingerprints.digest_of(source::stored_file(recipe.source));
  const rig::Model fighter =
      fit::to_model(game.skeleton.model, reduction.mesh, character.binding, character.surface_classes());

  fit::check_fighter(character, fighter, diagnostics);
  Imported imported{recipe, scene, character, reduction, completion};
  for (const Diagnostic& found : std::span(diagnostics.all()).subspan(earlier_diagnostics)) {
    if (found.severity == Severity::warning) imported.doubts.push_back(found.message);
  }
  set_stage("drawing the preview");
  Part part{{}, {source::stored_file(recipe.source)}};
  part.inputs.insert(part.inputs.end(), scene.other_files.begin(), scene.other_files.end());
  std::string picture;
  parallel_for(2, [&](int task) {
    if (task == 1)
      return void(picture = kind.strip_poses.empty() ? import_picture(std::move(cells), fighter, recipe.title)
                                                     : import_strip(cells[0], fighter, kind.strip_poses));
    rig::Model empty;
    empty.begin_document("");
    modfile::add_model(part.files, "body", rig::write_document(fighter, 0), recipe.modelz);
    modfile::add_model(part.files, "skin1", rig::write_document(fighter, 1), recipe.modelz);
    modfile::add_model(part.files, "empty", rig::write_document(empty, 0), recipe.modelz);
    out_report = import_report(imported, source_digest, game.skeleton.sha256);
  });
  part.files["preview.png"] = std::move(picture);
  return part;
}

void Fingerprints::note(const std::string& path, std::string_view bytes) {
  if (by_path_.contains(path)) return;
  const bool has_crlf = !contains(bytes.substr(0, 8000), {"\0", 1}) && contains(bytes, "\r\n");
  const std::string digest = sha256(bytes);
  by_path_[path] = {digest,
                    has_crlf && file_extension(path) != ".bin" ? sha256(replace_all(bytes, "\r\n", "\n")) : digest};
}

void Fingerprints::note_file(const std::string& path) {
  if (by_path_.contains(path)) return;
  if (!source::is_read_in_pieces(path)) return note(path, read_file(path));
  const auto digest = [&](std::string_view line_end) {
    const auto next = read_in_pieces(path, mebibyte);
    std::string piece;
    return sha256_of_pieces([&]() -> std::string_view { return piece = replace_all(next(), "\r\n", line_end); });
  };
  by_path_[path] = {digest("\r\n"), digest("\n")};
}

const std::string& Fingerprints::digest_of(const std::string& path) {
  note_file(path);
  return by_path_[path].digest;
}

std::string Fingerprints::of(const Json& settings, const Strings& inputs) {
  std::string text = fmt::format("{}\n{}", version(), settings.dump());
  for (const std::string& path : inputs) {
    if (!path_exists(path)) return {};
    note_file(path);
    text += fmt::format("\n{} {}", by_path_[path].text_digest, file_name(path));
  }
  return sha256(text);
}

}  // namespace charpipe::project
