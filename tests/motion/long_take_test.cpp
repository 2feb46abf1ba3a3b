#include "charpipe/source/load.hpp"
#include "support/takes.hpp"

namespace charpipe::test {

TEST_CASE("a take of over ten minutes is read in pieces, and has the strikes of a short one") {
  constexpr int frames = 73000;
  const std::string short_text = sample::to_bvh(sample::make_fighter(), {.frames_per_second = 120});
  const std::size_t counted_at = short_text.find("Frames:"), timed_at = short_text.find("Frame Time");
  const std::vector<std::string_view> all = lines(trim(std::string_view(short_text).substr(timed_at)));
  const int cycle = size_of(all) - 1, rest = frames - cycle;
  std::string text = fmt::format("{}Frames: {}\r\n{}\r\n", short_text.substr(0, counted_at), frames, all[0]);
  for (int i = 0; i < frames; ++i) text.append(all[1 + std::max(0, i - rest)]).append("\r\n");
  const TemporaryFolder folder;
  write_file(folder / "long.bvh", text);
  REQUIRE(source::is_read_in_pieces(folder / "long.bvh"));

  Diagnostics said;
  const motion::Take take = take_of(source::load_scene(folder / "long.bvh", {}, said));
  CHECK(summary(said).empty());
  CHECK(std::abs(take.rate() - source::long_take_rate) < 0.01);
  const auto found = motion::find_strikes(take), wanted = motion::find_strikes(take_of_bvh(short_text));
  REQUIRE(found.size() == 2);
  for (int i = 0; i < 2; ++i) {
    CHECK(found[i].limb == wanted[i].limb);
    CHECK(std::abs(found[i].seconds - rest / 120.0 - wanted[i].seconds) < 1 / 60.0 + 1 / 120.0);  // A sample of each.
  }
  CHECK(failures(motion_of(take, {.strike = 2})).empty());

  write_file(folder / "long.bvh", text + "oops\r\n");
  CHECK(failure_of([&] { source::load_scene(folder / "long.bvh", {}, said); }).place.line ==
        size_of(lines(trim(text))) + 1);
}

}  // namespace charpipe::test
