// Biovision hierarchy files, as the many programs that write them spell them.
#include "bvh_tracks.hpp"
#include "charpipe/base/text.hpp"
#include "line_reader.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

class Reader {
 public:
  Reader(const std::function<std::string()>& next_piece, const std::string& path)
      : next_piece_(next_piece), path_(path) {}

  Scene read(std::size_t size, Diagnostics& diagnostics) {
    turn_to_next_piece();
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
    const std::size_t room_for_frames = (size - std::min(size, at_)) / 2 / std::max(1, width_);
    if (declared > most_take_frames && room_for_frames > most_take_frames)
      refuse("limit.exceeded"_code, {path_},
             fmt::format("{:.0f} frames is over the limit of {}", declared, most_take_frames));
    moves_no_joint_ = columns_of_ends();
    BvhTracks tracks(scene_.nodes, channels_, rate,
                     static_cast<int>(std::clamp<double>(declared, 0, static_cast<double>(room_for_frames))));
    std::vector<double> values;
    for (bool goes_on = width_ > 0; goes_on; goes_on = turn_to_next_piece()) {
      read_values(values, tracks.frame_count());
      const std::size_t whole = values.size() - values.size() % width_;
      tracks.add(std::span(values).first(whole));
      values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(whole));
    }
    const int frames = tracks.frame_count();
    if (frames == 0) refuse("source.truncated"_code, {path_, line()}, "the file holds no whole frame of motion");
    if (frames != declared || !values.empty()) {
      diagnostics.warning("take.frame-count"_code, {path_},
                          fmt::format("the file declares {} frames and holds {}, which are used", declared, frames));
    }
    scene_.animations.push_back(tracks.finish());
    return std::move(scene_);
  }

 private:
  bool turn_to_next_piece() {
    std::string piece = decode_text(next_piece_());
    if (piece.empty()) return false;
    constexpr std::string_view no_break_space = "\xC2\xA0";  // As text copied from a web page has.
    earlier_lines_ += line_at(text_, text_.size()) - 1;
    text_ = file_ = contains(piece, no_break_space) ? replace_all(piece, no_break_space, " ") : std::move(piece);
    at_ = 0;
    return true;
  }

  int line() const { return earlier_lines_ + line_at(text_, std::min(at_, text_.size())); }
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

  /// Programs that print in columns leave no space before a minus sign when a number fills its column.
  void add_values(std::string_view word, std::vector<double>& values) const {
    if (const std::optional<double> value = parse_number(word); value && std::abs(*value) <= 1e12)
      return values.push_back(*value);
    for (std::size_t minus = 1; (minus = word.find('-', minus)) != word.npos; ++minus) {
      if (word[minus - 1] < '0' || word[minus - 1] > '9') continue;
      values.push_back(to_number(word.substr(0, minus)));
      word.remove_prefix(minus);
      minus = 0;
    }
    values.push_back(spells_no_number(word) && moves_no_joint_[values.size() % width_] ? NAN : to_number(word));
  }

  /// For each value of a frame, whether it belongs to an end of the skeleton, such as a socket.
  std::vector<bool> columns_of_ends() const {
    std::vector<bool> is_end(channels_.size(), true), columns;
    for (const Node& node : scene_.nodes) {
      if (node.parent >= 0 && node.name != "End Site") is_end[node.parent] = false;
    }
    for (int node = 0; node < size_of(channels_); ++node)
      columns.insert(columns.end(), channels_[node].size(), is_end[node]);
    return columns;
  }

  /// A frame may be wrapped over lines, but it must end with one: a lost value would shift every later joint.
  void read_values(std::vector<double>& values, std::size_t earlier_frames) {
    values.reserve((text_.size() - at_) / 6);
    for (std::size_t on_earlier_lines = values.size(); at_ < text_.size(); ++at_) {
      const std::size_t start = at_;
      while (at_ < text_.size() && !is_space(text_[at_])) ++at_;
      if (at_ > start) add_values(text_.substr(start, at_ - start), values);
      if (at_ + 1 < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') continue;
      if (values.size() / width_ > on_earlier_lines / width_ && values.size() % width_ != 0) {
        refuse("source.invalid"_code, {path_, line()},
               fmt::format("frame {} does not have the {} values that the channels declare",
                           earlier_frames + on_earlier_lines / width_ + 1, width_));
      }
      if (earlier_frames + values.size() / width_ > most_take_frames)
        refuse("limit.exceeded"_code, {path_}, fmt::format("the take has over {} frames", most_take_frames));
      on_earlier_lines = values.size();
    }
  }

  const std::function<std::string()>& next_piece_;
  std::string file_;
  std::string_view text_;
  const std::string& path_;
  std::size_t at_ = 0;
  Scene scene_{"BVH"};
  std::vector<std::vector<BvhChannel>> channels_;
  int width_ = 0, earlier_lines_ = 0;
  std::vector<bool> moves_no_joint_;
};

}  // namespace

Scene read_bvh(const std::function<std::string()>& next_piece, std::size_t size, const std::string& path,
               Diagnostics& diagnostics) {
  return Reader(next_piece, path).read(size, diagnostics);
}

}  // namespace charpipe::source
