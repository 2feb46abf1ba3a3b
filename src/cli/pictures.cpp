#include "pictures.hpp"

#include "charpipe/base/files.hpp"

namespace charpipe::cli {

render::PreviewOptions picture_options(const Arguments& arguments, const std::string& output) {
  const std::string kind = file_extension(output);
  if (!is_one_of(kind, ".html .png .gif .json"))
    wrong_usage(fmt::format("--output must end in .html, .png, .gif or .json, which '{}' does not", output));
  require_replaceable(output);
  if (kind != ".png") arguments.forbid("--frames --steps", "except to a .png");
  if (kind != ".gif") arguments.forbid("--slow-motion --no-phase-bar", "except to a .gif");
  if (!is_one_of(kind, ".png .gif")) arguments.forbid("--view --classes", "except to a .png or .gif");
  if (arguments.has("--frames")) arguments.forbid("--steps", "together with --frames");
  render::PreviewOptions options{.stills = arguments.has("--stills"),
                                 .facing_left = arguments.choice("--facing", "right left") == "left",
                                 .view = arguments.choice("--view", render::view_names),
                                 .class_colors = arguments.has("--classes"),
                                 .steps = arguments.integer("--steps", 1, 96).value_or(0),
                                 .slow_motion = arguments.number("--slow-motion", 1, 20).value_or(1),
                                 .phase_bar = !arguments.has("--no-phase-bar")};
  if (kind == ".gif" && options.view == "all") wrong_usage("a movie has one view; --view all is for a .png");
  const std::string frames = replace_all(arguments.text("--frames"), ",", " ");
  for (const std::string_view frame : words(frames))
    options.samples.push_back(parse_integer_argument("--frames", std::string(frame), 0, rig::most_clip_samples));
  return options;
}

void write_picture(const std::string& output, const std::vector<render::Show>& shows,
                   const render::PreviewOptions& options, Diagnostics& diagnostics) {
  const std::string kind = file_extension(output);
  const auto write_one = kind == ".html" ? render::page_html : kind == ".gif" ? render::movie_gif : render::nodes_json;
  write_file(output, kind == ".png" ? render::sheet_png(shows, options) : write_one(shows[0], options, diagnostics));
}

}  // namespace charpipe::cli
