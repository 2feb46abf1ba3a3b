#include "preview_cel.hpp"

#include "character_options.hpp"
#include "charpipe/base/desktop.hpp"
#include "charpipe/convert/cel_sheet.hpp"
#include "charpipe/render/preview.hpp"

namespace charpipe::cli {
namespace {

std::vector<Option> cel_options() {
  std::vector<Option> options{
      {"--cel", "", "Draw the model itself, cel-shaded, in eight views: MOD is a model or a mod's folder"},
      {"--at", "SECONDS", "The moment of the clip (default: its first blow)"}};
  for (const Option& option : character_options()) options.push_back(option);
  for (Option& option : options) option.group = "The cel-shaded model";
  return options;
}

void forbid_silhouette_options(const Arguments& arguments) {
  constexpr std::string_view shared =
      "MOD --output --open --clip --animation --mid-frames --view --classes --blender --allow-outside-files";
  const std::vector<Option> own = cel_options();
  for (const Option& option : preview_command().options) {
    if (!is_one_of(option.names, shared) && std::ranges::count(own, option.names, &Option::names) == 0)
      arguments.forbid(option.names, "together with --cel");
  }
}

}  // namespace

Command with_cel_options(Command preview) {
  for (const Option& option : cel_options()) preview.options.push_back(option);
  preview.examples.emplace_back("preview ninja.vrm --cel --animation builtin:uppercut --output cel.png");
  return preview;
}

bool preview_cel_if_asked(const Arguments& arguments, Report& report) {
  if (!arguments.has("--cel")) {
    for (const Option& option : cel_options()) arguments.forbid(option.names, "without --cel");
    return false;
  }
  forbid_silhouette_options(arguments);
  if (arguments.all("MOD").size() != 1) wrong_usage("--cel draws one model or one mod's folder");
  const std::string source = report.subject = arguments.text("MOD");
  if (moves::identify(source) == moves::InputKind::mod_zip)
    wrong_usage("a ZIP has no recipe, so its character's source is not known",
                "give the mod's folder, or the model itself");
  if (is_folder(source)) arguments.forbid(character_flags, "to a mod, whose recipe has its own");
  const std::string stem = is_folder(source) ? file_name(absolute_path(source)) : source::model_name(source);
  const std::string output = arguments.text("--output", stem + ".cel.png");
  if (file_extension(output) != ".png")
    wrong_usage(fmt::format("with --cel, --output must end in .png, which '{}' does not", output));
  convert::CharacterExport request{source, character_options_of(arguments), arguments.all("--animation"), {}, false};
  if (arguments.has("--clip")) request.clips.push_back(arguments.text("--clip"));
  if (request.clips.size() > 1) wrong_usage("--cel draws one clip");
  if (request.clips.empty()) arguments.forbid("--at --mid-frames", "without --clip or --animation");
  request.settings.mid_frames = arguments.integer("--mid-frames", 0, rig::most_mid_frames);
  const convert::CelSheetOptions options{
      arguments.has("--view") ? arguments.choice("--view", render::view_names) : "all", arguments.has("--classes"),
      arguments.number("--at", 0, 3600)};
  const convert::CelSheet sheet =
      convert::draw_cel_sheet(request, options, load_options(arguments), report.diagnostics);
  require_not_input({output}, sheet.inputs);
  write_file(output, sheet.png);
  if (arguments.has("--open") && !open_document(output))
    report.diagnostics.warning("preview.not-opened"_code, {output}, "no program could be started to show this");
  report.result = Json::object({{"output", output},
                                {"clips", sheet.clip.empty() ? Strings{} : Strings{sheet.clip}},
                                {"seconds", rounded(sheet.seconds, 4)},
                                {"views", sheet.views}});
  report.say("Wrote {}: {}, {}", output, counted(sheet.views.size(), "view"),
             sheet.clip.empty() ? "at rest" : fmt::format("{} at {:.2f} s", sheet.clip, sheet.seconds));
  return true;
}

}  // namespace charpipe::cli
