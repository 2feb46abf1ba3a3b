#include "charpipe/base/files.hpp"
#include "charpipe/motion/keys.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/recipe_settings.hpp"
#include "command.hpp"

namespace charpipe::cli {
namespace {

constexpr const char* schema_name = "move.schema.json";

std::string schema_text() { return motion::keyed_move_schema(moves::move_settings_schema()).dump(2) + "\n"; }

void list(Report& report) {
  Json& rows = report.result.set("moves", Json::array());
  for (const std::string_view name : words(motion::library_names)) {
    const Json move = Json::parse(std::string(motion::library_move(name)), std::string(name));
    const Json& settings = move["settings"];
    const char* kind = settings["key"].text() == "none" && !settings.has("role") ? "reaction"
                       : settings["hits"].size() > 0                             ? "attack"
                                                                                 : "move";
    rows.push(Json::object({{"name", name},
                            {"source", fmt::format("{}{}", moves::builtin_prefix, name)},
                            {"kind", kind},
                            {"description", move["description"]},
                            {"settings", settings}}));
    report.say("{:<19}{}", name, move["description"].text());
  }
  Json& styles = report.result.set("styles", Json::array());
  report.say("");
  report.say("Styles, for import --style:");
  for (const std::string_view name : words(project::style_names)) {
    const Json style = Json::parse(std::string(project::style_text(name)), std::string(name));
    styles.push(
        Json::object({{"name", name}, {"description", style["description"]}, {"moves", style["moves"].keys()}}));
    report.say("{:<19}{}", name, style["description"].text());
  }
  report.say("");
  report.say("Add one:   charpipe bake builtin:uppercut --into MOD --key Up+Punch --damage 0.15");
  report.say("Edit one:  charpipe moves --copy uppercut");
}

void copy(const std::string& wanted, const Arguments& arguments, Report& report) {
  const std::string name = wanted.substr(wanted.starts_with(moves::builtin_prefix) ? moves::builtin_prefix.size() : 0);
  const bool is_a_style = is_one_of(name, project::style_names);
  const std::string text(is_a_style ? project::style_text(name) : motion::library_move(name)),
      output = arguments.text("--output", name + (is_a_style ? "_style.json" : ".json"));
  if (file_extension(output) != ".json")
    wrong_usage(fmt::format("--output must end in .json, which '{}' does not", output));
  if (path_exists(output))
    refuse("output.exists"_code, {output}, "this already exists, and is never replaced", "choose another --output");
  report.result = Json::object({{"output", output}});
  if (is_a_style) {
    write_file(output, text);
    return report.say("Wrote {0}; change it, then use it with --style {0}", output);
  }
  FileSet files{{output, fmt::format("{{\n  \"$schema\": \"{}\",{}", schema_name, text.substr(1))}};
  if (const std::string schema = join_path(parent_folder(output), schema_name); !path_exists(schema))
    files.try_emplace(schema, schema_text());
  write_files(files);
  report.say("Wrote {}; {} beside it gives editors completion", output, schema_name);
  report.say("Watch it with: charpipe preview --animation {}", output);
}

void run_moves(const Arguments& arguments, Report& report) {
  if (!arguments.has("--schema")) arguments.forbid("--force", "without --schema");
  if (arguments.has("--copy")) {
    arguments.forbid("--schema", "together with --copy, which writes it anyway");
    return copy(arguments.text("--copy"), arguments, report);
  }
  if (!arguments.has("--schema")) {
    arguments.forbid("--output", "without --copy or --schema");
    return list(report);
  }
  const std::string output = arguments.text("--output", schema_name);
  require_ours(output, arguments,
               [](const std::string& content) { return contains(content, "\"A charpipe keyed move\""); });
  write_file(output, schema_text());
  report.result = Json::object({{"output", output}});
  report.say("Wrote {}", output);
}

}  // namespace

Command moves_command() {
  return {"moves",
          "List the built-in keyed moves and styles, or copy one to edit",
          {{"--copy", "NAME", "Write the file of this move or style"},
           {"--schema", "", "Write the JSON Schema of keyed moves"},
           {"--output", "FILE", "Default: NAME.json, or move.schema.json"},
           {"--force", "", "With --schema: replace a file that holds something else"}},
          {"moves", "moves --copy uppercut --output dragon_punch.json"},
          run_moves};
}

}  // namespace charpipe::cli
