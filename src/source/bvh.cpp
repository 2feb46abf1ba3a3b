// Biovision hierarchy files, as the many programs that write them spell them.
#include "charpipe/base/text.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

struct Channel {
  Track::Path path;
  int axis;
};

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

class Reader {
 public:
  Reader(std::string_view text, const std::string& path) : text_(text), path_(path) {}

  Scene read(Diagnostics& diagnostics) {
    if (keyword() != "hierarchy") fail("this does not start with HIERARCHY, as a BVH file does");
    read_hierarchy();
    expect("frames");
    const double declared = number();
    expect("frame");
    expect("time");
    const double frame_seconds = number();
    if (!(frame_seconds >= 1e-4 && frame_seconds <= 10))
      fail(fmt::format("a Frame Time of {} seconds is not plausible", frame_seconds),
           "correct it, such as to 0.0333333");
    // Writers round the time of a frame, and over a long take the error would add up.
    const double whole_rate = std::round(1 / frame_seconds);
    const double rate = std::abs(whole_rate * frame_seconds - 1) < 5e-4 ? whole_rate : 1 / frame_seconds;
    // A count is believed only if the file is large enough to hold it.
    if (declared > most_take_frames && (text_.size() - at_) / 2 / std::max(1, width_) > most_take_frames)
      refuse("limit.exceeded"_code, {path_},
             fmt::format("{:.0f} frames is over the limit of {}", declared, most_take_frames));
    const std::vector<double> values = read_values();
    const int frames = width_ == 0 ? 0 : size_of(values) / width_;
    if (frames == 0) refuse("source.truncated"_code, {path_, line()}, "the file holds no whole frame of motion");
    if (frames != declared || size_of(values) % width_ != 0) {
      diagnostics.warning("take.frame-count"_code, {path_},
                          fmt::format("the file declares {} frames and holds {}, which are used", declared, frames));
    }
    Animation& animation = scene_.animations.emplace_back(Animation{"take", 0, (frames - 1) / rate, rate});
    for (int node = 0, column = 0; node < size_of(channels_); column += size_of(channels_[node++]))
      add_tracks(node, std::span(values).subspan(column), frames, animation);
    return std::move(scene_);
  }

 private:
  int line() const { return line_at(text_, std::min(at_, text_.size())); }
  [[noreturn]] void fail(std::string message, std::string hint = {}) const {
    if (at_ >= text_.size() && !scene_.nodes.empty())
      refuse("source.truncated"_code, {path_, line()}, "the file ends before its motion");
    refuse("source.invalid"_code, {path_, line()}, std::move(message), std::move(hint));
  }

  /// A brace is a word of its own, and a colon only ends one.
  std::string_view word() {
    while (at_ < text_.size() && (is_space(text_[at_]) || text_[at_] == ':')) ++at_;
    const std::size_t start = at_;
    if (at_ < text_.size() && (text_[at_] == '{' || text_[at_] == '}')) return text_.substr(at_++, 1);
    while (at_ < text_.size() && !is_space(text_[at_]) && text_[at_] != ':' && text_[at_] != '{' && text_[at_] != '}')
      ++at_;
    return text_.substr(start, at_ - start);
  }
  std::string keyword() { return lower(word()); }
  void expect(std::string_view wanted) {
    if (const std::string found = keyword(); found != wanted)
      fail(fmt::format("expected '{}', not '{:.40}'", wanted, found));
  }
  double to_number(std::string_view text) const {
    std::optional<double> value = parse_number(text);
    if (!value) value = parse_number(replace_all(text, ",", "."));
    if (!value || std::abs(*value) > 1e12)
      refuse("source.invalid"_code, {path_, line()}, fmt::format("'{:.40}' is not a usable number", text));
    return *value;
  }
  double number() {
    const std::string_view text = word();
    if (text.empty()) fail("");
    return to_number(text);
  }

  int open_node(int parent, bool is_end) {
    const std::size_t end = std::min(text_.find_first_of("{\r\n", at_), text_.size());
    const std::string name(trim(text_.substr(at_, end - at_)));
    at_ = end;
    expect("{");
    if (size_of(scene_.nodes) == most_nodes)
      refuse("limit.exceeded"_code, {path_, line()}, fmt::format("the file has over {} joints", most_nodes));
    // An end's name must not repeat its joint's, or it would compete for that joint's role.
    scene_.nodes.push_back({is_end ? "End Site" : name, parent});
    channels_.emplace_back();
    return size_of(scene_.nodes) - 1;
  }

