// From pixels to space: the performer's build, their distance from the camera, and how good the tracker is.
#include "fitting.hpp"

namespace charpipe::tracking {
namespace {

struct SeenBone {
  double Build::*length;
  joint::Pair from, to;  ///< Each end is midway between two joints, or is one joint twice.
};

std::vector<SeenBone> bones_to_measure() {
  using namespace joint;
  std::vector<SeenBone> bones{{&Build::trunk, hip, shoulder}};
  const auto add = [&](double Build::*length, int from, int to) { bones.push_back({length, {from, from}, {to, to}}); };
  for (const int s : rig::sides) {
    add(&Build::thigh, hip[s], knee[s]);
    add(&Build::shank, knee[s], ankle[s]);
  }
  for (const int s : rig::sides) {
    add(&Build::upper_arm, shoulder[s], elbow[s]);
    add(&Build::forearm, elbow[s], wrist[s]);
    add(&Build::foot, heel[s], toe[s]);
    add(&Build::ankle_to_toe, ankle[s], toe[s]);
    add(&Build::ankle_to_heel, ankle[s], heel[s]);
  }
  add(&Build::hips, hip[0], hip[1]);
  add(&Build::shoulders, shoulder[0], shoulder[1]);
  return bones;
}
/// The first of those, which are the longest and the best seen.
constexpr int bones_for_scale = 5;

/// Sizes are in the pixels that they would have at the hips' distance, until the scale is known.
class Survey {
 public:
  explicit Survey(const Landmarks& landmarks) : bones_(bones_to_measure()) {
    for (int i = 0; i < size_of(landmarks.frames); ++i) {
      const Lens lens(landmarks, i);
      seen_.seconds.push_back(landmarks.seconds_of(i));
      Joints& places = seen_.places.emplace_back();
      auto& confidence = seen_.confidence.emplace_back();
      for (int j = 0; j < joint::count; ++j) {
        const Landmark& point = landmarks.frames[i].points[j];
        const double depth = std::isfinite(point.depth) ? std::max(point.depth, -lens.focal_pixels / 2) : 0;
        places[j] = lens.ray_through(point) * (lens.focal_pixels + depth);
        confidence[j] = point.confidence;
        seen_.is_ever_seen[j] = seen_.is_ever_seen[j] || point.confidence > 0;
        has_depth_ = has_depth_ || (point.confidence > 0 && depth != 0);
      }
    }
  }

  Sightings finish() && {
    for (int round = 0; round < 2; ++round) {
      find_scale();
      find_build();
    }
    find_scale();
    for (int i = 0; i < seen_.count(); ++i) {
      for (Vec3& place : seen_.places[i]) place = place / pixels_per_unit_[i];
    }
    find_errors();
    fill_gaps();
    has_depth_ ? remove_lean() : guess_depths();
    return std::move(seen_);
  }

 private:
  bool is_seen(const SeenBone& bone, int i) const {
    const auto& sure = seen_.confidence[i];
    return std::min({sure[bone.from[0]], sure[bone.from[1]], sure[bone.to[0]], sure[bone.to[1]]}) > 0.1;
  }
  Vec3 span_of(const SeenBone& bone, int i) const {
    return middle_of(seen_.places[i], bone.to) - middle_of(seen_.places[i], bone.from);
  }
  Vec3 view_of(int i) const { return unit(middle_of(seen_.places[i], joint::hip), -z_axis); }
  /// Of a bone's length, the share that the picture shows.
  double flatness(const SeenBone& bone, int i) const { return length(cross(unit(span_of(bone, i)), view_of(i))); }

  void find_scale() {
    std::vector<double> scales(seen_.count());
    for (int i = 0; i < seen_.count(); ++i) {
      std::vector<double> each;
      for (int b = 0; b < bones_for_scale; ++b) {
        if (is_seen(bones_[b], i)) each.push_back(length(span_of(bones_[b], i)) / seen_.build.*bones_[b].length);
      }
      // Without depth a bone can only look too short.
      if (!each.empty()) scales[i] = motion::percentile(each, has_depth_ ? 0.5 : 0.75);
    }
    bridge_gaps(scales, [&](int i) { return scales[i] > 0; });
    const int radius = seen_.frames_in(0.4);
    pixels_per_unit_ = motion::smoothed(running_percentile(scales, radius, 0.5), radius);
    for (double& scale : pixels_per_unit_) scale = std::max(scale, 1e-3);
  }

