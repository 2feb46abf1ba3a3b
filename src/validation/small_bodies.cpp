// The skeletons that are no fighter's: projectiles and the punching bag.
#include "checks.hpp"

namespace charpipe::validation {
namespace {

constexpr SmallBody small_bodies[] = {
    {"SkeletonMissile", 4}, {"SkeletonMagic", 4}, {"SkeletonPunchingBag", 15}, {"SkeletonShogunWakizashi", 18}};

const SmallBody* small_body_named(const std::string& name) {
  const auto* found = std::ranges::find(small_bodies, name, &SmallBody::skeleton);
  return found == std::end(small_bodies) ? nullptr : found;
}

const SmallBody* thrown_with(const Json& value, const std::string& move) {
  if (loader::handle_id(value["start_move"]) == move) return small_body_named(value["core_skeleton"].text());
  for (const Json& item : value.items()) {
    if (const SmallBody* body = thrown_with(item, move)) return body;
  }
  return nullptr;
}

}  // namespace

bool fits_a_small_body(const rig::Clip& clip) {
  return std::ranges::count(small_bodies, clip.node_count(), &SmallBody::points) > 0;
}

const SmallBody* small_body_of(const loader::Contents& contents, const loader::RegisteredMove& move) {
  for (const Json* need : loader::requirements(move.fields)) {
    for (const Json& lock : need->has("any") ? (*need)["any"].items() : std::vector{*need}) {
      if (lock["item"].text() == "Skeleton" && lock.has("subtype")) return small_body_named(lock["subtype"].text());
    }
  }
  for (const loader::Registration& each : contents.registrations) {
    if (each.kind != "projectile" && !each.fields.has("timeline")) continue;
    if (const SmallBody* body =
            thrown_with(each.kind == "projectile" ? each.fields : each.fields["timeline"], move.registration->id))
      return body;
  }
  return nullptr;
}

}  // namespace charpipe::validation