  void read_channels(int node) {
    const double count = number();
    if (count < 0 || count > 9 || !channels_[node].empty()) fail("a joint has one list of at most 9 channels");
    if (node != size_of(channels_) - 1 && width_ > 0 && count > 0) fail("CHANNELS must come before a joint's children");
    for (int i = 0; i < count; ++i, ++width_) {
      const std::string name = keyword(), kind = name.empty() ? "" : name.substr(1);
      if (!is_one_of(kind, "position translation rotation scale") || name[0] < 'x' || name[0] > 'z')
        fail(fmt::format("'{:.40}' is not a channel, such as Xposition or Zrotation", name));
      channels_[node].push_back({kind == "rotation" ? Track::Path::rotation
                                 : kind == "scale"  ? Track::Path::scale
                                                    : Track::Path::translation,
                                 name[0] - 'x'});
    }
  }

  void read_hierarchy() {
    int node = -1;
    for (std::string next = keyword(); next != "motion" || node >= 0; next = keyword()) {
      if (next == "root" || next == "joint" || (next == "end" && node >= 0)) {
        node = open_node(node, next == "end");
      } else if (next == "offset" && node >= 0) {
        const Vec3 offset{number(), number(), number()};
        scene_.nodes[node].local.origin = scene_.nodes[node].parts.translation = offset;
      } else if (next == "channels" && node >= 0) {
        read_channels(node);
      } else if (next == "}" && node >= 0) {
        node = scene_.nodes[node].parent;
      } else {
        fail(next == "motion" ? "a } is missing before MOTION" : fmt::format("'{:.40}' does not belong here", next));
      }
    }
  }

  /// A frame may be wrapped over lines, but it must end with one: a lost value would shift every later joint.
  std::vector<double> read_values() {
    std::vector<double> values;
    values.reserve((text_.size() - at_) / 6);
    for (std::size_t on_earlier_lines = 0; at_ < text_.size() && width_ > 0; ++at_) {
      const std::size_t start = at_;
      while (at_ < text_.size() && !is_space(text_[at_])) ++at_;
      if (at_ > start) values.push_back(to_number(text_.substr(start, at_ - start)));
      if (at_ + 1 < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') continue;
      if (values.size() / width_ > on_earlier_lines / width_ && values.size() % width_ != 0) {
        refuse("source.invalid"_code, {path_, line()},
               fmt::format("frame {} does not have the {} values that the channels declare",
                           on_earlier_lines / width_ + 1, width_));
      }
      if (values.size() / width_ > most_take_frames)
        refuse("limit.exceeded"_code, {path_}, fmt::format("the take has over {} frames", most_take_frames));
      on_earlier_lines = values.size();
    }
    return values;
  }

  Transform transform_at(int node, std::span<const double> values) const {
    Transform transform = scene_.nodes[node].parts;
    for (int i = 0; i < size_of(channels_[node]); ++i) {
      const auto [path, axis] = channels_[node][i];
      if (path != Track::Path::rotation) {
        (path == Track::Path::scale ? transform.scale : transform.translation)[axis] = values[i];
      } else if (values[i] != 0) {
        Quat turn{std::cos(radians(values[i]) / 2)};
        turn.v[axis] = std::sin(radians(values[i]) / 2);
        transform.rotation = transform.rotation * turn;
      }
    }
    return transform;
  }

  void add_tracks(int index, std::span<const double> values, int frames, Animation& animation) {
    Node& node = scene_.nodes[index];
    // Positions replace the offset, unless that would shrink the bone to nothing: then they are meant to be added.
    const Vec3 offset = node.parts.translation, first = transform_at(index, values).translation;
    const Vec3 added = node.parent >= 0 && length(first) < 0.2 * length(offset) ? offset : Vec3{};
    for (const Track::Path path : {Track::Path::translation, Track::Path::rotation, Track::Path::scale}) {
      if (std::none_of(channels_[index].begin(), channels_[index].end(), [&](Channel c) { return c.path == path; }))
        continue;
      Track& track = animation.tracks.emplace_back(Track{index, path});
      track.seconds.reserve(frames);
      track.values.reserve(4 * static_cast<std::size_t>(frames));
      for (int frame = 0; frame < frames; ++frame) {
        const Transform at = transform_at(index, values.subspan(static_cast<std::size_t>(frame) * width_));
        const Vec3 v = path == Track::Path::rotation ? at.rotation.v
                       : path == Track::Path::scale  ? at.scale
                                                     : at.translation + added;
        track.seconds.push_back(frame / animation.frames_per_second);
        track.values.insert(track.values.end(), {v.x, v.y, v.z});
        if (path == Track::Path::rotation) track.values.push_back(at.rotation.w);
      }
    }
    if (node.parent >= 0 && offset == Vec3{}) node.local.origin = node.parts.translation = first;
  }

  std::string_view text_;
  const std::string& path_;
  std::size_t at_ = 0;
  Scene scene_{"BVH"};
  std::vector<std::vector<Channel>> channels_;
  int width_ = 0;
};

}  // namespace

Scene read_bvh(std::string bytes, const std::string& path, Diagnostics& diagnostics) {
  const std::string text = decode_text(std::move(bytes));
  return Reader(text, path).read(diagnostics);
}

}  // namespace charpipe::source
