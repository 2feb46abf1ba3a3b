// Choosing which frames become keys, and which parameters each key names. Every choice is tried on the real reader.
#include <bitset>
#include <map>

#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/keys.hpp"
#include "charpipe/rig/clip.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "keys_values.hpp"

namespace charpipe::motion {
namespace {

struct Column {
  Part part;
  Field field;
};

/// In the order in which a key shows them.
std::vector<Column> columns_for(const KeyingOptions& options) {
  using enum Field;
  std::vector<Column> columns{{Part::pelvis, offset}};
  const auto add = [&](Part part, std::initializer_list<Field> fields) {
    for (const Field field : fields) columns.push_back({part, field});
  };
  for (const Part part : {Part::pelvis, Part::chest, Part::head}) add(part, {turn, bow, lean});
  for (const int s : rig::sides) {
    options.aims[s] ? add(part_of({false, s}), {offset, bend, aim, turn, twist})
                    : add(part_of({false, s}), {offset, bend, twist, open});
  }
  for (const int s : rig::sides) add(part_of({true, s}), {offset, bend, turn, heel});
  return columns;
}

Json forward_up_left(Vec3 v, int decimals) {
  return Json::array({rounded(v.x, decimals) + 0.0, rounded(v.y, decimals) + 0.0, rounded(-v.z, decimals) + 0.0});
}

/// Centimetres, whole degrees and tenths.
Json written_value(const Snapshot& snapshot, Column column) {
  const Vec3 value = snapshot.of(column.part, column.field);
  const FieldInfo& info = field_infos()[static_cast<int>(column.field)];
  if (column.field == Field::bend)
    return forward_up_left(unit(snapshot.bends[static_cast<int>(column.part) - static_cast<int>(Part::left_hand)]), 1);
  if (info.is_vector()) return forward_up_left(value * rig::metres_per_unit, 2);
  return (info.unit == FieldInfo::Unit::degrees ? std::round(degrees(value.x)) : rounded(value.x, 1)) + 0.0;
}

class KeyChooser {
 public:
  KeyChooser(std::span<const rig::Pose> poses, const KeyingOptions& options)
      : options_(options),
        columns_(columns_for(options)),
        snapshots_(snapshots_of(poses, options)),
        last_(size_of(poses) - 1),
        is_in_stance_{stands_in(poses.front(), options.stance), stands_in(poses.back(), options.stance)} {
    Plan every_frame;
    for (int frame = 0; frame <= last_; ++frame) every_frame[frame].set();
    const KeyedMove exact = read(every_frame);
    for (int frame = 0; frame <= last_; ++frame)
      best_points_.push_back(to_points(best_.emplace_back(exact.at(key_seconds(frame)))));
  }

  Json choose() {
    for (const int frame : options_.blow_frames) plan_[frame].set();
    plan_[0].set();
    plan_[last_].set();
    for (Fault fault = worst(plan_, 0, last_); fault.share > 1; fault = worst(plan_, 0, last_))
      plan_[fault.frame].set();
    while (drop_keys() || merge_keys()) continue;
    drop_values();
    return written(plan_);
  }

 private:
  /// The columns that each keyed frame names.
  using Plan = std::map<int, std::bitset<32>>;
  struct Fault {
    double share = 0;  ///< Of what is allowed.
    int frame = 0;
  };

  bool is_blow(int frame) const { return std::ranges::count(options_.blow_frames, frame) > 0; }
  bool is_fixed(int frame) const { return frame == 0 || frame == last_ || is_blow(frame); }

  Json written(const Plan& plan) const {
    Json keys = Json::array();
    for (const auto& [frame, named] : plan) {
      Json key = Json::object({{"time", key_seconds(frame)}});
      if (is_blow(frame)) key.set("note", "the blow");
      const bool is_at_rest = (frame == 0 && is_in_stance_[0]) || (frame == last_ && is_in_stance_[1]);
      for (int i = 0; i < size_of(columns_); ++i) {
        if (!named[i] || (is_at_rest && columns_[i].field == Field::bend)) continue;
        const std::string_view name = part_names[static_cast<int>(columns_[i].part)];
        Json part = key[name];
        part.set(field_infos()[static_cast<int>(columns_[i].field)].name,
                 written_value(snapshots_[frame], columns_[i]));
        key.set(name, std::move(part));
      }
      if (key.size() > 1 || (frame == last_ && keys.size() == 0)) keys.push(std::move(key));
    }
    return Json::object({{"version", 1}, {"end", key_seconds(last_)}, {"keys", std::move(keys)}});
  }
  KeyedMove read(const Plan& plan) const { return {written(plan), "", 1, options_.stance}; }