  void find_build() {
    const Build usual;
    for (const SeenBone& measured : bones_) {
      std::vector<std::pair<double, double>> by_flatness;
      for (const SeenBone& bone : bones_) {
        for (int i = 0; bone.length == measured.length && i < seen_.count(); ++i) {
          const double units = length(span_of(bone, i)) / pixels_per_unit_[i];
          if (is_seen(bone, i)) by_flatness.emplace_back(has_depth_ ? flatness(bone, i) : units, units);
        }
      }
      if (by_flatness.empty()) continue;
      // The frames in which it lies flattest in the picture owe the least to depth.
      std::sort(by_flatness.begin(), by_flatness.end());
      std::vector<double> lengths;
      for (std::size_t k = by_flatness.size() * 2 / 3; k < by_flatness.size(); ++k)
        lengths.push_back(by_flatness[k].second);
      const double least = usual.*measured.length * (has_depth_ ? 0.5 : 0.85);
      seen_.build.*measured.length = std::clamp(motion::percentile(lengths, 0.5), least, usual.*measured.length * 1.6);
    }
    const double to_native = 2 * motion::leg_bone_length / (seen_.build.thigh + seen_.build.shank);
    const Build measured = seen_.build;
    for (const SeenBone& bone : bones_) seen_.build.*bone.length = measured.*bone.length * to_native;
  }

  /// Across the picture. Most joints are calm for most of the time, so the median change of speed is the tracker's.
  double jitter() const {
    constexpr double median_change_per_jitter = 2.9;
    std::vector<double> changes{0};
    for (int i = 1; i + 1 < seen_.count(); ++i) {
      for (int j = joint::shoulder[0]; j <= joint::ankle[1]; ++j) {
        const Vec3 change = seen_.places[i - 1][j] + seen_.places[i + 1][j] - seen_.places[i][j] * 2;
        if (seen_.confidence[i - 1][j] * seen_.confidence[i][j] * seen_.confidence[i + 1][j] > 0)
          changes.push_back(length(reject(change, unit(seen_.places[i][j]))));
      }
    }
    return motion::percentile(changes, 0.5) / median_change_per_jitter;
  }

  /// Bones keep their lengths, so how far they seem not to shows how wrong the tracker is.
  void find_errors() {
    std::vector<double> misfits{0};
    for (const SeenBone& bone : bones_) {
      const bool is_rigid =
          seen_.build.*bone.length > 30 && bone.length != &Build::trunk && bone.length != &Build::shoulders;
      for (int i = 0; is_rigid && i < seen_.count(); ++i) {
        if (is_seen(bone, i)) misfits.push_back(std::abs(length(span_of(bone, i)) - seen_.build.*bone.length));
      }
    }
    const double misfit = motion::percentile(misfits, 0.7);
    seen_.picture_error = std::clamp(std::max(misfit * 0.45, jitter()), 0.3, 4.0);
    seen_.depth_error = has_depth_ ? std::clamp(misfit * 3, 0.3, 25.0) : 25;
  }

  /// A joint that is lost goes along with the hips.
  void fill_gaps() {
    std::vector<Vec3> hips(seen_.count()), offsets(seen_.count());
    const auto has_hips = [&](int i) {
      return seen_.confidence[i][joint::hip[0]] * seen_.confidence[i][joint::hip[1]] > 0;
    };
    for (int i = 0; i < seen_.count(); ++i) hips[i] = middle_of(seen_.places[i], joint::hip);
    bridge_gaps(hips, has_hips);
    for (int j = 0; j < joint::count; ++j) {
      for (int i = 0; i < seen_.count(); ++i)
        offsets[i] = seen_.is_ever_seen[j] ? seen_.places[i][j] - hips[i] : Vec3{};
      bridge_gaps(offsets, [&](int i) { return seen_.confidence[i][j] > 0; });
      for (int i = 0; i < seen_.count(); ++i) seen_.places[i][j] = hips[i] + offsets[i];
    }
  }

