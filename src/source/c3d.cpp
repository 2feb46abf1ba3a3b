// C3D marker files, from Intel, DEC and MIPS machines.
#include <set>

#include "building.hpp"
#include "charpipe/base/bytes.hpp"
#include "charpipe/base/text.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

constexpr std::size_t block_bytes = 512;
constexpr int intel = 84, dec = 85, mips = 86;

struct Parameter {
  int type = 0;  ///< The size of a value in bytes; -1 for text.
  std::vector<int> dimensions;
  std::size_t start = 0, size = 0;
};

class File {
 public:
  File(std::string_view bytes, const std::string& path) : bytes_(bytes), path_(path) {
    if (byte(1) != 0x50 || byte(0) == 0) invalid("this does not have a C3D file's header");
    const std::size_t section = (byte(0) - 1) * block_bytes;
    processor_ = byte(section + 3);
    if (processor_ < intel || processor_ > mips)
      invalid(fmt::format("the processor type is {}, not that of Intel, DEC or MIPS", processor_));
    read_parameters(section + 4);
  }

  [[noreturn]] void invalid(std::string message) const { refuse("source.invalid"_code, {path_}, std::move(message)); }

  int byte(std::size_t at) const {
    if (at >= bytes_.size()) refuse("source.truncated"_code, {path_}, "the file ends inside its parameters");
    return static_cast<unsigned char>(bytes_[at]);
  }
  int signed_byte(std::size_t at) const { return byte(at) - (byte(at) > 127 ? 256 : 0); }
  int word(std::size_t at) const {
    return processor_ == mips ? byte(at) << 8 | byte(at + 1) : byte(at + 1) << 8 | byte(at);
  }
  double real(std::size_t at) const {
    const auto first = static_cast<std::uint32_t>(word(at)), second = static_cast<std::uint32_t>(word(at + 2));
    const auto value = std::bit_cast<float>(processor_ == intel ? second << 16 | first : first << 16 | second);
    // DEC's exponent is biased by two more.
    return processor_ == dec ? value / 4.0 : value;
  }

  /// Counts are unsigned. Empty if the file lacks the value.
  std::optional<double> number(const std::string& name, int index = 0) const {
    const auto found = parameters_.find(name);
    if (found == parameters_.end() || found->second.type < 1) return std::nullopt;
    const Parameter& parameter = found->second;
    const std::size_t offset = static_cast<std::size_t>(index) * parameter.type, at = parameter.start + offset;
    if (offset >= parameter.size) return std::nullopt;
    return parameter.type == 4 ? real(at) : parameter.type == 2 ? word(at) : byte(at);
  }

  /// A list too long for one parameter carries on in NAME2, NAME3 and so on.
  Strings texts(const std::string& name) const {
    Strings all;
    for (int part = 1;; ++part) {
      const auto found = parameters_.find(part == 1 ? name : fmt::format("{}{}", name, part));
      if (found == parameters_.end() || found->second.type != -1) return all;
      const Parameter& parameter = found->second;
      const std::size_t width = parameter.dimensions.empty() ? 1 : parameter.dimensions[0];
      for (std::size_t at = 0; at < parameter.size; at += width) {
        const std::string_view text = bytes_.substr(parameter.start + at, width);
        all.emplace_back(trim(decode_text(std::string(text.substr(0, text.find('\0'))))));
      }
    }
  }

 private:
  Parameter read_parameter(std::size_t at) const {
    Parameter parameter{signed_byte(at)};
    parameter.start = at + 2 + byte(at + 1);
    parameter.size = std::abs(parameter.type);
    for (int i = 0; i < byte(at + 1) && parameter.size <= bytes_.size(); ++i)
      parameter.size *= parameter.dimensions.emplace_back(byte(at + 2 + i));
    if (parameter.size > 0) byte(parameter.start + parameter.size - 1);
    return parameter;
  }

  /// A group may be declared after its parameters.
  void read_parameters(std::size_t at) {
    std::map<int, std::string> groups;
    std::vector<std::tuple<int, std::string, std::size_t>> found;
    const std::size_t data_start = word(16) > byte(0) ? (word(16) - 1) * block_bytes : bytes_.size();
    while (at + 2 < data_start && signed_byte(at) != 0 && signed_byte(at + 1) != 0) {
      const std::size_t link = at + 2 + std::abs(signed_byte(at)), next = word(link);
      const int group = signed_byte(at + 1);
      std::string name = lower(bytes_.substr(at + 2, link - at - 2));
      group < 0 ? void(groups[-group] = std::move(name)) : void(found.emplace_back(group, std::move(name), link + 2));
      if (next == 0) break;
      at = link + next;
    }
    for (const auto& [group, name, start] : found) {
      if (is_one_of(groups[group], "point trial rotation"))
        parameters_.try_emplace(groups[group] + ":" + name, read_parameter(start));
    }
  }

