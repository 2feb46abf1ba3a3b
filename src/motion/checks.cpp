#include "charpipe/motion/checks.hpp"

#include "charpipe/base/text.hpp"
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "torso.hpp"

namespace charpipe::motion {
namespace {

using namespace rig;
using Poses = std::span<const Pose>;

/// The game keys these apart from the hand.
bool is_weapon_point(int index) { return index >= point::weapon[left] && index < point::weapon[right] + 4; }

void record(Measure& measure, double value, int frame, std::string_view point) {
  if (!measure.point.empty() && (measure.is_least ? value >= measure.value : value <= measure.value)) return;
  measure.value = value;
  measure.frame = frame;
  measure.point = point;
}

void record_distance(Measure& measure, const Pose& pose, const Pose& other, int frame) {
  const Vec3 offset = level(pose[point::pivot] - other[point::pivot]);
  for (int i = 0; i < point::count; ++i) {
    if (!is_weapon_point(i)) record(measure, distance(pose[i] - offset, other[i]), frame, point_name(i));
  }
}

/// The game's own moves may end with the other side leading: the same stance with its labels exchanged.
Pose with_sides_exchanged(const Pose& pose) {
  Pose exchanged = pose;
  for (int i = 0; i < point::count; ++i) {
    if (const int twin = standard_skeleton().twin(i); twin >= 0) exchanged[i] = pose[twin];
  }
  return exchanged;
}

Measure ends(Poses poses, const CheckOptions& options) {
  Measure measure{"ends", "motion.ends"_code, "units from the guard at an end", 1};
  const Pose& stance = options.stance.empty() ? guard_pose() : options.stance;
  const std::array stances{stance, with_sides_exchanged(stance), to_points(mirrored(to_posture(stance)))};
  for (const int frame : {0, size_of(poses) - 1}) {
    const Pose& pose = poses[frame];
    record_distance(measure, pose,
                    std::ranges::min(stances, {}, [&](const Pose& each) { return pose_distance(pose, each); }), frame);
  }
  measure.applies = !options.loops && !options.stays_down;
  return measure;
}

Measure seam(Poses poses, const CheckOptions& options) {
  Measure measure{"seam", "motion.seam"_code, "units between the last pose and the first", 1};
  record_distance(measure, poses.back(), poses.front(), size_of(poses) - 1);
  measure.applies = options.loops && !options.stays_down;
  return measure;
}

std::array<int, 4> sole_points(int s) { return {point::heel[s], point::toe[s], point::toe_tip[s], point::toe_side[s]}; }
bool touches(Poses poses, int frame, int index) { return poses[frame][index].y < floor_contact_height; }

/// A foot may roll and pivot, so each frame counts the point of it on the floor that moves least.
Measure drift(Poses poses) {
  Measure measure{"drift", "motion.drift"_code, "units of drift in one plant", 1.2};
  for (const int s : sides) {
    double total = 0;
    for (int frame = 1; frame < size_of(poses); ++frame) {
      double least = HUGE_VAL;
      int steadiest = point::toe[s];
      for (const int index : sole_points(s)) {
        const double moved = length(level(poses[frame][index] - poses[frame - 1][index]));
        if (!touches(poses, frame, index) || !touches(poses, frame - 1, index) || moved >= least) continue;
        least = moved;
        steadiest = index;
      }
      total = least == HUGE_VAL ? 0 : total + least;
      record(measure, total, frame, point_name(steadiest));
    }
  }
  return measure;
}

Measure skate(Poses poses) {
  Measure measure{"skate", "motion.skate"_code, "units of sliding by a foot point on the floor", 1.2};
  for (const int s : sides) {
    for (const int index : sole_points(s)) {
      for (const Run run : runs_where(size_of(poses), [&](int frame) { return touches(poses, frame, index); })) {
        for (int frame = run.first; frame <= run.last; ++frame)
          record(measure, length(level(poses[frame][index] - poses[run.first][index])), frame, point_name(index));
      }
    }
  }
  return measure;
}

bool is_bone(const Edge& edge) {
  return !edge.is_muscle && edge.length > 4 && !is_weapon_point(edge.end1) && !is_weapon_point(edge.end2) &&
         std::max(edge.end1, edge.end2) < point::center_of_mass;
}

Measure flip(Poses poses, int mid_frames) {
  Measure measure{"flip", "motion.flip"_code, "degrees of turn in one frame", 90};
  for (const Edge& edge : standard_skeleton().edges) {
    double least_cosine = 2;
    int worst = 0;
    for (int frame = 1; frame < size_of(poses) && is_bone(edge); ++frame) {
      const Vec3 before = poses[frame - 1][edge.end2] - poses[frame - 1][edge.end1];
      const Vec3 now = poses[frame][edge.end2] - poses[frame][edge.end1];
      const double cosine = dot(before, now) / std::sqrt(dot(before, before) * dot(now, now));
      if (!(cosine < least_cosine)) continue;
      least_cosine = cosine;
      worst = frame;
    }
    if (worst > 0)
      record(measure, degrees(std::acos(std::clamp(least_cosine, -1.0, 1.0))) / (mid_frames + 1), worst, edge.name);
  }
  return measure;
}

Measure stretch(Poses poses) {
  Measure measure{"stretch", "motion.stretch"_code, "percent off an edge's length", 3};
  for (const Edge& edge : standard_skeleton().edges) {
    // On the short edges of the hands, the rounding of the game's own clips is already several percent.
    for (int frame = 0; frame < size_of(poses) && is_bone(edge) && edge.length >= 10; ++frame) {
      const double span = distance(poses[frame][edge.end1], poses[frame][edge.end2]);
      record(measure, 100 * std::abs(span / edge.length - 1), frame, edge.name);
    }
  }
  return measure;
}

void measure_poses(Poses poses, std::vector<Measure>& measures) {
  // Stations run from the shoulder at 0, through the elbow at 1, to the wrist at 2.
  constexpr double mid_forearm_station = 1.5;
  Measure fold{"fold", "motion.fold"_code, "units between an ankle and its hip", 20, true};
  Measure floor{"floor", "motion.floor"_code, "units is the lowest height of a point", -2, true};
  Measure arms{"arms", "motion.arms"_code, "units of arm inside the torso", 2};
  for (int frame = 0; frame < size_of(poses); ++frame) {
    const Pose& pose = poses[frame];
    for (int i = 0; i < point::count; ++i) {
      if (!is_weapon_point(i)) record(floor, pose[i].y, frame, point_name(i));
    }
    const auto torso = torso_of(pose[point::pivot], pose[point::stomach], pose[point::chest], pose[point::neck]);
    for (const int s : sides) {
      record(fold, distance(pose[point::ankle[s]], pose[point::hip[s]]), frame, point_name(point::ankle[s]));
      for (const double station : arm_stations) {
        const Vec3 at = along_arm(pose[point::shoulder[s]], pose[point::elbow[s]], pose[point::wrist[s]], station);
        for (const Capsule& part : torso) {
          record(arms, length(part.push(at, arm_radius, x_axis)), frame,
                 point_name((station < mid_forearm_station ? point::elbow : point::wrist)[s]));
        }
      }
    }
  }
  measures.insert(measures.end(), {fold, floor, arms});
}

}  // namespace

double pose_distance(const Pose& a, const Pose& b) {
  Measure measure;
  record_distance(measure, a, b, 0);
  return measure.value;
}

std::vector<Measure> measure_motion(Poses poses, const CheckOptions& options) {
  std::vector<Measure> measures{ends(poses, options), drift(poses), skate(poses), flip(poses, options.mid_frames)};
  measure_poses(poses, measures);
  measures.insert(measures.end(), {stretch(poses), seam(poses, options)});
  return measures;
}

void report_measures(const std::vector<Measure>& measures, const std::string& file, Diagnostics& diagnostics) {
  for (const Measure& measure : measures) {
    if (measure.passes()) continue;
    diagnostics.warning(measure.code, {file, 0, fmt::format("sample {}, {}", measure.frame, measure.point)},
                        fmt::format("{:.1f} {}, where the limit is {}", measure.value, measure.what, measure.limit));
  }
}

Json to_json(const std::vector<Measure>& measures) {
  Json json = Json::object();
  for (const Measure& measure : measures) {
    if (!measure.applies) continue;
    json.set(measure.name, Json::object({{"value", rounded(measure.value, 3)},
                                         {"limit", measure.limit},
                                         {"ok", measure.passes()},
                                         {"frame", measure.frame},
                                         {"point", measure.point}}));
  }
  return json;
}

}  // namespace charpipe::motion
