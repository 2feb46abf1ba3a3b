// frames.json can be tens of megabytes of numbers, so it is streamed with simdjson rather than held as a tree.
#include <simdjson.h>

#include <set>

#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/files.hpp"

namespace charpipe::rig {
namespace {

namespace ondemand = simdjson::ondemand;

/// The body's node for each name.
std::vector<int> resolve_names(const Strings& names, const Model& body, const std::string& file) {
  std::vector<int> nodes;
  std::vector<bool> seen(body.body_node_count());
  Strings unknown, repeated, missing, faults;
  for (const std::string& name : names) {
    const int node = nodes.emplace_back(body.find_node(name));
    if (node < 0 || node >= size_of(seen)) {
      unknown.push_back(name);
      continue;
    }
    if (seen[node]) repeated.push_back(name);
    seen[node] = true;
  }
  for (int node = 0; node < size_of(seen); ++node) {
    if (!seen[node]) missing.push_back(body.nodes[node].name);
  }
  if (!unknown.empty()) faults.push_back("not on the rig: " + join_some(unknown));
  if (!repeated.empty()) faults.push_back("repeated: " + join_some(repeated));
  if (!missing.empty()) faults.push_back("missing: " + join_some(missing));
  if (faults.empty()) return nodes;
  refuse("bake.names"_code, {file, 0, "/names"}, "names must be exactly the rig's nodes; " + join(faults, "; "),
         unknown.empty() ? "" : suggest(unknown[0], missing));
}

class Reader {
 public:
  Reader(std::string text, const Model& body, const std::string& file)
      : text_(std::move(text)), body_(body), file_(file) {
    text_.reserve(text_.size() + simdjson::SIMDJSON_PADDING);
  }

  Clip bake() {
    try {
      document_ = parser_.iterate(simdjson::padded_string_view(text_.data(), text_.size(), text_.capacity()));
      return read_members();
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
      if ((error.error() == simdjson::INCORRECT_TYPE || error.error() == simdjson::NUMBER_ERROR) && is_at_a_value())
        fail(fmt::format("expected {}", expected_));
      Json::parse(std::move(text_), file_);  // Slower, but it says where the syntax breaks.
      refuse("json.syntax"_code, {file_}, fmt::format("not valid JSON: {}", error.what()));
    }
  }

 private:
  /// Rather than at a comment, a single quote or the bracket after a last comma. Python writes NaN and Infinity.
  bool is_at_a_value() {
    const char* at = nullptr;
    return document_.current_location().get(at) != simdjson::SUCCESS || contains("[{\"-0123456789tfnNI", {at, 1});
  }

  [[noreturn]] void fail(const std::string& message) {
    const char* at = nullptr;
    const int line = document_.current_location().get(at) == simdjson::SUCCESS ? line_at(text_, at - text_.data()) : 0;
    const std::string location = frame_ < 0   ? pointer_
                                 : point_ < 0 ? fmt::format("/frames/{}", frame_)
                                              : fmt::format("/frames/{}/{}", frame_, point_);
    refuse("bake.source"_code, {file_, line, location}, message);
  }

  [[noreturn]] void fail_at_surplus(const std::string& message) {
    if (!is_at_a_value()) throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    fail(message);
  }

  /// simdjson passes over a value that nobody asks for without checking it.
  void require_json(std::string_view value) const {
    Diagnostics ignored;
    if (!attempt(ignored, [&] { Json::parse(std::string(value), file_); }))
      throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  }