  /// A tracker that guesses depth leans the upper body toward the camera or away, for the whole clip.
  void remove_lean() {
    double depth = 0, height = 1;
    for (const Joints& at : seen_.places) {
      const Vec3 rise = middle_of(at, joint::shoulder) - middle_of(at, joint::hip);
      depth += rise.z * rise.y;
      height += square(rise.y);
    }
    const double lean = smoothstep(2, 8, seen_.depth_error) * depth / height;
    for (Joints& at : seen_.places) {
      const double hips = middle_of(at, joint::hip).y;
      for (int j = 0; j < joint::hip[0]; ++j) at[j] += unit(at[j]) * (lean * (at[j].y - hips));
    }
  }

  /// The knees and nose show which way the performer faces, and so which side is nearer.
  void guess_depths() {
    std::vector<double> facing(seen_.count());
    for (int i = 0; i < seen_.count(); ++i) {
      const Joints& at = seen_.places[i];
      const Vec3 forward = cross(unit(middle_of(at, joint::shoulder) - middle_of(at, joint::hip)), -view_of(i));
      if (seen_.is_ever_seen[joint::nose]) facing[i] += dot(at[joint::nose] - middle_of(at, joint::shoulder), forward);
      for (const int s : rig::sides) {
        const Vec3 thigh = at[joint::knee[s]] - at[joint::hip[s]], shank = at[joint::ankle[s]] - at[joint::knee[s]];
        facing[i] += 30 * dot(cross(unit(thigh), unit(shank)), view_of(i));
      }
    }
    facing = running_percentile(facing, seen_.frames_in(0.3), 0.5);
    for (int i = 0; i < seen_.count(); ++i) {
      Joints& at = seen_.places[i];
      const auto half_depth = [&](joint::Pair pair, double width) {
        return std::copysign(std::sqrt(std::max(0.0, square(width) - square(distance(at[pair[0]], at[pair[1]])))) / 2,
                             facing[i]);
      };
      const double hips = half_depth(joint::hip, seen_.build.hips),
                   shoulders = half_depth(joint::shoulder, seen_.build.shoulders);
      for (int j = 1; j < joint::count; ++j) {
        const double depth = j >= joint::hip[0] ? hips : j >= joint::shoulder[0] ? shoulders : shoulders / 3;
        at[j] += unit(at[j]) * (j % 2 == 1 ? depth : -depth);
      }
    }
  }

  std::vector<SeenBone> bones_;
  Sightings seen_;
  std::vector<double> pixels_per_unit_;
  bool has_depth_ = false;
};

}  // namespace

Lens::Lens(const Landmarks& landmarks, int frame) : centre_x(landmarks.width / 2.0), centre_y(landmarks.height / 2.0) {
  // A phone's main camera sees about 60 degrees across its long side when it films.
  const double first_focal = landmarks.focal_pixels.value_or(0.87 * std::max(landmarks.width, landmarks.height));
  const CameraShift& shift = landmarks.frames[frame].camera;
  focal_pixels = first_focal / shift.zoom;
  axes = rotation(y_axis, -shift.x / first_focal) * rotation(x_axis, -shift.y / first_focal) *
         rotation(z_axis, -shift.turn_radians);
}

double leg_pixels(const Landmarks& landmarks) {
  std::vector<double> lengths{0};
  for (const TrackedFrame& frame : landmarks.frames) {
    for (const int s : rig::sides) {
      const Landmark &hip = frame.points[joint::hip[s]], &knee = frame.points[joint::knee[s]],
                     &ankle = frame.points[joint::ankle[s]];
      if (std::min({hip.confidence, knee.confidence, ankle.confidence}) > 0)
        lengths.push_back(std::hypot(hip.x - knee.x, hip.y - knee.y) + std::hypot(knee.x - ankle.x, knee.y - ankle.y));
    }
  }
  return motion::percentile(lengths, 0.7);
}

Sightings place_in_space(const Landmarks& landmarks) { return Survey(landmarks).finish(); }

}  // namespace charpipe::tracking
