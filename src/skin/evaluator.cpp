#include "charpipe/skin/evaluator.hpp"

#include <map>
#include <tuple>
#include <utility>

#include "charpipe/skin/dual_quaternion.hpp"
#include "charpipe/skin/visual_rig.hpp"
#include "cloth.hpp"
#include "rigid_nodes.hpp"

namespace charpipe::skin {

using namespace rig;

namespace {

bool is_exact_rotation(const Mat3& axes) {
  const Mat3 product = transpose(axes) * axes;
  return std::max({distance(product.a, x_axis), distance(product.b, y_axis), distance(product.c, z_axis)}) < 2e-6;
}

/// Within 1e-11 up to the 75 degrees that half a twist can reach, and several times quicker than the library's.
std::pair<double, double> near_zero_cosine_and_sine(double angle_radians) {
  const double squared = square(angle_radians);
  double cosine = 1, sine = 1;
  for (int term = 7; term > 0; --term) {
    cosine = 1 - cosine * (squared * (1.0 / ((2 * term - 1) * 2 * term)));
    sine = 1 - sine * (squared * (1.0 / (2 * term * (2 * term + 1))));
  }
  return {cosine, sine * angle_radians};
}

/// The points whose visual position a planar influence reads.
bool is_tracked(int standard_point, bool with_rest) {
  using namespace point;
  const auto among = [&](std::initializer_list<int> points) {
    return std::find(points.begin(), points.end(), standard_point) != points.end();
  };
  return among({chest_front, pelvis_front}) ||
         (with_rest && among({stomach_front, head_front, knuckles[left], knuckles[right], knuckles_side[left],
                              knuckles_side[right]})) ||
         std::any_of(segments.begin(), segments.end(), [&](const Segment& each) {
           return among({each.start, each.end});
         });
}

}  // namespace

/// One document. Influences that share a frame and a finger fold share a Mover, solved once a pose.
class Evaluator::Skin {
 public:
  Skin(const Model& model, int index)
      : model_(model),
        document_(model.documents[index]),
        end_node_(model.end_node(index)),
        landmarks_(model.landmarks()) {
    for (int i = 0; document_.proportions && i < point::count; ++i) {
      if (landmarks_[i] >= 0 && is_tracked(i, document_.rest.has_value())) tracked_[landmarks_[i]] = i;
    }
    std::map<MoverKey, int> movers_by_key;
    for (int node = document_.first_node; node < end_node_; ++node) plan(node, movers_by_key);
    reset();
  }

  void reset() {
    sides_ = {};
    springs_.assign(document_.rest ? document_.rest->springs.size() : 0, {});
  }

  void evaluate(Pose& pose, Depth depth) {
    bool solved = false;
    for (const Plan& node : plans_) {
      if (node.method == Method::derived) {
        pose[node.node] = derived_position(model_.nodes[node.node], pose);
        continue;
      }
      if (!std::exchange(solved, true)) solve(pose);
      if (node.method == Method::dual_quaternion) {
        rigid_nodes_.place(maps_, depth == Depth::flat, pose);
        continue;
      }
      pose[node.node] = blend_linearly(node, pose);
      if (depth == Depth::flat) pose[node.node].z = 0;
    }
  }

 private:
  enum class Method { derived, linear, dual_quaternion };
  /// The first dual-quaternion node stands for them all.
  struct Plan {
    Method method;
    int node;
    std::vector<int> movers;  ///< For each influence; -1 for a planar one.
  };
  struct Twist {
    int mover, map;
    double share;  ///< Of the hand's twist.
  };
  using MoverKey = std::tuple<int, int, int, std::array<double, 9>>;
  struct Mover {
    const Influence* example;
    const Affine* source_frame;
    int map;     ///< Into maps_.
    bool exact;  ///< Whether quaternion algebra gives the same answer as the game's matrices.
    Affine local_to_world;
    RigidNodes::Map half_turn;  ///< On a forearm: its map after half a turn about the bone.
    double twist_radians;
  };

