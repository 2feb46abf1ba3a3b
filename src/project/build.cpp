#include "character_files.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "generated_files.hpp"
#include "hidden_folders.hpp"
#include "parts.hpp"
#include "recipe_file.hpp"
#include "reconcile.hpp"

namespace charpipe::project {
namespace {

class Builder {
 public:
  enum class Scope {
    stale_parts,
    missing_parts,  ///< Sources are not looked at, so they need not be there.
  };

  Builder(Recipe recipe, std::string folder, const source::LoadOptions& load, Force force, Diagnostics& diagnostics)
      : recipe_(std::move(recipe)),
        folder_(std::move(folder)),
        load_(noting_inputs(load)),
        sources_(load_),
        force_(force),
        diagnostics_(diagnostics),
        before_(std::exchange(recipe_.file_digests, {})),
        earlier_parts_(std::exchange(recipe_.parts, {})) {
    sources_.fighter = [this] { return fighter(); };
  }

  /// Makes a move that is not in the recipe yet, and puts it there with the name and key that it turns out to have.
  void add(const std::string& wanted_name, moves::MoveSettings settings) {
    generate_character(Scope::missing_parts);
    moves::MadeMove move = make_for_the_game(wanted_name, settings);
    const std::string name = move.script.id;
    Json entry = moves::settings_json(settings);
    settings.key = move.script.controls.empty() ? "none" : join(move.script.controls, "+");
    entry.set("key", *settings.key);
    move.report.set("settings",
                    moves::overlaid(move.report["settings"], Json::object({{"key", *settings.key}})).sorted());
    if (earlier_parts_.contains(move_part(name))) {
      // Two strikes of one capture can get one name by chance; a keyed move that is baked again is the same move.
      const std::string& source = settings.source;
      if (wanted_name.empty() &&
          !(is_keyed(moves::identify(source)) && all_moves(recipe_, folder_)[name]["source"].text() == source))
        refuse("move.name"_code, {folder_}, fmt::format("the mod already has a move called '{}'", name),
               "give the new one another with --name, or that one to replace it");
      diagnostics_.note("move.replaced"_code, {folder_}, fmt::format("the earlier '{}' is replaced", name));
    }
    set_move(recipe_, name, entry);
    record_outputs(name, entry, std::move(move));
  }

  void generate(Scope scope) {
    const Json moves = all_moves(recipe_, join_path(folder_, recipe_name));
    for (const std::string& list : recipe_.move_lists) warn_of_code_page(read_file(list), list, diagnostics_);
    generate_character(scope);
    Json reports = Json::array();
    for (const std::string& name : moves.keys()) reports.push(generate_move(name, moves[name], scope));
    require_distinct_controls(reports);
    built_.report = with_clips(built_.report, reports);
    modfile::Scaffold scaffold{recipe_.id, recipe_.title, "A sparring match against " + recipe_.title + ".",
                               recipe_.voice};
    scaffold.moves = moves.keys();
    record_outputs(modfile::write_scaffold(scaffold));
    record_outputs({{"import.json", built_.report.dump(2) + "\n"},
                    {"README.md", import_readme(recipe_, reports)},
                    {"CREDITS.md", import_credits(recipe_, built_.report, reports)}});
  }

  Built publish_new(NewMod kind) {
    kind_ = std::move(kind);
    generate(Scope::stale_parts);
    set_stage("checking and writing the mod");
    validate(modfile::memory_tree(made_, folder_));
    if (kind_.keeps_rig) {
      const std::string copy = "skeleton" + file_extension(recipe_.rig);
      made_[copy] = read_file(recipe_.rig);
      recipe_.rig = join_path(folder_, copy);
    }
    made_[recipe_name] = write_recipe(recipe_, folder_);
    write_new_folder(folder_, made_, kind_.stage_prefix);
    for (const auto& file : made_) built_.changed.push_back(file.first);
    return std::move(built_);
  }

