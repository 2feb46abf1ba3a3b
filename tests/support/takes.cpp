#include "takes.hpp"

#include "charpipe/source/load.hpp"

namespace charpipe::test {
namespace {

class C3dBytes {
 public:
  explicit C3dBytes(int processor) : processor_(processor) {}
  std::string bytes;

  void word(int value) {
    const std::string low_first{static_cast<char>(value & 255), static_cast<char>(value >> 8 & 255)};
    bytes += processor_ == 86 ? std::string(low_first.rbegin(), low_first.rend()) : low_first;
  }
  void real(double value) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(processor_ == 85 ? 4 * value : value));
    const int low = static_cast<int>(bits & 65535), high = static_cast<int>(bits >> 16);
    word(processor_ == 84 ? low : high);
    word(processor_ == 84 ? high : low);
  }
  /// `body` follows the link to the next record.
  void record(int group, const std::string& name, const std::string& body) {
    bytes += std::string{static_cast<char>(name.size()), static_cast<char>(group)} + name;
    word(size_of(body) + 3);
    bytes += body + '\0';
  }
  void pad() { bytes.resize((bytes.size() + 511) / 512 * 512); }

 private:
  int processor_;
};

}  // namespace

source::Scene scene_of(const std::string& name, std::string_view bytes, Diagnostics& diagnostics) {
  const Workspace here;
  here.write(name, bytes);
  return source::load_scene(here / name, {}, diagnostics);
}

motion::Take take_of(const source::Scene& scene, const motion::TakeOptions& options) {
  Diagnostics diagnostics;
  return motion::make_take(scene, options, diagnostics);
}

motion::Take take_of_bvh(const std::string& text) {
  Diagnostics diagnostics;
  return take_of(scene_of("take.bvh", text, diagnostics));
}

const motion::Take& sample_take() {
  static const motion::Take take = take_of_bvh(sample::to_bvh(sample::make_fighter()));
  return take;
}

motion::Motion motion_of(const motion::Take& take, const motion::MotionOptions& options) {
  Diagnostics diagnostics;
  return motion::make_motion(take, options, diagnostics);
}

std::string failures(const motion::Motion& motion, const motion::CheckOptions& options) {
  Strings names;
  for (const motion::Measure& measure : motion::measure_motion(motion.poses, options)) {
    if (!measure.passes()) names.emplace_back(measure.name);
  }
  return join(names, " ");
}

double difference(const std::vector<rig::Pose>& a, const std::vector<rig::Pose>& b) {
  double farthest = a.size() == b.size() ? 0 : HUGE_VAL;
  for (std::size_t frame = 0; frame < std::min(a.size(), b.size()); ++frame) {
    for (const rig::Segment& segment : rig::segments)
      farthest = std::max(farthest, distance(a[frame][segment.end], b[frame][segment.end]));
  }
  return farthest;
}

std::string strikes_in(const motion::Take& take) {
  Strings found;
  for (const motion::Strike& strike : motion::find_strikes(take))
    found.push_back(fmt::format("{} {}", to_string(strike.technique), to_string(strike.limb)));
  return join(found);
}

source::Marker kick_marker(const std::string& label, const std::string& bone, Vec3 at_rest, bool as_trial) {
  static const source::Scene scene = sample::make_fighter();
  const int node = sample::node_named(scene, bone);
  const Vec3 local = inverse(source::stored_pose(scene)[node]) * at_rest;
  source::Marker marker{label};
  source::Animation kick = scene.animations[1];
  for (source::Track& track : kick.tracks) {
    const Vec3 rest = scene.nodes[track.node].parts.translation;
    track.seconds.insert(track.seconds.begin(), -0.9);
    track.path == source::Track::Path::rotation ? track.values.insert(track.values.begin(), {0, 0, 0, 1})
                                                : track.values.insert(track.values.begin(), {rest.x, rest.y, rest.z});
  }
  for (int frame = as_trial ? -100 : 0; frame <= 110; ++frame) {
    const Vec3 at = source::animated_pose(scene, kick, frame / 100.0)[node] * local * 1000;
    marker.positions.push_back({at.x, -at.z, at.y});
  }
  return marker;
}

std::vector<source::Marker> kick_markers(bool as_trial) {
  struct Place {
    const char *label, *bone, *near;
    Vec3 offset;  ///< Outward, up and forward from that joint at rest, in metres.
  };
  const Place places[] = {
      {"ASI", "pelvis", "thigh", {0.035, 0.075, 0.05}}, {"PSI", "pelvis", "thigh", {-0.04, 0.075, -0.12}},
      {"KNE", "thigh", "shin", {0.05, 0, 0}},           {"ANK", "shin", "foot", {0.04, 0, 0}},
      {"HEE", "foot", "foot", {0, -0.04, -0.06}},       {"TOE", "foot", "foot", {0, -0.04, 0.13}},
      {"SHO", "chest", "upper_arm", {0, 0.04, 0}},      {"ELB", "upper_arm", "forearm", {0.02, 0.02, 0}},
      {"WRA", "forearm", "hand", {0, 0, 0.03}},         {"WRB", "forearm", "hand", {0, 0, -0.03}},
      {"FHD", "head", "head", {0.06, 0.13, 0.08}},      {"BHD", "head", "head", {0.06, 0.12, -0.07}}};
  const source::Scene scene = sample::make_fighter();
  std::vector<source::Marker> markers;
  for (const std::string side : {"L", "R"}) {
    const auto sided = [&](const std::string& bone) {
      return is_one_of(bone, "pelvis chest head") ? bone : fmt::format("{}.{}", bone, side);
    };
    for (const Place& place : places) {
      const Vec3 offset{place.offset.x * (side == "L" ? 1 : -1), place.offset.y, place.offset.z};
      if (as_trial || sided(place.bone) != "head")
        markers.push_back(kick_marker(side + place.label, sided(place.bone),
                                      position_of(scene, sided(place.near)) + offset, as_trial));
    }
  }
  return markers;
}

