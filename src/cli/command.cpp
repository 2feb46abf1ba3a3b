#include "command.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"

namespace charpipe::cli {

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands{
      import_command(),   retarget_command(), track_command(),  build_command(),   bake_command(), moves_command(),
      validate_command(), preview_command(),  spar_command(),   package_command(), diff_command(), install_command(),
      inspect_command(),  export_command(),   studio_command(), manual_command()};
  return commands;
}

const std::vector<Option>& common_options() {
  static const std::vector<Option> options{
      {"--json", "", "Print one JSON object, on failure too"},
      {"--strict", "", "Exit with 1 if there are warnings"},
      {"--ignore", "CODE", "Drop diagnostics with this code; repeat for more", true},
      {"--format", "NAME", "text, json, or for CI github, sarif or junit; for diff also markdown"},
      {"--jobs", "N", "The most threads to use (default: one for each core)"}};
  return options;
}

void wrong_usage(std::string message, std::string hint) {
  cannot_run("usage"_code, {}, std::move(message), std::move(hint));
}

void require_not_input(const Strings& outputs, const Strings& inputs) {
  for (const std::string& output : outputs) {
    for (const std::string& input : inputs) {
      if (!input.empty() && absolute_path(output) == absolute_path(input))
        wrong_usage(fmt::format("writing '{}' would replace the source", output), "choose another --output");
    }
  }
}

void require_replaceable(const std::string& output) {
  if (file_extension(output) != ".json" || !path_exists(output) || is_folder(output)) return;
  if (const std::string text = read_file(output);
      !trim(text).empty() && !(contains(text, "\"frames\"") && contains(text, "\"names\"")))
    refuse("output.exists"_code, {output}, "this is not a file of sampled points, so it is not replaced",
           "choose another --output");
}

void require_ours(const std::string& output, const Arguments& arguments,
                  const std::function<bool(const std::string& content)>& is_ours) {
  if (arguments.has("--force") || !path_exists(output) || is_folder(output)) return;
  if (const std::string content = read_file(output); content.empty() || is_ours(content)) return;
  refuse("output.exists"_code, {output}, "this already exists, and may hold your work",
         "choose another --output, or replace it with --force");
}

int parse_integer_argument(const std::string& name, const std::string& value, int low, int high) {
  const std::optional<int> parsed = parse_integer(value);
  if (!parsed || *parsed < low || *parsed > high)
    wrong_usage(fmt::format("{} takes a whole number from {} to {}, not '{}'", name, low, high, value));
  return *parsed;
}

std::string Arguments::required(const std::string& name) const {
  if (text(name).empty()) wrong_usage(fmt::format("{} is required", name == "--source" ? "a source file" : name));
  return text(name);
}

std::string Arguments::choice(const std::string& name, std::string_view choices) const {
  for (const std::string_view option : words(choices)) {
    if (!has(name) || lower(option) == lower(text(name))) return std::string(option);
  }
  wrong_usage(fmt::format("{} takes one of {}, not '{}'", name, replace_all(choices, " ", ", "), text(name)));
}

std::optional<int> Arguments::integer(const std::string& name, int low, int high) const {
  return has(name) ? std::optional(parse_integer_argument(name, text(name), low, high)) : std::nullopt;
}

std::optional<double> Arguments::number(const std::string& name, double low, double high) const {
  if (!has(name)) return std::nullopt;
  const std::optional<double> parsed = parse_number(text(name));
  if (!parsed || *parsed < low || *parsed > high)
    wrong_usage(fmt::format("{} takes a number from {} to {}, written with a decimal point, not '{}'", name, low, high,
                            text(name)));
  return parsed;
}

void Arguments::forbid(std::string_view names, std::string_view when) const {
  for (const std::string_view name : words(names)) {
    if (has(std::string(name))) wrong_usage(fmt::format("{} does not apply {}", name, when));
  }
}

source::LoadOptions load_options(const Arguments& arguments) {
  return {.allow_outside_files = arguments.has("--allow-outside-files"),
          .worker = own_executable(),
          .blender = arguments.text("--blender")};
}

bool passes(const Diagnostics& found, const Arguments& arguments) {
  const Strings ignored = arguments.all("--ignore");
  return std::ranges::none_of(found.all(), [&](const Diagnostic& diagnostic) {
    const bool fails = diagnostic.severity == Severity::error ||
                       (diagnostic.severity == Severity::warning && arguments.has("--strict"));
    return fails && std::ranges::count(ignored, diagnostic.code) == 0;
  });
}

void stop_if_strict(const Arguments& arguments, const Report& report) {
  if (arguments.has("--strict") && !passes(report.diagnostics, arguments)) throw Failure(ExitStatus::refused, {});
}

}  // namespace charpipe::cli
