#include <cstdio>

#include "batch.hpp"
#include "charpipe/base/desktop.hpp"
#include "charpipe/base/interrupts.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/system.hpp"
#include "dropped.hpp"
#include "import_button.hpp"
#include "output.hpp"
#include "ticker.hpp"

namespace charpipe::cli {
namespace {

/// Read before parsing, so that wrong usage is reported in the format that was asked for.
Format format_of(const Strings& words) {
  const auto asks_for = [&](const std::string& name) {
    const auto is_its_pair = [&](const std::string& one, const std::string& next) {
      return one == "--format" && lower(next) == name;
    };
    return std::ranges::any_of(words, [&](const std::string& word) { return lower(word) == "--format=" + name; }) ||
           std::ranges::adjacent_find(words, is_its_pair) != words.end();
  };
  bool has_json_flag = false;
  for (const std::string& word : words) has_json_flag = flag_setting(word, "--json").value_or(has_json_flag);
  if (has_json_flag || asks_for("json")) return Format::json;
  if (asks_for("sarif")) return Format::sarif;
  if (asks_for("junit")) return Format::junit;
  return asks_for("github") ? Format::github : Format::text;
}

void apply_common_options(const Command& command, const Arguments& arguments) {
  arguments.choice("--format",
                   command.name == "diff" ? "text json markdown github sarif junit" : "text json github sarif junit");
  set_job_count(arguments.integer("--jobs", 1, 1024).value_or(0));
  for (const std::string& code : arguments.all("--ignore")) {
    if (documented_fix(code).empty())
      wrong_usage(fmt::format("--ignore: there is no diagnostic code '{}'", code), suggest(code, documented_codes()));
  }
}

/// An error that stopped the work is never dropped: it is the only explanation.
Diagnostics without_ignored(const Report& report, const Invocation& invocation, bool stopped) {
  const Strings ignored = invocation.arguments.all("--ignore");
  Diagnostics kept, named;
  for (Diagnostic diagnostic : report.diagnostics.all()) {
    if (invocation.command != nullptr)
      diagnostic.hint = replace_all(diagnostic.hint, "charpipe COMMAND", "charpipe " + invocation.command->name);
    if (std::count(ignored.begin(), ignored.end(), diagnostic.code) == 0 ||
        (stopped && diagnostic.severity == Severity::error))
      kept.add(diagnostic);
  }
  named.absorb(kept, report.subject);
  return named;
}

ExitStatus run_command(const Strings& words) {
  Invocation invocation;
  Report report;
  ExitStatus status = run_guarded(
      [&] {
        invocation = parse_command_line(all_commands(), words);
        if (invocation.command == nullptr) return;
        apply_common_options(*invocation.command, invocation.arguments);
        std::optional<Ticker> ticker;
        if (invocation.command->name != "studio") ticker.emplace();  // That one runs until it is stopped.
        invocation.command->run(invocation.arguments, report);
      },
      report.diagnostics);
  if (!invocation.message.empty())
    return print_bytes(invocation.message) ? ExitStatus::done : ExitStatus::could_not_run;
  if (status == ExitStatus::done && report.has_failed) status = ExitStatus::refused;
  if (!report.could_run) status = ExitStatus::could_not_run;
  report.diagnostics = without_ignored(report, invocation, status != ExitStatus::done);
  if (report.summarise != nullptr) report.summarise(report);
  const bool fails_strictly = invocation.arguments.has("--strict") && report.diagnostics.count(Severity::warning) > 0;
  if (status == ExitStatus::done && (report.diagnostics.has_errors() || fails_strictly)) status = ExitStatus::refused;
  return print_report(report, status, format_of(words)) ? status : ExitStatus::could_not_run;
}

ExitStatus run_dropped(const Strings& paths) {
  ExitStatus worst = ExitStatus::done;
  for (const std::string& path : paths) {
    std::vector<Strings> commands{{"inspect", path}};
    Diagnostics reported_by_inspect;
    run_guarded([&] { commands = commands_for_dropped(path, has_own_window()); }, reported_by_inspect);
    for (const Strings& command : commands) {
      const ExitStatus status = run_command(command);
      worst = std::max(worst, status);
      if (status != ExitStatus::done) break;
    }
  }
  return worst;
}

ExitStatus run(const Strings& words) {
  if (!words.empty() && words[0] == source::worker_command) {
    return print_bytes(source::run_worker({words.begin() + 1, words.end()})) ? ExitStatus::done
                                                                             : ExitStatus::could_not_run;
  }
  if (is_blender_call(words)) return answer_import_button(words);
  const bool is_double_click = words.empty() && has_own_window();
  Strings dropped;
  Diagnostics unreadable;
  attempt(unreadable, [&] { dropped = dropped_files(words); });
  if (!is_double_click && dropped.empty()) return run_command(words);
  const ExitStatus status = is_double_click ? run_command({"--help"}) : run_dropped(dropped);
  if (is_double_click)
    print_bytes("\nDrop a model or a mod on charpipe.exe, or type the commands above in a terminal.\n");
  // The window would close before anyone could read it.
  if (has_own_window() && print_bytes("\nPress Enter to close this window.\n")) std::getchar();
  return status;
}

}  // namespace
}  // namespace charpipe::cli

int main(int argc, char** argv) {
  const charpipe::Strings words = charpipe::start_program(argc, argv);
  charpipe::catch_interrupts();
  return static_cast<int>(charpipe::cli::run(words));
}
