#include "charpipe/project/package.hpp"

#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/moves/move_script.hpp"
#include "charpipe/preview/shows.hpp"
#include "charpipe/project/editing.hpp"
#include "charpipe/render/preview.hpp"

namespace charpipe::project {
namespace {

constexpr std::size_t most_skins = 16;

/// Hidden files, file managers' droppings, earlier packages and previews, and what only charpipe reads.
bool is_left_out(const std::string& path, const modfile::Tree& tree) {
  constexpr std::string_view points_ending = ".frames.json";
  const std::string name = lower(file_name(path));
  const bool at_top = !contains(path, "/");
  const bool is_copy_of_clip = path.ends_with(points_ending) &&
                               tree.find(path.substr(0, path.size() - points_ending.size()) + ".bytes") != nullptr;
  return (name == recipe_name && !path.starts_with("assets/")) || contains("/" + path, "/.") || is_copy_of_clip ||
         path.starts_with("__MACOSX/") || path.starts_with(fmt::format("{}/", sources_folder)) ||
         is_one_of(name, "thumbs.db desktop.ini") ||
         (at_top && (name.ends_with(".zip") || name == lower(tree.folder_name) + ".html"));
}

bool is_backup(const std::string& path) {
  return path.ends_with('~') || is_one_of(file_extension(path), ".bak .orig .blend1 .blend2");
}

std::string credits_from_manifest(const modfile::Manifest& manifest) {
  return fmt::format("# Credits\n\n{} is by {}.\n", modfile::as_markdown_text(manifest.name),
                     modfile::as_markdown_text(join(manifest.authors)));
}

/// The clips in order, the main one first; refuses names and controls that are invalid or taken.
std::vector<LooseClip> all_clips(const LooseMod& loose) {
  std::vector<LooseClip> clips{{"authored", "Punch", loose.animation, loose.mid_frames}};
  for (const LooseClip& clip : loose.clips) {
    const std::string fault = modfile::move_name_fault(clip.name);
    if (!fault.empty())
      refuse("package.clip"_code, {clip.file}, fmt::format("'{}' cannot name a clip: {}", clip.name, fault));
    if (!is_one_of(clip.control, modfile::bindable_controls)) {
      refuse("package.clip"_code, {clip.file},
             fmt::format("'{}' is not a control; they are {}", clip.control,
                         replace_all(modfile::bindable_controls, " ", ", ")));
    }
    for (const LooseClip& earlier : clips) {
      if (earlier.name == clip.name || clip.name == "authored_move")
        refuse("package.clip"_code, {clip.file}, fmt::format("the name '{}' is taken", clip.name));
      if (earlier.control == clip.control)
        refuse("package.clip"_code, {clip.file}, fmt::format("{} already plays '{}'", clip.control, earlier.name));
    }
    clips.push_back(clip);
  }
  return clips;
}

/// What only warns elsewhere is refused here, as the game's packager does.
void check_loose_files(const LooseMod& loose, const std::vector<LooseClip>& clips, Diagnostics& diagnostics) {
  validation::LooseFiles files{loose.rig, {}, loose.skins};
  for (const LooseClip& clip : clips) files.clips.push_back(clip.file);
  Diagnostics found;
  const rig::Rig rig = validation::validate_loose_files(files, found);
  for (Diagnostic diagnostic : found.all()) {
    if (diagnostic.code == "clip.point-at-origin") diagnostic.severity = Severity::error;
    if (diagnostic.code != "text.byte-order-mark") diagnostics.add(std::move(diagnostic));
  }
  diagnostics.stop_on_errors();
  if (rig.model.find_node("NHeel_1") < 0)
    refuse("package.rig"_code, {loose.rig}, "the rig has no NHeel_1, which moves are aligned and mirrored on");
}

}  // namespace

Package package_mod(const std::string& folder, const validation::Game& game, Diagnostics& diagnostics) {
  if (path_exists(folder) && !is_folder(folder)) cannot_run("usage"_code, {folder}, "package takes a mod's folder");
  return package_tree(modfile::folder_tree(folder), game, diagnostics);
}

Package package_tree(modfile::Tree tree, const validation::Game& game, Diagnostics& diagnostics) {
  const modfile::Tree whole = tree;
  std::erase_if(tree.entries, [&](const FileEntry& entry) {
    if (is_left_out(entry.path, whole)) return true;
    if (is_backup(entry.path))
      diagnostics.note("package.backup"_code, {tree.label(entry.path)}, "this backup is left out of the ZIP");
    return is_backup(entry.path);
  });
  const modfile::Manifest manifest = validation::validate_mod(tree, game, diagnostics).contents.manifest;
  FileSet files;
  bool has_credits = false;
  for (const FileEntry& entry : tree.entries) {
    if (const std::string fault = modfile::zip_path_fault(entry.path); !fault.empty())
      diagnostics.error("zip.path"_code, {tree.label(entry.path)}, "the game's installer refuses this name: " + fault);
    if (!diagnostics.has_errors())
      attempt(diagnostics, [&] { files[entry.path] = tree.read(entry.path, 256 * mebibyte); });
    has_credits = has_credits || is_one_of(lower(entry.path), "credits credits.md credits.txt");
  }
  diagnostics.stop_on_errors();
  if (!has_credits) files["CREDITS.md"] = credits_from_manifest(manifest);

  Package package{manifest.id, modfile::write_zip(files, manifest.id)};
  for (const auto& file : files) package.files.push_back(file.first);
  Diagnostics installing;
  const modfile::Tree installed = modfile::zip_tree(package.zip, manifest.id + ".zip", installing);
  diagnostics.absorb(installing);
  loader::check_installable(installed, manifest, diagnostics);
  diagnostics.stop_on_errors();
  return package;
}

FileSet package_loose_files(const LooseMod& loose, const std::string& folder, Diagnostics& diagnostics) {
  check_recipe({loose.id, loose.title}, folder);
  require_folder_name(loose.id, folder);
  if (loose.skins.size() > most_skins)
    refuse("package.skins"_code, {},
           fmt::format("{} skins is over the game's limit of {}", loose.skins.size(), most_skins));
  const std::vector<LooseClip> clips = all_clips(loose);
  check_loose_files(loose, clips, diagnostics);

  Diagnostics reported_above;
  rig::Rig rig = rig::load_rig(loose.rig, reported_above);
  FileSet files;
  modfile::add_model(files, "body", rig.xml, loose.modelz);
  rig.sha256 = sha256(files.begin()->second);
  for (int i = 0; i < size_of(loose.skins); ++i)
    modfile::add_model(files, fmt::format("skin{}", i + 1), rig::read_model_file(loose.skins[i], reported_above),
                       loose.modelz);
  modfile::Scaffold scaffold{
      loose.id, loose.title,   "Shows the moves of " + loose.title + ".", "", size_of(loose.skins),
      false,    loose.playable};
  for (const LooseClip& clip : clips) {
    const std::string path = fmt::format("assets/animations/{}.bytes", clip.name);
    const std::string& bytes = files[path] = read_file(clip.file, rig::largest_clip_bytes);
    const int samples = rig::Clip::decode(bytes, clip.file).sample_count();
    if (samples < 2) refuse("package.clip"_code, {clip.file}, "a move needs at least two samples");
    files[rig::sidecar_path(path)] = rig::write_sidecar(rig, bytes, {clip.mid_frames, clip.control});
    const moves::MoveScript move{
        clip.name == "authored" ? "authored_move" : clip.name, clip.name, {clip.control}, samples, clip.mid_frames};
    files[moves::move_script_path(move.id)] = moves::write_move_script(move);
    scaffold.moves.push_back(move.id);
  }
  files.merge(modfile::write_scaffold(scaffold));

  Diagnostics as_a_mod;
  const validation::CheckedMod checked = validation::validate_mod(modfile::memory_tree(files, folder), {}, as_a_mod);
  if (as_a_mod.has_errors()) diagnostics.absorb(as_a_mod);
  diagnostics.stop_on_errors();
  for (const std::string& move : scaffold.moves) {
    const std::string page = move == "authored_move" ? "preview.html" : fmt::format("preview-{}.html", move);
    files[page] = render::page_html(preview::show_of_mod(checked, {.clip = move}, diagnostics), {}, diagnostics);
  }
  return files;
}

}  // namespace charpipe::project
