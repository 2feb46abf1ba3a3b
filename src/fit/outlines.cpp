#include "outlines.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/skin/visual_rig.hpp"

namespace charpipe::fit {
namespace {

constexpr int views_per_pose = 7;
constexpr double scan_step = 2.25, fine_scan_step = 0.5;

/// The game's view, then others all round: a move can turn any pose any way.
Mat3 view_turn(int pose, int view) {
  if (view == 0) return {};
  const auto scatter = [&](double step) { return std::fmod((pose * views_per_pose + view) * step, 1.0) - 0.5; };
  return rotation(z_axis, scatter(0.3247)) * rotation(x_axis, radians(70) * scatter(0.7549)) *
         rotation(y_axis, pi * (view + scatter(0.5698)) / views_per_pose);
}

std::array<Mat3, views_per_pose> view_turns(int pose) {
  std::array<Mat3, views_per_pose> turns;
  for (int view = 0; view < views_per_pose; ++view) turns[view] = view_turn(pose, view);
  return turns;
}

/// Where a scan line meets an outline edge that it crosses squarely enough.
struct Crossing {
  int from_vertex, to_vertex;
  double along;  ///< From one to the other.
  render::Point2 normal;
  bool opens;  ///< The silhouette starts here, going along the line.
  int row;
  double x;

  double outline_length() const { return scan_step / std::abs(normal.x); }
};

template <class Visit>
void for_each_crossing(const render::Contours& contours, const render::Silhouette& scan, const Visit& visit) {
  for (int row = scan.first_row(); row < scan.end_row(); ++row) {
    for (const render::Silhouette::Span& span : scan.spans(row)) {
      for (const bool opens : {true, false}) {
        const render::ContourEdge& edge = contours[opens ? span.from_edge : span.to_edge];
        const double run = edge.to.x - edge.from.x, rise = edge.to.y - edge.from.y;
        if (std::abs(rise) < std::abs(run)) continue;
        const double size = std::sqrt(run * run + rise * rise);
        visit(Crossing{edge.from_vertex,
                       edge.to_vertex,
                       (scan.row_y(row) - edge.from.y) / rise,
                       {rise / size, -run / size},
                       opens,
                       row,
                       opens ? span.from : span.to});
      }
    }
  }
}

/// One demand on an outline edge: move this far along the normal, given in each end's rest space.
struct Pull {
  std::array<int, 2> vertices;
  std::array<std::array<float, 3>, 2> normals;
  float along, gap, outline_length;
  float weight = 0;

