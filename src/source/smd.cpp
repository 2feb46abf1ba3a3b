// Valve's studio model data: a skeleton, its poses, and for a model its triangles.
#include "building.hpp"
#include "charpipe/base/files.hpp"
#include "line_reader.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

class SmdReader {
 public:
  SmdReader(std::string bytes, const std::string& path, const LoadOptions& options)
      : file_(std::move(bytes), path, "//"), options_(options) {}

  Scene read() {
    file_.require("its first line");
    if (file_.word(0) != "version") file_.invalid("this does not start with a version, as an SMD file does");
    while (file_.advance()) {
      const std::string block = lower(file_.word(0));
      if (block == "nodes" && scene_.nodes.empty()) {
        read_bones();
      } else if (block == "skeleton" && scene_.animations.empty()) {
        read_poses();
      } else if (block == "triangles" && scene_.meshes.empty()) {
        read_triangles();
      } else {
        while (has_more()) continue;
      }
    }
    scene_.metres_per_unit = 0.0254;
    scene_.z_up = true;
    return std::move(scene_);
  }

 private:
  bool has_more() {
    file_.require("the end of its block");
    return file_.text() != "end";
  }
  int bone_at(int word) const {
    const auto found = nodes_by_id_.find(file_.integer(word));
    if (found == nodes_by_id_.end()) file_.invalid(fmt::format("there is no bone {}", file_.word(word)));
    return found->second;
  }

  void read_bones() {
    while (has_more()) {
      require_count_within(size_of(scene_.nodes) + 1, most_nodes, "bones", file_.path());
      const std::vector<std::string_view> quoted = split(file_.text(), '"');
      nodes_by_id_[file_.integer(0)] = size_of(scene_.nodes);
      scene_.nodes.push_back({.name = std::string(quoted.size() > 2 ? quoted[1] : file_.word(1)),
                              .parent = file_.integer(file_.word_count() - 1),
                              .is_joint = true});
    }
    for (Node& node : scene_.nodes) node.parent = nodes_by_id_.contains(node.parent) ? nodes_by_id_[node.parent] : -1;
  }

  /// The first is the pose that the triangles are in. The format has no rate, and 30 a second is usual.
  void read_poses() {
    constexpr double rate = 30;
    Animation animation{"take", 0, 0, rate};
    std::map<int, std::array<Track, 2>> tracks;
    std::optional<int> first_frame;
    while (has_more()) {
      if (file_.word(0) == "time") {
        if (!first_frame) first_frame = file_.integer(1);
        const double frames = static_cast<double>(file_.integer(1)) - *first_frame;
        require_count_within(frames, most_take_frames, "frames", file_.path());
        if (frames / rate < animation.end_seconds) file_.invalid("the times go backwards");
        animation.end_seconds = frames / rate;
        continue;
      }
      const int bone = bone_at(0);
      const Transform pose{file_.vector(1), euler_turn(file_.vector(4))};
      const auto [own, is_new] = tracks.try_emplace(bone, std::array{Track{bone}, Track{bone, Track::Path::rotation}});
      if (is_new) scene_.nodes[bone].local = to_affine(scene_.nodes[bone].parts = pose);
      add_key(own->second[0], animation.end_seconds, pose.translation);
      add_key(own->second[1], animation.end_seconds, pose.rotation);
    }
    for (auto& entry : tracks)
      std::move(entry.second.begin(), entry.second.end(), std::back_inserter(animation.tracks));
    if (animation.end_seconds > 0) scene_.animations.push_back(std::move(animation));
  }

  /// What the listed bones leave of its weight goes to the bone that the line starts with.
  Corner read_corner() {
    file_.require("the end of a triangle");
    Corner corner{file_.vector(1),
                  file_.vector(4),
                  {static_cast<float>(file_.number(7)), static_cast<float>(1 - file_.number(8))}};
    double left = 1;
    for (int link = 0; file_.word_count() > 9 && link < file_.integer(9); ++link)
      left -=
          corner.weights.emplace_back(Weight{bone_at(10 + 2 * link), static_cast<float>(file_.number(11 + 2 * link))})
              .value;
    if (left > 1e-3) corner.weights.push_back({bone_at(0), static_cast<float>(left)});
    return corner;
  }

  void read_triangles() {
    const std::vector<Joint> joints = all_nodes_as_joints(scene_, file_.path());
    scene_.nodes.push_back({"Model"});
    std::map<std::string, MeshFiller, std::less<>> fillers;
    for (int triangles = 1; has_more(); ++triangles) {
      require_count_within(triangles, most_triangles, "triangles", file_.path());
      auto filler = fillers.find(file_.text());
      if (filler == fillers.end()) {
        constexpr int most_materials = 1000;
        require_count_within(size_of(fillers) + 1, most_materials, "materials", file_.path());
        const std::string name = file_stem(std::string(file_.text()));
        filler = fillers
                     .emplace(file_.text(), MeshFiller({name, size_of(joints), size_of(fillers), {}, {}, joints},
                                                       {options_.looks, options_.looks}))
                     .first;
        scene_.materials.push_back({name});
      }
      Face face{};
      for (int& vertex : face) vertex = filler->second.add(read_corner());
      filler->second.add_face(face);
    }
    for (auto& entry : fillers) entry.second.finish(scene_);
  }

  LineReader file_;
  const LoadOptions& options_;
  Scene scene_{"SMD"};
  std::map<int, int> nodes_by_id_;
};

}  // namespace

Scene read_smd(std::string bytes, const std::string& path, const LoadOptions& options) {
  return SmdReader(std::move(bytes), path, options).read();
}

}  // namespace charpipe::source
