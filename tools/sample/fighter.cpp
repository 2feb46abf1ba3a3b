// Built in metres, Y up, facing +Z, with her left toward +X, from tubes lofted through rings.
#include <stdexcept>

#include "charpipe/base/text.hpp"
#include "sample.hpp"

namespace charpipe::sample {
namespace {

struct Ring {
  Vec3 center;
  double width, depth;  ///< Radii: across, and along the tube's `forward`.
  int bone, other_bone = -1;
  double other_share = 0.5;
};

class Builder {
 public:
  explicit Builder(const Options& options) : options_(options), hips_{0, 0.09 + 0.86 * options.leg_scale, 0} {
    const Mat3 turn = rotation(x_axis, options.z_up ? pi / 2 : 0) * rotation(y_axis, radians(options.heading_degrees));
    const source::Transform placement{{}, normalized(to_quat(turn)), Vec3{1, 1, 1} * options.units_per_metre};
    scene_.nodes.push_back({"Ronin", -1, to_affine(placement), placement});
    positions_.emplace_back();
    scene_.materials = {{"Skin", false, {0.55, 0.33, 0.275}},
                        {"Cloth", false, {0.2, 0.12, 0.1}},
                        {"Hair", false, {0.03, 0.018, 0.015}},
                        {"Lacquer", false, {0.03, 0.018, 0.015}}};
    for (const char* name : {"Body", "Coat", "Hair", "Sword"})
      scene_.meshes.push_back({name, 0, size_of(scene_.meshes), {}, {}, {}, {0}});
    scene_.credit = {"Ronin", "The charpipe authors", "MIT"};
  }

  source::Scene build() {
    trunk();
    head();
    for (const double side : {1.0, -1.0}) {
      arm(side);
      leg(side);
      coat_tail(side);
    }
    sword();
    const int last_joint = size_of(scene_.nodes) - 1;
    for (source::Mesh& mesh : scene_.meshes) {
      const bool rigid = mesh.name == "Sword";
      for (int node = 1; !rigid && node <= last_joint; ++node) mesh.joints.push_back({node, {{}, -positions_[node]}});
      if (rigid) mesh.weights.clear();
      mesh.node = add_node(mesh.name, rigid ? pelvis_ : 0, {});
    }
    return std::move(scene_);
  }

 private:
  enum Part { body, coat, hair, prop };

  int add_node(std::string name, int parent, Vec3 position) {
    const source::Transform local{position - positions_[parent]};
    scene_.nodes.push_back({std::move(name), parent, to_affine(local), local});
    positions_.push_back(position);
    return size_of(scene_.nodes) - 1;
  }

  int bone(const std::string& name, int parent, Vec3 position, double side = 0) {
    const int node = add_node(side == 0 ? name : name + (side > 0 ? ".L" : ".R"), parent, position);
    scene_.nodes[node].is_joint = true;
    return node;
  }

  /// A closed tube. Its rings are square to the line through their centres.
  void tube(Part part, int points, Vec3 forward, const std::vector<Ring>& rings) {
    source::Mesh& mesh = scene_.meshes[part];
    points *= options_.detail;
    const int first = size_of(mesh.positions), count = (size_of(rings) - 1) * options_.detail + 1;
    const auto axes_at = [&](int i) {
      return basis(rings[std::min(i + 1, size_of(rings) - 1)].center - rings[std::max(i - 1, 0)].center, forward);
    };
    for (int index = 0; index < count; ++index) {
      const int low = std::min(index / options_.detail, size_of(rings) - 2);
      const double t = 1.0 * index / options_.detail - low;
      const Ring &from = rings[low], &to = rings[low + 1];
      const Mat3 axes = slerp(axes_at(low), axes_at(low + 1), t);
      std::map<int, double> weights;
      for (const auto& [ring, share] : {std::pair(from, 1 - t), std::pair(to, t)}) {
        weights[ring.bone] += share * (ring.other_bone < 0 ? 1 : 1 - ring.other_share);
        if (ring.other_bone >= 0) weights[ring.other_bone] += share * ring.other_share;
      }
      for (int point = 0; point < points; ++point) {
        const double angle = 2 * pi * point / points;
        mesh.positions.push_back(lerp(from.center, to.center, t) +
                                 axes.b * (std::lerp(from.depth, to.depth, t) * std::cos(angle)) +
                                 axes.c * (std::lerp(from.width, to.width, t) * std::sin(angle)));
        for (const auto& [node, weight] : weights) {
          if (weight > 0) mesh.weights.push_back({node - 1, static_cast<float>(weight)});
        }
        mesh.weight_starts.push_back(size_of(mesh.weights));
        const int here = first + index * points + point, next = first + index * points + (point + 1) % points;
        if (index + 1 < count)
          mesh.faces.insert(mesh.faces.end(), {{here, next, next + points}, {here, next + points, here + points}});
        if (point == 0 || point == points - 1) continue;
        if (index == 0) mesh.faces.push_back({here - point, next, here});
        if (index == count - 1) mesh.faces.push_back({here - point, here, next});
      }
    }
  }

