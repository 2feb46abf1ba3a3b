// Whether an attack connects, and what it costs.
#pragma once

#include "charpipe/fight/fight.hpp"

namespace charpipe::fight {

struct Contact {
  const Interval* interval = nullptr;
  int struck_edge = -1;  ///< -1 for a direct attack.
};

std::optional<Contact> find_contact(const Fighter& attacker, const Fighter& victim);
/// Each stretch of X by which the victim could be moved and be touched on this tick.
std::vector<std::pair<double, double>> touching_shifts(const Fighter& attacker, const Fighter& victim);
/// By the warriors' own attributes; equipment and critical hits are left out.
double damage_of(const Contact& contact, const Fighter& attacker, const Fighter& victim, bool blocked);

}  // namespace charpipe::fight
