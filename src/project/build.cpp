#include "character_files.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "parts.hpp"
#include "reconcile.hpp"

namespace charpipe::project {
namespace {

constexpr const char* character_part = "character";
std::string move_part(const std::string& name) { return "moves/" + name; }

/// Which part a generated file belongs to; none for the small ones that every build writes.
std::string part_of(const std::string& path) {
  if (path.starts_with("assets/models/") || path == "preview.png") return character_part;
  const bool of_a_move = path.starts_with(moves::clip_stem("")) || path.starts_with("scripts/moves/");
  const std::string name = file_name(path);
  return of_a_move ? move_part(name.substr(0, name.find('.'))) : "";
}

class Builder {
 public:
  enum class Scope {
    stale_parts,
    missing_parts,  ///< Sources are not looked at, so they need not be there.
  };

  Builder(Recipe recipe, std::string folder, const source::LoadOptions& load, bool force, Diagnostics& diagnostics)
      : recipe_(std::move(recipe)),
        folder_(std::move(folder)),
        load_(load),
        sources_(load),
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
    take_in(name, entry, std::move(move));
  }

  void generate(Scope scope) {
    const Json moves = all_moves(recipe_, join_path(folder_, recipe_name));
    generate_character(scope);
    Json reports = Json::array();
    for (const std::string& name : moves.keys()) reports.push(generate_move(name, moves[name], scope));
    require_distinct_controls(reports);
    built_.report = with_clips(built_.report, reports);
    modfile::Scaffold scaffold{recipe_.id, recipe_.title, "A sparring match against " + recipe_.title + ".",
                               recipe_.voice};
    scaffold.moves = moves.keys();
    take_in(modfile::write_scaffold(scaffold));
    take_in({{"import.json", built_.report.dump(2) + "\n"},
             {"README.md", import_readme(recipe_, reports)},
             {"CREDITS.md", import_credits(recipe_, built_.report, reports)}});
  }

  Built publish_new() {
    validate(modfile::memory_tree(made_, folder_));
    made_[recipe_name] = write_recipe(recipe_, folder_);
    write_new_folder(folder_, made_);
    for (const auto& file : made_) built_.changed.push_back(file.first);
    return std::move(built_);
  }

  Built publish_changes(bool only_check) {
    Changes changes = reconcile(folder_, before_, recipe_.file_digests, std::move(made_), force_, diagnostics_);
    diagnostics_.stop_on_errors();
    built_.changed = changes.removed;
    for (const auto& file : changes.written) built_.changed.push_back(file.first);
    if (!built_.changed.empty() || only_check || diagnostics_.has("build.edited"))
      validate(changed_tree(folder_, changes));
    const std::string file = join_path(folder_, recipe_name), text = write_recipe(recipe_, folder_);
    if (Json::parse(text, file) != Json::parse(read_file(file), file)) changes.written[recipe_name] = text;
    if (only_check && !built_.changed.empty())
      diagnostics_.error("build.outdated"_code, {folder_}, "a build would change " + join_some(built_.changed));
    if (!only_check && (!changes.written.empty() || !changes.removed.empty()))
      update_folder(folder_, changes.written, changes.removed);
    return std::move(built_);
  }

