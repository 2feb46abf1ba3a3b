#include "import_button.hpp"

#include "batch.hpp"
#include "button_lines.hpp"
#include "charpipe/base/desktop.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/project/game_import.hpp"
#include "import.hpp"

namespace charpipe::cli {
namespace {

/// Values are taken by position, since a title or an action may begin with a dash.
Arguments parse_script_arguments(const Strings& words) {
  const auto script = std::ranges::find(words, "--python"), dashes = std::ranges::find(words, "--");
  if (dashes == words.end() || dashes - script < 2 ||
      !replace_all("/" + script[1], "\\", "/").ends_with("/ImportCharacter.py"))
    wrong_usage("charpipe stands in for Blender only to import a character");
  Arguments arguments;
  for (auto word = dashes + 1; word != words.end();) {
    const std::string& name = *word++;
    if (!is_one_of(name,
                   "--source --rig --mod-id --output --title --voice --preview-animation --mapping --clip "
                   "--list-actions --armature --max-vertices"))
      wrong_usage(fmt::format("the game asked for {}, which this charpipe does not know", name));
    const int count = name == "--clip" ? 3 : name == "--list-actions" ? 0 : 1;
    if (words.end() - word < count) wrong_usage(fmt::format("the game gave no value for {}", name));
    Strings& values = arguments.given[name];
    values.insert(values.end(), word, word + count);
    word += count;
  }
  return arguments;
}

/// The game lets through titles and names of moves that a mod cannot have, and the player has no way to mend them.
Arguments with_usable_names(Arguments arguments) {
  if (arguments.has("--title")) {
    std::u32string title = code_points(arguments.text("--title"));
    std::ranges::replace_if(
        title,
        [](char32_t letter) {
          return has_control_character(to_utf8({&letter, 1}));
        },
        U' ');
    arguments.given["--title"] = {to_utf8(title)};
    if (!modfile::title_fault(to_utf8(title)).empty()) arguments.given.erase("--title");
  }
  Strings& clips = arguments.given["--clip"];
  for (std::size_t i = 0; i < clips.size(); i += 3) {
    if (!is_device_name(clips[i])) continue;
    std::string name = "move_" + clips[i];
    while (std::ranges::count(clips, name) > 0) name += '_';
    clips[i] = name;
  }
  return arguments;
}

/// A role that is absent was left empty by the player, and one that we do not know is of no use.
anatomy::Mapping read_picked_roles(const std::string& file) {
  const Json picked = Json::parse(read_file(file, mebibyte), file);
  anatomy::Mapping mapping;
  for (int role = 0; role < anatomy::role::count; ++role) {
    const std::string name = anatomy::role_name(role);
    const bool may_be_empty = role == anatomy::role::spine || role == anatomy::role::neck;
    if (picked.has(name) || (may_be_empty && picked.size() >= anatomy::role::count - 2))
      mapping[name] = bone_from_picker(picked[name].text());
  }
  return mapping;
}

std::vector<project::ShownSample> shown_samples(const Arguments& arguments) {
  std::vector<project::ShownSample> shown;
  for (const std::string& value : arguments.all("--preview-animation")) {
    const std::size_t colon = value.rfind(':');
    const auto sample = colon == std::string::npos ? std::nullopt : parse_integer(value.substr(colon + 1));
    shown.push_back({sample ? value.substr(0, colon) : value, sample.value_or(0)});
  }
  return shown;
}

void list_for_game(const Arguments& arguments, Diagnostics& diagnostics) {
  source::LoadOptions load = load_options(arguments);
  load.tracks = false;
  Strings names;
  for (const source::Animation& animation :
       source::load_scene(arguments.required("--source"), load, diagnostics).animations)
    names.push_back(animation.name);
  tell_actions(names);
}

void import_from_button(Arguments arguments, Diagnostics& diagnostics) {
  const std::string mapping = arguments.text("--mapping");
  arguments.given.erase("--mapping");
  std::string folder;
  project::Recipe recipe = recipe_of(arguments, folder);
  if (!mapping.empty()) recipe.character.mapping = read_picked_roles(mapping);
  add_clips(arguments, recipe);
  project::import_for_game(recipe, folder, shown_samples(arguments), load_options(arguments), diagnostics);
  print_to(Stream::output, "SF2 IMPORT: " + recipe.id + "\n");
}

bool is_cured_by_mapping(const Diagnostic& fault) {
  return is_one_of(fault.code,
                   "roles.missing roles.ambiguous roles.shared mapping.bone body.not-humanoid body.degenerate");
}

/// The player has no command line, so a hint that names a flag or a command is of no use.
std::string advice_for(const Diagnostic& fault, bool offers_bones) {
  if (offers_bones) return "choose Match skeleton and give each body part its bone; a fighter must stand on two legs";
  if (fault.code == "usage") return "get the newest charpipe, or choose Blender itself with Locate Blender";
  if (fault.code == "source.blender-missing") return "install Blender, or export the model as a .glb and choose that";
  if (fault.code == "source.outside") return "put that file in the model's folder, or export the model as one .glb";
  if (fault.code.starts_with("take.") || fault.code.starts_with("move."))
    return "leave that animation unbound, and try again";
  if (fault.code == "output.exists") return "give the character another name";
  const bool needs_terminal = fault.hint.empty() || contains(fault.hint, "--") || contains(fault.hint, "charpipe");
  return needs_terminal ? "export the model again as a .glb with its skeleton, or choose another" : fault.hint;
}

void explain_failure(const Arguments& arguments, const Diagnostics& diagnostics) {
  const auto found = std::ranges::find(diagnostics.all(), Severity::error, &Diagnostic::severity);
  const Diagnostic fault = found != diagnostics.all().end() ? *found : Diagnostic{.message = "the import failed"};
  inspect::BoneList bones;
  Diagnostics ignored;
  if (is_cured_by_mapping(fault))
    run_guarded(
        [&] {
          bones =
              inspect::list_bones(arguments.text("--source"), arguments.text("--armature"), load_options(arguments));
        },
        ignored);
  // The picker wants a different bone for every role but the spine and neck.
  const bool offers_bones = size_of(bones.rows) >= anatomy::role::count - 2;
  if (offers_bones) tell_bones(bones);
  // The game's box holds about 600 characters.
  const std::string file = fault.place.file.empty() ? "" : file_name(fault.place.file) + ": ";
  tell_failure(fmt::format("{:.400}; {:.180}", file + fault.message, advice_for(fault, offers_bones)));
}

}  // namespace

bool is_blender_call(const Strings& words) { return !words.empty() && words[0] == "--background"; }

ExitStatus answer_import_button(const Strings& words) {
  Arguments arguments;
  Diagnostics diagnostics;
  listen_to_stages(tell_step);
  const ExitStatus status = run_guarded(
      [&] {
        arguments = with_usable_names(parse_script_arguments(words));
        arguments.has("--list-actions") ? list_for_game(arguments, diagnostics)
                                        : import_from_button(arguments, diagnostics);
      },
      diagnostics);
  listen_to_stages({});
  tell_log(diagnostics);
  if (status != ExitStatus::done) explain_failure(arguments, diagnostics);
  return status;
}

}  // namespace charpipe::cli
