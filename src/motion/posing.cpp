#include "charpipe/motion/posing.hpp"

#include "channels.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

Json place_in_metres(Vec3 units) {
  const Vec3 metres = units * rig::metres_per_unit;
  return Json::array({rounded(metres.x, 3) + 0.0, rounded(metres.y, 3) + 0.0, rounded(-metres.z, 3) + 0.0});
}

class Dragger {
 public:
  Dragger(const Json& move, const std::string& file, const Posture& stance, const Drag& drag)
      : move_(move), file_(file), stance_(stance), drag_(drag), handle_(handle_of(drag.part)) {}

  Json solve() const {
    const Vec3 target{drag_.x, drag_.y, points_of(move_)[handle_].z};
    if (drag_.part == "head") return bowed(rig::point::head, target);
    if (drag_.part == "chest") return bowed(rig::point::stomach, target);
    const Channels channels = read_channels(move_, file_, 1);
    const Vec3 root = channels.of(Part::root, Field::offset)(drag_.seconds);
    // A foot that is let go this near the floor is planted on it.
    constexpr double planted_within = 8;
    const bool is_foot = drag_.part.ends_with("_foot");
    const bool is_planted = is_foot && target.y - root.y < to_points(stance_)[handle_].y + planted_within;
    if (drag_.part != "pelvis" && !is_planted) return with("at", place_in_metres(target - root));
    Vec3 offset = target - handle_target(with("offset", place_in_metres({})));
    if (is_planted) offset.y = 0;
    return with("offset", place_in_metres(offset));
  }

 private:
  Posture posture_of(const Json& move) const { return KeyedMove(move, file_, 1, stance_).at(drag_.seconds); }
  rig::Pose points_of(const Json& move) const { return to_points(posture_of(move)); }

  /// Where the pelvis or an ankle is told to be, even if the leg does not reach.
  Vec3 handle_target(const Json& move) const {
    const Posture posture = posture_of(move);
    return drag_.part == "pelvis" ? posture.pivot
                                  : posture.legs[drag_.part == "left_foot" ? rig::left : rig::right].end;
  }

  Json bowed(int joint, Vec3 target) const {
    constexpr double most_degrees = 100, probe_degrees = 2;
    const auto error_at = [&](double bow) {
      const rig::Pose points = points_of(with("bow", bow));
      const Vec3 now = points[handle_] - points[joint], wanted = target - points[joint];
      return degrees(signed_angle({now.x, now.y, 0}, {wanted.x, wanted.y, 0}, z_axis));
    };
    double bow = 0;
    for (int pass = 0; pass < 6; ++pass) {
      const double error = error_at(bow), slope = (error_at(bow + probe_degrees) - error) / probe_degrees;
      if (std::abs(slope) < 0.05) break;
      bow = std::clamp(bow - error / slope, -most_degrees, most_degrees);
    }
    return with("bow", rounded(bow, 1) + 0.0);
  }

  /// A limb has only one kind of place in a key.
  Json with(std::string_view field, Json value) const {
    constexpr double same_time = 0.005;
    std::vector<Json> keys = move_["keys"].items();
    auto key =
        std::ranges::find_if(keys, [&](const Json& each) { return each["time"].number() > drag_.seconds - same_time; });
    if (key == keys.end() || (*key)["time"].number() > drag_.seconds + same_time)
      key = keys.insert(key, Json::object({{"time", rounded(drag_.seconds, 3)}}));
    Json part = Json::object();
    for (const std::string& name : (*key)[drag_.part].keys()) {
      if (name == field || field == "bow" || !is_one_of(name, "offset at body"))
        part.set(name, (*key)[drag_.part][name]);
    }
    part.set(field, std::move(value));
    key->set(drag_.part, std::move(part));
    Json move = move_;
    move.set("keys", Json::array(std::move(keys)));
    return move;
  }

  const Json& move_;
  const std::string& file_;
  const Posture& stance_;
  const Drag& drag_;
  int handle_;
};

std::string on_one_line(const Json& json) {
  if (json.size() == 0) return json.dump();
  Strings pieces;
  for (int i = 0; i < json.size(); ++i)
    pieces.push_back((json.is_object() ? Json(json.keys()[i]).dump() + ": " : "") + on_one_line(json[i]));
  return json.is_object() ? "{ " + join(pieces) + " }" : "[" + join(pieces) + "]";
}

/// An object that is too long for one line has its members on as few as they fit.
std::string wrapped(const Json& json, std::size_t first_column, std::size_t indent) {
  constexpr std::size_t widest = 116;
  if (!json.is_object() || first_column + on_one_line(json).size() <= widest) return on_one_line(json);
  std::string text = "{";
  std::size_t column = first_column + 1;
  for (int i = 0; i < json.size(); ++i) {
    const std::string member =
        fmt::format(" {}: {}{}", Json(json.keys()[i]).dump(), on_one_line(json[i]), i + 1 < json.size() ? "," : " }");
    // A key's time stands alone, where the eye finds it.
    const bool follows_the_time = i > 0 && json[i].is_object() && is_one_of(json.keys()[i - 1], "time note");
    if (i > 0 && (follows_the_time || column + member.size() > widest)) {
      text += '\n';
      text.append(column = indent - 1, ' ');
    }
    text += member;
    column += member.size();
  }
  return text;
}

}  // namespace

int handle_of(std::string_view part) {
  using namespace rig::point;
  constexpr std::array handles{pivot, neck, top, wrist[0], wrist[1], ankle[0], ankle[1]};
  const auto names = words(draggable_parts);
  const auto found = std::ranges::find(names, part);
  if (found == names.end())
    refuse("json.value"_code, {}, fmt::format("'{}' cannot be dragged", part),
           fmt::format("drag one of {}", draggable_parts));
  return handles[found - names.begin()];
}

Json with_drag(const Json& move, const std::string& file, const Posture& stance, const Drag& drag) {
  if (move.has("over"))
    refuse("move.settings"_code, {file}, "keys that lie over a take cannot be dragged", "type their values instead");
  return Dragger(move, file, stance, drag).solve();
}

std::string keyed_move_text(const Json& move) {
  Strings members;
  for (const std::string& name : move.keys()) {
    Strings rows;
    for (const Json& row : move[name].items()) rows.push_back("    " + wrapped(row, 4, 6));
    const bool is_listed = is_one_of(name, "keys effects") && !rows.empty();
    members.push_back(
        fmt::format("  {}: {}", Json(name).dump(),
                    is_listed ? "[\n" + join(rows, ",\n") + "\n  ]" : wrapped(move[name], name.size() + 6, 4)));
  }
  return "{\n" + join(members, ",\n") + "\n}\n";
}

}  // namespace charpipe::motion