  double share_at(const KeyedMove& move, int frame) const {
    // Any more, and the clean-up takes a planted foot for one that steps, or an end for one that needs a blend.
    constexpr double planted_units = 0.1, end_units = 0.1, weapon_units = 60;
    const Posture posture = move.at(key_seconds(frame));
    const rig::Pose pose = to_points(posture), &best = best_points_[frame];
    const bool is_end = frame == 0 || frame == last_;
    const double allowed = is_end ? end_units : options_.tolerance_units / (is_blow(frame) ? 3 : 1);
    double share = 0;
    for (const int point : compared_points()) share = std::max(share, distance(pose[point], best[point]) / allowed);
    for (int point = 0; is_end && point < rig::point::count; ++point)
      share = std::max(share, distance(pose[point], best[point]) / allowed);
    for (const int s : rig::sides) {
      if (!is_end && snapshots_[frame - 1].planted[s] && snapshots_[frame].planted[s] &&
          snapshots_[frame + 1].planted[s])
        share =
            std::max(share, distance(ball_of(posture.legs[s], s), ball_of(best_[frame].legs[s], s)) / planted_units);
      if (!options_.aims[s]) continue;
      const Mat3 &axes = posture.arms[s].axes, &wanted = best_[frame].arms[s].axes;
      share =
          std::max(share, weapon_units * std::max(distance(axes.a, wanted.a), distance(axes.b, wanted.b)) / allowed);
    }
    return share;
  }

  /// A frame whose key names everything is as good as it can be. The search ends at a share over `enough`.
  Fault worst(const Plan& plan, int from, int to, double enough = HUGE_VAL) const {
    const KeyedMove move = read(plan);
    Fault fault;
    for (int frame = from; frame <= to && fault.share <= enough; ++frame) {
      if (const auto key = plan.find(frame); key != plan.end() && key->second.all()) continue;
      if (const double share = share_at(move, frame); share > fault.share) fault = {share, frame};
    }
    return fault;
  }

  /// Takes the plan if it holds. It differs only between these frames, which moves a curve for two keys either way.
  bool adopt(const Plan& plan, int first, int last, std::bitset<32> changed = ~std::bitset<32>()) {
    std::vector<int> frames{0, 0};
    for (const auto& [frame, named] : plan) {
      if ((named & changed).any()) frames.push_back(frame);
    }
    frames.insert(frames.end(), {last_, last_});
    const auto before = std::lower_bound(frames.begin() + 2, frames.end() - 2, first),
               after = std::upper_bound(frames.begin() + 2, frames.end() - 2, last);
    if (worst(plan, *(before - 2), *(after + 1), 1).share > 1) return false;
    plan_ = plan;
    return true;
  }

  std::vector<int> keyed_frames() const {
    std::vector<int> frames;
    for (const auto& key : plan_) frames.push_back(key.first);
    return frames;
  }

  bool drop_keys() {
    const std::size_t before = plan_.size();
    for (const int frame : keyed_frames()) {
      Plan plan = plan_;
      plan.erase(frame);
      if (!is_fixed(frame)) adopt(plan, frame, frame);
    }
    return plan_.size() < before;
  }

  /// One key between two may do for both.
  bool merge_keys() {
    constexpr int most_tries = 6;
    const std::size_t before = plan_.size();
    const std::vector<int> frames = keyed_frames();
    for (int i = 1; i < size_of(frames); ++i) {
      const int first = frames[i - 1], last = frames[i];
      if (is_fixed(first) || is_fixed(last) || !plan_.contains(first)) continue;
      for (int frame = first + 1; frame < last; frame += 1 + (last - first) / most_tries) {
        Plan plan = plan_;
        plan.erase(first);
        plan.erase(last);
        plan[frame].set();
        if (adopt(plan, first, last)) break;
      }
    }
    return plan_.size() < before;
  }

  /// Whole parameters go first, and the limbs' before the trunk's, on which they all hang.
  void drop_values() {
    for (const bool whole : {true, false}) {
      for (int column = size_of(columns_) - 1; column >= 0; --column) {
        const auto changed = std::bitset<32>().set(column);
        for (const int frame : whole ? std::vector{0} : keyed_frames()) {
          Plan plan = plan_;
          for (auto& [at, named] : plan) named[column] = named[column] && !whole && at != frame;
          if (plan != plan_) adopt(plan, frame, whole ? last_ : frame, changed);
        }
      }
    }
  }

  const KeyingOptions& options_;
  std::vector<Column> columns_;
  std::vector<Snapshot> snapshots_;
  int last_;
  std::array<bool, 2> is_in_stance_;
  std::vector<Posture> best_;  ///< What a key on every frame gives.
  std::vector<rig::Pose> best_points_;
  Plan plan_;
};

}  // namespace

std::span<const int> compared_points() {
  using namespace rig::point;
  static constexpr std::array points{top,      head_front, neck,     pivot,    shoulder[0], shoulder[1],
                                     elbow[0], elbow[1],   wrist[0], wrist[1], knuckles[0], knuckles[1],
                                     hip[0],   hip[1],     knee[0],  knee[1],  ankle[0],    ankle[1],
                                     heel[0],  heel[1],    toe[0],   toe[1]};
  return points;
}

Json keys_for(std::span<const rig::Pose> poses, const KeyingOptions& options) {
  return KeyChooser(poses, options).choose();
}

}  // namespace charpipe::motion