  Vec3 above_hips(double up, double ahead = 0, double left = 0) const { return hips_ + Vec3{left, up, ahead}; }

  void trunk() {
    const int p = pelvis_ = bone("pelvis", 0, above_hips(0.03)), s = bone("spine", p, above_hips(0.16)),
              c = chest_ = bone("chest", s, above_hips(0.32));
    const int n = neck_ = bone("neck", c, above_hips(0.52, -0.01));
    tube(body, 16, z_axis,
         {{above_hips(-0.1), 0.07, 0.06, p},
          {above_hips(-0.05, -0.005), 0.16, 0.11, p},
          {above_hips(0.03, -0.008), 0.172, 0.122, p},
          {above_hips(0.12), 0.14, 0.1, p, s, 0.3},
          {above_hips(0.2, 0.004), 0.128, 0.094, s},
          {above_hips(0.29, 0.008), 0.148, 0.112, s, c},
          {above_hips(0.38, 0.012), 0.172, 0.128, c},
          {above_hips(0.46), 0.178, 0.1, c},
          {above_hips(0.515, -0.01), 0.12, 0.068, c},
          {above_hips(0.55, -0.008), 0.05, 0.05, c, n},
          {above_hips(0.6), 0.044, 0.046, n},
          {above_hips(0.66, 0.005), 0.044, 0.046, n}});
    tube(coat, 16, z_axis,
         {{above_hips(0.09), 0.162, 0.118, p},
          {above_hips(0.1), 0.168, 0.124, p},
          {above_hips(0.19, 0.003), 0.148, 0.114, p, s, 0.7},
          {above_hips(0.2, 0.003), 0.13, 0.1, s}});
    tube(coat, 12, z_axis,
         {{above_hips(0.5, -0.005), 0.11, 0.085, c},
          {above_hips(0.535, -0.008), 0.095, 0.088, c},
          {above_hips(0.575, -0.01), 0.07, 0.07, c, n}});
  }

  void head() {
    const Vec3 joint = above_hips(0.62, 0.005);
    const double k = options_.head_scale;
    const auto at = [&](double up, double ahead) { return joint + Vec3{0, up, ahead} * k; };
    const int h = bone("head", neck_, joint);
    const auto ring = [&](double up, double ahead, double width, double depth) {
      return Ring{at(up, ahead), width * k, depth * k, h};
    };
    tube(body, 14, z_axis,
         {ring(-0.025, 0.05, 0.018, 0.02), ring(0, 0.036, 0.05, 0.058), ring(0.04, 0.018, 0.068, 0.084),
          ring(0.09, 0.006, 0.078, 0.094), ring(0.135, 0.002, 0.078, 0.094), ring(0.172, 0, 0.058, 0.072),
          ring(0.19, 0, 0.02, 0.026)});
    tube(body, 4, z_axis,
         {ring(0.048, 0.098, 0.012, 0.008), ring(0.058, 0.1, 0.014, 0.02), ring(0.11, 0.092, 0.006, 0.005)});
    tube(hair, 14, z_axis,
         {ring(0.05, -0.04, 0.05, 0.046), ring(0.1, -0.012, 0.084, 0.094), ring(0.128, 0.004, 0.088, 0.112),
          ring(0.175, 0, 0.072, 0.094), ring(0.206, -0.004, 0.026, 0.036)});
    const int a = bone("hair1", h, at(0.235, -0.12)), b = bone("hair2", a, at(0.15, -0.215)),
              c = bone("hair3", b, at(0.01, -0.235));
    tube(hair, 8, x_axis,
         {ring(0.17, -0.05, 0.026, 0.026),
          ring(0.212, -0.085, 0.016, 0.016),
          {at(0.238, -0.125), 0.028 * k, 0.026 * k, h, a},
          {at(0.215, -0.18), 0.042 * k, 0.036 * k, a},
          {at(0.15, -0.215), 0.044 * k, 0.038 * k, a, b},
          {at(0.08, -0.225), 0.036 * k, 0.032 * k, b},
          {at(0.01, -0.235), 0.026 * k, 0.024 * k, b, c},
          {at(-0.07, -0.258), 0.015 * k, 0.014 * k, c},
          {at(-0.14, -0.3), 0.002, 0.002, c}});
  }