  Built publish_changes(const RecipeFile& stored, bool only_check) {
    Changes changes = reconcile(folder_, before_, recipe_.file_digests, std::move(made_), force_, diagnostics_);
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

  /// The parts that a build would make again or remove. Fails if a source is missing.
  Strings stale_parts() {
    Strings stale;
    const auto check = [&](const std::string& part, const Json& settings, const std::string& report_path) {
      for (const char* key : {"source", "guard", "skeleton"}) require_source(settings[key].text(), "");
      if (!keep(part, settings, report_path, Scope::stale_parts)) stale.push_back(part);
      earlier_parts_.erase(part);
    };
    const Json moves = all_moves(recipe_, join_path(folder_, recipe_name));
    check(character_part, character_settings(recipe_), "import.json");
    for (const std::string& name : moves.keys()) check(move_part(name), moves[name], report_path_of(name));
    for (const auto& removed : earlier_parts_) stale.push_back(removed.first);
    return stale;
  }

 private:
  source::LoadOptions noting_inputs(source::LoadOptions load) {
    load.on_read = [this, also = load.on_read](const std::string& path, std::string_view bytes) {
      fingerprints_.note(path, bytes);
      if (also) also(path, bytes);
    };
    return load;
  }
  static std::string report_path_of(const std::string& move) { return moves::clip_stem(move) + ".retarget.json"; }
  const validation::Game& game() {
    if (!game_) game_ = load_game(recipe_, diagnostics_);
    return *game_;
  }
  const rig::Rig& body() {
    if (!body_) body_ = body_of(game());
    return *body_;
  }
  /// Of the character as it was last made, whatever the recipe now asks for.
  std::string skin_path() const {
    const std::string packed = "assets/models/skin1.modelz";
    return skin_digests().contains(packed) ? packed : "assets/models/skin1.xml";
  }
  const Digests& skin_digests() const {
    return recipe_.parts.contains(character_part) ? recipe_.file_digests : before_;
  }
  rig::Model fighter() {
    const std::string file = join_path(folder_, skin_path());
    rig::Model model = body().model;
    Diagnostics found;
    rig::read_document(model,
                       rig::unpack_model(made_.contains(skin_path()) ? made_[skin_path()] : read_file(file), file),
                       file, rig::Strictness::authored, found);
    if (found.has_errors()) diagnostics_.absorb(found);
    diagnostics_.stop_on_errors();
    return model;
  }
  moves::MadeMove make_for_the_game(const std::string& name, const moves::MoveSettings& settings) {
    return moves::at_game_rate(moves::make_move(name, settings, body(), sources_, diagnostics_));
  }

  void validate(modfile::Tree tree) {
    validation::validate_mod(std::move(tree), game(), diagnostics_);
    diagnostics_.stop_on_errors();
  }

  /// Paths are left out: what counts is the content of the files, not where they are.
  std::string fingerprint(Json settings, const Strings& inputs) {
    // A keyed move may be fitted to the skin, and a built-in one is an input with no file.
    if (const std::string source = settings["source"].text(); is_keyed(moves::identify(source))) {
      if (const auto skin = skin_digests().find(skin_path()); skin != skin_digests().end())
        settings.set("skin", skin->second);
      if (source.starts_with(moves::builtin_prefix))
        settings.set("keys", motion::library_move(source.substr(moves::builtin_prefix.size())));
    }
    for (const char* key : {"source", "guard", "skeleton"}) {
      if (settings.has(key)) settings.set(key, file_name(settings[key].text()));
    }
    settings.set("rig", recipe_.rig.empty() ? "" : game().skeleton.sha256);
    return fingerprints_.of(settings.sorted(), inputs);
  }

  void require_source(const std::string& path, const std::string& location) const {
    if (path.empty() || path.starts_with(moves::builtin_prefix) || path_exists(source::stored_file(path)) ||
        before_.empty())
      return;
    cannot_run("file.missing"_code, {join_path(folder_, recipe_name), 0, location},
               fmt::format("the source '{}' is not there", path),
               "put it back, or correct its path in the recipe; the path is relative to the mod's folder");
  }

  /// Carries a part over from the last build, with the report that it left in `report_path`, if it is still good.
  std::optional<Json> keep(const std::string& part, const Json& settings, const std::string& report_path, Scope scope) {
    const auto earlier = earlier_parts_.find(part);
    if (earlier == earlier_parts_.end()) return std::nullopt;
    const Strings& inputs = earlier->second.inputs;
    for (const char* key : {"source", "guard", "skeleton"}) {
      const std::string& path = settings[key].text();
      const bool is_another = !path.empty() && !path.starts_with(moves::builtin_prefix) &&
                              std::count(inputs.begin(), inputs.end(), source::stored_file(path)) == 0;
      if (scope == Scope::stale_parts && is_another) return std::nullopt;
    }
    if (scope == Scope::stale_parts && fingerprint(settings, inputs) != earlier->second.fingerprint)
      return std::nullopt;
    const bool restores = force_.is_given && force_.restores_all;
    Digests files;
    for (const auto& [path, digest] : before_) {
      if (part_of(path) != part) continue;
      const std::string file = join_path(folder_, path);
      if (!path_exists(file) || (restores && sha256(read_file(file)) != digest)) return std::nullopt;
      files[path] = digest;
    }
    Json report;
    Diagnostics unreadable;
    const std::string file = join_path(folder_, report_path);
    if (files.empty() || !attempt(unreadable, [&] { report = Json::parse(read_file(file), file); }) ||
        !report.is_object() || (restores && sha256(read_file(file)) != before_[report_path]))
      return std::nullopt;
    recipe_.file_digests.merge(files);
    recipe_.parts[part] = earlier->second;
    return report;
  }

  void record_outputs(FileSet files) {
    for (const auto& [path, bytes] : files) recipe_.file_digests[path] = sha256(bytes);
    made_.merge(files);
  }
  void record_outputs(const std::string& name, const Json& settings, moves::MadeMove move) {
    record_outputs(moves::files_in_a_mod(move, body()));
    recipe_.parts[move_part(name)] = {fingerprint(settings, move.inputs), move.inputs};
    built_.remade.push_back(move_part(name));
    record_sources(move.inputs);
    built_.moves.push_back(std::move(move));
  }
  void record_sources(const Strings& paths) {
    for (const std::string& path : paths) {
      if (std::ranges::count(built_.sources, path) == 0) built_.sources.push_back(path);
    }
  }

  void generate_character(Scope scope) {
    if (recipe_.parts.contains(character_part)) return;
    if (const auto report = keep(character_part, character_settings(recipe_), "import.json", scope)) {
      built_.report = *report;
      return;
    }
    require_source(recipe_.source, "/character/source");
    Part part = make_character_part(recipe_, game(), load_, kind_, fingerprints_, built_.report, diagnostics_);
    record_outputs(std::move(part.files));
    recipe_.parts[character_part] = {fingerprint(character_settings(recipe_), part.inputs), part.inputs};
    built_.remade.emplace_back(character_part);
    record_sources(part.inputs);
    if (!recipe_.rig.empty()) record_sources({recipe_.rig});
  }

  Json generate_move(const std::string& name, const Json& settings, Scope scope) {
    if (!built_.moves.empty() && built_.moves[0].script.id == name) return built_.moves[0].report;
    if (const auto report = keep(move_part(name), settings, report_path_of(name), scope)) return *report;
    for (const char* key : {"source", "guard", "skeleton"})
      require_source(settings[key].text(), fmt::format("/moves/{}/{}", name, key));
    record_outputs(name, settings, make_for_the_game(name, moves::parse_move_settings(settings)));
    return built_.moves.back().report;
  }

  void require_distinct_controls(const Json& reports) const {
    std::map<std::string, std::string> names;
    for (const Json& report : reports.items()) {
      const std::string& control = report["control"].text();
      const auto [earlier, is_first] = names.try_emplace(control, report["name"].text());
      if (is_first || control.empty()) continue;
      refuse("move.key"_code, {folder_},
             fmt::format("{} would start both '{}' and '{}'", control, earlier->second, report["name"].text()),
             "give one of them another key, such as Forward+Punch or Down+Kick");
    }
  }

  Recipe recipe_;
  std::string folder_;
  source::LoadOptions load_;
  moves::Sources sources_;
  Force force_;
  NewMod kind_;
  Diagnostics& diagnostics_;
  Digests before_;
  std::map<std::string, BuiltPart> earlier_parts_;
  Fingerprints fingerprints_;
  std::optional<validation::Game> game_;
  std::optional<rig::Rig> body_;
  FileSet made_;
  Built built_;
};

Recipe open_recipe(const RecipeFile& stored, const std::string& folder, Diagnostics& diagnostics) {
  warn_of_code_page(stored.bytes(), join_path(folder, recipe_name), diagnostics);
  Recipe recipe = parse_recipe(stored.bytes(), folder);
  require_folder_name(recipe.id, folder);
  return recipe;
}

}  // namespace

Built import_character(Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                       Diagnostics& diagnostics) {
  return import_as({}, std::move(recipe), folder, load, diagnostics);
}

Built import_as(const NewMod& kind, Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                Diagnostics& diagnostics) {
  Recipe titled = recipe;
  if (titled.title.empty()) titled.title = default_title(recipe, "");
  check_recipe(titled, folder);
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
  for (const std::string& name : options.remove) remove_move(recipe, name, join_path(folder, recipe_name));
  Builder builder(std::move(recipe), folder, load, {options.force, options.remove.empty()}, diagnostics);
  builder.generate(options.remove.empty() ? Builder::Scope::stale_parts : Builder::Scope::missing_parts);
  return builder.publish_changes(stored, options.check);
}

void warn_if_outdated(const std::string& folder, const source::LoadOptions& load, Diagnostics& diagnostics) {
  // A mod that came without its sources cannot be judged, and is no worse for that.
  Diagnostics ignored;
  Strings stale;
  attempt(ignored, [&] { stale = Builder(read_recipe(folder), folder, load, {}, ignored).stale_parts(); });
  if (stale.empty()) return;
  diagnostics.warning("build.outdated"_code, {folder}, "a build would change " + join_some(stale),
                      "run charpipe build on it first");
}

Built add_move(const std::string& folder, const std::string& name, const moves::MoveSettings& settings, bool force,
               const source::LoadOptions& load, Diagnostics& diagnostics) {
  if (!name.empty()) require_move_name(name, {});
  const FolderLock lock = hold_folder(folder);
  const RecipeFile stored(folder);
  Builder builder(open_recipe(stored, folder, diagnostics), folder, load, {force}, diagnostics);
  builder.add(name, moves::parse_move_settings(moves::with_paths_from(moves::settings_json(settings), ".")));
  builder.generate(Builder::Scope::missing_parts);
  return builder.publish_changes(stored, false);
}

}  // namespace charpipe::project
