#include <gif_lib.h>

#include <memory>

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "painter.hpp"

namespace charpipe::render {
namespace {

/// GIF counts in hundredths of a second, and viewers slow anything under two down to ten.
constexpr int frame_centiseconds = 2, most_pictures = 1000;
constexpr int stage_height = 400, bar_height = 34, widest = 900;

struct Picture {
  int frame;
  int centiseconds;
  bool slowed;
  Cell cell;
};

/// Within a sixth of a second of an active frame.
bool is_near_blow(const Performance& performance, int frame) {
  const int reach = static_cast<int>(performance.frames_per_second() / 6);
  for (int other = std::max(0, frame - reach); other <= std::min(frame + reach, performance.frame_count() - 1);
       ++other) {
    if (performance.phase_at(other) == Phase::active) return true;
  }
  return false;
}

/// Keeps true time: a frame too brief to show is skipped, and the one before it stays longer.
std::vector<Picture> schedule(const Performance& performance, const Act& act, const PreviewOptions& options,
                              Diagnostics& diagnostics) {
  std::vector<Picture> pictures;
  double elapsed = 0;
  int shown = 0;
  for (int frame = 0; frame < performance.frame_count(); ++frame) {
    const bool slowed = options.slow_motion > 1 && is_near_blow(performance, frame);
    elapsed += 100 / performance.frames_per_second() * (slowed ? options.slow_motion : 1);
    const int due = static_cast<int>(std::lround(elapsed)) - shown;
    if (due < frame_centiseconds && !pictures.empty()) continue;
    if (size_of(pictures) == most_pictures) {
      diagnostics.warning("preview.shortened"_code, {},
                          fmt::format("the movie stops after {:.0f} of the clip's {:.0f} seconds",
                                      frame / performance.frames_per_second(),
                                      performance.frame_count() / performance.frames_per_second()));
      break;
    }
    pictures.push_back({frame, std::max(due, frame_centiseconds), slowed});
    shown += pictures.back().centiseconds;
  }
  if (options.slow_motion > 1 && std::ranges::none_of(pictures, &Picture::slowed))
    diagnostics.warning("preview.no-blow"_code, {}, fmt::format("'{}' has no attack to slow down at", act.name));
  return pictures;
}

/// Ramps between the colours that meet in a picture, so that smooth edges survive the 256-colour limit.
class Palette {
 public:
  Palette() : nearest_(1 << 15) {
    const auto ramp = [&](Color from, Color to, int steps) {
      const auto mix = [&](int a, int b, int step) { return static_cast<GifByteType>(a + (b - a) * step / steps); };
      for (int i = 0; i <= steps; ++i)
        colors.push_back({mix(from.red, to.red, i), mix(from.green, to.green, i), mix(from.blue, to.blue, i)});
    };
    ramp(ink::paper, ink::fighter, 23);
    ramp(ink::ground, ink::fighter, 7);
    ramp(ink::paper, ink::label, 7);
    ramp(ink::frame, ink::title, 7);
    ramp(ink::rule, ink::ground, 1);
    ramp(opponent_color, ink::paper, 7);
    for (const Color color : {class_colors[1], class_colors[2], class_colors[3], phase_colors[0], phase_colors[1],
                              phase_colors[2], phase_colors[3]}) {
      ramp(color, ink::paper, 4);
      ramp(color, ink::fighter, 4);
    }
    colors.resize(128, colors[0]);
    for (int cell = 0; cell < size_of(nearest_); ++cell) {
      const auto gap = [&](const GifColorType& c) {
        return square(c.Red - (cell >> 10) * 8 - 4) + square(c.Green - (cell >> 5 & 31) * 8 - 4) +
               square(c.Blue - (cell & 31) * 8 - 4);
      };
      nearest_[cell] =
          static_cast<GifPixelType>(std::min_element(colors.begin(), colors.end(),
                                                     [&](const auto& a, const auto& b) { return gap(a) < gap(b); }) -
                                    colors.begin());
    }
  }

  std::vector<GifPixelType> index(const Canvas& canvas) const {
    std::vector<GifPixelType> indices(canvas.pixels().size());
    std::transform(canvas.pixels().begin(), canvas.pixels().end(), indices.begin(),
                   [&](Color c) { return nearest_[(c.red >> 3) << 10 | (c.green >> 3) << 5 | c.blue >> 3]; });
    return indices;
  }

  std::vector<GifColorType> colors;