  const Affine* source_frame(const Influence& influence) const {
    const auto& frame = influence.spring >= 0 ? document_.rest->springs[influence.spring].source_frame
                                              : document_.rest->source_frames[influence.segment];
    return frame ? &*frame : nullptr;
  }

  int add_map() {
    maps_.emplace_back();
    return size_of(maps_) - 1;
  }

  int mover_of(const Influence& influence, std::map<MoverKey, int>& movers_by_key) {
    if (influence.kind != Influence::Kind::local) return -1;
    std::array<double, 9> pivots{};
    for (int i = 0; i < 3 * influence.curl_level; ++i) pivots[i] = influence.pivots[i / 3][i % 3];
    const int mover =
        movers_by_key.try_emplace({influence.segment, influence.spring, influence.curl_level, pivots}, size_of(movers_))
            .first->second;
    if (mover == size_of(movers_)) movers_.push_back({&influence, source_frame(influence), add_map()});
    return mover;
  }

  int map_of(const Influence& influence, int mover) {
    if (!segment::is_forearm(influence.segment) || influence.spring >= 0) return movers_[mover].map;
    const double along = dot(influence.local, document_.rest->directions[influence.segment]);
    if (along <= 0) return movers_[mover].map;
    twists_.push_back({mover, add_map(), std::min(along / document_.proportions->lengths[influence.segment], 1.0)});
    return twists_.back().map;
  }

  void plan(int index, std::map<MoverKey, int>& movers_by_key) {
    const Node& node = model_.nodes[index];
    if (node.influences.empty()) {
      if (node.kind != Node::Kind::point) plans_.push_back({Method::derived, index});
      return;
    }
    std::vector<int> movers(node.influences.size());
    for (int i = 0; i < size_of(movers); ++i) movers[i] = mover_of(node.influences[i], movers_by_key);
    if (std::ranges::any_of(movers, [&](int mover) { return mover < 0 || movers_[mover].source_frame == nullptr; }))
      return plans_.push_back({Method::linear, index, std::move(movers)});
    if (rigid_nodes_.empty()) plans_.push_back({Method::dual_quaternion, index});
    std::vector<RigidNodes::Part> parts(movers.size());
    for (int i = 0; i < size_of(movers); ++i)
      parts[i] = {map_of(node.influences[i], movers[i]), node.influences[i].weight};
    rigid_nodes_.add(index, *source_frame(node.influences[0]) * node.influences[0].local, parts);
  }

  void solve(const Pose& pose) {
    if (!document_.proportions) return;
    StandardPose native{};
    for (int i = 0; i < point::count; ++i) native[i] = landmarks_[i] >= 0 ? pose[landmarks_[i]] : Vec3{};
    correct_sides(native, sides_);
    joints_ = solve_joints(native, *document_.proportions);
    if (!document_.rest) return;
    const Rest& rest = *document_.rest;
    frames_ = solve_frames(native, joints_, rest);
    spring_frames_.clear();
    for (int i = 0; i < size_of(rest.springs); ++i) {
      const Spring& spring = rest.springs[i];
      const Affine parent =
          spring.parent_spring >= 0 ? spring_frames_[spring.parent_spring] : frames_.segments[spring.parent_segment];
      spring_frames_.push_back(step_spring(spring, parent, springs_[i]));
    }
    for (Mover& mover : movers_) solve(mover);
    for (const Twist& twist : twists_) maps_[twist.map] = twisted(twist);
  }

