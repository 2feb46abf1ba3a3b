#include "support/footage.hpp"

namespace charpipe::test {

using namespace tracking;

namespace {

struct Fitted {
  Diagnostics said;
  Performance performance;
  motion::Take take;

  explicit Fitted(const Landmarks& landmarks)
      : performance(fit_performance(landmarks, said)), take(make_take(performance)) {
    warn_of_doubts(performance, 0, HUGE_VAL, said);
  }

  /// The mean error of the limbs' bones as the game would show them.
  double side_view_degrees(double off_degrees = 0) const {
    double sum = 0, count = 0;
    for (int i = 0; i < size_of(performance.in_world); ++i) {
      const Joints truth = true_joints(performance.landmarks.seconds_of(i));
      for (const joint::Pair pair : {joint::elbow, joint::wrist, joint::knee, joint::ankle}) {
        for (const int j : pair) {
          const Vec3 wanted = truth[j] - truth[j - 2];
          const Vec3 got =
              rotation(y_axis, radians(off_degrees)) * (performance.in_world[i][j] - performance.in_world[i][j - 2]);
          if (length(reject(unit(wanted), z_axis)) < 0.5) continue;
          sum += degrees(angle_between(reject(wanted, z_axis), reject(got, z_axis)));
          ++count;
        }
      }
    }
    return sum / count;
  }

