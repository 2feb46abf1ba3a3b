// Acclaim's captures: a skeleton (ASF), and motions (AMC) that are played on it.
#include "building.hpp"
#include "charpipe/base/files.hpp"
#include "line_reader.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

struct AcclaimBone {
  Vec3 direction;
  double length = 0;
  Quat axes;         ///< Those that its channels turn about.
  Strings channels;  ///< "tx" to "rz", and "l" for its length.
};

/// A node is at the start of its bone, and unturned at rest.
class AcclaimSkeleton {
 public:
  AcclaimSkeleton(std::string bytes, const std::string& path) {
    LineReader file(std::move(bytes), path, "#");
    add("root");
    for (std::string section; file.advance();) {
      if (file.text().starts_with(':')) {
        section = lower(file.word(0));
      } else if (section == ":hierarchy") {
        link(file);
      } else if (is_one_of(section, ":units :root :bonedata")) {
        describe(file, section == ":bonedata");
      }
    }
    if (bones.size() < 2) file.invalid("this has no bones, as an ASF file does under :bonedata");
    finish();
  }

  /// -1 if there is none.
  int find(std::string_view name) const {
    const auto found = by_name_.find(lower(name));
    return found == by_name_.end() ? -1 : found->second;
  }

  Scene scene{"ASF"};
  std::vector<AcclaimBone> bones;
  double radians_per_angle = radians(1);

 private:
  void add(std::string_view name) {
    by_name_[lower(name)] = size_of(bones);
    scene.nodes.push_back({.name = std::string(name), .is_joint = true});
    bones.emplace_back();
  }

  void describe(const LineReader& file, bool is_of_a_bone) {
    const std::string key = lower(file.word(0));
    AcclaimBone& bone = bones.back();
    if (key == "angle") radians_per_angle = lower(file.word(1)) == "rad" ? 1 : radians(1);
    for (int i = 1; is_one_of(key, "dof order") && i < file.word_count(); ++i)
      bone.channels.push_back(lower(file.word(i)));
    if (!is_of_a_bone) return;
    require_count_within(2 * size_of(bones), most_nodes, "bones", file.path());
    if (key == "name") add(file.word(1));
    if (key == "direction") bone.direction = file.vector(1);
    if (key == "length") bone.length = file.number(1);
    if (key != "axis") return;
    const std::string order = file.word_count() > 4 ? lower(file.word(4)) : "xyz";
    if (order.find_first_not_of("xyz") != order.npos) file.invalid("expected an order of axes, such as XYZ");
    bone.axes = euler_turn(file.vector(1) * radians_per_angle, order);
  }

  void link(const LineReader& file) {
    for (int i = 1; i < file.word_count(); ++i) {
      const int parent = find(file.word(0)), child = find(file.word(i));
      if (parent < 0 || child <= 0)
        file.invalid(fmt::format("there is no bone '{:.40}'", file.word(parent < 0 ? 0 : i)));
      scene.nodes[child].parent = parent;
    }
  }

  void finish() {
    std::vector<bool> has_child(bones.size());
    for (const Node& node : scene.nodes) {
      if (node.parent >= 0) has_child[node.parent] = true;
    }
    for (int bone = 0; bone < size_of(bones); ++bone) {
      if (!has_child[bone]) scene.nodes.push_back({"End Site", bone});
    }
    for (Node& node : scene.nodes) {
      if (node.parent >= 0)
        node.local.origin = node.parts.translation = bones[node.parent].direction * bones[node.parent].length;
    }
    // Vicon's "wrist" starts half-way along the forearm and only twists it, so the hand is the bone after it.
    for (const auto& [letter, side] : {std::pair{"l", "left"}, {"r", "right"}}) {
      const int wrist = find(std::string(letter) + "wrist"), hand = find(std::string(letter) + "hand");
      if (wrist >= 0 && hand >= 0 && bones[wrist].channels.size() == 1)
        scene.declared_bones[std::string(side) + "Hand"] = hand;
    }
  }

  std::map<std::string, int> by_name_;
};

