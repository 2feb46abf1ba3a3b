#include "charpipe/motion/keys.hpp"

#include "channels.hpp"
#include "charpipe/motion/signal.hpp"
#include "cut.hpp"
#include "lying.hpp"

namespace charpipe::motion {
namespace {

using Swivels = std::array<Channel, 4>;

/// A direction could pass along the limb between two keys and flip the joint, so each is turned into an angle about
/// the limb, and the angles are what is eased.
template <class Base>
Swivels swivels_over(const Base& base_at, const Channels& channels) {
  Swivels swivels;
  for (int i = 0; i < size_of(all_limbs); ++i) {
    const Limb limb = all_limbs[i];
    std::vector<TimedValue> keys = channels.bends[static_cast<int>(part_of(limb))];
    for (TimedValue& key : keys) {
      const Posture natural = pose_over(base_at(key.seconds), channels, {}, key.seconds);
      key.value =
          x_axis * signed_angle(limb.in(natural).bend, key.value, unit(limb.in(natural).end - limb.root_in(natural)));
    }
    if (!keys.empty()) swivels[i].add(from_and_to_rest(keys, channels));
  }
  return swivels;
}

class Performer {
 public:
  Performer(const Channels& channels, Swivels swivels, const Flesh* flesh)
      : channels_(channels), swivels_(std::move(swivels)) {
    if (flesh != nullptr) underside_.emplace(*flesh);
  }

  Posture pose(const Posture& base, double seconds) {
    Posture posture = pose_over(base, channels_, swivels_, seconds);
    const double lying = std::clamp(channels_.of(Part::pelvis, Field::lying)(seconds).x, 0.0, 1.0);
    if (underside_) underside_->rest(posture, lying, channels_.of(Part::pelvis, Field::lift)(seconds).x);
    return posture;
  }

 private:
  const Channels& channels_;
  Swivels swivels_;
  std::optional<Underside> underside_;
};

}  // namespace

struct KeyedMove::Data {
  Channels channels;
  Swivels over_stance;
  Posture stance;
};

KeyedMove::KeyedMove(const Json& json, const std::string& file, double power, const Posture& stance) {
  Channels channels = read_channels(json, file, power);
  Swivels swivels = swivels_over([&](double) { return stance; }, channels);
  data_ = std::make_shared<Data>(Data{std::move(channels), std::move(swivels), stance});
}

bool KeyedMove::has_power() const { return data_->channels.has_power; }
bool KeyedMove::lies_down() const { return !data_->channels.of(Part::pelvis, Field::lying).is_empty(); }
double KeyedMove::end_seconds() const { return data_->channels.end_seconds; }

Posture KeyedMove::at(double seconds) const {
  return pose_over(data_->stance, data_->channels, data_->over_stance, seconds);
}

Take KeyedMove::perform(const Flesh* flesh) const {
  const Channels& channels = data_->channels;
  const double seconds = channels.end_seconds - channels.start_seconds, steps = std::round(120 * seconds);
  Performer performer(channels, data_->over_stance, flesh);
  std::vector<Posture> postures;
  for (int i = 0; i <= steps; ++i)
    postures.push_back(
        performer.pose(data_->stance, std::lerp(channels.start_seconds, channels.end_seconds, i / steps)));
  Take take = native_take(std::move(postures), 120, Take::Origin::keys);
  take.start_seconds = channels.start_seconds;
  take.end_seconds = channels.end_seconds;
  return take;
}

Take KeyedMove::lay_over(Take take, const Flesh* flesh) const {
  const Channels& channels = data_->channels;
  if (channels.start_seconds >= take.end_seconds || channels.end_seconds <= take.start_seconds) {
    refuse("move.cut"_code, {},
           fmt::format("the keys run from {:.2f} to {:.2f} s, but the take under them from {:.2f} to {:.2f} s",
                       channels.start_seconds, channels.end_seconds, take.start_seconds, take.end_seconds));
  }
  const bool is_capture = take.origin == Take::Origin::capture;
  const Mat3 to_take =
      rotation(y_axis, is_capture ? facing_of(take, {channels.start_seconds, channels.end_seconds}) : 0);
  const Vec3 origin = level(take.at(channels.start_seconds).pivot);
  const auto in_arena = [&](Posture posture) {
    move_by(posture, -origin);
    return turned(posture, transpose(to_take));
  };
  Performer performer(channels, swivels_over([&](double seconds) { return in_arena(take.at(seconds)); }, channels),
                      flesh);
  for (int i = take.index_at(channels.start_seconds); i < take.count(); ++i) {
    Posture posture = turned(performer.pose(in_arena(take.postures[i]), take.seconds_of(i)), to_take);
    move_by(posture, origin);
    for (const int s : rig::sides) take.source_ankles[i][s] += posture.legs[s].end - take.postures[i].legs[s].end;
    take.postures[i] = posture;
  }
  take.keyed_seconds = {channels.start_seconds, channels.end_seconds};
  return take;
}

bool is_keyed_move(const Json& json) {
  return json.is_object() && !json.has("frames") && !json.has("names") && !json.has("fps");
}

}  // namespace charpipe::motion
