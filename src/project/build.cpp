#include "character_files.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "generated_files.hpp"
#include "hidden_folders.hpp"
#include "ladder.hpp"
#include "recipe_file.hpp"
#include "scripts.hpp"

namespace charpipe::project {
namespace {

class Builder {
 public:
  Builder(Recipe recipe, std::string folder, const source::LoadOptions& load, Force force, Diagnostics& diagnostics)
      : recipe_(std::move(recipe)),
        folder_(std::move(folder)),
        force_(force),
        diagnostics_(diagnostics),
        store_(recipe_, folder_, load, force.is_given && force.restores_all),
        data_(recipe_, diagnostics),
        fighter_(recipe_, "", store_, data_, diagnostics) {}

  void add_move(const std::string& warrior, const std::string& name, const moves::MoveSettings& settings) {
    Recipe& owner = fighter_named(recipe_, warrior, folder_);
    if (&owner == &recipe_) {
      fighter_.add(name, settings);
      return generate(Scope::missing_parts);
    }
    moves::MadeMove move = add_to_rung(recipe_, owner, name, settings, store_, data_, diagnostics_);
    generate(Scope::stale_parts);
    built_.moves.insert(built_.moves.begin(), std::move(move));
  }

  void generate(Scope scope) {
    const FighterFacts facts = fighter_.generate(scope);
    built_.report = facts.report;
    std::string credits = import_credits(recipe_, facts.report, facts.moves);
    for (Recipe& rung : recipe_.ladder) {
      std::optional<Json> report = store_.keep(order_of(rung), scope);
      if (!report) {
        store_.require_sources(order_of(rung).settings, "/" + rung_part(rung.id));
        Part part = make_rung_part(recipe_, rung, store_, data_, report.emplace(), diagnostics_);
        store_.record(order_of(rung), std::move(part));
      }
      credits += replace_all("\n" + replace_all((*report)["credits_page"].text(), "\n## ", "\n### "), "\n# Credits\n",
                             fmt::format("\n## {}\n", modfile::as_markdown_text(rung.title)));
      built_.ladder.set(rung.id, *report);
    }
    store_.record(mod_scripts(recipe_, facts, join_path(folder_, recipe_name)));
    store_.record({{"import.json", facts.report.dump(2) + "\n"},
                   {"README.md", import_readme(recipe_, facts.report, facts.moves)},
                   {"CREDITS.md", credits}});
    recipe_.parts = store_.parts;
    recipe_.file_digests = store_.after;
    built_.remade = store_.remade;
    built_.sources = store_.sources;
    built_.moves = std::move(fighter_.made_moves);
  }

  Built publish_new(const NewMod& kind) {
    fighter_.kind = kind;
    generate(Scope::stale_parts);
    set_stage("checking and writing the mod");
    FileSet& files = store_.made;
    validate(modfile::memory_tree(files, folder_));
    if (kind.keeps_rig) {
      const std::string copy = "skeleton" + file_extension(recipe_.rig);
      files[copy] = read_file(recipe_.rig);
      recipe_.rig = join_path(folder_, copy);
    }
    files[recipe_name] = write_recipe(recipe_, folder_);
    write_new_folder(folder_, files, kind.stage_prefix);
    for (const auto& file : files) built_.changed.push_back(file.first);
    return std::move(built_);
  }

  Built publish_changes(const RecipeFile& stored, bool only_check) {
    Changes changes = reconcile(folder_, store_.before, store_.after, std::move(store_.made), force_, diagnostics_);
    diagnostics_.stop_on_errors();
    std::stable_partition(changes.begin(), changes.end(), [](const FileChange& change) { return !change.bytes; });
    for (const FileChange& change : changes) built_.changed.push_back(change.path);
    if (!changes.empty() || only_check || diagnostics_.has("build.edited")) validate(changed_tree(folder_, changes));
    if (only_check && !changes.empty())
      diagnostics_.error("build.outdated"_code, {folder_}, "a build would change " + join_some(built_.changed));
    for (const std::string& source : only_check || recipe_.hidden_folders.empty() ? Strings{} : built_.sources)
      hide_folder_of(source, folder_, recipe_, diagnostics_);
    if (auto recipe_change = stored.change_to(recipe_)) changes.push_back(std::move(*recipe_change));
    if (!only_check && !changes.empty()) change_files(folder_, changes);
    return std::move(built_);
  }

  /// The parts that a build would make again or remove, or else the scripts that it would change. Fails if a source is
  /// missing.
  Strings stale_parts() {
    Strings stale = fighter_.stale_parts();
    for (const Recipe& rung : recipe_.ladder) {
      store_.require_sources(order_of(rung).settings, "");
      store_.keep(order_of(rung), Scope::stale_parts);
    }
    for (const auto& earlier : store_.earlier_parts) {
      if (!store_.parts.contains(earlier.first) && std::ranges::count(stale, earlier.first) == 0)
        stale.push_back(earlier.first);
    }
    // Some settings are only in the scripts, which every build writes.
    for (const auto& [path, bytes] :
         stale.empty() ? mod_scripts(recipe_, fighter_.facts(), join_path(folder_, recipe_name)) : FileSet()) {
      if (const auto before = store_.before.find(path);
          before == store_.before.end() || before->second != sha256(bytes))
        stale.push_back(path);
    }
    return stale;
  }

 private:
  PartOrder order_of(const Recipe& rung) { return rung_order(recipe_, rung, data_, join_path(folder_, recipe_name)); }