  void arm(double side) {
    const double drop = radians(options_.arm_drop_degrees), k = options_.arm_scale;
    const Vec3 shoulder = above_hips(0.465, -0.005, 0.175 * side), along{side * std::cos(drop), -std::sin(drop), 0};
    const auto at = [&](double reach) { return shoulder + along * (reach * k); };
    const int u = bone("upper_arm", bone("clavicle", chest_, above_hips(0.48, 0, 0.03 * side), side), shoulder, side);
    const int f = bone("forearm", u, at(0.3), side), h = bone("hand", f, at(0.58), side);
    tube(body, 10, z_axis,
         {{at(-0.05), 0.04, 0.045, chest_},
          {at(0), 0.062, 0.064, chest_, u, 0.6},
          {at(0.07), 0.06, 0.06, u},
          {at(0.17), 0.05, 0.053, u},
          {at(0.26), 0.039, 0.04, u, f, 0.15},
          {at(0.3), 0.038, 0.039, u, f},
          {at(0.35), 0.044, 0.045, u, f, 0.9},
          {at(0.42), 0.042, 0.044, f},
          {at(0.53), 0.028, 0.031, f},
          {at(0.58), 0.022, 0.028, f, h},
          {at(0.58) + along * 0.035, 0.02, 0.042, h},
          {at(0.58) + along * 0.088, 0.014, 0.044, h}});
    tube(coat, 10, z_axis,
         {{at(-0.04), 0.05, 0.06, chest_},
          {at(0.01), 0.072, 0.074, chest_, u, 0.6},
          {at(0.1), 0.074, 0.074, u},
          {at(0.19), 0.076, 0.074, u}});
    tube(coat, 8, z_axis, {{at(0.4), 0.054, 0.056, f}, {at(0.43), 0.047, 0.049, f}, {at(0.56), 0.033, 0.036, f}});
    const auto digit = [&](const std::string& name, Vec3 start, Vec3 direction, double size) {
      const int a = bone(name + "1", h, start, side), b = bone(name + "2", a, start + direction * (0.44 * size), side);
      const int c = bone(name + "3", b, start + direction * (0.74 * size), side);
      tube(body, 5, cross(direction, z_axis),
           {{start - direction * 0.012, 0.012, 0.012, h},
            {start, 0.012, 0.013, h, a},
            {positions_[b], 0.011, 0.011, a, b},
            {positions_[c], 0.01, 0.01, b, c},
            {start + direction * size, 0.007, 0.007, c}});
    };
    const std::array<std::pair<const char*, double>, 4> fingers{
        {{"index", 0.088}, {"middle", 0.096}, {"ring", 0.089}, {"pinky", 0.072}}};
    for (int i = 0; i < 4; ++i)
      digit(fingers[i].first, at(0.58) + along * 0.09 + z_axis * (0.033 - 0.022 * i), along, fingers[i].second);
    digit("thumb", at(0.58) + along * 0.022 + z_axis * 0.028, unit(along + z_axis), 0.095);
  }