  /// "right_hand right_foot", with any that is over two frames from the true one marked.
  std::string strikes() const {
    const std::vector<motion::Strike> truth = motion::find_strikes(sample_take());
    Strings found;
    for (const motion::Strike& strike : motion::find_strikes(take)) {
      const bool is_on_time = std::ranges::any_of(
          truth, [&](const auto& each) { return std::abs(each.seconds - strike.seconds) <= 2.0 / 30; });
      found.push_back(to_string(strike.limb) + (is_on_time ? "" : "?"));
    }
    return join(found, " ");
  }
};

Vec3 true_travel() {
  const auto hips = [](const Joints& at) { return midpoint(at[joint::hip[0]], at[joint::hip[1]]); };
  return hips(true_joints(1.9)) - hips(true_joints(0));
}

void lose(Landmarks& landmarks, int first, int last, int first_joint = 0, int last_joint = joint::count - 1) {
  for (int i = first; i <= last; ++i) {
    for (int j = first_joint; j <= last_joint; ++j) landmarks.frames[i].points[j] = {};
  }
}

}  // namespace

TEST_CASE("exact landmarks give the motion back within three degrees, from the side and from 30 degrees off") {
  for (const double off : {0, 30, -30, 180}) {
    const Fitted fitted(filmed({.off_degrees = off}));
    INFO(off);
    CHECK(fitted.side_view_degrees(off) < 3);
    CHECK(fitted.strikes() == "right_hand right_foot");
    CHECK(summary(fitted.said, true).empty());
    for (const int strike : {1, 2}) CHECK(failures(motion_of(fitted.take, {.strike = strike})).empty());
  }
}

TEST_CASE("jitter is removed without blunting the blow, and bones keep their lengths") {
  const Fitted clean(filmed()), noisy(filmed({.jitter_pixels = 4}));
  CHECK(noisy.side_view_degrees() < 4);
  REQUIRE(noisy.strikes() == "right_hand right_foot");
  const auto reach_of_kick = [](const Fitted& fitted) {
    const motion::Posture posture = fitted.take.at(motion::find_strikes(fitted.take)[1].seconds);
    return posture.legs[1].end.x - posture.pivot.x;
  };
  CHECK(reach_of_kick(noisy) > 0.96 * reach_of_kick(clean));
  const std::vector<Joints>& body = noisy.performance.in_world;
  double shake = 0;
  for (int i = 1; i + 1 < size_of(body); ++i) {
    const int standing = joint::ankle[0];
    shake += length(body[i + 1][standing] + body[i - 1][standing] - body[i][standing] * 2) / size_of(body);
    CHECK(std::abs(distance(body[i][joint::knee[1]], body[i][joint::ankle[1]]) - motion::leg_bone_length) < 1e-6);
  }
  CHECK(shake < 1);  // The landmarks' own is over 15 units.
  CHECK(failures(motion_of(noisy.take, {.strike = 2})).empty());
}

TEST_CASE("left and right that change places for a while are put back") {
  Landmarks landmarks = filmed({.jitter_pixels = 2});
  for (int i = 34; i < 42; ++i) {
    for (int j = joint::knee[0]; j < joint::count; j += 2)
      std::swap(landmarks.frames[i].points[j], landmarks.frames[i].points[j + 1]);
  }
  for (int j = joint::knee[0]; j < joint::count; j += 2) {
    auto& points = landmarks.frames[33].points;
    points[j] = points[j + 1] = {(points[j].x + points[j + 1].x) / 2, (points[j].y + points[j + 1].y) / 2, 0, 0.1};
  }
  for (int i = 6; i < 10; ++i) {
    for (int j = 1; j < joint::count; j += 2)
      std::swap(landmarks.frames[i].points[j], landmarks.frames[i].points[j + 1]);
  }
  const Fitted fitted(landmarks);
  CHECK(summary(fitted.said, true) == "note video.sides-swapped");
  CHECK(fitted.strikes() == "right_hand right_foot");
  CHECK(fitted.side_view_degrees() < 3);
}

TEST_CASE("a landmark that jumps or is not trusted is let go, and gaps are bridged") {
  Landmarks landmarks = filmed({.jitter_pixels = 2});
  landmarks.frames[18].points[joint::wrist[0]].x += 150;
  for (int i = 50; i < 57; ++i) landmarks.frames[i].points[joint::ankle[0]] = {900, 300, 0, 0.03};
  lose(landmarks, 21, 23);
  const Fitted fitted(landmarks);
  CHECK(summary(fitted.said).empty());
  CHECK(fitted.strikes() == "right_hand right_foot");
  CHECK(fitted.side_view_degrees() < 3);

  lose(landmarks, 16, 27);
  Fitted with_gap(landmarks);
  CHECK(summary(with_gap.said) == "warning video.gap");
  Diagnostics of_the_kick;
  warn_of_doubts(with_gap.performance, 1, 2, of_the_kick);
  CHECK(summary(of_the_kick).empty());
}

TEST_CASE("a tracker with no depth, feet or face will do from either side") {
  for (const double off : {0, 180}) {
    Landmarks landmarks = filmed({.off_degrees = off, .has_depth = false});
    lose(landmarks, 0, size_of(landmarks.frames) - 1, joint::heel[0]);
    lose(landmarks, 0, size_of(landmarks.frames) - 1, joint::nose, joint::ear[1]);
    const Fitted fitted(landmarks);
    INFO(off);
    CHECK(fitted.side_view_degrees(off) < 5);
    CHECK(fitted.strikes() == "right_hand right_foot");
    CHECK(failures(motion_of(fitted.take, {.strike = 2})).empty());
  }
}

TEST_CASE("a panning camera, an uneven rate and slow motion change nothing") {
  Landmarks landmarks = filmed({.rate = 60, .pan_pixels_a_second = 150});
  int count = 0;
  std::erase_if(landmarks.frames, [&](const TrackedFrame&) { return ++count % 5 == 2 || count % 7 == 3; });
  for (TrackedFrame& frame : landmarks.frames) frame.video_seconds *= 8;
  landmarks.slow_motion = 8;
  const Fitted fitted(landmarks);
  CHECK(fitted.side_view_degrees() < 3);
  CHECK(fitted.strikes() == "right_hand right_foot");
  const Vec3 travel = fitted.take.at(1.9).pivot - fitted.take.at(0).pivot;
  CHECK(distance(travel, true_travel()) < 5);
  CHECK(fitted.performance.planted[count / 3][0]);
}

TEST_CASE("a camera that drifts unseen is found out by the feet") {
  Landmarks landmarks = filmed({.pan_pixels_a_second = 60});
  for (TrackedFrame& frame : landmarks.frames) frame.camera = {};
  const Fitted fitted(landmarks);
  CHECK(std::abs(fitted.take.at(1.9).pivot.x - true_travel().x) < 12);
  CHECK(failures(motion_of(fitted.take, {.strike = 2})).empty());
}

TEST_CASE("footage that cannot work is said to be so") {
  const auto refusal = [](const Landmarks& landmarks) {
    return failure_of([&] { const Fitted fitted(landmarks); }).code;
  };
  Landmarks landmarks = filmed();
  landmarks.height = 500;
  CHECK(refusal(landmarks) == "video.feet-unseen");
  landmarks = filmed();
  for (TrackedFrame& frame : landmarks.frames) {
    for (Landmark& point : frame.points) point = {point.x / 1280, point.y / 720, point.depth / 1280, 1};
  }
  CHECK(refusal(landmarks) == "video.small");
  lose(landmarks, 0, size_of(landmarks.frames) - 1);
  CHECK(refusal(landmarks) == "video.nobody");

  CHECK(summary(Fitted(filmed({.off_degrees = 90})).said) == "warning video.end-on");
  landmarks = filmed();
  landmarks.width = 820;
  CHECK(summary(Fitted(landmarks).said) == "warning video.feet-unseen");
}

}  // namespace charpipe::test
