// The man page and the shells' completion, from the same definitions that the parser uses.
#include "charpipe/base/embedded.hpp"
#include "command.hpp"

namespace charpipe::cli {
namespace {

Strings flags_of(const Option& option) {
  Strings flags;
  for (const std::string_view name : split(option.names, ',')) {
    if (name.starts_with("--")) flags.emplace_back(name);
  }
  return flags;
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  options.insert(options.end(), common_options().begin(), common_options().end());
  options.push_back({"--help", "", "Show this command's options"});
  return options;
}

std::string roff(std::string_view text) { return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

void describe_options(const std::vector<Option>& options, Report& report) {
  for (const Option& option : options) {
    report.say(".TP");
    report.say("\\fB{}\\fR \\fI{}\\fR", roff(replace_all(option.names, ",", ", ")),
               roff(option.names.starts_with("--") ? option.values : ""));
    report.say("{}", roff(option.help));
  }
}

void write_man_page(Report& report) {
  report.lines = {fmt::format(R"(.TH CHARPIPE 1 "" "charpipe {}" "User Commands")", version()),
                  ".SH NAME",
                  "charpipe \\- make fighters and moves for Project Eclipse",
                  ".SH SYNOPSIS",
                  ".B charpipe",
                  ".I COMMAND",
                  "[\\fIOPTIONS\\fR]",
                  ".SH DESCRIPTION",
                  roff(program_summary),
                  ".SH COMMANDS"};
  for (const Command& command : all_commands()) {
    report.lines.insert(report.lines.end(), {".SS " + command.name, roff(command.summary + ".")});
    describe_options(command.options, report);
    report.lines.insert(report.lines.end(), {".PP", "Examples:", ".RS", ".EX"});
    for (const std::string& example : command.examples) report.say("charpipe {}", roff(example));
    report.lines.insert(report.lines.end(), {".EE", ".RE"});
  }
  report.say(".SH OPTIONS OF EVERY COMMAND");
  describe_options(common_options(), report);
  report.lines.insert(report.lines.end(),
                      {".SH EXIT STATUS", "0: done. 1: the input is invalid or was refused. 2: could not run.",
                       ".SH SEE ALSO", "The full manual is installed in share/doc/charpipe."});
}

void write_bash(Report& report) {
  Strings names;
  report.lines = {"_charpipe() {", "  local word=${COMP_WORDS[COMP_CWORD]} choices=", "  case ${COMP_WORDS[1]} in"};
  for (const Command& command : all_commands()) {
    Strings flags;
    for (const Option& option : options_of(command)) {
      for (const std::string& flag : flags_of(option)) flags.push_back(flag);
    }
    report.say("    {}) choices='{}' ;;", names.emplace_back(command.name), join(flags, " "));
  }
  report.say("  esac");
  report.say("  if ((COMP_CWORD == 1)); then choices='{} --help --version'; elif [[ $word != -* ]]; then choices=; fi",
             join(names, " "));
  report.lines.insert(report.lines.end(), {R"(  COMPREPLY=($(compgen -W "$choices" -- "$word")))", "}",
                                           "complete -o default -F _charpipe charpipe"});
}

/// In single quotes, which zsh and fish both end, escape and reopen this way.
std::string shell_quoted(std::string_view text) { return "'" + replace_all(text, "'", R"('\'')") + "'"; }

void write_zsh(Report& report) {
  report.lines = {"#compdef charpipe", "local -a choices", "if ((CURRENT == 2)); then", "  choices=("};
  for (const Command& command : all_commands())
    report.say("    {}", shell_quoted(command.name + ":" + command.summary));
  report.lines.insert(report.lines.end(), {"  )", "elif [[ $words[CURRENT] == -* ]]; then", "  case $words[2] in"});
  for (const Command& command : all_commands()) {
    report.say("    {}) choices=(", command.name);
    for (const Option& option : options_of(command)) {
      for (const std::string& flag : flags_of(option)) report.say("      {}", shell_quoted(flag + ":" + option.help));
    }
    report.say("    ) ;;");
  }
  report.lines.insert(report.lines.end(),
                      {"  esac", "else", "  _files", "  return", "fi", "_describe charpipe choices"});
}

void write_fish(Report& report) {
  for (const Command& command : all_commands()) {
    report.say("complete -c charpipe -n __fish_use_subcommand -f -a {} -d {}", command.name,
               shell_quoted(command.summary));
    for (const Option& option : options_of(command)) {
      for (const std::string& flag : flags_of(option)) {
        report.say("complete -c charpipe -n '__fish_seen_subcommand_from {}' -l {}{} -d {}", command.name,
                   flag.substr(2), option.values.empty() ? "" : " -r", shell_quoted(option.help));
      }
    }
  }
}

void run_manual(const Arguments& arguments, Report& report) {
  const std::string kind = arguments.choice("KIND", "man bash zsh fish");
  (kind == "man" ? write_man_page : kind == "bash" ? write_bash : kind == "zsh" ? write_zsh : write_fish)(report);
  report.result = Json::object({{"text", join(report.lines, "\n") + "\n"}});
}

}  // namespace

Command manual_command() {
  return {"manual",
          "Print the man page, or a shell's completion script",
          {{"KIND", "NAME", "man (the default), bash, zsh or fish"}},
          {"manual | man -l -", "manual bash > ~/.local/share/bash-completion/completions/charpipe"},
          run_manual};
}

}  // namespace charpipe::cli