 private:
  const validation::Game& game() {
    if (!game_) game_ = load_game(recipe_, diagnostics_);
    return *game_;
  }
  const rig::Rig& body() {
    if (!body_) body_ = body_of(game());
    return *body_;
  }
  std::string skin_path() const { return recipe_.modelz ? "assets/models/skin1.modelz" : "assets/models/skin1.xml"; }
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
      settings.set("skin", recipe_.file_digests[skin_path()]);
      if (source.starts_with(moves::builtin_prefix))
        settings.set("keys", motion::library_move(source.substr(moves::builtin_prefix.size())));
    }
    for (const char* key : {"source", "guard"}) {
      if (settings.has(key)) settings.set(key, file_name(settings[key].text()));
    }
    settings.set("rig", recipe_.rig.empty() ? "" : game().skeleton.sha256);
    return fingerprints_.of(settings.sorted(), inputs);
  }

  void require_source(const std::string& path, const std::string& location) const {
    if (path.empty() || path.starts_with(moves::builtin_prefix) || path_exists(path) || before_.empty()) return;
    cannot_run("file.missing"_code, {join_path(folder_, recipe_name), 0, location},
               fmt::format("the source '{}' is not there", path),
               "put it back, or correct its path in the recipe; the path is relative to the mod's folder");
  }

  /// Carries a part over from the last build, with the report that it left in `report_path`, if it is still good.
  std::optional<Json> keep(const std::string& part, const Json& settings, const std::string& report_path, Scope scope) {
    const auto earlier = earlier_parts_.find(part);
    if (earlier == earlier_parts_.end()) return std::nullopt;
    const Strings& inputs = earlier->second.inputs;
    for (const char* key : {"source", "guard"}) {
      const std::string& path = settings[key].text();
      const bool is_another = !path.empty() && !path.starts_with(moves::builtin_prefix) &&
                              std::count(inputs.begin(), inputs.end(), path) == 0;
      if (scope == Scope::stale_parts && is_another) return std::nullopt;
    }
    if (scope == Scope::stale_parts && fingerprint(settings, inputs) != earlier->second.fingerprint)
      return std::nullopt;
    Digests files;
    for (const auto& [path, digest] : before_) {
      if (part_of(path) != part) continue;
      const std::string file = join_path(folder_, path);
      if (!path_exists(file) || (force_ && scope == Scope::stale_parts && sha256(read_file(file)) != digest))
        return std::nullopt;
      files[path] = digest;
    }
    Json report;
    Diagnostics unreadable;
    const std::string file = join_path(folder_, report_path);
    if (files.empty() || !attempt(unreadable, [&] { report = Json::parse(read_file(file), file); }) ||
        !report.is_object() ||
        (force_ && scope == Scope::stale_parts && sha256(read_file(file)) != before_[report_path]))
      return std::nullopt;
    recipe_.file_digests.merge(files);
    recipe_.parts[part] = earlier->second;
    return report;
  }

  void take_in(FileSet files) {
    for (const auto& [path, bytes] : files) recipe_.file_digests[path] = sha256(bytes);
    made_.merge(files);
  }
  void take_in(const std::string& name, const Json& settings, moves::MadeMove move) {
    take_in(moves::files_in_a_mod(move, body()));
    recipe_.parts[move_part(name)] = {fingerprint(settings, move.inputs), move.inputs};
    built_.remade.push_back(move_part(name));
    built_.moves.push_back(std::move(move));
  }

  void generate_character(Scope scope) {
    if (recipe_.parts.contains(character_part)) return;
    if (const auto report = keep(character_part, character_settings(recipe_), "import.json", scope)) {
      built_.report = *report;
      return;
    }
    require_source(recipe_.source, "/character/source");
    Part part = make_character_part(recipe_, game(), load_, built_.report, diagnostics_);
    take_in(std::move(part.files));
    recipe_.parts[character_part] = {fingerprint(character_settings(recipe_), part.inputs), part.inputs};
    built_.remade.emplace_back(character_part);
  }

  Json generate_move(const std::string& name, const Json& settings, Scope scope) {
    if (!built_.moves.empty() && built_.moves[0].script.id == name) return built_.moves[0].report;
    if (const auto report = keep(move_part(name), settings, moves::clip_stem(name) + ".retarget.json", scope))
      return *report;
    for (const char* key : {"source", "guard"})
      require_source(settings[key].text(), fmt::format("/moves/{}/{}", name, key));
    take_in(name, settings, make_for_the_game(name, moves::parse_move_settings(settings)));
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
  const source::LoadOptions& load_;
  moves::Sources sources_;
  bool force_;
  Diagnostics& diagnostics_;
  Digests before_;
  std::map<std::string, BuiltPart> earlier_parts_;
  Fingerprints fingerprints_;
  std::optional<validation::Game> game_;
  std::optional<rig::Rig> body_;
  FileSet made_;
  Built built_;
};

Recipe open_recipe(const std::string& folder) {
  Recipe recipe = read_recipe(folder);
  require_folder_name(recipe.id, folder);
  return recipe;
}

}  // namespace

Built import_character(Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                       Diagnostics& diagnostics) {
  Recipe titled = recipe;
  if (titled.title.empty()) titled.title = default_title(recipe, "");
  check_recipe(titled, folder);
  require_folder_name(recipe.id, folder);
  require_new_folder(folder);
  Builder builder(std::move(recipe), folder, load, false, diagnostics);
  builder.generate(Builder::Scope::stale_parts);
  return builder.publish_new();
}

Built rebuild(const std::string& folder, const BuildOptions& options, const source::LoadOptions& load,
              Diagnostics& diagnostics) {
  const FolderLock lock = lock_folder(folder);
  Recipe recipe = open_recipe(folder);
  for (const std::string& name : options.remove) remove_move(recipe, name, join_path(folder, recipe_name));
  Builder builder(std::move(recipe), folder, load, options.force, diagnostics);
  builder.generate(options.remove.empty() ? Builder::Scope::stale_parts : Builder::Scope::missing_parts);
  return builder.publish_changes(options.check);
}

void warn_if_outdated(const std::string& folder, const source::LoadOptions& load, Diagnostics& diagnostics) {
  // A mod that came without its sources cannot be judged, and is no worse for that.
  Diagnostics found;
  if (path_exists(join_path(folder, recipe_name)))
    attempt(found, [&] { rebuild(folder, {.check = true}, load, found); });
  for (const Diagnostic& each : found.all()) {
    if (each.code == "build.outdated")
      diagnostics.warning("build.outdated"_code, {folder}, each.message, "run charpipe build on it first");
  }
}

Built add_move(const std::string& folder, const std::string& name, const moves::MoveSettings& settings, bool force,
               const source::LoadOptions& load, Diagnostics& diagnostics) {
  if (!name.empty()) require_move_name(name, {});
  const FolderLock lock = lock_folder(folder);
  Builder builder(open_recipe(folder), folder, load, force, diagnostics);
  builder.add(name, moves::parse_move_settings(moves::with_paths_from(moves::settings_json(settings), ".")));
  builder.generate(Builder::Scope::missing_parts);
  return builder.publish_changes(false);
}

}  // namespace charpipe::project
