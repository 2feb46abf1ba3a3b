// Finding the game, for project/install.hpp.
#include <set>
#include <utility>

#include "charpipe/base/desktop.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/project/install.hpp"

namespace charpipe::project {
namespace {

Strings names_in(const std::string& folder) {
  Strings names;
  Diagnostics unreadable;
  if (is_folder(folder)) attempt(unreadable, [&] { names = list_names(folder); });
  return names;
}

/// A Unity game keeps its data in a folder that is named after its program.
bool has_unity_data(const std::string& folder) {
  return std::ranges::any_of(names_in(folder), [](const std::string& name) { return name.ends_with("_Data"); });
}

bool has_launcher(const std::string& folder) {
  return std::ranges::any_of(names_in(folder),
                             [](const std::string& name) { return matches_glob("*eclipse*launcher*.exe", name); });
}

/// The name alone is not enough: there is an IDE called Eclipse too.
bool is_the_game(const std::string& folder) {
  const auto is_its_program = [](const std::string& name) {
    return matches_glob("*eclipse*", name) &&
           (is_one_of(file_extension(name), ".exe .x86_64 .app") || name.ends_with("_Data"));
  };
  return std::ranges::any_of(names_in(folder), is_its_program) &&
         (is_folder(join_path(folder, "Mods")) || has_unity_data(folder));
}

/// Of the game that a folder is part of; empty if there is none. A launcher keeps the game's program further down, and
/// the Mods folder beside itself.
std::string game_around(const std::string& start) {
  std::string game;
  for (std::string folder = absolute_path(start), below; folder != below && folder != ".";
       below = std::exchange(folder, parent_folder(folder))) {
    // A launcher that was only downloaded, and never run, has no Mods folder.
    if (has_launcher(folder) && is_folder(join_path(folder, "Mods"))) return folder;
    if (game.empty() && is_the_game(folder)) game = folder;
  }
  return game;
}

std::string search_for_game() {
  for (const std::string& start : {std::string("."), parent_folder(own_executable())}) {
    if (std::string game = game_around(start); !game.empty()) return game;
  }
  std::set<std::string> found;
  for (const std::string& place : usual_program_folders()) {
    for (const std::string& name : names_in(place)) {
      if (!matches_glob("*eclipse*", name)) continue;
      // Unpacking a ZIP often makes a folder within a folder.
      Strings inner = names_in(join_path(place, name));
      inner.emplace_back(".");
      for (const std::string& each : inner) {
        if (const std::string folder = join_path(join_path(place, name), each); is_the_game(folder))
          found.insert(game_around(folder));
      }
    }
  }
  if (found.size() == 1) return *found.begin();
  cannot_run("install.no-game"_code, {},
             found.empty() ? "the game is not in any of the usual places"
                           : "there are several copies of the game: " + join({found.begin(), found.end()}));
}

}  // namespace

std::string find_mods_folder(std::string game, Diagnostics& diagnostics) {
  if (game.empty()) game = environment_variable(game_variable);
  // cmd.exe keeps the quotes of `set NAME="C:\Some Folder"`, and a final backslash turns the closing one into text.
  if (!path_exists(game)) std::erase(game, '"');
  if (game.empty()) game = search_for_game();
  if (!path_exists(game))
    cannot_run("install.no-game"_code, {game}, "there is no such folder",
               "give the folder that holds the game's program, in quotes if its path has spaces");
  if (!is_folder(game) && !is_one_of(file_extension(game), ".exe .x86_64"))
    cannot_run("install.no-game"_code, {game}, "this is neither the game's folder nor its program");
  if (!is_folder(game)) game = parent_folder(game);
  if (lower(file_name(game)) == "mods") return game;
  if (const std::string around = game_around(game);
      !around.empty() && around != absolute_path(game) && !is_folder(join_path(game, "Mods")))
    game = around;
  std::string mods = join_path(game, "Mods");
  if (!is_folder(mods) && !has_unity_data(game))
    diagnostics.warning("install.no-mods"_code, {game},
                        "this has no Mods folder yet, and does not look like the game's folder");
  return mods;
}

}  // namespace charpipe::project
