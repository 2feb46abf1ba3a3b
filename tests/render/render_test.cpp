#include <gif_lib.h>
#include <png.h>

#include <numeric>

#include "charpipe/render/canvas.hpp"
#include "charpipe/render/preview.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

using render::Point2;

render::Silhouette silhouette_of(const std::vector<Point2>& points, std::vector<std::array<int, 3>> faces) {
  return {render::Tracer(std::move(faces)).trace(points), 0.01};
}
render::Silhouette rectangle(double width) {
  return silhouette_of({{0, 0}, {width, 0}, {width, 2}, {0, 2}}, {{0, 1, 2}, {0, 3, 2}});
}

render::Show kicking_show(int samples = 30) {
  render::Show show{"Test", fighter_of(sample_character())};
  show.acts.push_back({"kick", kick_clip(samples), {1}, {{12, 16, {show.model.find_edge("ECalf_2")}}}});
  return show;
}

struct Picture {
  png_image image{.version = PNG_IMAGE_VERSION};
  std::vector<render::Color> pixels;

  explicit Picture(const std::string& png) {
    REQUIRE(png_image_begin_read_from_memory(&image, png.data(), png.size()) != 0);
    image.format = PNG_FORMAT_RGB;
    pixels.resize(static_cast<std::size_t>(image.width) * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
  }
  long count(render::Color color) const {
    return std::count_if(pixels.begin(), pixels.end(), [&](render::Color c) {
      return c.red == color.red && c.green == color.green && c.blue == color.blue;
    });
  }
};

/// The delay of each picture, in hundredths of a second.
std::vector<int> delays_of(const std::string& bytes) {
  const Workspace here;
  here.write("a.gif", bytes);
  GifFileType* gif = DGifOpenFileName((here / "a.gif").c_str(), nullptr);
  REQUIRE((gif != nullptr && DGifSlurp(gif) == GIF_OK));
  std::vector<int> delays;
  for (int i = 0; i < gif->ImageCount; ++i) {
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(gif, i, &control);
    delays.push_back(control.DelayTime);
  }
  DGifCloseFile(gif, nullptr);
  return delays;
}

int total(const std::vector<int>& values) { return std::accumulate(values.begin(), values.end(), 0); }

}  // namespace

TEST_CASE("labels are drawn in any script, each letter as itself") {
  const auto drawn = [](const char* label) {
    render::Canvas canvas(120, 30, {255, 255, 255});
    canvas.text(2, 22, label, 18, {0, 0, 0});
    return canvas.to_png();
  };
  // A font draws every letter that it lacks as the same box.
  for (const auto& [one, other] : {std::pair{"浪", "人"}, {"한", "글"}, {"ก", "ข"}, {"Ж", "Я"}})
    CHECK(drawn(one) != drawn(other));
}

TEST_CASE("a silhouette is the union of triangles of any winding") {
  CHECK(std::abs(rectangle(3).area() - 6) < 1e-9);
  CHECK(std::abs(silhouette_of({{0, 0}, {2, 0}, {0, 2}, {2, 2}}, {{0, 1, 2}, {0, 3, 1}, {2, 1, 0}}).area() - 3) < 1e-3);
  render::Contours contours = render::Tracer({{0, 1, 2}}).trace(std::vector<Point2>{{0, 0}, {0, 9}, {9, 0}});
  render::add_capsule(contours, {-50, 0}, {50, 0}, 40);
  CHECK(std::abs(render::Silhouette(contours, 0.1).area() / (8000 + 1600 * pi) - 1) < 0.005);
}

TEST_CASE("comparison gives overlap and the worst distance") {
  const render::Comparison comparison = render::compare(rectangle(3), rectangle(4));
  CHECK(std::abs(comparison.overlap() - 0.75) < 1e-9);
  CHECK(std::abs(comparison.worst_distance - 1) < 1e-9);
}

