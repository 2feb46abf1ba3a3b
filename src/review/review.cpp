// Which files and figures make up a review.
#include "charpipe/review/review.hpp"

#include "charpipe/base/progress.hpp"
#include "charpipe/preview/shows.hpp"
#include "charpipe/review/angles.hpp"
#include "comparison.hpp"

namespace charpipe::review {
namespace {

int decimals_of(const Quantity& quantity) { return quantity.is_height() ? 3 : 1; }

std::string row_name(const Quantity& quantity) {
  return fmt::format("  {:<19}", replace_all(quantity.name, "_", " ") + (quantity.is_height() ? " (m)" : ""));
}

std::string table_cell(const Quantity& quantity, double value) {
  const int decimals = quantity.is_height() ? 2 : 0;
  return std::isfinite(value) ? fmt::format("{:7.{}f}", rounded(value, decimals) + 0.0, decimals) : "      -";
}

void add_angles(const Reel& reel, int forward, Review& review) {
  constexpr int table_columns = 7;
  const std::vector<int> keys = reel.key_frames(table_columns);
  Strings rows{"time_s"};
  for (int frame = reel.first; frame <= reel.last; ++frame) rows.push_back(format_number(reel.seconds(frame), 4));
  std::vector<Json> at_keys;
  std::string heading = fmt::format("  {:<19}", "the track at second");
  for (const int frame : keys) {
    at_keys.push_back(Json::object({{"time_s", rounded(reel.seconds(frame), 4)}}));
    heading += fmt::format("{:>7}", fmt::format("{}{:.2f}", reel.is_blow(frame) ? "*" : "", reel.seconds(frame)));
  }
  review.lines.push_back(heading);
  for (const Quantity& quantity : quantities()) {
    const std::vector<double> curve = curve_of(quantity, reel.bodies(), forward);
    rows[0] += fmt::format(",{}", quantity.column());
    for (int i = 0; i < size_of(curve); ++i)
      rows[i + 1] += fmt::format(",{}", format_number(curve[i], decimals_of(quantity)));
    std::string& line = review.lines.emplace_back(row_name(quantity));
    for (int i = 0; i < size_of(keys); ++i) {
      const double value = std::remainder(curve[keys[i] - reel.first], 360);
      at_keys[i].set(quantity.column(), rounded(value, decimals_of(quantity)));
      line += table_cell(quantity, value);
    }
  }
  review.files["angles.csv"] = join(rows, "\n") + "\n";
  review.facts.set("faces", forward > 0 ? "right" : "left");
  review.facts.set("key_times", Json::array(std::move(at_keys)));
}

/// Adds a column to the table of angles.
void add_differences(const Comparison& comparison, double (Comparison::*rms_of)(const Quantity&) const,
                     const std::string& name, Review& review) {
  Json figures;
  double sum = 0, count = 0;
  for (int i = 0; i < size_of(quantities()); ++i) {
    const Quantity& quantity = quantities()[i];
    const double rms = (comparison.*rms_of)(quantity);
    figures.set(quantity.column(), std::isfinite(rms) ? Json(rounded(rms, decimals_of(quantity))) : Json());
    review.lines[i + 1] += table_cell(quantity, rms);
    if (quantity.is_height() || !std::isfinite(rms)) continue;
    sum += rms;
    ++count;
  }
  figures.set("mean_deg", rounded(sum / count, 1));
  review.facts.set(name, std::move(figures));
}

void add_comparison(const Comparison& comparison, Review& review) {
  const Reel& reel = comparison.reel;
  for (std::string& line : review.lines) line += " |";
  review.lines[0] += "    rms";
  add_differences(comparison, &Comparison::rms, "rms", review);
  std::string verdict =
      fmt::format("  The move's angles are {:.1f} degrees rms from the track's, counting its blends with the guard",
                  review.facts["rms"]["mean_deg"].number());
  if (!reel.blows.empty()) {
    review.lines[0] += "   at *";
    add_differences(comparison, &Comparison::rms_at_blow, "rms_at_blow", review);
    verdict += fmt::format(", and {:.1f} around the blow (*)", review.facts["rms_at_blow"]["mean_deg"].number());
  }
  review.lines.push_back(verdict + ".");
  review.facts.set("off_side_deg", rounded(comparison.off_side_degrees(), 1));
}

Review review_of(const Reel& reel, int forward) {
  Review review;
  review.facts.set("has_footage", reel.stills.has_value());
  review.files["footage.png"] = reel.footage_png();
  review.files["track.png"] = reel.track_png();
  add_angles(reel, forward, review);
  return review;
}

}  // namespace

Review review_track(const tracking::Performance& performance, Diagnostics& diagnostics) {
  set_stage("drawing the review");
  Reel reel(performance, 0, HUGE_VAL, {});
  reel.load({}, diagnostics);
  return review_of(reel, forward_of(reel.bodies()));
}

Review review_move(const moves::MadeMove& move, rig::Model fighter, Diagnostics& diagnostics) {
  set_stage("drawing the review");
  std::vector<double> blow_seconds;
  for (const motion::Blow& blow : move.blows) blow_seconds.push_back(blow.strike.seconds);
  Reel reel(*move.footage, move.source_seconds.front(), move.source_seconds.back(), blow_seconds);
  reel.load(movie_frames(reel), diagnostics);
  const Comparison comparison(reel, move);
  Review review = review_of(reel, comparison.forward());
  add_comparison(comparison, review);
  if (move.script.weapon)
    review.lines.emplace_back(
        "  The fighter holds a weapon, which moves the arms away from the footage: judge by the legs and trunk.");
  render::add_plain_body(fighter);
  review.files["curves.png"] = curves_png(comparison);
  review.files["side-by-side.png"] = side_by_side_png(comparison, fighter);
  Diagnostics found;
  if (!attempt(found, [&] { review.files.emplace("side-by-side.mp4", side_by_side_mp4(comparison, fighter)); })) {
    const Diagnostic& cause = found.all().front();
    diagnostics.warning("review.no-movie"_code, {}, "the review has no movie: " + cause.message, cause.hint);
  }
  return review;
}

rig::Model fighter_with(const std::string& move, const std::string& mod, const std::string& warrior) {
  Diagnostics reported_by_the_build;
  const std::string clip = warrior.empty() ? move : warrior + "." + move;
  return preview::show_of_mod(mod, {}, {.warrior = warrior, .clip = clip}, reported_by_the_build).model;
}

}  // namespace charpipe::review
