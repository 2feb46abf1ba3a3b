// Reading a humanoid off a solid that stands on Y = 0, is 100 high, and is symmetric about Z = 0. It may face either
// way along X. Only the half toward +Z is looked at.
#pragma once

#include "solid.hpp"

namespace charpipe::anatomy {

/// A connected part of one level of that half.
struct Section {
  double area = 0;
  Vec3 center;
  Box box;

  double radius() const { return std::sqrt(area / pi); }
};

/// The part that is nearest `near`, at its height.
Section section_at(const Solid& solid, Vec3 near);

/// Moved along X to the middle of the flesh that it is in.
Vec3 centred_in_depth(const Solid& solid, Vec3 point);

struct Leg {
  Vec3 hip, knee, ankle;
  double crotch = 0;      ///< The height up to which the legs are apart.
  double foot_reach = 0;  ///< How far along X the foot lies from the ankle.
  double foot_length = 0;
  double radius = 0;  ///< At about the knee.
  bool is_on_a_stand = false;
  bool is_covered = false;  ///< The hip was placed by proportion, under a skirt or robe.
};

struct Arm {
  Vec3 shoulder, elbow, wrist, tip;
  double radius = 0;
  bool is_free = true;  ///< Otherwise it lies against the body, and was placed by proportion.
};

struct Neck {
  Vec3 head;
  double narrowing = 1;  ///< Its section over the largest of the head's.
};

double find_crotch(const Solid& solid);
Leg find_leg(const Solid& solid, double crotch, double shoulder_height);
std::optional<Arm> find_free_arm(const Solid& solid, double crotch);
Arm place_hanging_arm(const Solid& solid, double neck_height);
/// Between two heights.
Neck find_neck(const Solid& solid, double low, double high);

/// One side of a body.
struct Figure {
  Leg leg;
  Arm arm;
  Neck neck;
  std::string fault;  ///< Why this is not a humanoid; empty if it may be.
  double confidence = 1;
  bool was_read = true;
  Strings doubts;

  /// How much of a humanoid was really seen, rather than assumed.
  double evidence() const;
  void doubt(double factor, std::string reason) {
    confidence *= factor;
    doubts.push_back(std::move(reason));
  }
};

/// Why the joints of a figure are no skeleton for the solid that they were found in; empty if they are one.
std::string misfit_of(const Solid& solid, const Figure& figure);
/// Whether the solid has a grown person's outline, whatever can be seen of its limbs.
bool has_a_persons_build(const Solid& solid, const Figure& figure);

Figure read_figure(const Solid& solid);

}  // namespace charpipe::anatomy
