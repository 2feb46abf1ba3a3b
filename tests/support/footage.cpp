#include "footage.hpp"

#include <random>

namespace charpipe::test {

tracking::Joints true_joints(double seconds) {
  namespace joint = tracking::joint;
  namespace point = rig::point;
  const motion::Posture posture = motion::turned(sample_take().at(seconds), rotation(y_axis, pi / 2));
  const rig::Pose pose = motion::to_points(posture);
  tracking::Joints at;
  at[joint::nose] = pose[point::head] + posture.head.b * 14;
  for (const int s : rig::sides) {
    at[joint::ear[s]] = pose[point::head] + posture.head.c * (s == rig::left ? 10 : -10);
    for (const auto& [to, from] : {std::pair{joint::shoulder[s], point::shoulder[s]},
                                   {joint::elbow[s], point::elbow[s]},
                                   {joint::wrist[s], point::wrist[s]},
                                   {joint::hip[s], point::hip[s]},
                                   {joint::knee[s], point::knee[s]},
                                   {joint::ankle[s], point::ankle[s]},
                                   {joint::heel[s], point::heel[s]},
                                   {joint::toe[s], point::toe[s]}})
      at[to] = pose[from];
  }
  return at;
}

tracking::Landmarks filmed(const Filming& filming) {
  constexpr double focal = 1100, away = 520;
  tracking::Landmarks landmarks{"", 1280, 720, 1, focal};
  std::mt19937 random(7);
  const auto jitter = [&] {
    return filming.jitter_pixels * (static_cast<double>(random() % 2001) / 1000 - 1) * std::sqrt(3.0);
  };
  const Mat3 stand = rotation(y_axis, radians(filming.off_degrees));
  for (int i = 0; i <= filming.seconds * filming.rate; ++i) {
    tracking::TrackedFrame& frame = landmarks.frames.emplace_back(tracking::TrackedFrame{i / filming.rate});
    frame.camera.x = filming.pan_pixels_a_second * frame.video_seconds;
    tracking::Joints seen = true_joints(frame.video_seconds);
    for (Vec3& place : seen)
      place = rotation(y_axis, frame.camera.x / focal) * (in_axes(stand, place) - Vec3{0, 135, away});
    const double hips = -(seen[tracking::joint::hip[0]].z + seen[tracking::joint::hip[1]].z) / 2;
    for (int j = 0; j < tracking::joint::count; ++j) {
      frame.points[j] = {640 - focal * seen[j].x / seen[j].z + jitter(), 360 + focal * seen[j].y / seen[j].z + jitter(),
                         filming.has_depth ? (-seen[j].z - hips) * focal / hips + 4 * jitter() : NAN, 1};
    }
  }
  return landmarks;
}

Json landmarks_json(const tracking::Landmarks& landmarks) {
  Json names, frames;
  for (int j = 0; j < tracking::joint::count; ++j) names.push(tracking::joint_name(j));
  for (const tracking::TrackedFrame& frame : landmarks.frames) {
    Json points;
    for (const tracking::Landmark& point : frame.points) {
      points.push(Json::array({rounded(point.x, 2), rounded(point.y, 2),
                               std::isfinite(point.depth) ? Json(rounded(point.depth, 2)) : Json(), point.confidence}));
    }
    frames.push(Json::object({{"seconds", rounded(frame.video_seconds, 5)}, {"points", points}}));
  }
  return Json::object({{"format", tracking::landmarks_format},
                       {"version", 1},
                       {"width", landmarks.width},
                       {"height", landmarks.height},
                       {"focal_pixels", landmarks.focal_pixels.value_or(1000)},
                       {"names", names},
                       {"frames", frames}});
}

}  // namespace charpipe::test