  void validate(modfile::Tree tree) {
    validation::validate_mod(std::move(tree), data_.game(), diagnostics_);
    diagnostics_.stop_on_errors();
  }

  Recipe recipe_;
  std::string folder_;
  Force force_;
  Diagnostics& diagnostics_;
  PartStore store_;
  GameData data_;
  FighterBuilder fighter_;
  Built built_;
};

/// Titles that are still to be read from their sources are taken to be good.
void check_before_titling(Recipe recipe, const std::string& folder) {
  for (Recipe& rung : recipe.ladder) rung.title = rung.title.empty() ? default_title(rung, "") : rung.title;
  if (recipe.title.empty()) recipe.title = default_title(recipe, "");
  check_recipe(recipe, folder);
}

/// A name is a move's before it is a fighter's or an item's, unless it begins ladder/ or gear/.
void remove_named(Recipe& recipe, const std::string& wanted, const std::string& recipe_file) {
  const bool is_gear = wanted.starts_with("gear/"), is_rung = wanted.starts_with("ladder/");
  const std::string name = is_gear || is_rung ? wanted.substr(wanted.find('/') + 1) : wanted;
  const bool is_a_move = all_moves(recipe, recipe_file).has(wanted);
  if (!is_a_move && !is_gear && std::erase_if(recipe.ladder, [&](const Recipe& rung) { return rung.id == name; }) > 0)
    return;
  if (is_a_move || is_rung || !recipe.gear.has(name)) return remove_move(recipe, wanted, recipe_file);
  recipe.gear = moves::overlaid(recipe.gear, Json::object({{name, {}}}));
  if (recipe.source.empty() && recipe.gear.size() == 0)
    refuse("json.value"_code, {recipe_file}, fmt::format("'{}' is all that this mod has", name),
           "delete the mod's folder instead");
}

Recipe open_recipe(const RecipeFile& stored, const std::string& folder, Diagnostics& diagnostics) {
  warn_of_code_page(stored.bytes(), join_path(folder, recipe_name), diagnostics);
  Recipe recipe = parse_recipe(stored.bytes(), folder);
  require_folder_name(recipe.id, folder);
  return recipe;
}

}  // namespace

Recipe& fighter_named(Recipe& recipe, const std::string& warrior, const std::string& folder) {
  if (warrior.empty() || warrior == "authored_character") return recipe;
  Strings names;
  for (Recipe& rung : recipe.ladder) {
    if (names.emplace_back(rung.id) == warrior) return rung;
  }
  refuse("preview.warrior"_code, {folder}, fmt::format("the ladder has no fighter '{}'", warrior),
         suggest(warrior, names, names.empty() ? "leave out --warrior" : "it has " + join_some(names)));
}

Built import_character(Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                       Diagnostics& diagnostics) {
  return import_as({}, std::move(recipe), folder, load, diagnostics);
}

Built import_as(const NewMod& kind, Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                Diagnostics& diagnostics) {
  check_before_titling(recipe, folder);
  require_folder_name(recipe.id, folder);
  require_new_folder(folder);
  Builder builder(std::move(recipe), folder, load, {}, diagnostics);
  return builder.publish_new(kind);
}

Built rebuild(const std::string& folder, const BuildOptions& options, const source::LoadOptions& load,
              Diagnostics& diagnostics) {
  const FolderLock lock = hold_folder(folder);
  const RecipeFile stored(folder);
  Recipe recipe = open_recipe(stored, folder, diagnostics);
  for (const std::string& name : options.remove)
    remove_named(fighter_named(recipe, options.warrior, folder), name, join_path(folder, recipe_name));
  if (options.edit) {
    options.edit(recipe);
    check_before_titling(recipe, folder);
  }
  Builder builder(std::move(recipe), folder, load, {options.force, options.remove.empty() && !options.edit},
                  diagnostics);
  builder.generate(options.remove.empty() || options.edit || !options.warrior.empty() ? Scope::stale_parts
                                                                                      : Scope::missing_parts);
  return builder.publish_changes(stored, options.check);
}

void warn_if_outdated(const std::string& folder, const source::LoadOptions& load, Diagnostics& diagnostics) {
  // A mod that came without its sources cannot be judged, and is no worse for that.
  if (!path_exists(join_path(folder, recipe_name))) return;
  Diagnostics ignored;
  Strings stale;
  attempt(ignored, [&] { stale = Builder(read_recipe(folder), folder, load, {}, ignored).stale_parts(); });
  if (ignored.has_errors()) {
    const Diagnostic& cause = *std::ranges::find(ignored.all(), Severity::error, &Diagnostic::severity);
    diagnostics.note("mod.not-checked"_code, {join_path(folder, recipe_name)},
                     "whether the mod is up to date was not checked: " + cause.message);
  }
  if (stale.empty()) return;
  diagnostics.warning("build.outdated"_code, {folder}, "a build would change " + join_some(stale),
                      "run charpipe build on it first");
}

Built add_move(const std::string& folder, const std::string& name, const moves::MoveSettings& settings, bool force,
               const source::LoadOptions& load, Diagnostics& diagnostics, const std::string& warrior) {
  if (!name.empty()) require_move_name(name, {});
  const FolderLock lock = hold_folder(folder);
  const RecipeFile stored(folder);
  Builder builder(open_recipe(stored, folder, diagnostics), folder, load, {force}, diagnostics);
  builder.add_move(warrior, name,
                   moves::parse_move_settings(moves::with_paths_from(moves::settings_json(settings), ".")));
  return builder.publish_changes(stored, false);
}

}  // namespace charpipe::project
