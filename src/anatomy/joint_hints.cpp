#include "charpipe/anatomy/bare.hpp"

namespace charpipe::anatomy {

JointHints parse_joint_hints(const Json& json, const std::string& file, const std::string& path) {
  std::string known = "up forward";
  for (int index = role::head; index < role::count; ++index) known += " " + role_name(index);
  for (const std::string& key : json.keys()) {
    if (!is_one_of(key.substr(key.find('_') + 1), "shoulder elbow wrist hip knee ankle")) continue;
    refuse("json.key"_code, {file, 0, fmt::format("{}/{}", path, key)}, fmt::format("unknown key '{}'", key),
           "a joint goes by the bone that starts there: upper_arm, forearm, hand, thigh, shin or foot");
  }
  require_known_keys(json, known, file, path);
  const auto vector = [&](const std::string& key, bool is_direction) -> std::optional<Vec3> {
    if (!json.has(key)) return std::nullopt;
    const Vec3 value{json[key][0].number(NAN), json[key][1].number(NAN), json[key][2].number(NAN)};
    if (!json[key].is_array() || json[key].size() != 3 || !std::isfinite(length(value)) ||
        (is_direction && length(value) < 1e-3))
      refuse("json.value"_code, {file, 0, path + "/" + key},
             is_direction ? "expected a direction, such as [0, 1, 0]" : "expected [x, y, z]");
    return value;
  };
  JointHints hints{vector("up", true), vector("forward", true)};
  constexpr double right_angle_cosine = 0.25;
  if (hints.up && hints.forward && std::abs(dot(unit(*hints.up), unit(*hints.forward))) > right_angle_cosine)
    refuse("json.value"_code, {file, 0, path + "/forward"}, "expected a direction at right angles to up");
  for (int index = role::head; index < role::count; ++index) {
    if (const auto at = vector(role_name(index), false)) hints.joints[index] = *at;
  }
  return hints;
}

Json to_json(const JointHints& hints) {
  Json json = Json::object();
  const auto set = [&](const std::string& key, Vec3 value) { json.set(key, Json::array({value.x, value.y, value.z})); };
  if (hints.up) set("up", *hints.up);
  if (hints.forward) set("forward", *hints.forward);
  for (const auto& [index, at] : hints.joints) set(role_name(index), at);
  return json;
}

}  // namespace charpipe::anatomy
