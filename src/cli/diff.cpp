#include "charpipe/changes/changes.hpp"
#include "command.hpp"

namespace charpipe::cli {
namespace {

void run_diff(const Arguments& arguments, Report& report) {
  const std::string old_path = arguments.required("OLD"), new_path = report.subject = arguments.required("NEW");
  const std::string output = arguments.text("--output"), picture_folder = file_stem(output) + "-pictures";
  if (!arguments.has("--output")) arguments.forbid("--force", "without --output");
  if (arguments.has("--output") && file_extension(output) != ".md") wrong_usage("--output must end in .md");
  require_ours(output, arguments,
               [](const std::string& content) { return content.starts_with(changes::markdown_mark); });
  const validation::CheckedMod before = changes::open_version(old_path, report.diagnostics),
                               after = changes::open_version(new_path, report.diagnostics);
  Json& comparison = report.result = changes::compare(before, after);
  FileSet files;
  for (auto& [name, png] : output.empty() ? FileSet() : changes::draw_changes(before, after, comparison))
    files[join_path(join_path(parent_folder(output), picture_folder), name)] = std::move(png);
  const std::string page = changes::as_markdown(comparison, picture_folder);
  const bool prints_markdown = lower(arguments.text("--format")) == "markdown";
  const auto page_lines = lines(page);
  report.lines = prints_markdown ? Strings(page_lines.begin(), page_lines.end()) : changes::as_text(comparison);
  report.has_failed = arguments.has("--check") && !comparison["same"].boolean();
  for (const Json& row : report.has_failed ? comparison["changes"].items() : std::vector<Json>())
    report.diagnostics.error(
        "diff.changed"_code, {},
        fmt::format("{} was {}", trim(row["kind"].text() + " " + row["name"].text()), row["change"].text()));
  if (output.empty()) return;
  files[output] = page;
  write_files(files);
  comparison.set("output", output);
  if (!prints_markdown)
    report.say(
        "Wrote {}{}", output,
        files.size() > 1 ? fmt::format(" and {} in {}", counted(files.size() - 1, "picture"), picture_folder) : "");
}

}  // namespace

Command diff_command() {
  return {"diff",
          "Say what has changed for a player between two versions of a mod",
          {{"OLD", "PATH", "The earlier version: a mod's folder or ZIP"},
           {"NEW", "PATH", "The later one"},
           {"--output", "FILE", "Also write a Markdown page, with its pictures in a folder beside it"},
           {"--force", "", "Replace a page that this command did not write"},
           {"--check", "", "Exit with 1 if anything has changed"}},
          {"diff local.ninja.zip local.ninja", "diff old/local.ninja local.ninja --output changes.md",
           "diff v1.zip v2.zip --format markdown"},
          run_diff};
}

}  // namespace charpipe::cli
