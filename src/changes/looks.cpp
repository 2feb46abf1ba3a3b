#include "looks.hpp"

#include "charpipe/modfile/ids.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/render/sheet.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/plain_body.hpp"

namespace charpipe::changes {
namespace {

constexpr int shown_poses = 3, shown_samples = 7;

std::vector<render::Contours> outlines_in(rig::Model model, const std::vector<rig::Pose>& poses) {
  skin::add_plain_body(model);
  skin::Evaluator evaluator(model);
  const render::Figure figure(model);
  std::vector<render::Contours> outlines;
  outlines.reserve(poses.size());
  for (const rig::Pose& pose : poses) outlines.push_back(figure.contours(render::project(evaluator.still(pose))));
  return outlines;
}

std::vector<render::Contours> usual_outlines(const rig::Model& model) {
  rig::Pose rest = model.rest_pose();
  rest.resize(model.body_node_count());
  if (!rig::has_standard_points(model)) return outlines_in(model, std::vector(shown_poses, rest));
  return outlines_in(model,
                     {motion::stock_poses()[0].points, motion::stock_pose("cross"), motion::stock_pose("front kick")});
}

std::vector<render::Cell> fighter_cells(const validation::CheckedMod& mod, const std::string& name,
                                        const std::string& label) {
  std::vector<render::Cell> cells;
  for (const validation::Fighter& fighter : mod.fighters) {
    if (short_name(fighter.id) != name || !cells.empty()) continue;
    for (const render::Contours& outline : usual_outlines(fighter.rig->model)) cells.push_back({label, {{outline}}});
  }
  return cells;
}

std::vector<render::Cell> move_cells(const validation::CheckedMod& mod, const std::string& name,
                                     const std::string& label) {
  const std::vector<loader::RegisteredMove> moves = mod.moves();
  const auto move =
      std::ranges::find_if(moves, [&](const auto& each) { return short_name(each.registration->id) == name; });
  const rig::Clip* clip = move == moves.end() ? nullptr : mod.clip_of(*move);
  if (clip == nullptr) return {};
  const validation::Fighter* fighter = mod.fighter_of(*move);
  const rig::Model& model = fighter != nullptr ? fighter->rig->model : rig::standard_rig().model;
  if (clip->node_count() != model.body_node_count()) return {};
  std::vector<rig::Pose> poses;
  std::vector<render::Cell> cells;
  for (int i = 0; i < shown_samples; ++i) {
    const int sample = i * (clip->sample_count() - 1) / (shown_samples - 1);
    poses.push_back(clip->pose(sample));
    cells.push_back({fmt::format("{}, tick {}", label, sample * (move->fields["mid_frames"].integer(0) + 1))});
  }
  const std::vector<render::Contours> outlines = outlines_in(model, poses);
  for (int i = 0; i < shown_samples; ++i) cells[i].layers = {{outlines[i]}};
  return cells;
}

}  // namespace

OutlineChange compare_outlines(const rig::Model& before, const rig::Model& after) {
  constexpr double step_units = 0.5;
  const std::vector<render::Contours> old_outlines = usual_outlines(before), new_outlines = usual_outlines(after);
  OutlineChange change;
  for (int i = 0; i < shown_poses; ++i) {
    const render::Comparison found = render::compare({old_outlines[i], step_units}, {new_outlines[i], step_units});
    if (found.mismatched_area == 0) continue;
    change = {std::min(change.overlap, found.overlap()), std::max(change.worst_distance, found.worst_distance)};
  }
  return change;
}

double motion_difference(const rig::Clip& before, const rig::Clip& after) {
  double worst = 0;
  for (int sample = 0; sample < after.sample_count(); ++sample) {
    const double place =
        static_cast<double>(sample) * (before.sample_count() - 1) / std::max(1, after.sample_count() - 1);
    const int low = static_cast<int>(place), high = std::min(low + 1, before.sample_count() - 1);
    for (int node = 0; node < std::min(before.node_count(), after.node_count()); ++node)
      worst = std::max(
          worst, distance(after.at(sample, node), lerp(before.at(low, node), before.at(high, node), place - low)));
  }
  return worst;
}

FileSet draw_changes(const validation::CheckedMod& before, const validation::CheckedMod& after, Json& comparison) {
  // A review can take in no more.
  constexpr std::size_t most_pictures = 24;
  FileSet pictures;
  Json rows = Json::array();
  for (Json row : comparison["changes"].items()) {
    const std::string name = row["name"].text();
    const bool is_a_move = row["kind"].text() == "move";
    const bool is_visible =
        row["change"].text() != "changed" || std::ranges::any_of(row["fields"].items(), [](const Json& field) {
          return is_one_of(field["field"].text(), "motion outline");
        });
    if (is_visible && (is_a_move || row["kind"].text() == "fighter") && pictures.size() < most_pictures) {
      const auto cells_of = is_a_move ? move_cells : fighter_cells;
      std::vector<render::Cell> cells = cells_of(before, name, "before");
      std::ranges::move(cells_of(after, name, "after"), std::back_inserter(cells));
      const std::string file = fmt::format("{:02}_{}.png", pictures.size() + 1, modfile::name_from(name));
      if (!cells.empty()) {
        pictures[file] =
            render::draw_sheet(cells, {name, is_a_move ? shown_samples : shown_poses, is_a_move ? 200 : 260}).to_png();
        row.set("picture", file);
      }
    }
    rows.push(std::move(row));
  }
  comparison.set("changes", std::move(rows));
  return pictures;
}

}  // namespace charpipe::changes