 private:
  std::vector<GifPixelType> nearest_;
};

class GifWriter {
 public:
  GifWriter(int width, int height, const Palette& palette) : width_(width), height_(height) {
    int error = 0;
    gif_ = EGifOpen(
        &bytes_,
        [](GifFileType* gif, const GifByteType* data, int size) {
          static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), size);
          return size;
        },
        &error);
    const std::unique_ptr<ColorMapObject, decltype(&GifFreeMapObject)> map(
        GifMakeMapObject(size_of(palette.colors), palette.colors.data()), GifFreeMapObject);
    if (gif_ == nullptr || !map) throw std::bad_alloc();
    EGifSetGifVersion(gif_, true);
    EGifPutScreenDesc(gif_, width, height, 8, 0, map.get());
    constexpr GifByteType loop_forever[] = {1, 0, 0};
    EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE);
    EGifPutExtensionBlock(gif_, 11, "NETSCAPE2.0");
    EGifPutExtensionBlock(gif_, 3, loop_forever);
    EGifPutExtensionTrailer(gif_);
  }
  ~GifWriter() { EGifCloseFile(gif_, nullptr); }
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;

  /// Only the rectangle that changed is stored.
  void add(std::vector<GifPixelType> pixels, int centiseconds) {
    int left = width_ - 1, right = 0, top = height_ - 1, bottom = 0;
    for (int at = 0; at < size_of(pixels); ++at) {
      if (!previous_.empty() && pixels[at] == previous_[at]) continue;
      left = std::min(left, at % width_);
      right = std::max(right, at % width_);
      top = std::min(top, at / width_);
      bottom = at / width_;
    }
    left = std::min(left, right);
    top = std::min(top, bottom);
    previous_ = pixels;
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> block{};
    EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE, static_cast<int>(EGifGCBToExtension(&control, block.data())),
                     block.data());
    EGifPutImageDesc(gif_, left, top, right - left + 1, bottom - top + 1, false, nullptr);
    for (int y = top; y <= bottom; ++y) EGifPutLine(gif_, &pixels[y * width_ + left], right - left + 1);
  }

  std::string finish() {
    EGifCloseFile(std::exchange(gif_, nullptr), nullptr);
    return std::move(bytes_);
  }

 private:
  int width_, height_;
  std::string bytes_;
  GifFileType* gif_;
  std::vector<GifPixelType> previous_;
};

void draw_phase_bar(Canvas& canvas, const Performance& performance, const Act& act, const Picture& picture) {
  constexpr int margin = 10, text_width = 150;
  const int top = stage_height, span = canvas.width() - 2 * margin - text_width;
  canvas.fill_rectangle(0, top, canvas.width(), bar_height, ink::frame);
  const auto phase_of = [&](int frame) { return performance.phase_at(frame); };
  for (int x = 0; x < span; ++x) {
    canvas.fill_rectangle(
        margin + x, top + 12, 1, 10,
        phase_colors[static_cast<int>(phase_of(static_cast<int>(1.0 * x * performance.frame_count() / span)))]);
  }
  constexpr int letter_width = 6;
  int labelled_until = 0;
  for (const auto& [sample, label] : act.marks) {
    const int x = margin + span * performance.frame_of(sample) / performance.frame_count();
    canvas.fill_rectangle(x, top + 4, 1, 18, ink::title);
    if (is_one_of(label, "contact recovery")) continue;
    // A label moves along to clear the one before it.
    const int left = std::max(labelled_until, std::min(x + 3, span - 24));
    canvas.text(left, top + 32, label, 10, ink::title);
    labelled_until = left + letter_width * (size_of(label) + 1);
  }
  canvas.fill_rectangle(margin + static_cast<int>((picture.frame + 0.5) * span / performance.frame_count()) - 1,
                        top + 7, 3, 20, ink::title);
  canvas.text(
      2 * margin + span, top + 22,
      fmt::format("{:.2f} s  {}", picture.frame / performance.frames_per_second(), to_string(phase_of(picture.frame))),
      13, ink::title);
}

}  // namespace

std::string movie_gif(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics) {
  const Act& act = show.acts.at(0);
  Performance performance(show, act, options.stills, skin::Depth::solid);
  const Painter painter(show, options.class_colors);
  const Camera camera = cameras_for(options).at(0);
  const auto paint = [&](const Picture& picture) {
    Cell cell = painter.paint(performance.pose(picture.frame), camera, performance.attacking_edges(picture.frame));
    cell.label = fmt::format("{}: {}{}", show.title, act.recording ? performance.caption(picture.frame) : act.name,
                             picture.slowed ? fmt::format("  (slowed {:g} times)", options.slow_motion) : "");
    return cell;
  };
  std::vector<Picture> pictures = schedule(performance, act, options, diagnostics);
  // The camera stands still, so the whole movie is measured first; cells are then painted again a few at a time.
  Box box;
  for (const Picture& picture : pictures) box.add(bounds_of(paint(picture)));
  const double low = camera.sees_floor ? std::min(0.0, box.low.y) : box.center().y - box.size().y / 2,
               rise = std::max(box.high.y - low, 260.0);
  const double scale = std::min((stage_height - 56) / rise, (widest - 40) / std::max(box.size().x, 1.0));
  const int width = std::max(420, static_cast<int>(box.size().x * scale) + 40),
            height = stage_height + (options.phase_bar ? bar_height : 0);
  const Viewport viewport{scale, {width / 2.0 - box.center().x * scale, std::round(stage_height - 24 + low * scale)}};

  const Palette palette;
  GifWriter writer(width, height, palette);
  constexpr int batch = 16;
  for (int first = 0; first < size_of(pictures); first += batch) {
    std::vector<std::vector<GifPixelType>> indexed(std::min(batch, size_of(pictures) - first));
    for (int i = 0; i < size_of(indexed); ++i) pictures[first + i].cell = paint(pictures[first + i]);
    parallel_for(size_of(indexed), [&](int i) {
      Canvas canvas(width, height, ink::paper);
      draw_cell(canvas, std::exchange(pictures[first + i].cell, {}), viewport);
      if (options.phase_bar) draw_phase_bar(canvas, performance, act, pictures[first + i]);
      indexed[i] = palette.index(canvas);
    });
    for (int i = 0; i < size_of(indexed); ++i) writer.add(std::move(indexed[i]), pictures[first + i].centiseconds);
  }
  return writer.finish();
}

}  // namespace charpipe::render
