#include "charpipe/mod/build.hpp"

#include "character_files.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/mod/ids.hpp"
#include "charpipe/mod/validate.hpp"
#include "charpipe/motion/poser.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "scaffold.hpp"

namespace charpipe::mod {
namespace {

Game load_game(const Recipe& recipe, Diagnostics& diagnostics) {
  Game game;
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

std::string default_title(const Recipe& recipe, const source::Scene& scene) {
  for (const std::string& name : {scene.credit.title, replace_all(file_stem(recipe.source), "_", " ")}) {
    if (title_fault(name).empty()) return std::string(trim(name));
  }
  return "Imported Fighter";
}

void warn_if_poor(const fit::Reduction& reduction, Diagnostics& diagnostics) {
  const fit::Fidelity& fidelity = reduction.fidelity;
  if (!fidelity.is_poor()) return;
  diagnostics.warning("fidelity.poor"_code, {},
                      fmt::format("at {} vertices the silhouette overlaps the full model's by only {:.1f}%, and strays "
                                  "{:.1f} units in the pose '{}'",
                                  reduction.mesh.vertex_count(), 100 * fidelity.mean_overlap, fidelity.worst_distance,
                                  motion::stock_poses()[fidelity.worst_pose].name));
}

struct Generated {
  FileSet files;
  Json report;
};

/// Makes every file but the recipe, and validates the result as the mod `folder`.
Generated generate(Recipe& recipe, const std::string& folder, source::LoadOptions load, Diagnostics& diagnostics) {
  const Game game = load_game(recipe, diagnostics);
  load.tracks = false;
  const source::Scene scene = source::load_scene(recipe.source, load, diagnostics);
  if (recipe.title.empty()) recipe.title = default_title(recipe, scene);
  const fit::Character character = fit::make_character(scene, recipe.character, diagnostics);
  const fit::Reduction reduction = fit::reduce(character.mesh, character.binding, recipe.reduction);
  warn_if_poor(reduction, diagnostics);
  const Imported imported{recipe, scene, character, reduction};
  const rig::Model fighter =
      fit::to_model(game.skeleton.model, reduction.mesh, character.binding, character.surface_classes());

  Generated result{
      write_scaffold({recipe.id, recipe.title, "A sparring match against " + recipe.title + ".", recipe.voice})};
  std::string picture;
  parallel_for(2, [&](int task) {
    if (task == 1) {
      picture = import_picture(imported, fighter);
      result.report = import_report(imported, sha256(read_file(recipe.source)), game.skeleton.sha256);
      return;
    }
    rig::Model empty;
    empty.begin_document("");
    add_model(result.files, "body", rig::write_document(fighter, 0), recipe.modelz);
    add_model(result.files, "skin1", rig::write_document(fighter, 1), recipe.modelz);
    add_model(result.files, "empty", rig::write_document(empty, 0), recipe.modelz);
    Diagnostics found;
    validate_mod(memory_tree(result.files, folder), game, found);
    diagnostics.absorb(found);
  });
  diagnostics.stop_on_errors();
  result.files["preview.png"] = std::move(picture);
  result.files["import.json"] = result.report.dump(2) + "\n";
  result.files["README.md"] = import_readme(imported);
  result.files["CREDITS.md"] = import_credits(imported);
  return result;
}

std::map<std::string, std::string> digests_of(const FileSet& files) {
  std::map<std::string, std::string> digests;
  for (const auto& [path, bytes] : files) digests[path] = sha256(bytes);
  return digests;
}

}  // namespace

Built import_character(Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                       Diagnostics& diagnostics) {
  Recipe titled = recipe;
  if (titled.title.empty()) titled.title = default_title(recipe, {});
  check_recipe(titled, folder);
  require_folder_name(recipe.id, folder);
  require_new_folder(folder);
  Generated generated = generate(recipe, folder, load, diagnostics);
  recipe.file_digests = digests_of(generated.files);
  generated.files[recipe_name] = write_recipe(recipe, folder);
  write_new_folder(folder, generated.files);
  Built built{std::move(generated.report)};
  for (const auto& file : generated.files) built.changed.push_back(file.first);
  return built;
}

Built rebuild(const std::string& folder, bool force, const source::LoadOptions& load, Diagnostics& diagnostics) {
  Recipe recipe = read_recipe(folder);
  require_folder_name(recipe.id, folder);
  if (!path_exists(recipe.source)) {
    cannot_run("file.missing"_code, {join_path(folder, recipe_name), 0, "/character/source"},
               fmt::format("the source '{}' is not there", recipe.source),
               "put it back, or correct its path in the recipe; the path is relative to the mod's folder");
  }
  Generated generated = generate(recipe, folder, load, diagnostics);
  auto before = std::exchange(recipe.file_digests, digests_of(generated.files)), after = recipe.file_digests;
  for (const auto& file : before) after.try_emplace(file.first);

  Built built{std::move(generated.report)};
  FileSet written;
  Strings removed;
  for (const auto& [path, digest] : after) {
    const std::string file = join_path(folder, path), on_disk = path_exists(file) ? sha256(read_file(file)) : "";
    if (on_disk == digest) continue;
    if (!on_disk.empty() && on_disk != before[path] && !force) {
      digest == before[path]
          ? diagnostics.note("build.edited"_code, {file}, "your edits to this file are kept",
                             "--force puts the generated file back")
          : diagnostics.error("build.edited"_code, {file}, "this file has to change, but it holds your own edits");
      continue;
    }
    digest.empty() ? removed.push_back(path) : void(written[path] = std::move(generated.files[path]));
    built.changed.push_back(path);
  }
  diagnostics.stop_on_errors();
  const std::string text = write_recipe(recipe, folder);
  if (text != read_file(join_path(folder, recipe_name))) written[recipe_name] = text;
  if (!written.empty() || !removed.empty()) update_folder(folder, written, removed);
  return built;
}

}  // namespace charpipe::mod