  void solve(Mover& mover) {
    const Influence& influence = *mover.example;
    mover.local_to_world =
        influence.spring >= 0 ? spring_frames_[influence.spring] : frames_.segments[influence.segment];
    if (influence.curl_level > 0) {
      const Hand& hand = frames_.hands[segment::side_of_arm(influence.segment)];
      mover.local_to_world = mover.local_to_world * finger_fold(hand, influence.curl_level, influence.pivots);
    }
    if (mover.source_frame == nullptr) return;
    const DualQuat source_to_world = rigid_map(mover, mover.local_to_world.axes);
    maps_[mover.map] = RigidNodes::flattened(source_to_world);
    if (!segment::is_forearm(influence.segment)) return;
    mover.exact = is_exact_rotation(mover.local_to_world.axes) && is_exact_rotation(mover.source_frame->axes);
    mover.twist_radians = frames_.hands[segment::side_of_arm(influence.segment)].twist_radians;
    const Vec3 axis = forearm_axis(mover);
    const DualQuat turn{{0, axis}, {0, cross(mover.local_to_world.origin, axis)}};
    mover.half_turn = RigidNodes::flattened(
        {turn.real * source_to_world.real, turn.real * source_to_world.dual + turn.dual * source_to_world.real});
  }

  Vec3 forearm_axis(const Mover& mover) const {
    return unit(mover.local_to_world.axes * document_.rest->directions[mover.example->segment]);
  }

  static DualQuat rigid_map(const Mover& mover, const Mat3& axes) {
    const Mat3 turn = axes * transpose(mover.source_frame->axes);
    return to_dual_quat(Affine{turn, mover.local_to_world.origin - turn * mover.source_frame->origin});
  }

  RigidNodes::Map twisted(const Twist& twist) const {
    const Mover& mover = movers_[twist.mover];
    const double angle = twist.share * mover.twist_radians;
    if (!mover.exact)
      return RigidNodes::flattened(rigid_map(mover, rotation(forearm_axis(mover), angle) * mover.local_to_world.axes));
    const auto [cosine, sine] = near_zero_cosine_and_sine(angle / 2);
    RigidNodes::Map map = maps_[mover.map];
    for (int k = 0; k < size_of(map); ++k) map[k] = map[k] * cosine + mover.half_turn[k] * sine;
    return map;
  }

  Vec3 blend_linearly(const Plan& planned, const Pose& pose) const {
    const Node& node = model_.nodes[planned.node];
    Vec3 sum;
    for (int i = 0; i < size_of(node.influences); ++i) {
      const Influence& influence = node.influences[i];
      if (const int mover = planned.movers[i]; mover >= 0) {
        sum += movers_[mover].local_to_world * influence.local * influence.weight;
        continue;
      }
      const auto start = tracked_.find(influence.start), end = tracked_.find(influence.end);
      const bool visual = start != tracked_.end() && end != tracked_.end();
      sum += planar_position(influence, visual ? joints_[start->second] : pose[influence.start],
                             visual ? joints_[end->second] : pose[influence.end]) *
             influence.weight;
    }
    return sum;
  }

  const Model& model_;
  const Document& document_;
  int end_node_;
  std::array<int, point::count> landmarks_;
  std::map<int, int> tracked_;  ///< Node to standard point.
  std::vector<Plan> plans_;
  RigidNodes rigid_nodes_;
  std::vector<Mover> movers_;
  std::vector<Twist> twists_;
  std::vector<RigidNodes::Map> maps_;  ///< From the source to the world, for the movers and the twists.

  SideMemory sides_;
  std::vector<SpringState> springs_;
  StandardPose joints_{};
  Frames frames_;
  std::vector<Affine> spring_frames_;
};

Evaluator::Evaluator(const Model& model, Depth depth)
    : model_(model), depth_(depth), cloth_(std::make_unique<Cloth>(model)) {
  for (int i = 0; i < size_of(model.documents); ++i) skins_.push_back(std::make_unique<Skin>(model, i));
  for (const Node& node : model.nodes) pose_.push_back(node.position);
}

Evaluator::~Evaluator() = default;

void Evaluator::reset() {
  for (const auto& skin : skins_) skin->reset();
  cloth_->reset();
}

const Pose& Evaluator::step(const Pose& body) {
  std::copy_n(body.begin(), std::min(size_of(body), model_.body_node_count()), pose_.begin());
  for (const auto& skin : skins_) skin->evaluate(pose_, depth_);
  cloth_->step(pose_);
  return pose_;
}

const Pose& Evaluator::still(const Pose& body) {
  reset();
  return step(body);
}

}  // namespace charpipe::skin