  std::string_view bytes_;
  const std::string& path_;
  int processor_ = intel;
  std::map<std::string, Parameter> parameters_;
};

/// The header counts in 16 bits, so a longer take says its length elsewhere, or not at all.
double declared_frames(const File& file, double that_fit) {
  const auto field = [&](const char* name) {
    return file.number(name).value_or(NAN) + 65536 * file.number(name, 1).value_or(0);
  };
  const double in_header = file.word(8) - file.word(6) + 1;
  const double in_trial = field("trial:actual_end_field") - field("trial:actual_start_field") + 1;
  for (const double longer :
       {in_trial, file.number("point:long_frames").value_or(0), file.number("point:frames").value_or(0)}) {
    if (longer > in_header && (file.word(8) == 65535 || longer > 65535 || in_header < 1)) return longer;
  }
  return file.word(8) == 65535 ? std::max(in_header, that_fit) : in_header;
}

struct Layout {
  int points = 0, frames = 0;
  double scale = 1, rate = 0;
  std::size_t start = 0, value_bytes = 0, frame_bytes = 0;
};

Layout layout_of(const File& file, std::size_t file_bytes, const std::string& path, Diagnostics& diagnostics) {
  const auto either = [&](const char* name, double in_header, double low, double high) {
    const double stated = file.number(name).value_or(NAN);
    return std::abs(stated) >= low && std::abs(stated) <= high ? stated : in_header;
  };
  Layout layout{file.word(2)};
  if (const double used = either("point:used", layout.points, 1, 65535); used != layout.points)
    file.invalid(fmt::format("the header says {} markers and the parameters {}", layout.points, used));
  if (layout.points == 0) refuse("take.no-motion"_code, {path}, "the file holds no markers");
  layout.scale = either("point:scale", file.real(12), 1e-9, 1e9);
  layout.rate = either("point:rate", file.real(20), 0.1, 1e4);
  if (!(layout.rate >= 0.1 && layout.rate <= 1e4) || !std::isfinite(layout.scale))
    file.invalid("neither the header nor the parameters give a usable frame rate and scale");
  const double first_block = file.word(16) > 1 ? file.word(16) : either("point:data_start", 0, 2, 65535);
  if (first_block < 2) file.invalid("the file does not say where its frames start");
  layout.start = static_cast<std::size_t>(first_block - 1) * block_bytes;
  layout.value_bytes = layout.scale < 0 ? 4 : 2;
  layout.frame_bytes = (4 * layout.points + file.word(4)) * layout.value_bytes;
  const std::size_t whole_frames = (file_bytes - std::min(file_bytes, layout.start)) / layout.frame_bytes;
  const auto that_fit = static_cast<double>(whole_frames);
  const double declared = declared_frames(file, that_fit), frames = std::min(declared, that_fit);
  if (!(frames >= 1)) refuse("source.truncated"_code, {path}, "the file holds no whole frame of motion");
  if (frames > most_take_frames)
    refuse("limit.exceeded"_code, {path}, fmt::format("the take has over {} frames", most_take_frames));
  if (frames < declared) {
    diagnostics.warning("take.frame-count"_code, {path},
                        fmt::format("the file declares {} frames and holds {}, which are used", declared, frames));
  }
  layout.frames = static_cast<int>(frames);
  return layout;
}

/// Not finite where the cameras lost the marker: its residual is negative, or it is written as zeros.
Vec3 marker_at(const File& file, const Layout& layout, std::size_t at) {
  const auto value = [&](int i) {
    const std::size_t place = at + i * layout.value_bytes;
    return layout.scale < 0 ? file.real(place) : static_cast<std::int16_t>(file.word(place)) * layout.scale;
  };
  const Vec3 position{value(0), value(1), value(2)};
  const bool seen = value(3) >= 0 && position != Vec3{} && largest_magnitude(position) < 1e9;
  return seen ? position : Vec3{NAN, NAN, NAN};
}

