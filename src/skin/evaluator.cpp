#include "charpipe/skin/evaluator.hpp"

#include <map>

#include "charpipe/skin/dual_quaternion.hpp"
#include "charpipe/skin/visual_rig.hpp"
#include "cloth.hpp"

namespace charpipe::skin {

using namespace rig;

namespace {

bool is_exact_rotation(const Mat3& axes) {
  const Mat3 product = transpose(axes) * axes;
  return std::max({distance(product.a, x_axis), distance(product.b, y_axis), distance(product.c, z_axis)}) < 2e-6;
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
    std::map<std::vector<double>, int> movers_by_key;
    for (int node = document_.first_node; node < end_node_; ++node) plan(model.nodes[node], movers_by_key);
    reset();
  }

  void reset() {
    sides_ = {};
    springs_.assign(document_.rest ? document_.rest->springs.size() : 0, {});
  }

  void evaluate(Pose& pose, Depth depth) {
    bool solved = false;
    for (int i = document_.first_node; i < end_node_; ++i) {
      const Plan& node = plans_[i - document_.first_node];
      if (node.method == Method::given) continue;
      if (node.method == Method::derived) {
        pose[i] = derived_position(model_.nodes[i], pose);
        continue;
      }
      if (!solved) solve(pose);
      solved = true;
      pose[i] =
          node.method == Method::dual_quaternion ? blend_rigidly(node) : blend_linearly(model_.nodes[i], node, pose);
      if (depth == Depth::flat) pose[i].z = 0;
    }
  }

 private:
  enum class Method { given, derived, linear, dual_quaternion };
  struct Plan {
    Method method;
    int first_use, end_use;
    Vec3 rest_point;
  };
  struct Use {
    int mover;  ///< -1 for a planar influence.
    double weight;
    double twist_share;  ///< Of the hand's twist, on a forearm.
  };
  struct Mover {
    const Influence* example;
    const Affine* source_frame;
    bool exact;  ///< Whether quaternion algebra gives the same answer as the game's matrices.
    Affine local_to_world;
    DualQuat source_to_world;
    DualQuat half_turn;  ///< On a forearm: source_to_world after half a turn about the bone.
  };

  const Affine* source_frame(const Influence& influence) const {
    const auto& frame = influence.spring >= 0 ? document_.rest->springs[influence.spring].source_frame
                                              : document_.rest->source_frames[influence.segment];
    return frame ? &*frame : nullptr;
  }

  void plan(const Node& node, std::map<std::vector<double>, int>& movers_by_key) {
    Plan result{node.kind == Node::Kind::point ? Method::given : Method::derived, size_of(uses_)};
    bool rigid = true;
    for (const Influence& influence : node.influences) {
      Use use{-1, influence.weight, 0};
      if (influence.kind == Influence::Kind::local) {
        std::vector<double> key{1.0 * influence.segment, 1.0 * influence.spring};
        for (int i = 0; i < 3 * influence.curl_level; ++i) key.push_back(influence.pivots[i / 3][i % 3]);
        use.mover = movers_by_key.try_emplace(key, size_of(movers_)).first->second;
        if (use.mover == size_of(movers_)) movers_.push_back({&influence, source_frame(influence)});
        if (segment::is_forearm(influence.segment) && influence.spring < 0) {
          const double along = dot(influence.local, document_.rest->directions[influence.segment]);
          use.twist_share = std::clamp(along / document_.proportions->lengths[influence.segment], 0.0, 1.0);
        }
      }
      rigid = rigid && use.mover >= 0 && movers_[use.mover].source_frame != nullptr;
      uses_.push_back(use);
    }
    if (!node.influences.empty()) result.method = rigid ? Method::dual_quaternion : Method::linear;
    if (result.method == Method::dual_quaternion)
      result.rest_point = *source_frame(node.influences[0]) * node.influences[0].local;
    result.end_use = size_of(uses_);
    plans_.push_back(result);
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
  }

  void solve(Mover& mover) const {
    const Influence& influence = *mover.example;
    mover.local_to_world =
        influence.spring >= 0 ? spring_frames_[influence.spring] : frames_.segments[influence.segment];
    if (influence.curl_level > 0) {
      const Hand& hand = frames_.hands[segment::side_of_arm(influence.segment)];
      mover.local_to_world = mover.local_to_world * finger_fold(hand, influence.curl_level, influence.pivots);
    }
    if (mover.source_frame == nullptr) return;
    mover.source_to_world = rigid_map(mover, mover.local_to_world.axes);
    if (!segment::is_forearm(influence.segment)) return;
    mover.exact = is_exact_rotation(mover.local_to_world.axes) && is_exact_rotation(mover.source_frame->axes);
    const Vec3 axis = forearm_axis(mover);
    const DualQuat turn{{0, axis}, {0, cross(mover.local_to_world.origin, axis)}};
    mover.half_turn = {turn.real * mover.source_to_world.real,
                       turn.real * mover.source_to_world.dual + turn.dual * mover.source_to_world.real};
  }

  Vec3 forearm_axis(const Mover& mover) const {
    return unit(mover.local_to_world.axes * document_.rest->directions[mover.example->segment]);
  }

  static DualQuat rigid_map(const Mover& mover, const Mat3& axes) {
    const Mat3 turn = axes * transpose(mover.source_frame->axes);
    return to_dual_quat(Affine{turn, mover.local_to_world.origin - turn * mover.source_frame->origin});
  }

  DualQuat twisted(const Use& use) const {
    const Mover& mover = movers_[use.mover];
    const double angle = use.twist_share * frames_.hands[segment::side_of_arm(mover.example->segment)].twist_radians;
    if (!mover.exact) return rigid_map(mover, rotation(forearm_axis(mover), angle) * mover.local_to_world.axes);
    // Half the angle is at most 75 degrees, so its cosine is positive.
    const double sine = std::sin(angle / 2), cosine = std::sqrt(1 - sine * sine);
    return {mover.source_to_world.real * cosine + mover.half_turn.real * sine,
            mover.source_to_world.dual * cosine + mover.half_turn.dual * sine};
  }

  Vec3 blend_rigidly(const Plan& node) const {
    const Use* use = &uses_[node.first_use];
    Blend blend = use->twist_share == 0 ? Blend(movers_[use->mover].source_to_world, use->weight)
                                        : Blend(twisted(*use), use->weight);
    for (int i = node.first_use + 1; i < node.end_use; ++i) {
      use = &uses_[i];
      use->twist_share == 0 ? blend.add(movers_[use->mover].source_to_world, use->weight)
                            : blend.add(twisted(*use), use->weight);
    }
    return blend.apply(node.rest_point);
  }

  Vec3 blend_linearly(const Node& node, const Plan& planned, const Pose& pose) const {
    Vec3 sum;
    for (int i = 0; i < size_of(node.influences); ++i) {
      const Influence& influence = node.influences[i];
      if (const int mover = uses_[planned.first_use + i].mover; mover >= 0) {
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
  std::vector<Use> uses_;
  std::vector<Mover> movers_;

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