/// The one that is named most like the motion: 02.asf for 02_01.amc. What its first line names seldom exists.
std::string skeleton_beside(const std::string& path) {
  const std::string folder = parent_folder(path), stem = lower(file_stem(path));
  Strings all, alike;
  for (const std::string& name :
       is_folder(folder.empty() ? "." : folder) ? list_names(folder.empty() ? "." : folder) : Strings{}) {
    if (file_extension(name) != ".asf") continue;
    all.push_back(name);
    if (stem.starts_with(lower(file_stem(name)))) alike.push_back(name);
  }
  if (!alike.empty() || all.size() == 1) {
    const Strings& fitting = alike.empty() ? all : alike;
    return join_path(folder, *std::max_element(fitting.begin(), fitting.end(),
                                               [](const auto& a, const auto& b) { return a.size() < b.size(); }));
  }
  refuse("take.skeleton"_code, {path},
         all.empty()
             ? "an AMC file is played on an ASF skeleton, and there is none beside it"
             : "an AMC file is played on an ASF skeleton, and any of these could be its own: " + join_some(all));
}

void add_acclaim_keys(const LineReader& file, const AcclaimSkeleton& skeleton, double seconds,
                      std::map<int, std::array<Track, 2>>& tracks) {
  const int node = skeleton.find(file.word(0));
  if (node < 0)
    refuse("take.skeleton"_code, {file.path()},
           fmt::format("the motion moves '{:.40}', which is no bone of its skeleton", file.word(0)));
  const AcclaimBone& bone = skeleton.bones[node];
  Vec3 travel;
  Quat turn;
  for (int i = 0; i < size_of(bone.channels); ++i) {
    const std::string& channel = bone.channels[i];
    if (is_one_of(channel, "tx ty tz")) travel[channel[1] - 'x'] = file.number(i + 1);
    if (is_one_of(channel, "rx ry rz"))
      turn = euler_turn(Vec3{1, 1, 1} * (file.number(i + 1) * skeleton.radians_per_angle), channel.substr(1)) * turn;
  }
  auto& own = tracks.try_emplace(node, std::array{Track{node}, Track{node, Track::Path::rotation}}).first->second;
  add_key(own[0], seconds, skeleton.scene.nodes[node].parts.translation + travel);
  add_key(own[1], seconds, bone.axes * turn * undone(bone.axes));
}

}  // namespace

Scene read_asf(std::string bytes, const std::string& path) { return AcclaimSkeleton(std::move(bytes), path).scene; }

Scene read_amc(std::string bytes, const std::string& path, const LoadOptions& options) {
  const std::string asf = options.skeleton.empty() ? skeleton_beside(path) : options.skeleton;
  AcclaimSkeleton skeleton(read_input(asf, options), asf);
  LineReader file(std::move(bytes), path, "#");
  // The format has no rate. Most files are from Carnegie Mellon's library, which has this one.
  double rate = 120, frame = -1;
  std::map<int, std::array<Track, 2>> tracks;
  while (file.advance()) {
    const std::string first = lower(file.word(0));
    if (first == ":degrees" || first == ":radians") skeleton.radians_per_angle = first == ":radians" ? 1 : radians(1);
    if (first == ":samples-per-second" && frame < 0 && file.number(1) >= 1) rate = file.number(1);
    if (first.starts_with(':')) continue;
    if (parse_integer(first)) {
      require_count_within(++frame, most_take_frames, "frames", path);
    } else if (frame < 0) {
      file.invalid("expected the number of a frame");
    } else {
      add_acclaim_keys(file, skeleton, frame / rate, tracks);
    }
  }
  if (tracks.empty()) refuse("source.truncated"_code, {path}, "the file holds no whole frame of motion");
  Scene scene = std::move(skeleton.scene);
  scene.format = "AMC";
  scene.other_files.push_back(asf);
  Animation& animation = scene.animations.emplace_back(Animation{"take", 0, frame / rate, rate});
  for (auto& entry : tracks) std::move(entry.second.begin(), entry.second.end(), std::back_inserter(animation.tracks));
  return scene;
}

}  // namespace charpipe::source
