#include "charpipe/review/angles.hpp"
#include "comparison.hpp"

namespace charpipe::review {
namespace {

constexpr int plot_width = 440, plot_height = 250;
constexpr render::Color track_color = render::ink::fighter, move_color = render::rgb(0xd93a2b);

/// One, two or five times a power of ten, which parts a range in about four.
double round_step(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 4))), rest = range / 4 / power;
  return power * (rest < 1.5 ? 1 : rest < 3.5 ? 2 : rest < 7.5 ? 5 : 10);
}

class Plot {
 public:
  /// `range` has seconds in X and values in Y.
  explicit Plot(Box range) : range_(range) {
    const double value_step = round_step(range.size().y), time_step = round_step(range.size().x);
    for (int i = static_cast<int>(std::ceil(range.low.y / value_step)); i * value_step <= range.high.y; ++i) {
      const render::Point2 left = place(range.low.x, i * value_step);
      canvas.line(left, place(range.high.x, i * value_step), 1, i == 0 ? render::ink::rule : render::ink::ground);
      canvas.text(6, static_cast<int>(left.y) + 4, format_number(i * value_step, 2), 12, render::ink::label);
    }
    for (int i = static_cast<int>(std::ceil(range.low.x / time_step)); i * time_step <= range.high.x; ++i) {
      mark(i * time_step, 1, render::ink::ground);
      canvas.text(static_cast<int>(place(i * time_step, 0).x) - 12, plot_height - 7,
                  format_number(i * time_step, 3) + " s", 12, render::ink::label);
    }
  }

  render::Point2 place(double seconds, double value) const {
    constexpr double left = 44, right = 40, top = 32, bottom = 24;
    return {std::lerp(left, plot_width - right, (seconds - range_.low.x) / range_.size().x),
            std::lerp(plot_height - bottom, top, (value - range_.low.y) / range_.size().y)};
  }
  void mark(double seconds, double thickness, render::Color color) {
    canvas.line(place(seconds, range_.low.y), place(seconds, range_.high.y), thickness, color);
  }

  render::Canvas canvas{plot_width, plot_height, render::ink::paper};

 private:
  Box range_;
};

std::string caption_of(const Quantity& quantity, const Comparison& comparison) {
  const auto in_words = [&](double rms) {
    return !std::isfinite(rms)    ? "end-on"
           : quantity.is_height() ? fmt::format("{:.2f} m", rms)
                                  : fmt::format("{:.1f}\xC2\xB0", rms);
  };
  const std::string at_blow =
      comparison.reel.blows.empty() ? "" : in_words(comparison.rms_at_blow(quantity)) + " at the blow, ";
  return fmt::format("{}: {}{} in all", replace_all(quantity.name, "_", " "), at_blow,
                     in_words(comparison.rms(quantity)));
}

render::Canvas plot_of(const Quantity& quantity, const Comparison& comparison) {
  const Reel& reel = comparison.reel;
  const std::vector<double> track = curve_of(quantity, reel.bodies(), comparison.forward());
  std::vector<double> move = curve_of(quantity, comparison.bodies, comparison.forward());
  Box range;
  for (int i = 0; i < size_of(track); ++i) {
    move[i] = track[i] + std::remainder(move[i] - track[i], 360);
    for (const double value : {track[i], move[i]}) range.add(Vec3{reel.seconds(reel.first + i), value, 0});
  }
  // A small difference should look small.
  const double margin = std::max(0.05 * range.size().y, ((quantity.is_height() ? 0.5 : 90) - range.size().y) / 2);
  Plot plot({range.low - y_axis * margin, range.high + y_axis * margin});
  for (const int blow : reel.blows) plot.mark(reel.seconds(blow), 2.5, render::rgb(0xe0a526));
  for (const auto& [curve, color] : {std::pair(track, track_color), std::pair(move, move_color)}) {
    for (int i = 1; i < size_of(curve); ++i) {
      plot.canvas.line(plot.place(reel.seconds(reel.first + i - 1), curve[i - 1]),
                       plot.place(reel.seconds(reel.first + i), curve[i]), 2, color);
    }
  }
  plot.canvas.text(8, 20, caption_of(quantity, comparison), 14, render::ink::fighter);
  return plot.canvas;
}

}  // namespace

std::string curves_png(const Comparison& comparison) {
  return draw_grid({comparison.reel.title(),
                    "The track is black, the move red, and a blow yellow. Each figure is the rms difference. At its "
                    "ends, a move leaves the track for the guard."},
                   size_of(quantities()), plot_width, plot_height,
                   [&](int i) { return plot_of(quantities()[i], comparison); })
      .to_png();
}

}  // namespace charpipe::review
