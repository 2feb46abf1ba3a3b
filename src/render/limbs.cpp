#include "limbs.hpp"

#include <algorithm>
#include <numeric>

namespace charpipe::render {
namespace {

int limb_of_point(std::string_view name) {
  if (!name.ends_with("_1") && !name.ends_with("_2")) return 0;
  const int side = name.ends_with("_2") ? 1 : 0;
  for (const char* start : {"NShoulder", "NElbow", "NWrist", "NKnuckles", "NFingertips", "Weapon-Node"}) {
    if (name.starts_with(start)) return 1 + side;
  }
  for (const char* start : {"NHip", "NKnee", "NAnkle", "NHeel", "NToe"}) {
    if (name.starts_with(start)) return 3 + side;
  }
  return 0;
}

}  // namespace

std::vector<int> limbs_of(const rig::Model& model) {
  std::vector<int> limbs(model.nodes.size());
  for (int i = 0; i < size_of(limbs); ++i) {
    const rig::Node& node = model.nodes[i];
    std::array<double, limb_count> shares{};
    if (node.kind == rig::Node::Kind::point) shares[limb_of_point(node.name)] = 1;
    if (node.kind == rig::Node::Kind::macro) {
      for (const rig::Node::Child& child : node.children) shares[limbs[child.node]] += std::abs(child.coefficient);
    }
    for (const rig::Influence& influence : node.influences)
      shares[limbs[influence.start] == limbs[influence.end] ? limbs[influence.start] : 0] += influence.weight;
    limbs[i] = static_cast<int>(std::ranges::max_element(shares) - shares.begin());
  }
  return limbs;
}

std::vector<int> limbs_by_depth(const std::vector<int>& limbs, const rig::Pose& pose) {
  std::array<double, limb_count> sums{}, counts{};
  for (int node = 0; node < size_of(limbs); ++node) {
    // A planar skin lies at exactly 0, which says nothing of its depth.
    if (pose[node].z == 0 || !std::isfinite(pose[node].z)) continue;
    sums[limbs[node]] += pose[node].z;
    ++counts[limbs[node]];
  }
  std::vector<int> order(limb_count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int limb) { return sums[limb] / std::max(1.0, counts[limb]); });
  return order;
}

}  // namespace charpipe::render
