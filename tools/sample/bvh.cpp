// A scene's animations as a capture.
#include "charpipe/base/text.hpp"
#include "charpipe/source/write.hpp"
#include "sample.hpp"

namespace charpipe::sample {
namespace {

class Writer {
 public:
  Writer(const source::Scene& scene, const BvhOptions& options)
      : scene_(scene), options_(options), rest_(source::stored_pose(scene)) {}

  std::string write() {
    int root = 0;
    while (!scene_.nodes[root].is_joint) ++root;
    text_ = "HIERARCHY\n";
    write_joint(root, "");
    std::vector<std::vector<Affine>> frames;
    if (options_.calibration_frame) frames.push_back(rest_);
    for (const source::Animation& animation : scene_.animations) {
      for (int frame = 0; frame < std::lround(animation.end_seconds * options_.frames_per_second); ++frame)
        frames.push_back(source::animated_pose(scene_, animation, frame / options_.frames_per_second));
    }
    text_ += fmt::format("MOTION\nFrames: {}\nFrame Time: {:.7f}\n", frames.size(), 1 / options_.frames_per_second);
    for (const std::vector<Affine>& world : frames) write_frame(world);
    return text_;
  }

 private:
  /// The rest pose as the file has it: each joint's axes are the world's, unless its bones are to lie along X.
  Mat3 rest_axes(int node) const {
    for (int child = 0; options_.folded_rest && child < size_of(scene_.nodes); ++child) {
      if (is_below(child, node)) return swing(x_axis, unit(rest_[child].origin - rest_[node].origin, x_axis));
    }
    return {};
  }
  bool is_below(int child, int node) const {
    return scene_.nodes[child].parent == node && scene_.nodes[child].is_joint;
  }
  static std::string numbers(Vec3 v) {
    return fmt::format("{} {} {}", format_number(v.x, 3), format_number(v.y, 3), format_number(v.z, 3));
  }

  void write_joint(int node, const std::string& indent) {
    const bool is_root = joints_.empty();
    const int parent = scene_.nodes[node].parent;
    const std::string& order = options_.rotation_order;
    joints_.push_back(node);
    const Vec3 offset = is_root ? Vec3{} : in_axes(rest_axes(parent), rest_[node].origin - rest_[parent].origin);
    text_ += fmt::format("{0}{1} {2}\n{0}{{\n{0} OFFSET {3}\n{0} CHANNELS {4} {5}rotation {6}rotation {7}rotation\n",
                         indent, is_root ? "ROOT" : "JOINT", scene_.nodes[node].name, numbers(offset * 100),
                         is_root ? "6 Xposition Yposition Zposition" : "3", order[0], order[1], order[2]);
    for (int child = 0; child < size_of(scene_.nodes); ++child) {
      if (is_below(child, node)) write_joint(child, indent + " ");
    }
    if (joints_.back() == node) text_ += fmt::format("{0} End Site\n{0} {{\n{0}  OFFSET 0 0 0\n{0} }}\n", indent);
    text_ += indent + "}\n";
  }

  void write_frame(const std::vector<Affine>& world) {
    const auto axes = [&](int node) { return world[node].axes * inverse(rest_[node].axes) * rest_axes(node); };
    text_ += numbers(world[joints_[0]].origin * 100);
    for (const int node : joints_) {
      const Mat3 local = node == joints_[0] ? axes(node) : transpose(axes(scene_.nodes[node].parent)) * axes(node);
      text_ += " " + numbers(source::euler_degrees(local, options_.rotation_order));
    }
    text_ += "\n";
  }

  const source::Scene& scene_;
  const BvhOptions& options_;
  std::vector<Affine> rest_;
  std::vector<int> joints_;
  std::string text_;
};

}  // namespace

std::string to_bvh(const source::Scene& scene, const BvhOptions& options) { return Writer(scene, options).write(); }

}  // namespace charpipe::sample
