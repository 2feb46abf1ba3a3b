#include "marker_paths.hpp"

#include <set>

#include "charpipe/base/text.hpp"
#include "charpipe/motion/signal.hpp"

namespace charpipe::motion {
namespace {

using anatomy::Site;
using Path = std::vector<Vec3>;

constexpr double longest_quiet_gap_seconds = 0.25;

std::set<int> markers_at(const anatomy::MarkerSet& set, std::initializer_list<Site> sites) {
  std::set<int> markers;
  for (const Site site : sites) {
    for (const int s : rig::sides) markers.insert(set.at(site, s).begin(), set.at(site, s).end());
  }
  return markers;
}

/// From the first to the last frame that shows nearly as much of the body as any does.
Run frames_in_view(const source::Scene& scene, const anatomy::MarkerSet& set) {
  std::vector<int> seen(scene.markers[0].positions.size());
  for (const int marker : markers_at(set, {Site::waist_front, Site::waist_back, Site::hip, Site::knee, Site::ankle,
                                           Site::shoulder, Site::elbow})) {
    for (int frame = 0; frame < size_of(seen); ++frame)
      seen[frame] += is_finite(scene.markers[marker].positions[frame]) ? 1 : 0;
  }
  constexpr double in_view_share_of_most = 0.9;
  const int most = *std::max_element(seen.begin(), seen.end());
  const std::vector<Run> runs =
      runs_where(size_of(seen), [&](int frame) { return seen[frame] >= in_view_share_of_most * most; });
  return {runs.front().first, runs.back().last};
}

/// A cubic between the gap's sides, with their velocities if it is short; at either end of the path the marker stays.
void fill(Path& path, Run gap, bool is_short) {
  const int before = gap.first - 1, after = gap.last + 1, count = size_of(path);
  const double span = after - before;
  const Vec3 from = path[before < 0 ? after : before], to = path[after == count ? before : after];
  const auto slope = [&](int a, int b) {
    return is_short && a >= 0 && b < count && is_finite(path[b] - path[a]) ? (path[b] - path[a]) * span : to - from;
  };
  const Vec3 leaving = after == count ? Vec3{} : slope(before - 1, before);
  const Vec3 arriving = before < 0 ? Vec3{} : slope(after, after + 1);
  for (int frame = gap.first; frame <= gap.last; ++frame) {
    const double t = (frame - before) / span;
    path[frame] = lerp(from, to, smoothstep(0, 1, t)) + leaving * (t * square(1 - t)) + arriving * (t * t * (t - 1));
  }
}

/// The travel of the pelvis, added up from whichever of its markers two frames in a row both show.
Path travel_of(const std::vector<Path>& paths, const std::set<int>& pelvis, int count) {
  Path travel(count);
  Vec3 step;
  for (int frame = 1; frame < count; ++frame) {
    Vec3 sum;
    int seen = 0;
    for (const int marker : pelvis) {
      const Vec3 moved = paths[marker][frame] - paths[marker][frame - 1];
      if (!is_finite(moved)) continue;
      sum += moved;
      ++seen;
    }
    step = seen > 0 ? sum / seen : step * 0.95;
    travel[frame] = travel[frame - 1] + step;
  }
  return travel;
}

void drop_seldom_seen(const std::vector<Path>& paths, anatomy::MarkerSet& set) {
  const auto is_seldom_seen = [&](int marker) {
    const Path& path = paths[marker];
    return 2 * std::count_if(path.begin(), path.end(), [](Vec3 at) { return is_finite(at); }) < size_of(path);
  };
  for (const int s : rig::sides) {
    for (const Site site : {Site::knee_inner, Site::ankle_inner, Site::elbow_inner, Site::heel, Site::toe,
                            Site::head_front, Site::head_back})
      std::erase_if(set.at(site, s), is_seldom_seen);
    if (set.has(Site::wrist, s) || set.has(Site::wrist_thumb, s) || set.has(Site::wrist_little, s))
      std::erase_if(set.at(Site::hand, s), is_seldom_seen);
  }
}

}  // namespace

MarkerPaths complete_paths(const source::Scene& scene, anatomy::MarkerSet& set, double rate, Diagnostics& diagnostics) {
  const Run view = frames_in_view(scene, set);
  if (view.size() < 2) refuse("take.no-motion"_code, {}, "the whole body is in view for only one frame");
  if (const int total = size_of(scene.markers[0].positions); view.size() < total) {
    diagnostics.note("take.out-of-view"_code, {},
                     fmt::format("the performer is in view only from {:.2f} to {:.2f} s of {:.2f}", view.first / rate,
                                 view.last / rate, (total - 1) / rate));
  }
  std::vector<Path> seen;
  for (const source::Marker& marker : scene.markers)
    seen.emplace_back(marker.positions.begin() + view.first, marker.positions.begin() + view.last + 1);
  drop_seldom_seen(seen, set);
  std::set<int> used;
  for (int site = 0; site < anatomy::site_count; ++site) used.merge(markers_at(set, {static_cast<Site>(site)}));
  const Path travel = travel_of(seen, markers_at(set, {Site::waist_front, Site::waist_back, Site::hip}), view.size());

  MarkerPaths paths{view.first, view.size(), std::vector<Path>(seen.size())};
  Strings mended;
  for (const int marker : used) {
    const std::string& label = scene.markers[marker].label;
    Path& path = seen[marker];
    // A lost marker is taken to travel with the body.
    for (int frame = 0; frame < view.size(); ++frame) path[frame] -= travel[frame];
    for (const Run gap : runs_where(view.size(), [&](int frame) { return !is_finite(path[frame]); })) {
      if (gap.size() == view.size())
        refuse("take.markers"_code, {"", 0, label}, "this marker is never seen while the rest of the body is");
      const bool is_short = gap.size() <= longest_quiet_gap_seconds * rate;
      fill(path, gap, is_short);
      if (is_short && (mended.empty() || mended.back() != label)) mended.push_back(label);
      if (is_short) continue;
      diagnostics.warning("take.gap"_code, {"", 0, label},
                          fmt::format("this marker is lost from {:.2f} to {:.2f} s, so its path there is a guess",
                                      (view.first + gap.first) / rate, (view.first + gap.last) / rate));
    }
    for (int frame = 0; frame < view.size(); ++frame) path[frame] += travel[frame];
    paths.by_marker[marker] = smoothed(path, static_cast<int>(rate / 60));
  }
  if (!mended.empty())
    diagnostics.note("take.gap"_code, {}, "short gaps are filled in the paths of " + join_some(mended),
                     "nothing to do");
  return paths;
}

}  // namespace charpipe::motion