  /// Members can come in any order; frames that come before the names or the rate are returned to.
  Clip read_members() {
    std::optional<double> rate;
    std::optional<Strings> names;
    std::optional<Clip> clip;
    bool has_frames = false;
    std::set<std::string> seen;
    for (auto field : document_.get_object()) {
      const std::string_view key = field.unescaped_key();
      pointer_ = fmt::format("/{}", key);
      if (!seen.insert(pointer_).second) fail("this member is given twice");
      if (key == "version") {
        expected_ = "version 1";
        if (field.value().get_double().value() != 1) fail("expected version 1");
      } else if (key == "fps") {
        expected_ = "a number";
        rate = field.value().get_double();
      } else if (key == "names") {
        expected_ = "a list of names";
        names.emplace();
        for (auto name : field.value().get_array()) names->emplace_back(name.get_string().value());
      } else if (key == "frames") {
        has_frames = true;
        if (rate && names) clip = read_frames(field.value(), *rate, *names);
      } else {
        require_json(simdjson::to_json_string(field.value()));
      }
    }
    if (document_.current_location().error() == simdjson::SUCCESS) throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    if (!rate || !names || !has_frames) {
      refuse("bake.source"_code, {file_},
             fmt::format("this is not a frames.json: it has no \"{}\"", !has_frames ? "frames"
                                                                        : !names    ? "names"
                                                                                    : "fps"));
    }
    if (clip) return std::move(*clip);
    document_.rewind();
    return read_frames(document_["frames"], *rate, *names);
  }

  Clip read_frames(ondemand::value frames, double rate, const Strings& names) {
    const std::vector<int> nodes = resolve_names(names, body_, file_);
    Baker baker(body_, rate, file_);
    Pose sample(nodes.size());
    pointer_ = "/frames";
    expected_ = "a list of frames, each a list of [x, y, z] in finite numbers";
    for (auto frame : frames.get_array()) {
      ++frame_;
      point_ = -1;
      for (auto point : frame.get_array()) {
        if (++point_ == size_of(nodes))
          fail_at_surplus(fmt::format("this frame has more points than the {} names", nodes.size()));
        sample[nodes[point_]] = read_point(point.value());
      }
      if (const int count = std::exchange(point_, -1) + 1; count != size_of(nodes))
        fail(fmt::format("this frame has {} for {} names", counted(count, "point"), nodes.size()));
      baker.add(sample);
    }
    frame_ = -1;
    return baker.finish();
  }

  Vec3 read_point(ondemand::value point) {
    std::array<double, 3> values{};
    int count = 0;
    for (auto number : point.get_array()) {
      if (count == 3) fail_at_surplus("a point has more than three numbers");
      values[count++] = number.get_double();
    }
    if (count != 3) fail("a point has fewer than three numbers");
    const Vec3 position{values[0], values[1], values[2]};
    if (largest_magnitude(position) > largest_coordinate)
      fail(fmt::format("a coordinate is more than {} from zero", largest_coordinate));
    return position;
  }

  std::string text_;
  const Model& body_;
  const std::string& file_;
  ondemand::parser parser_;
  ondemand::document document_;
  std::string pointer_;
  std::string_view expected_ = "an object with fps, names and frames";
  int frame_ = -1, point_ = -1;
};

}  // namespace

Clip bake_frames_json(std::string_view json, const Model& body, const std::string& file) {
  return Reader(decode_text(std::string(json)), body, file).bake();
}

Clip bake_frames_file(const std::string& path, const Model& body) {
  return Reader(decode_text(read_file(path)), body, path).bake();
}

std::string write_frames_json(const std::vector<std::string>& names, const std::vector<Pose>& frames,
                              double frames_per_second) {
  std::string text =
      fmt::format(R"({{"version":1,"fps":{},"names":{},"frames":[)", frames_per_second, Json(names).dump());
  for (const Pose& frame : frames) {
    text += &frame == frames.data() ? "\n[" : ",\n[";
    for (const Vec3& position : frame) {
      text += &position == frame.data() ? "[" : ",[";
      for (int axis = 0; axis < 3; ++axis)
        text.append(format_number(position[axis], 5)).push_back(axis < 2 ? ',' : ']');
    }
    text += ']';
  }
  return text + "\n]}\n";
}

}  // namespace charpipe::rig
