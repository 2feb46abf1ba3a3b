#include "support/takes.hpp"

#include <random>

#include "charpipe/source/load.hpp"

namespace charpipe::test {
namespace {

const std::string two_joints =
    "HIERARCHY\nROOT Hips\n{\n OFFSET 0 0 0\n CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
    " JOINT Spine\n {\n  OFFSET 0 4 0\n  CHANNELS 3 Zrotation Xrotation Yrotation\n  End Site\n  {\n   OFFSET 0 2 0\n  "
    "}\n }\n}\n"
    "MOTION\nFrames: 2\nFrame Time: 0.033333\n0 0 0 0 0 0 0 0 0\n1.5 0 0 0 0 0 90 0 0\n";

Vec3 tip_at_the_end(const source::Scene& scene) {
  return source::animated_pose(scene, scene.animations[0], scene.animations[0].end_seconds).back().origin;
}

Diagnostic bvh_fault(const std::string& text) {
  return failure_of([&] {
    Diagnostics diagnostics;
    scene_of("a.bvh", text, diagnostics);
  });
}

}  // namespace

TEST_CASE("BVH dialects all give the same pose") {
  const std::string with_positions =
      edited(two_joints, "CHANNELS 3 Zrot", "CHANNELS 6 Xposition Yposition Zposition Zrot");
  const auto positioned = [&](const std::string& text, const char* position) {
    return edited(edited(text, "0 0 0 0 0 0 0 0 0\n", fmt::format("0 0 0 0 0 0 {} 0 0 0\n", position)), "90",
                  fmt::format("{} 90", position));
  };
  const std::map<std::string, std::string> dialects{
      {"plain", two_joints},
      {"Windows", std::string(byte_order_mark) + replace_all(two_joints, "\n", "\r\n") + "\x1a"},
      {"old Mac", replace_all(two_joints, "\n", "\r")},
      {"lower case", lower(two_joints)},
      {"no-break spaces", replace_all(two_joints, " ", "\u00A0")},
      {"braces on the line", replace_all(replace_all(two_joints, "Hips\n{", "Hips {"), "Site\n  {", "Site{")},
      {"spaced name", edited(two_joints, "Spine", "Bip01 rig:Spine")},
      {"spaced colons", edited(edited(two_joints, "Frames: ", "Frames :\t"), "Time: ", "Time:")},
      {"decimal comma", replace_all(two_joints, ".", ",")},
      {"wrapped frame", edited(two_joints, "0 90", "0\n90")},
      {"no last newline", std::string(trim(two_joints))},
      {"positions replace", positioned(with_positions, "0 4 0")},
      {"positions add", positioned(with_positions, "0 0 0")},
      {"lengths only in the channels", positioned(edited(with_positions, "OFFSET 0 4 0", "OFFSET 0 0 0"), "0 4 0")}};
  for (const auto& [name, text] : dialects) {
    INFO(name);
    Diagnostics diagnostics;
    const source::Scene scene = scene_of("Tâke 1.BVH", text, diagnostics);
    CHECK(distance(tip_at_the_end(scene), {-0.5, 4, 0}) < 1e-9);
    CHECK(distance(source::stored_pose(scene).back().origin, {0, 6, 0}) < 1e-9);
    CHECK(scene.animations[0].frames_per_second == 30);
    CHECK(diagnostics.all().empty());
  }
}

TEST_CASE("a faulty BVH is refused at its line, and a wrong frame count only warns") {
  CHECK(bvh_fault(edited(two_joints, "0 0 0 0 0 0 0 0 0\n", "0 0 0 0 0 0 0 0\n")).place.line == 20);
  CHECK(bvh_fault(edited(two_joints, "0 0 0 0 0 0 0 0 0\n", "0 0 0 0 0 0 0 0 0\nnan 0 0 0 0 0 0 0 0\n")).place.line ==
        20);
  Diagnostics of_an_end;
  scene_of("a.bvh", edited(two_joints, "90", "nan"), of_an_end);
  CHECK(summary(of_an_end) == "warning source.not-a-number");
  CHECK(bvh_fault(edited(two_joints, "3 Zrotation", "3 Wrotation")).place.line == 9);
  CHECK(contains(bvh_fault(edited(two_joints, "0.033333", "0")).message, "Frame Time"));
  CHECK(contains(bvh_fault(edited(two_joints, "}\nMOTION", "MOTION")).message, "} is missing"));
  CHECK(bvh_fault(two_joints.substr(0, two_joints.find("  End"))).code == "source.truncated");
  for (const std::string& text : {edited(two_joints, "Frames: 2", "Frames: 2000000000"), two_joints + "1 2 3"}) {
    Diagnostics diagnostics;
    CHECK(distance(tip_at_the_end(scene_of("a.bvh", text, diagnostics)), {-0.5, 4, 0}) < 1e-9);
    CHECK(summary(diagnostics) == "warning take.frame-count");
  }
}

TEST_CASE("the BVH quirks read as their README says") {
  NEEDS_SHARED();
  for (const auto& [name, tip] : std::map<std::string, Vec3>{{"ok", {0, 15, 0}},
                                                             {"bom", {0, 15, 0}},
                                                             {"space", {0, 15, 0}},
                                                             {"six", {0, 15, 0}},
                                                             {"short", {0, 15, 0}},
                                                             {"zxy", {0, 10, 5}},
                                                             {"xzy", {-5, 10, 0}}}) {
    INFO(name);
    Diagnostics diagnostics;
    CHECK(distance(tip_at_the_end(source::load_scene(shared_path("quirks/" + name + ".bvh"), {}, diagnostics)), tip) <
          1e-6);
    CHECK(diagnostics.has("take.frame-count") == (name == "short"));
  }
}

TEST_CASE("C3D reads alike from every processor, as integers or floats") {
  std::vector<source::Marker> markers = kick_markers();
  markers[3].positions[7] = {NAN, NAN, NAN};
  markers[4].positions[8] = {};
  for (const int processor : {84, 85, 86}) {
    for (const bool floats : {true, false}) {
      Diagnostics diagnostics;
      const source::Scene scene = scene_of("A.C3D", to_c3d(markers, {processor, floats, 5, floats}), diagnostics);
      REQUIRE(scene.markers.size() == markers.size());
      CHECK(scene.markers.back().label == "RWRB");
      CHECK(distance(scene.markers.back().positions.back(), markers.back().positions.back()) < 0.15);
      CHECK_FALSE(is_finite(scene.markers[3].positions[7]));
      CHECK_FALSE(is_finite(scene.markers[4].positions[8]));
      CHECK(scene.animations[0].end_seconds == 1.1);
    }
  }
}

TEST_CASE("a C3D is neither cut at 65,535 frames nor silently short") {
  Diagnostics diagnostics;
  const std::string bytes = to_c3d({{"A", std::vector<Vec3>(70000, {1, 2, 3})}});
  CHECK(scene_of("a.c3d", bytes, diagnostics).markers[0].positions.size() == 70000);
  CHECK(diagnostics.all().empty());
  CHECK(scene_of("a.c3d", bytes.substr(0, 1024 + 16 * 50), diagnostics).markers[0].positions.size() == 50);
  CHECK(diagnostics.has("take.frame-count"));
}

TEST_CASE("damaged takes are read or refused, and never crash") {
  std::mt19937 random(6);
  for (const auto& [name, whole] : {std::pair{"a.c3d", to_c3d(kick_markers())}, {"a.bvh", two_joints}}) {
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
      std::string bytes = whole.substr(0, round % 3 == 0 ? 1 + random() % whole.size() : whole.size());
      for (int i = 0; i < 3; ++i)
        bytes[random() % std::min<std::size_t>(bytes.size(), 1400)] = static_cast<char>(random());
      const std::string file = name;
      Diagnostics diagnostics;
      refused += attempt(diagnostics, [&] { motion_of(take_of(scene_of(file, bytes, diagnostics)), {}); }) ? 0 : 1;
    }
    CHECK(refused > 5);
  }
}

}  // namespace charpipe::test