  void leg(double side) {
    const Vec3 hip = above_hips(0, 0, 0.09 * side), ankle{0.105 * side, 0.09, -0.01};
    const auto at = [&](double share, double ahead = 0) { return lerp(hip, ankle, share) + z_axis * ahead; };
    const int t = bone("thigh", pelvis_, hip, side), s = bone("shin", t, at(0.5, 0.012), side),
              f = bone("foot", s, ankle, side);
    const int toe = bone("toe", f, {ankle.x, 0.025, 0.12}, side);
    tube(body, 12, z_axis,
         {{at(-0.07), 0.06, 0.08, pelvis_},
          {at(0.02), 0.092, 0.108, pelvis_, t, 0.55},
          {at(0.14, 0.004), 0.1, 0.112, t},
          {at(0.3, 0.008), 0.098, 0.108, t},
          {at(0.43, 0.01), 0.09, 0.096, t, s, 0.12},
          {at(0.5, 0.01), 0.086, 0.092, t, s},
          {at(0.58), 0.086, 0.092, t, s, 0.9},
          {at(0.66, -0.004), 0.076, 0.084, s},
          {at(0.7, -0.006), 0.052, 0.057, s},
          {at(0.82, -0.004), 0.043, 0.047, s},
          {at(0.94), 0.033, 0.037, s, f, 0.2},
          {at(1.03), 0.034, 0.044, s, f, 0.9}});
    const auto sole = [&](double ahead, double width, double height, int other = -1) {
      return Ring{{ankle.x, height, ahead}, width, height, f, other, 0.7};
    };
    tube(body, 8, y_axis,
         {sole(-0.07, 0.02, 0.022), sole(-0.05, 0.036, 0.042), sole(0.01, 0.041, 0.054), sole(0.07, 0.045, 0.036),
          sole(0.13, 0.048, 0.023, toe), sole(0.18, 0.036, 0.017, toe), sole(0.2, 0.016, 0.012, toe)});
  }

  void coat_tail(double side) {
    const double k = options_.leg_scale;
    const auto at = [&](double down, double back) {
      return above_hips(0.11 - down * k, -back, side * (0.075 + 0.07 * down));
    };
    const int a = bone("coat1", pelvis_, at(0.04, 0.118), side), b = bone("coat2", a, at(0.24, 0.175), side),
              c = bone("coat3", b, at(0.44, 0.215), side);
    tube(coat, 6, z_axis,
         {{at(0, 0.095), 0.07, 0.014, pelvis_},
          {at(0.08, 0.13), 0.082, 0.016, pelvis_, a, 0.8},
          {at(0.24, 0.175), 0.092, 0.016, a, b},
          {at(0.44, 0.215), 0.092, 0.014, b, c},
          {at(0.56, 0.245), 0.066, 0.011, c},
          {at(0.68, 0.29), 0.004, 0.003, c}});
  }

  /// Sheathed, through the sash on her left hip.
  void sword() {
    const auto ring = [&](double reach, double radius) {
      return Ring{above_hips(0.13 - 0.36 * reach + 0.13 * square(reach), 0.09 - 0.86 * reach, 0.15 + 0.3 * reach),
                  0.7 * radius, radius, pelvis_};
    };
    tube(prop, 6, y_axis,
         {ring(-0.26, 0.019), ring(-0.24, 0.016), ring(-0.03, 0.017), ring(-0.028, 0.046), ring(-0.016, 0.046),
          ring(-0.014, 0.022), ring(0.25, 0.021), ring(0.5, 0.02), ring(0.74, 0.018), ring(0.76, 0.01)});
  }

  const Options& options_;
  Vec3 hips_;
  source::Scene scene_{"glTF"};
  std::vector<Vec3> positions_;
  int pelvis_ = 0, chest_ = 0, neck_ = 0;
};

}  // namespace

int node_named(const source::Scene& scene, const std::string& name) {
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    if (scene.nodes[node].name == name) return node;
  }
  throw std::logic_error("the sample has no node " + name);
}

source::Scene make_fighter(const Options& options) {
  source::Scene scene = Builder(options).build();
  add_animations(scene);
  for (int index = 0; index < size_of(scene.nodes); ++index) {
    source::Node& node = scene.nodes[index];
    if (node.is_joint)
      node.name =
          options.naming == Naming::numbered ? fmt::format("Joint_{:03}", index) : bone_name(node.name, options.naming);
  }
  return scene;
}

}  // namespace charpipe::sample
