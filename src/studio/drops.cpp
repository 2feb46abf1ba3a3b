#include "drops.hpp"

#include "charpipe/base/folder_update.hpp"
#include "charpipe/inspect/views.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/project/recipe_settings.hpp"

namespace charpipe::studio {
namespace {

struct Drop {
  int revision = 0;
  std::string kind, main;
  std::map<std::string, std::string_view> files;
};

void require_plain_name(const std::string& name) {
  constexpr std::size_t longest = 200;
  if (name.empty() || name.size() > longest || name.find_first_of("/\\:*?\"<>|") != std::string::npos ||
      name.starts_with('.') || name.ends_with('.') || name.ends_with(' ') || has_control_character(name) ||
      is_device_name(name))
    refuse("studio.drop"_code, {name}, "a source cannot have this name on every system",
           "rename the file, and drop it again");
}

Drop read_drop(std::string_view body) {
  constexpr int most_files = 200;
  const std::size_t line_end = body.substr(0, mebibyte).find('\n');
  if (line_end == std::string_view::npos) refuse("studio.request"_code, {}, "the upload has no list of its files");
  const Json head = Json::parse(std::string(body.substr(0, line_end)), "the upload");
  Drop drop{head["revision"].integer(), head["as"].text(), head["files"][0]["name"].text()};
  if (!is_one_of(drop.kind, "auto fighter move weapon helm armor") || head["files"].size() == 0)
    refuse("studio.request"_code, {}, "the upload does not say what it is");
  if (head["files"].size() > most_files)
    refuse("limit.exceeded"_code, {}, fmt::format("a drop may have at most {} files", most_files),
           "pack them in a ZIP");
  body.remove_prefix(line_end + 1);
  std::set<std::string> names;
  for (const Json& file : head["files"].items()) {
    const std::string& name = file["name"].text();
    const int size = file["size"].integer();
    require_plain_name(name);
    if (size < 0 || static_cast<std::size_t>(size) > body.size())
      refuse("studio.request"_code, {name}, "the upload is cut short");
    if (!names.insert(lower(name)).second)
      refuse("studio.drop"_code, {name}, "two of the files have this name", "drop them one at a time");
    drop.files[name] = body.substr(0, size);
    body.remove_prefix(size);
  }
  if (!body.empty()) refuse("studio.request"_code, {}, "the upload is longer than its files");
  return drop;
}

std::string kind_of_prop(const std::string& name) {
  const std::string spaced = replace_all(modfile::name_from(file_stem(name)), "_", " ");
  const bool is_headgear = std::ranges::any_of(
      words(spaced), [](std::string_view word) { return is_one_of(word, "hat cap hood mask crown"); });
  return is_headgear || contains(lower(name), "helm")                        ? "helm"
         : contains(lower(name), "armor") || contains(lower(name), "armour") ? "armor"
                                                                             : "weapon";
}

/// Refuses a file that cannot be read, before anything is written to the mod.
std::string examine(const Drop& drop, const TemporaryFolder& scratch, const Snapshot& view, source::LoadOptions load,
                    Diagnostics& found) {
  const std::string path = scratch / drop.main;
  const moves::InputKind input = moves::identify(path);
  if (input == moves::InputKind::mod_zip)
    refuse("studio.drop"_code, {path}, "this ZIP holds no model or take",
           "to edit a mod, start charpipe studio with its folder");
  for (const std::string& file : input == moves::InputKind::keyed_move
                                     ? project::named_files(Json::parse(read_file(path), path), scratch.path())
                                     : std::set<std::string>()) {
    if (!is_within(file, scratch.path()) || !path_exists(file))
      refuse("studio.path"_code, {path},
             fmt::format("this names '{}', which was not dropped with it", file_name(file)));
  }
  if (is_only_motion(input)) {
    if (!is_one_of(drop.kind, "auto move"))
      refuse("studio.drop"_code, {path}, "this is a take, and has no mesh", "drop it as a move");
    return "move";
  }
  load.tracks = false;
  source::Scene scene = source::load_scene(path, load, found);
  if (drop.kind != "auto") return drop.kind;
  const bool is_animated = !scene.animations.empty();
  if (scene.meshes.empty()) return "move";
  if (!inspect::may_be_a_fighter(std::move(scene))) return kind_of_prop(drop.main);
  return is_animated && view.is_built && !view.recipe.source.empty() ? "move" : "fighter";
}

std::string kind_of_drop(const Drop& drop, const Snapshot& view, const source::LoadOptions& load) {
  const TemporaryFolder scratch;
  Diagnostics found;
  try {
    for (const auto& [name, bytes] : drop.files) write_file(scratch / name, bytes);
    return examine(drop, scratch, view, load, found);
  } catch (Failure& failure) {
    failure.diagnostic.place.file =
        failure.diagnostic.place.file.empty() ? drop.main : file_name(failure.diagnostic.place.file);
    throw_with_cause(failure, found);
  }
}

/// The first folder of sources in which no other file has one of their names. Gives the main file's path in the mod.
std::string place_in(const std::string& folder, const Drop& drop, FileSet& out_new_files) {
  for (int number = 1;; ++number) {
    const std::string below = number == 1 ? fmt::format("{}/", project::sources_folder)
                                          : fmt::format("{}/{}/", project::sources_folder, number);
    bool is_free = true;
    out_new_files.clear();
    for (const auto& [name, bytes] : drop.files) {
      const std::string state = file_state(join_path(folder, below + name));
      if (state.empty()) out_new_files[below + name] = bytes;
      is_free = is_free && (state.empty() || state == sha256(bytes));
    }
    if (is_free) return below + drop.main;
  }
}

/// A file of the name of an earlier one is taken for a new export of it, and keeps its settings and credits.
/// Returns the name of the item, if it is one.
std::string put_in(project::Recipe& recipe, const std::string& kind, const std::string& source) {
  const auto is_its_earlier = [&](const std::string& other) {
    return !other.empty() && file_name(other) == file_name(source);
  };
  if (kind == "fighter") {
    if (!is_its_earlier(recipe.source)) {
      recipe.character = {.proportions = std::nullopt};
      recipe.credit = recipe.licence = "";
    }
    recipe.source = source;
    return "";
  }
  for (const std::string& earlier : Strings(recipe.gear.keys())) {
    Json item = recipe.gear[earlier];
    if (item["kind"].text() != kind || !is_its_earlier(item["source"].text())) continue;
    item.set("source", source);
    recipe.gear.set(earlier, item);
    return earlier;
  }
  std::string id = project::free_name(project::name_from(source, kind), recipe.gear);
  project::set_gear(recipe, id,
                    Json::object({{"kind", kind}, {"source", source}, {"title", project::title_from(source)}}));
  return id;
}

std::string start_mod(Workbench& bench, const Drop& drop) {
  const std::string id = modfile::default_mod_id(file_stem(drop.main));
  std::string folder = id;
  for (int number = 2; path_exists(folder); ++number) folder = fmt::format("{}_{}", id, number);
  FileSet files;
  const std::string source = join_path(folder, place_in(folder, drop, files));
  project::Recipe recipe{.id = folder, .title = project::title_from(source), .look_moves = drop.kind == "fighter"};
  std::string name = put_in(recipe, drop.kind, source);
  project::check_recipe(recipe, drop.main);
  files[project::recipe_name] = project::write_recipe(recipe, folder);
  write_new_folder(folder, files);
  bench.open(folder, true);
  return name;
}

std::string add_move_from(Workbench& bench, int revision, const FileSet& files, const std::string& source,
                          const std::string& like) {
  std::string name;
  bench.add_move(revision, files, [&](const Snapshot& now) {
    name = project::free_name(project::name_from(like, "move"), moves::overlaid(now.recipe.moves, now.moves));
    return std::pair(name, project::first_move_of(source, now.moves, bench.load()));
  });
  return name;
}

}  // namespace

Json take_drop(Workbench& bench, std::string_view body) {
  Drop drop = read_drop(body);
  const View view = bench.view();
  if (view->revision != drop.revision)
    refuse("studio.stale"_code, {view->folder}, "the mod was changed elsewhere, so nothing was added");
  drop.kind = kind_of_drop(drop, *view, bench.load());
  const auto made = [&](const std::string& name) { return Json::object({{"kind", drop.kind}, {"name", name}}); };
  if (view->folder.empty()) {
    if (drop.kind == "move")
      refuse("studio.not-built"_code, {drop.main}, "a move needs a fighter", "drop a model first");
    return made(start_mod(bench, drop));
  }
  FileSet files;
  const std::string source = path_from(view->folder, place_in(view->folder, drop, files));
  if (drop.kind == "move") return made(add_move_from(bench, drop.revision, files, source, source));
  std::string name;
  bench.edit(drop.revision, [&](const Snapshot& now) {
    project::Recipe recipe = now.recipe;
    name = put_in(recipe, drop.kind, source);
    return Edit{"add " + drop.main, project::editable_settings(recipe, now.folder), {}, std::move(files)};
  });
  return made(name);
}

std::string free_keys_path(const std::string& folder, const std::string& name) {
  std::string path = fmt::format("{}/{}.json", project::sources_folder, name);
  for (int number = 2; path_exists(join_path(folder, path)); ++number)
    path = fmt::format("{}/{}_{}.json", project::sources_folder, name, number);
  return path;
}

std::string add_keyed_move(Workbench& bench, int revision, const std::string& built_in) {
  if (!built_in.empty()) {
    motion::library_move(built_in);
    return add_move_from(bench, revision, {}, std::string(moves::builtin_prefix) + built_in, built_in);
  }
  const std::string folder = bench.view()->folder, path = free_keys_path(folder, "new_move");
  const FileSet files{{path, "{\n  \"version\": 1,\n  \"end\": 0.8,\n  \"keys\": [\n    { \"time\": 0.3 }\n  ]\n}\n"}};
  return add_move_from(bench, revision, files, path_from(folder, path), "new_move");
}

}  // namespace charpipe::studio