  Vec3 normal(int end) const { return {normals[end][0], normals[end][1], normals[end][2]}; }
  double share(int end) const { return end == 0 ? 1 - along : along; }
  double gap_after(const std::vector<Vec3>& moves) const {
    return gap - share(0) * dot(normal(0), moves[vertices[0]]) - share(1) * dot(normal(1), moves[vertices[1]]);
  }
};

/// `regions` has the one that each vertex mostly follows.
void gather_pulls(const std::vector<int>& regions, const RegionPose& pose, const View& view, render::Contours contours,
                  std::vector<Pull>& pulls) {
  constexpr double farthest_pull = 2;
  for (int direction = 0; direction < 2; ++direction) {
    if (direction == 1) contours = render::transposed(std::move(contours));
    for_each_crossing(contours, render::Silhouette(contours, scan_step), [&](const Crossing& crossing) {
      double gap = HUGE_VAL;
      for (const render::Silhouette::Span& span : view.scans[direction].spans(crossing.row)) {
        const double offset = (crossing.opens ? span.from : span.to) - crossing.x;
        if (std::abs(offset) < std::abs(gap)) gap = offset;
      }
      gap *= crossing.normal.x;
      if (std::abs(gap) > farthest_pull) return;
      const render::Point2 n = crossing.normal;
      const Vec3 normal = in_axes(view.turn, direction == 0 ? Vec3{n.x, n.y, 0} : Vec3{n.y, n.x, 0});
      const auto at_rest = [&](int vertex) {
        const Vec3 own = in_axes(pose.axes_of(regions[vertex]), normal);
        return std::array{static_cast<float>(own.x), static_cast<float>(own.y), static_cast<float>(own.z)};
      };
      pulls.push_back({{crossing.from_vertex, crossing.to_vertex},
                       {at_rest(crossing.from_vertex), at_rest(crossing.to_vertex)},
                       static_cast<float>(crossing.along),
                       static_cast<float>(gap),
                       static_cast<float>(crossing.outline_length())});
    });
  }
}

/// Adds up, for each vertex, what `add(pull, sums)` gives. The poses are split in a fixed way, so the sums do not
/// depend on the number of threads.
template <class Sum, class Add>
std::array<std::vector<Sum>, 2> sum_in_halves(std::vector<std::vector<Pull>>& pulls, int vertex_count, Sum zero,
                                              const Add& add) {
  std::array<std::vector<Sum>, 2> halves;
  parallel_for(2, [&](int half) {
    halves[half].assign(vertex_count, zero);
    for (std::size_t pose = half * pulls.size() / 2; pose < (half + 1) * pulls.size() / 2; ++pose) {
      for (Pull& pull : pulls[pose]) add(pull, halves[half]);
    }
  });
  return halves;
}

/// Damped block-Jacobi steps on the least-squares problem that the pulls pose, from the moves made so far.
void solve_pulls(std::vector<std::vector<Pull>>& pulls, std::vector<Vec3>& moves) {
  constexpr double restraint = 5, small_gap = 0.03, over_relaxation = 1.5;
  constexpr int sweeps = 3;
  const int vertex_count = size_of(moves);
  const auto stiffness =
      sum_in_halves(pulls, vertex_count, Mat3{} * (restraint / 2), [&](Pull& pull, std::vector<Mat3>& sums) {
        // Mismatched area grows with the gap, not its square: hence the division.
        pull.weight = static_cast<float>(pull.outline_length / (std::abs(pull.gap_after(moves)) + small_gap));
        for (int end = 0; end < 2; ++end) {
          const Vec3 n = pull.normal(end), scaled = n * (pull.weight * pull.share(end));
          Mat3& sum = sums[pull.vertices[end]];
          sum = {sum.a + scaled * n.x, sum.b + scaled * n.y, sum.c + scaled * n.z};
        }
      });
  std::vector<Mat3> compliance(vertex_count);
  for (int vertex = 0; vertex < vertex_count; ++vertex) {
    const Mat3 &one = stiffness[0][vertex], &other = stiffness[1][vertex];
    compliance[vertex] = inverse(Mat3{one.a + other.a, one.b + other.b, one.c + other.c});
  }
  const std::vector<Vec3> start = moves;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const auto forces = sum_in_halves(pulls, vertex_count, Vec3{}, [&](const Pull& pull, std::vector<Vec3>& sums) {
      const double force = pull.weight * pull.gap_after(moves);
      for (int end = 0; end < 2; ++end) sums[pull.vertices[end]] += pull.normal(end) * (force * pull.share(end));
    });
    for (int vertex = 0; vertex < vertex_count; ++vertex) {
      const Vec3 force = forces[0][vertex] + forces[1][vertex] - (moves[vertex] - start[vertex]) * restraint;
      moves[vertex] += compliance[vertex] * force * over_relaxation;
    }
  }
}

/// A hundred views still miss vertices by chance, so exposure is shared with the neighbours.
std::vector<double> smoothed(const std::vector<double>& values, const std::vector<source::Face>& faces) {
  std::vector<double> sums(values.size()), counts(values.size());
  for (const source::Face& face : faces) {
    for (const int corner : face) {
      sums[corner] += (values[face[0]] + values[face[1]] + values[face[2]]) / 3;
      counts[corner] += 1;
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] /= counts[i];
  return sums;
}

}  // namespace

RegionPose::RegionPose(const Binding& binding, const rig::Pose& pose) {
  constexpr double forearm_twist_share = 0.6;
  skin::StandardPose native{};
  std::copy_n(pose.begin(), native.size(), native.begin());
  const skin::Frames frames = skin::solve_frames(native, skin::solve_joints(native, binding.proportions), binding.rest);
  for (const Region& region : binding.regions) {
    // A spring at rest moves with the segment that its chain hangs from.
    Affine frame = frames.segments[region.segment];
    const skin::Hand& hand = frames.hands[rig::segment::side_of_arm(region.segment)];
    if (rig::segment::is_forearm(region.segment) && region.spring < 0) {
      frame.axes = rotation(unit(frame.axes * binding.rest.directions[region.segment]),
                            forearm_twist_share * hand.twist_radians) *
                   frame.axes;
    }
    maps_.push_back(frame * skin::finger_fold(hand, region.curl_level, region.pivots) *
                    inverse(binding.frame_of({region.segment})));
    blended_.push_back(skin::to_dual_quat(maps_.back()));
  }
}

std::vector<Vec3> RegionPose::place(const SkinMesh& mesh) const {
  std::vector<Vec3> posed(mesh.positions.size());
  for (std::size_t i = 0; i < posed.size(); ++i) posed[i] = place(mesh.positions[i], mesh.shares[i]);
  return posed;
}

Reference study_outlines(const SkinMesh& full, const Binding& binding) {
  Reference reference;
  for (const motion::NamedPose& pose : motion::stock_poses()) reference.poses.emplace_back(binding, pose.points);
  reference.views.resize(reference.poses.size());
  reference.in_game.resize(reference.poses.size());
  std::vector<std::vector<float>> exposures(reference.poses.size());
  const render::Tracer tracer(full.faces);
  parallel_for(size_of(reference.poses), [&](int pose) {
    const std::vector<Vec3> posed = reference.poses[pose].place(full);
    exposures[pose].resize(posed.size());
    const auto turns = view_turns(pose);
    std::vector<render::Contours> traced = tracer.trace_views(posed, turns);
    reference.in_game[pose] = render::Silhouette(traced[0], fine_scan_step);
    for (int index = 0; index < views_per_pose; ++index) {
      View& view = reference.views[pose].emplace_back(View{turns[index]});
      render::Contours& contours = traced[index];
      for (int direction = 0; direction < 2; ++direction) {
        if (direction == 1) contours = render::transposed(std::move(contours));
        view.scans[direction] = render::Silhouette(contours, scan_step);
        for_each_crossing(contours, view.scans[direction], [&](const Crossing& crossing) {
          exposures[pose][crossing.from_vertex] += static_cast<float>(crossing.outline_length() / 2);
          exposures[pose][crossing.to_vertex] += static_cast<float>(crossing.outline_length() / 2);
        });
      }
    }
  });
  reference.exposure.resize(full.positions.size());
  for (const std::vector<float>& of_pose : exposures) {
    for (std::size_t i = 0; i < of_pose.size(); ++i) reference.exposure[i] += of_pose[i];
  }
  const std::vector<double> spread = smoothed(reference.exposure, full.faces);
  for (std::size_t i = 0; i < spread.size(); ++i) reference.exposure[i] = (reference.exposure[i] + spread[i]) / 2;
  return reference;
}

std::vector<render::Silhouette> game_views(const SkinMesh& mesh, const Reference& reference, bool is_rough) {
  const render::Tracer tracer(mesh.faces);
  std::vector<render::Silhouette> views(reference.poses.size());
  parallel_for(size_of(views), [&](int pose) {
    views[pose] = {tracer.trace(render::project(reference.poses[pose].place(mesh))),
                   is_rough ? scan_step : fine_scan_step};
  });
  return views;
}

void fit_outlines(SkinMesh& mesh, const Reference& reference, bool is_far_off) {
  const render::Tracer tracer(mesh.faces);
  std::vector<int> regions(mesh.shares.size());
  std::transform(mesh.shares.begin(), mesh.shares.end(), regions.begin(), anatomy::heaviest);
  std::vector<std::vector<Pull>> pulls(reference.poses.size());
  // Half of the poses bring the outline near enough for a second scan to find the edges that will stay on it.
  for (const bool is_rough : {true, false}) {
    if (is_rough && !is_far_off) continue;
    parallel_for(size_of(reference.poses), [&](int pose) {
      pulls[pose].clear();
      if (is_rough && pose % 2 != 0) return;
      std::vector<render::Contours> traced = tracer.trace_views(reference.poses[pose].place(mesh), view_turns(pose));
      for (int view = 0; view < views_per_pose; ++view)
        gather_pulls(regions, reference.poses[pose], reference.views[pose][view], std::move(traced[view]), pulls[pose]);
    });
    std::vector<Vec3> moves(mesh.positions.size());
    for (int step = 0; step < (is_rough ? 1 : 2); ++step) solve_pulls(pulls, moves);
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) mesh.positions[vertex] += moves[vertex];
  }
}

}  // namespace charpipe::fit