/// Markerless systems store a matrix for each segment of the body, and then how sure they were of it.
Scene read_segments(const File& file, std::size_t file_bytes, const std::string& path) {
  constexpr std::size_t segment_bytes = 17 * sizeof(float);
  const Strings labels = file.texts("rotation:labels");
  const double used = file.number("rotation:used").value_or(0),
               first_block = file.number("rotation:data_start").value_or(0);
  const double ratio = file.number("rotation:ratio").value_or(1);
  const double rate = file.number("rotation:rate").value_or(file.number("point:rate").value_or(file.real(20)) * ratio);
  if (!(used >= 1 && used <= size_of(labels) && first_block >= 2 && first_block <= 65535 && rate >= 0.1 && rate <= 1e4))
    file.invalid("the parameters do not say where the segments are, or at what rate");
  const auto count = static_cast<std::size_t>(used), start = static_cast<std::size_t>(first_block - 1) * block_bytes;
  const std::size_t whole_frames = (file_bytes - std::min(file_bytes, start)) / (count * segment_bytes);
  const auto that_fit = static_cast<double>(whole_frames);
  const double frames = std::min(declared_frames(file, that_fit) * std::max(1.0, ratio), that_fit);
  if (!(frames >= 1)) refuse("source.truncated"_code, {path}, "the file holds no whole frame of motion");
  require_count_within(frames, most_take_frames, "frames", path);
  Scene scene{"C3D", {{"Capture"}}};
  Animation& animation = scene.animations.emplace_back(Animation{"take", 0, (frames - 1) / rate, rate});
  for (std::size_t segment = 0; segment < count; ++segment) {
    const int node = size_of(scene.nodes);
    std::array tracks{Track{node}, Track{node, Track::Path::rotation}};
    for (int frame = 0; frame < frames; ++frame) {
      const std::size_t at = start + (frame * count + segment) * segment_bytes;
      const auto column = [&](std::size_t i) {
        return Vec3{file.real(at + 16 * i), file.real(at + 16 * i + 4), file.real(at + 16 * i + 8)};
      };
      const Affine placed{{column(0), column(1), column(2)}, column(3)};
      if (!is_finite(placed) || file.real(at + 64) < 0 || !(determinant(placed.axes) > 0)) continue;
      const Transform parts{placed.origin, decompose(placed).rotation};
      if (tracks[0].seconds.empty()) scene.nodes.push_back({labels[segment], 0, to_affine(parts), parts});
      add_key(tracks[0], frame / rate, parts.translation);
      add_key(tracks[1], frame / rate, parts.rotation);
    }
    if (!tracks[0].seconds.empty()) animation.tracks.insert(animation.tracks.end(), tracks.begin(), tracks.end());
  }
  scene.metres_per_unit = 0.001;
  return scene;
}

}  // namespace

Scene read_c3d(std::string_view bytes, const std::string& path, Diagnostics& diagnostics) {
  const File file(bytes, path);
  if (file.word(2) == 0 && file.number("rotation:used").value_or(0) > 0) return read_segments(file, bytes.size(), path);
  const Layout layout = layout_of(file, bytes.size(), path, diagnostics);
  Scene scene{"C3D"};
  scene.animations.push_back({"take", 0, (layout.frames - 1) / layout.rate, layout.rate});
  const Strings labels = file.texts("point:labels"), units = file.texts("point:units");
  const std::string unit = units.empty() ? "" : lower(units[0]);
  scene.metres_per_unit = unit == "m" ? 1 : unit == "cm" ? 0.01 : unit == "in" ? 0.0254 : 0.001;
  // Some systems store the angles and forces that they work out as if they were markers.
  std::set<std::string> computed;
  for (const char* kind : {"point:angles", "point:forces", "point:moments", "point:powers", "point:scalars"}) {
    for (std::string& label : file.texts(kind)) computed.insert(std::move(label));
  }
  for (int point = 0; point < layout.points; ++point) {
    Marker marker{point < size_of(labels) && !labels[point].empty() ? labels[point] : fmt::format("*{}", point)};
    if (computed.contains(marker.label)) continue;
    for (int frame = 0; frame < layout.frames; ++frame) {
      marker.positions.push_back(
          marker_at(file, layout, layout.start + frame * layout.frame_bytes + 4 * layout.value_bytes * point));
    }
    scene.markers.push_back(std::move(marker));
  }
  return scene;
}

}  // namespace charpipe::source
