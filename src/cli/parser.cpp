#include <CLI/CLI.hpp>

#include "charpipe/base/embedded.hpp"
#include "charpipe/base/files.hpp"
#include "command.hpp"

namespace charpipe::cli {
namespace {

constexpr const char* overview = R"(
Examples:
  charpipe import ninja.vrm        writes local.ninja/, ready for the game's Mods folder
  charpipe inspect karate.bvh      lists the strikes in a capture
  charpipe retarget karate.bvh --strike 2 --into local.ninja --key Kick --damage 0.12
  charpipe preview local.ninja     shows the fighter as the game will draw it
  charpipe package local.ninja     validates, then writes local.ninja.zip
  charpipe install local.ninja     validates, then puts it in the game

Run charpipe COMMAND --help for a command's options.
Exit status: 0 done, 1 the input is invalid or was refused, 2 could not run.)";

using Parsed = std::vector<std::pair<std::string, CLI::Option*>>;

void declare(CLI::App& app, const Option& option, const std::string& group, Parsed& parsed) {
  const int count = size_of(words(option.values));
  CLI::Option* declared = count == 0 ? app.add_flag(option.names, option.help)
                                     : app.add_option(option.names)->description(option.help)->type_name(option.values);
  const bool takes_list = option.takes_list || (option.repeats && !contains(option.names, "--"));
  if (count > 0) declared->type_size(count)->expected(1, takes_list ? -1 : 1)->allow_extra_args(takes_list);
  if (option.repeats) declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  parsed.emplace_back(split(option.names, ',').back(), declared->group(group));
}

/// Names the nearest known spelling of the first word that is not known.
std::string spelling_hint(const std::vector<Command>& commands, const Strings& typed) {
  Strings known;
  for (const Command& command : commands) known.push_back(command.name);
  const auto command = std::find_if(commands.begin(), commands.end(),
                                    [&](const Command& each) { return !typed.empty() && each.name == typed[0]; });
  if (command == commands.end())
    return suggest(typed.empty() ? "" : typed[0], known, "the commands are " + join(known) + "; see charpipe --help");
  known.clear();
  for (const auto* options : {&command->options, &common_options()}) {
    for (const Option& option : *options) known.emplace_back(split(option.names, ',').back());
  }
  std::string help = fmt::format("see charpipe {} --help", command->name);
  for (const std::string& word : typed) {
    if (word.starts_with("--") && std::count(known.begin(), known.end(), word.substr(0, word.find('='))) == 0)
      return suggest(word, known, help);
  }
  for (std::size_t i = 1; i + 1 < typed.size(); ++i) {
    if (const std::string whole = fmt::format("{} {}", typed[i], typed[i + 1]); path_exists(whole))
      return fmt::format("a name with a space needs quotes: \"{}\"", whole);
  }
  return help;
}

/// The last word about a flag stands. The library would count --force=false as giving it.
bool is_switched_on(const std::string& flag, const Strings& words) {
  bool is_on = true;
  for (const std::string& word : words) {
    const std::optional<bool> setting = flag_setting(word, flag);
    if (!setting && word.starts_with(flag + "="))
      wrong_usage(fmt::format("{} takes true or false, not '{}'", flag, word.substr(flag.size() + 1)));
    is_on = setting.value_or(is_on);
  }
  return is_on;
}

/// Windows' shells leave patterns to the program. One that matches nothing stays, to be reported as missing.
void expand_patterns(const Command& command, Arguments& arguments) {
  for (const Option& option : command.options) {
    const std::string name(split(option.names, ',').back());
    // Export's --clip has patterns of its own, which can name moves.
    if (!is_one_of(option.values, "FILE PATH DIR") || is_one_of(name, "--output --output-dir --clip") ||
        !arguments.has(name))
      continue;
    Strings paths;
    for (const std::string& value : arguments.all(name)) {
      const Strings found = files_matching(value);
      if (found.size() > 1 && !option.repeats)
        wrong_usage(fmt::format("'{}' matches {}, but only one can be given here", value, join_some(found)));
      found.empty() ? paths.push_back(value) : void(paths.insert(paths.end(), found.begin(), found.end()));
    }
    arguments.given[name] = paths;
  }
}

}  // namespace

std::optional<bool> flag_setting(std::string_view word, std::string_view flag) {
  if (word == flag) return true;
  if (!word.starts_with(flag) || word[flag.size()] != '=') return std::nullopt;
  const std::string value = lower(word.substr(flag.size() + 1));
  if (is_one_of(value, "true yes on 1")) return true;
  return is_one_of(value, "false no off 0") ? std::optional(false) : std::nullopt;
}

Invocation parse_command_line(const std::vector<Command>& commands, const Strings& words) {
  CLI::App app(program_summary, "charpipe");
  app.set_version_flag("--version", fmt::format("charpipe {}", version()));
  app.allow_windows_style_options(false);  // A path may start with a slash there too.
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  std::vector<Parsed> parsed(commands.size());
  for (std::size_t i = 0; i < commands.size(); ++i) {
    CLI::App* sub = app.add_subcommand(commands[i].name, commands[i].summary);
    if (std::count(words.begin(), words.end(), commands[i].name) == 0) continue;
    for (const Option& option : commands[i].options) declare(*sub, option, option.group, parsed[i]);
    for (const Option& option : common_options()) declare(*sub, option, "Reporting", parsed[i]);
  }

  // The reporting flags that take no value may also come before the command.
  Strings ordered = words;
  const auto command_word = std::find_if(ordered.begin(), ordered.end(), [](const std::string& word) {
    return !is_one_of(word.substr(0, word.find('=')), "--json --strict");
  });
  if (command_word != ordered.end()) std::rotate(ordered.begin(), command_word, command_word + 1);
  try {
    app.parse(Strings(ordered.rbegin(), ordered.rend()));
  } catch (const CLI::CallForHelp&) {
    // Newer versions of the library would wrap a footer as prose.
    const auto asked =
        std::ranges::find_if(commands, [&](const Command& each) { return app.got_subcommand(each.name); });
    const std::string footer =
        asked == commands.end() ? overview : "\nExamples:\n  charpipe " + join(asked->examples, "\n  charpipe ");
    return {.message = fmt::format("{}\n{}\n", trim(app.help()), footer)};
  } catch (const CLI::CallForVersion& answer) {
    return {.message = fmt::format("{}\n", answer.what())};
  } catch (const CLI::ParseError& error) {
    wrong_usage(error.what(), spelling_hint(commands, ordered));
  }
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (!app.got_subcommand(commands[i].name)) continue;
    Invocation invocation{&commands[i]};
    for (const auto& [name, option] : parsed[i]) {
      const bool is_flag = option->get_items_expected_max() == 0;
      if (option->count() > 0 && (!is_flag || is_switched_on(name, words)))
        invocation.arguments.given[name] = option->results();
    }
    expand_patterns(commands[i], invocation.arguments);
    return invocation;
  }
  wrong_usage("no command was given", spelling_hint(commands, {}));
}

}  // namespace charpipe::cli
