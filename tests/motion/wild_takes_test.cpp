// Captures that lack something, or have something too much.
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

motion::Take take_of_markers(const std::vector<source::Marker>& markers, Diagnostics& diagnostics) {
  return motion::make_take(scene_of("a.c3d", to_c3d(markers), diagnostics), {}, diagnostics);
}

std::vector<source::Marker> markers_without(std::string_view codes) {
  std::vector<source::Marker> markers = kick_markers();
  std::erase_if(markers, [&](const source::Marker& marker) { return is_one_of(marker.label.substr(1), codes); });
  return markers;
}

}  // namespace

TEST_CASE("an action that does not move is never chosen") {
  source::Scene scene = sample::make_fighter();
  for (source::Track& track : scene.animations[0].tracks) {
    const std::size_t width = track.values.size() / track.seconds.size();
    for (std::size_t at = width; at < track.values.size(); ++at) track.values[at] = track.values[at % width];
  }
  CHECK(take_of(scene).action == "Kick");
  scene.animations[1] = scene.animations[0];
  CHECK(failure_of([&] { take_of(scene); }).code == "take.no-motion");
}

TEST_CASE("markers on half a body are used, with the rest in the guard and a warning") {
  Diagnostics of_legs, of_arms;
  CHECK(strikes_in(take_of_markers(markers_without("SHO ELB WRA WRB"), of_legs)) == "front kick right_foot");
  CHECK(summary(of_legs) == "warning take.half-body");
  const motion::Take upper = take_of_markers(markers_without("KNE ANK HEE TOE"), of_arms);
  CHECK(summary(of_arms) == "warning take.half-body");
  CHECK(upper.postures[46].legs[rig::right].end == upper.postures[0].legs[rig::right].end);
}

TEST_CASE("a skeleton with no legs still punches") {
  source::Scene scene = sample::make_fighter();
  scene.meshes.clear();
  for (const char* name : {"thigh.L", "thigh.R", "coat1.L", "coat1.R"}) remove_bone(scene, name);
  Diagnostics diagnostics;
  CHECK(strikes_in(motion::make_take(scene, {"Punch"}, diagnostics)) == "straight right_hand");
  CHECK(summary(diagnostics) == "warning take.half-body");
}

TEST_CASE("markers with meaningless labels are placed by where they lie") {
  std::vector<source::Marker> markers = kick_markers(true);
  std::reverse(markers.begin(), markers.end());
  for (int i = 0; i < size_of(markers); ++i) markers[i].label = fmt::format("M{}", i);
  Diagnostics diagnostics;
  CHECK(strikes_in(take_of_markers(markers, diagnostics)) == "front kick right_foot");
  CHECK(summary(diagnostics) == "warning take.sites");
}

TEST_CASE("points that are named after bones are the joints where those start") {
  const source::Scene scene = sample::make_fighter();
  std::vector<source::Marker> markers;
  for (const std::string_view bone : words("clavicle upper_arm forearm hand thigh shin foot toe")) {
    for (const std::string& name : {fmt::format("{}.L", bone), fmt::format("{}.R", bone)})
      markers.push_back(
          kick_marker(sample::bone_name(name, sample::Naming::mixamo), name, position_of(scene, name), false));
  }
  Diagnostics diagnostics;
  const motion::Take take = take_of_markers(markers, diagnostics);
  CHECK(strikes_in(take) == "front kick right_foot");
  CHECK(take.mapping["left_shoulder"].text().ends_with("LeftArm"));
  CHECK(summary(diagnostics).empty());
}

TEST_CASE("knees and ankles without markers are placed on the shins' clusters") {
  std::vector<source::Marker> markers = kick_markers(true);
  std::erase_if(markers, [](const source::Marker& marker) { return is_one_of(marker.label.substr(1), "KNE ANK"); });
  const source::Scene scene = sample::make_fighter();
  for (const std::string side : {"L", "R"}) {
    const Vec3 middle = midpoint(position_of(scene, "shin." + side), position_of(scene, "foot." + side));
    const double out = side == "L" ? 0.055 : -0.055;
    for (const Vec3 offset : {Vec3{out, 0.06, 0.03}, {out, 0.05, -0.04}, {out, -0.05, 0}})
      markers.push_back(kick_marker(fmt::format("C{}", markers.size()), "shin." + side, middle + offset));
  }
  Diagnostics diagnostics;
  CHECK(strikes_in(take_of_markers(markers, diagnostics)) == "front kick right_foot");
  CHECK(summary(diagnostics) == "warning take.sites");
}

TEST_CASE("a body that is turned round for one frame is smoothed over") {
  Diagnostics diagnostics;
  source::Scene scene =
      scene_of("a.bvh", sample::to_bvh(sample::make_fighter(), {.frames_per_second = 30}), diagnostics);
  const std::vector<rig::Pose> expected = motion_of(take_of(scene), {.raw = true}).poses;
  source::Track& root =
      *std::find_if(scene.animations[0].tracks.begin(), scene.animations[0].tracks.end(),
                    [](const source::Track& track) { return track.path == source::Track::Path::rotation; });
  constexpr std::ptrdiff_t frame = 23;
  std::copy_n(std::array{0.0, 1.0, 0.0, 0.0}.begin(), 4, root.values.begin() + 4 * frame);
  CHECK(difference(motion_of(motion::make_take(scene, {}, diagnostics), {.raw = true}).poses, expected) < 5);
  CHECK(summary(diagnostics, true) == "note take.glitch");
}

}  // namespace charpipe::test