TEST_CASE("edges are anti-aliased") {
  render::Canvas canvas(4, 1, {});
  canvas.fill(render::Tracer({{0, 1, 2}, {0, 2, 3}}).trace(std::vector<Point2>{{-9, -9}, {1.5, -9}, {1.5, 9}, {-9, 9}}),
              {200, 200, 200});
  CHECK(canvas.pixels()[0].red == 200);
  CHECK(canvas.pixels()[1].red == 100);
  CHECK(canvas.pixels()[2].red == 0);
}

TEST_CASE("phases follow the index that the game tests") {
  const render::Show show = kicking_show();
  const render::Performance performance(show, show.acts[0], false, skin::Depth::flat);
  std::array<int, 4> ticks{};
  for (int frame = 0; frame < performance.frame_count(); ++frame)
    ++ticks[static_cast<int>(render::phase_at(show.acts[0], performance.sample_at(frame)))];
  CHECK(ticks == std::array{0, 26, 10, 24});
}

TEST_CASE("springs trail in playback and rest in stills") {
  const render::Show show = kicking_show();
  render::Performance playing(show, show.acts[0], false, skin::Depth::flat);
  const rig::Pose moving = playing.pose(20);
  const rig::Pose still = skin::Evaluator(show.model).still(moving);
  double on_springs = 0, elsewhere = 0;
  for (int node = rig::point::count; node < size_of(still); ++node) {
    const auto& influences = show.model.nodes[node].influences;
    double& worst =
        std::any_of(influences.begin(), influences.end(), [](const rig::Influence& each) { return each.spring >= 0; })
            ? on_springs
            : elsewhere;
    worst = std::max(worst, distance(moving[node], still[node]));
  }
  CHECK(on_springs > 3);
  CHECK(elsewhere == 0);
}

TEST_CASE("a sheet shows the fighter and lights the blow") {
  std::vector<render::Show> shows{kicking_show()};
  const render::Color red = render::rgb(0xd93a2b);
  const Picture before(render::sheet_png(shows, {.samples = {2}})), during(render::sheet_png(shows, {.samples = {14}}));
  CHECK(before.count(render::ink::fighter) > 8000);
  CHECK(before.count(red) == 0);
  CHECK(during.count(red) > 100);
  CHECK(Picture(render::sheet_png(shows, {.view = "all"})).count(render::ink::fighter) >
        5 * during.count(render::ink::fighter));
  CHECK(Picture(render::sheet_png(shows, {.view = "top", .samples = {2}})).count(render::ink::fighter) > 2000);
  CHECK(failure_of([&] { render::sheet_png(shows, {.samples = {30}}); }).code == "usage");

  shows[0].model = rig::standard_skeleton();
  REQUIRE(render::add_plain_body(shows[0].model));
  CHECK(Picture(render::sheet_png(shows, {.samples = {2}})).count(render::ink::fighter) > 8000);
}

TEST_CASE("a movie runs at true speed and slows at the blow") {
  Diagnostics diagnostics;
  const std::vector<int> plain = delays_of(render::movie_gif(kicking_show(), {}, diagnostics));
  CHECK(std::abs(total(plain) - 100) <= 1);
  CHECK(*std::min_element(plain.begin(), plain.end()) >= 2);
  // The ten active ticks and ten on either side take four times as long.
  CHECK(std::abs(total(delays_of(render::movie_gif(kicking_show(), {.slow_motion = 4}, diagnostics))) - 250) <= 1);
  CHECK(diagnostics.all().empty());
}

TEST_CASE("a very long clip is shortened with a message") {
  render::Show show = kicking_show(3000);
  show.acts[0].play.mid_frames = 8;
  for (const auto write : {render::page_html, render::movie_gif, render::nodes_json}) {
    Diagnostics diagnostics;
    CHECK(write(show, {}, diagnostics).size() < 120 * mebibyte);
    CHECK(summary(diagnostics) == "warning preview.shortened");
  }
}

}  // namespace charpipe::test
