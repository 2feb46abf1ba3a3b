#include "charpipe/base/text.hpp"
#include "painter.hpp"

namespace charpipe::render {
namespace {

struct Moment {
  int frame;
  std::string label;
};

Moment at_frame(const Performance& performance, const Act& act, int frame, int sample) {
  if (act.recording) {
    const RecordedTick& tick = (*act.recording)[frame];
    const std::string_view state = tick.blow.empty() ? to_string(tick.phase) : tick.blow;
    return {frame, fmt::format("tick {}  {}  {}", frame, performance.caption(frame), state)};
  }
  const Phase phase = performance.phase_at(frame);
  return {frame, fmt::format("{}  {:.2f} s  {}", sample, frame / performance.frames_per_second(),
                             phase == Phase::none && !act.attacks.empty() ? "can cancel" : to_string(phase))};
}

int middle_of_blow(const Act& act) {
  const int last = act.clip.sample_count() - 1;
  return (std::clamp(act.attacks[0].from, 0, last) + std::clamp(act.attacks[0].to, 0, last)) / 2;
}

/// The frames that a sheet should not miss.
std::vector<int> frames_of_blows(const Performance& performance, const Act& act) {
  std::vector<int> frames;
  for (int frame = 0; act.recording && frame < size_of(*act.recording); ++frame) {
    if (!(*act.recording)[frame].blow.empty()) frames.push_back(frame);
  }
  if (!frames.empty() || act.attacks.empty()) return frames;
  return {act.reaction && !act.recording ? act.reaction->start_tick : performance.frame_of(middle_of_blow(act))};
}

/// With room for only one picture, an attack shows its blow and anything else its start.
std::vector<Moment> choose_moments(const Performance& performance, const Act& act, const PreviewOptions& options,
                                   bool only_one) {
  std::vector<Moment> moments;
  std::vector<int> samples = options.samples;
  if (samples.empty() && options.steps == 0 && only_one && act.highlights.empty()) {
    samples = {act.attacks.empty() ? performance.sample_at(0) : middle_of_blow(act)};
  }
  for (const int sample : samples) {
    if (sample >= act.clip.sample_count()) {
      cannot_run(
          "usage"_code, {},
          fmt::format("there is no frame {}: '{}' has frames 0 to {}", sample, act.name, act.clip.sample_count() - 1));
    }
    moments.push_back(at_frame(performance, act, performance.frame_of(sample), sample));
  }
  if (!moments.empty()) return moments;
  if (options.steps == 0 && !act.highlights.empty()) {
    for (const auto& [sample, name] : act.highlights) moments.push_back({performance.frame_of(sample), name});
    moments.resize(only_one ? 1 : moments.size());
    return moments;
  }
  const int steps = std::min(options.steps == 0 ? 12 : options.steps, performance.frame_count());
  for (int step = 0; step < steps; ++step) {
    const int frame = static_cast<int>(std::lround(step * (performance.frame_count() - 1.0) / std::max(1, steps - 1)));
    moments.push_back(at_frame(performance, act, frame, performance.sample_at(frame)));
  }
  // Even steps can miss a blow, so the nearest of them moves onto it.
  for (const int blow : options.steps == 0 && steps > 2 ? frames_of_blows(performance, act) : std::vector<int>{}) {
    const auto is_nearer = [&](const Moment& a, const Moment& b) {
      return std::abs(a.frame - blow) < std::abs(b.frame - blow);
    };
    *std::min_element(moments.begin() + 1, moments.end() - 1, is_nearer) =
        at_frame(performance, act, blow, performance.sample_at(blow));
  }
  return moments;
}

}  // namespace

std::string sheet_png(const std::vector<Show>& shows, const PreviewOptions& options) {
  constexpr int most_cells = 400;
  const std::vector<Camera> cameras = cameras_for(options);
  const bool roster = shows.size() > 1;
  std::vector<Cell> cells;
  int cells_per_show = 0;
  for (const Show& show : shows) {
    const Act& act = show.acts.at(0);
    Performance performance(show, act, options.stills, skin::Depth::solid);
    const Painter painter(show, options.class_colors);
    const std::vector<Moment> moments = choose_moments(performance, act, options, roster || cameras.size() > 1);
    cells_per_show = size_of(moments) * size_of(cameras);
    if (size_of(cells) + cells_per_show > most_cells)
      cannot_run("usage"_code, {}, fmt::format("a sheet holds at most {} pictures", most_cells),
                 "choose fewer frames, views or mods");
    for (const Moment& moment : moments) {
      const rig::Pose& nodes = performance.pose(moment.frame);
      for (const Camera& camera : cameras) {
        Cell& cell = cells.emplace_back(painter.paint(nodes, camera, performance.attacking_edges(moment.frame)));
        const std::string detail = cameras.size() > 1 ? fmt::format("{}: {}", camera.name, moment.label) : moment.label;
        cell.label = !roster ? detail : cells_per_show == 1 ? show.title : fmt::format("{}: {}", show.title, detail);
      }
    }
  }
  std::string title =
      roster ? fmt::format("{} fighters", shows.size()) : fmt::format("{}: {}", shows[0].title, shows[0].acts[0].name);
  if (const Act& act = shows[0].acts[0]; !roster) {
    if (act.reaction && !act.reaction->act->name.empty()) title += ", answered by " + act.reaction->act->name;
    if (const fight::FrameData frames = frame_data(act); !frames.blows.empty()) title += "; " + to_string(frames);
    if (!act.contract.empty()) title += "; contract: " + act.contract;
  }
  if (options.view != "game") title += fmt::format(" ({} view{})", options.view, cameras.size() > 1 ? "s" : "");
  if (options.class_colors) title += "; body black, cloth blue, hair orange, accessories green";
  const int columns = roster && cells_per_show > 1             ? cells_per_show * std::max(1, 6 / cells_per_show)
                      : cells.size() > 8 && cameras.size() > 1 ? size_of(cameras)
                                                               : 0;
  return draw_sheet(cells, {title, std::min(columns, 16), cells.size() > 24 ? 260 : 340}).to_png();
}

}  // namespace charpipe::render
