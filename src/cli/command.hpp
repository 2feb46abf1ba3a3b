// A subcommand as data. Only parser.cpp knows the command-line library.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::cli {

struct Option {
  std::string names;   ///< "--output", "MOD", or both as "MODEL,--source". Values are looked up by the last.
  std::string values;  ///< What it takes, a word for each value; empty for a flag.
  std::string help;
  bool repeats = false;
  std::string group = "Options";  ///< Its heading in the help.
  bool takes_list = false;        ///< It takes all the words up to the next option, as a shell's pattern gives them.
};

/// What was typed. The typed getters refuse a bad value as wrong usage.
class Arguments {
 public:
  std::map<std::string, Strings> given;

  bool has(const std::string& name) const { return given.contains(name); }
  Strings all(const std::string& name) const { return has(name) ? given.at(name) : Strings{}; }
  std::string text(const std::string& name, const std::string& fallback = {}) const {
    return has(name) ? given.at(name).back() : fallback;
  }
  std::string required(const std::string& name) const;
  /// One of the space-separated `choices`, in any case; the first if not given.
  std::string choice(const std::string& name, std::string_view choices) const;
  std::optional<int> integer(const std::string& name, int low, int high) const;
  std::optional<double> number(const std::string& name, double low, double high) const;
  /// Refuses any of the space-separated options, which mean nothing `when` this is so.
  void forbid(std::string_view names, std::string_view when) const;
};

int parse_integer_argument(const std::string& name, const std::string& value, int low, int high);
[[noreturn]] void wrong_usage(std::string message, std::string hint = {});

/// Refuses to write over a file that the command reads.
void require_not_input(const Strings& outputs, const Strings& inputs);

/// Refuses to write points over a .json that holds anything else, such as a keyed move or a recipe.
void require_replaceable(const std::string& output);

/// Refuses to replace a file, unless `is_ours` recognises its content or --force is given.
void require_ours(const std::string& output, const Arguments& arguments,
                  const std::function<bool(const std::string& content)>& is_ours);

/// What a command found and did. Diagnostics that name no file are about `subject`.
struct Report {
  Diagnostics diagnostics;
  Json result = Json::object();
  Strings lines;
  std::string subject;
  bool could_run = true;
  bool has_failed = false;  ///< Whichever diagnostics are ignored.
  /// Runs once the diagnostics are filtered, to add what depends on them.
  void (*summarise)(Report& report) = nullptr;

  template <class... Values>
  void say(fmt::format_string<Values...> format, Values&&... values) {
    lines.push_back(fmt::format(format, std::forward<Values>(values)...));
  }
};

struct Command {
  std::string name, summary;
  std::vector<Option> options;
  Strings examples;
  void (*run)(const Arguments& arguments, Report& report);
};

Command import_command();
Command retarget_command();
Command track_command();
Command build_command();
Command bake_command();
Command moves_command();
Command validate_command();
Command preview_command();
Command spar_command();
Command package_command();
Command diff_command();
Command install_command();
Command inspect_command();
Command export_command();
Command studio_command();
Command manual_command();

const std::vector<Command>& all_commands();
const std::vector<Option>& common_options();
inline constexpr const char* program_summary =
    "Turns humanoid models into fighters for Project Eclipse and captures into moves, and previews, validates and "
    "packages them.";

struct Invocation {
  const Command* command = nullptr;  ///< Null when `message` is all that was asked for: help or the version.
  Arguments arguments;
  std::string message;
};

/// What `word` says of `flag`, as in --force or --force=false. Empty if it is another word, or its value means nothing.
std::optional<bool> flag_setting(std::string_view word, std::string_view flag);
Invocation parse_command_line(const std::vector<Command>& commands, const Strings& words);

/// Options that several commands share.
inline const Option rig_option{
    "--rig", "FILE", "The body: a model XML, a .modelz, MODELS.tar.lz4 or the game's folder (default: built in)"};
inline const Option skin_option{"--skin", "FILE", "A skin laid over the body; repeat for more", true};
inline const Option blender_option{"--blender", "PROGRAM",
                                   "The Blender that converts .blend files (default: searched for)"};
inline const Option outside_option{"--allow-outside-files", "", "Let the model refer to files outside its own folder"};
source::LoadOptions load_options(const Arguments& arguments);

/// Whether nothing in `found` fails the run, once --strict and --ignore are applied.
bool passes(const Diagnostics& found, const Arguments& arguments);
/// Stops before anything is written if --strict would fail the run anyway.
void stop_if_strict(const Arguments& arguments, const Report& report);

}  // namespace charpipe::cli