std::string to_c3d(const std::vector<source::Marker>& markers, const C3dOptions& options) {
  constexpr int width = 32;
  constexpr double scale = 0.125;
  const int frames = size_of(markers[0].positions);
  C3dBytes parameters(options.processor), file(options.processor);
  parameters.bytes = {1, 0x50, 0, static_cast<char>(options.processor)};
  std::string labels{-1, 2, width, static_cast<char>(markers.size())};
  for (const source::Marker& marker : markers) labels += fmt::format("{:<{}}", marker.label, width);
  parameters.record(1, "LABELS", labels);
  C3dBytes rate(options.processor);
  rate.real(100);
  if (options.states_rate) parameters.record(1, "RATE", std::string{4, 0} + rate.bytes);
  parameters.record(-1, "POINT", "");
  parameters.bytes += std::string(4, '\0');
  parameters.pad();

  file.bytes = {2, 0x50};
  for (const int value : {size_of(markers), options.analog_values, 1, std::min(frames, 65535), 0}) file.word(value);
  file.real(options.floats ? -scale : scale);
  file.word(2 + size_of(parameters.bytes) / 512);
  file.word(1);
  file.real(100);
  file.pad();
  file.bytes += parameters.bytes;
  const auto put = [&](double value) {
    options.floats ? file.real(value) : file.word(static_cast<int>(std::lround(value / scale)));
  };
  for (int frame = 0; frame < frames; ++frame) {
    for (const source::Marker& marker : markers) {
      const Vec3 at = marker.positions[frame];
      for (const double value : is_finite(at) ? std::array{at.x, at.y, at.z, 0.0} : std::array{0.0, 0.0, 0.0, -1.0})
        put(value);
    }
    for (int i = 0; i < options.analog_values; ++i) put(77);
  }
  return file.bytes;
}

std::string animated_collada(const source::Scene& scene) {
  const auto matrix = [](const Affine& t) {
    std::string text;
    for (int row = 0; row < 3; ++row)
      text += fmt::format("{} {} {} {} ", t.axes.a[row], t.axes.b[row], t.axes.c[row], t.origin[row]);
    return text + "0 0 0 1 ";
  };
  const int count = static_cast<int>(scene.animations[0].end_seconds * 30) + 1;
  std::string times, animations;
  Strings values(scene.nodes.size()), elements(scene.nodes.size());
  for (int frame = 0; frame < count; ++frame) {
    times += fmt::format("{} ", frame / 30.0);
    const std::vector<Affine> pose = source::animated_pose(scene, scene.animations[0], frame / 30.0);
    for (int i = 1; i < size_of(pose); ++i) values[i] += matrix(inverse(pose[scene.nodes[i].parent]) * pose[i]);
  }
  for (int i = size_of(scene.nodes) - 1; i >= 0; --i) {
    const source::Node& node = scene.nodes[i];
    elements[i] = fmt::format(R"(<node id="{0}" name="{0}" type="JOINT"><matrix sid="m">{1}</matrix>{2}</node>)",
                              replace_all(node.name, ".", "_"), matrix(node.local), elements[i]);
    if (i == 0) break;
    elements[node.parent] += elements[i];
    animations += fmt::format(
        R"(<animation><source id="t{0}"><float_array id="ta{0}" count="{1}">{2}</float_array><technique_common>)"
        R"(<accessor source="#ta{0}" count="{1}"><param name="TIME" type="float"/></accessor></technique_common></source>)"
        R"(<source id="v{0}"><float_array id="va{0}" count="{3}">{4}</float_array><technique_common>)"
        R"(<accessor source="#va{0}" count="{1}" stride="16"><param type="float4x4"/></accessor></technique_common>)"
        R"(</source><sampler id="s{0}"><input semantic="INPUT" source="#t{0}"/><input semantic="OUTPUT" source="#v{0}"/>)"
        R"(</sampler><channel source="#s{0}" target="{5}/m"/></animation>)",
        i, count, times, 16 * count, values[i], replace_all(node.name, ".", "_"));
  }
  return fmt::format(R"(<?xml version="1.0"?><COLLADA version="1.4.1"><library_animations>{}</library_animations>)"
                     R"(<library_visual_scenes><visual_scene id="all">{}</visual_scene></library_visual_scenes>)"
                     R"(<scene><instance_visual_scene url="#all"/></scene></COLLADA>)",
                     animations, elements[0]);
}

}  // namespace charpipe::test
