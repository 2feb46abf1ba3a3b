#include "charpipe/review/angles.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/source/picture.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

const review::Quantity& quantity_named(const std::string& name) {
  return *std::ranges::find(review::quantities(), name, &review::Quantity::name);
}

/// The built-in front kick at 30 frames a second, between two rests, as a far camera sees it.
std::vector<tracking::Joints> write_kick_landmarks(const Workspace& here, double turn_degrees,
                                                   const std::string& video = {}) {
  constexpr int rest_frames = 20;
  REQUIRE(here.run({"bake", "builtin:front_kick", "--output", "truth.bytes"}).status == 0);
  const rig::Clip clip = rig::Clip::decode(here.read("truth.bytes"), "");
  Json names, frames;
  for (int k = 0; k < tracking::joint::count; ++k) names.push(tracking::joint_name(k));
  std::vector<tracking::Joints> bodies;
  for (int i = 0; i < clip.sample_count() + 2 * rest_frames; i += 2) {
    Json points;
    for (Vec3& point :
         bodies.emplace_back(review::joints_of(clip.pose(std::clamp(i - rest_frames, 0, clip.sample_count() - 1))))) {
      point = rotation(y_axis, radians(turn_degrees)) * point;
      points.push(Json::array({640 + 2 * point.x, 660 - 2 * point.y, -2 * point.z, 1}));
    }
    frames.push(Json::object({{"seconds", i / 60.0}, {"points", points}}));
  }
  Json file = Json::object({{"format", "charpipe landmarks"},
                            {"version", 1},
                            {"width", 1280},
                            {"height", 720},
                            {"focal_pixels", 50000},
                            {"names", names},
                            {"frames", frames}});
  if (!video.empty()) file.set("video", video);
  here.write("kick.landmarks.json", file.dump());
  return bodies;
}

int pixels_near(const std::string& png, std::array<int, 3> color) {
  const source::Picture picture = source::decode_picture(png, 3).value_or(source::Picture{});
  int count = 0;
  for (int i = 0; i < size_of(picture.values); i += 3) {
    int apart = 0;
    for (int k = 0; k < 3; ++k) apart += std::abs(picture.values[i + k] - color[k]);
    count += apart < 12 ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("a review's angles are from the vertical, and positive the way that the performer faces") {
  using namespace tracking::joint;
  tracking::Joints body;
  body[hip[0]] = body[hip[1]] = {0, 100, 0};
  body[knee[0]] = {-60, 100, 0};
  body[ankle[0]] = {-60, 50, 0};
  body[shoulder[0]] = body[shoulder[1]] = {50, 150, 0};
  const auto value = [&](const std::string& name, int forward) {
    return rounded(review::curve_of(quantity_named(name), std::span(&body, 1), forward)[0], 6);
  };
  CHECK(value("left_thigh", -1) == 90);
  CHECK(value("left_thigh", 1) == -90);
  CHECK(value("left_shank", -1) == 0);
  CHECK(value("left_knee", -1) == 90);
  CHECK(value("trunk_lean", -1) == -45);
  CHECK(value("hips", 1) == 0.74);
  CHECK(value("left_ankle", 1) == 0.37);
  tracking::Joints raised = body, end_on = body;
  raised[knee[0]] = {-60, 160, 0};
  end_on[knee[0]] = {1, 100, 60};
  const review::Quantity& thigh = quantity_named("left_thigh");
  CHECK(rounded(review::rms_difference(thigh, std::array{body, body}, std::array{raised, end_on}), 6) == 45);
}

TEST_CASE("landmarks without their video are reviewed on a plain ground, facing either way") {
  for (const int forward : {1, -1}) {
    const Workspace here;
    const auto truth = write_kick_landmarks(here, forward > 0 ? 0 : 180, forward > 0 ? "" : "gone.mp4");
    const Outcome made = here.run({"track", "kick.landmarks.json", "--review", "look"});
    REQUIRE(made.status == 0);
    CHECK(contains(made.diagnostic("review.no-footage")["message"].text(), forward > 0 ? "name no video" : "is gone"));
    CHECK(made.json["result"]["review"]["faces"].text() == (forward > 0 ? "right" : "left"));
    CHECK(join(made.json["result"]["review"]["files"].texts(), " ") == "angles.csv footage.png track.png");
    CHECK(pixels_near(here.read("look/track.png"), {0x1f, 0xb6, 0xff}) > 2000);
    CHECK(pixels_near(here.read("look/track.png"), {0xff, 0x9d, 0x1c}) > 2000);
    const std::string table = here.read("look/angles.csv");
    const auto rows = lines(trim(table)), heading = split(rows[0], ',');
    REQUIRE(rows.size() == truth.size() + 1);
    const auto column = std::ranges::find(heading, "right_thigh_deg") - heading.begin();
    const std::vector<double> thigh = review::curve_of(quantity_named("right_thigh"), truth, forward);
    CHECK(std::ranges::max(thigh) > 80);
    for (int i = 0; i < size_of(thigh); ++i)
      CHECK(std::abs(parse_number(split(rows[i + 1], ',').at(column)).value_or(NAN) - thigh[i]) < 8);
  }
}

TEST_CASE("a move is compared with its track from where the camera stood, mirrored or not") {
  const WithMod here;
  write_kick_landmarks(here, 150);
  const std::string command = "retarget kick.landmarks.json --strike 1 --review look ";
  for (const char* rest : {"--output own", "--output other --mirror", "--into local.hero --damage 0.1"}) {
    INFO(rest);
    const Outcome made = here.say(command + rest);
    REQUIRE(made.status == 0);
    const Json& facts = made.json["result"]["review"];
    CHECK(facts["faces"].text() == "left");
    CHECK(std::abs(facts["off_side_deg"].number() - 30) < 10);
    CHECK(facts["rms_at_blow"]["right_thigh_deg"].number(99) < 6);
    CHECK(facts["rms_at_blow"]["mean_deg"].number(99) < 10);
    CHECK(pixels_near(here.read("look/curves.png"), {0xd9, 0x3a, 0x2b}) > 1000);
    CHECK(pixels_near(here.read("look/side-by-side.png"), {0x14, 0x11, 0x0f}) > 20000);
    CHECK(path_exists(here / "look/side-by-side.mp4") != made.has("review.no-movie"));
  }
  CHECK(here.say("retarget take.bvh --strike 1 --review look").status == 2);
}

TEST_CASE("a review replaces the last one, and nothing else") {
  const Workspace here;
  write_kick_landmarks(here, 0);
  const Strings of_the_track{"track", "kick.landmarks.json", "--review", "look"};
  here.write("look/notes.txt", "mine");
  here.write("look/curves.png", "mine too");
  CHECK(here.run({"retarget", "kick.landmarks.json", "--output", "kick", "--review", "look"}).has("output.exists"));
  CHECK_FALSE(path_exists(here / "kick"));
  move_path(here / "look/curves.png", here / "look/mine.png");
  REQUIRE(here.run({"retarget", "kick.landmarks.json", "--output", "kick", "--review", "look"}).status == 0);
  REQUIRE(here.run(of_the_track).status == 0);
  CHECK(join(list_names(here / "look"), " ") ==
        ".charpipe-review.json angles.csv footage.png mine.png notes.txt track.png");
  here.write("look/angles.csv", "with my sums");
  CHECK(here.run(of_the_track).has("output.exists"));
  CHECK(here.read("look/angles.csv") == "with my sums");
}

}  // namespace charpipe::test
