#include "charpipe/rig/bake.hpp"

#include "charpipe/base/text.hpp"

namespace charpipe::rig {

Baker::Baker(const Model& body, double frames_per_second, std::string file)
    : body_(body),
      rate_(frames_per_second),
      file_(std::move(file)),
      blended_(body.body_node_count()),
      clip_(body.body_node_count()) {
  if (!(rate_ >= 1 && rate_ <= 240))
    refuse("bake.rate"_code, {file_, 0, "/fps"}, fmt::format("fps is {}, outside 1 to 240", rate_));
  clip_.reserve(std::min(most_clip_samples, most_clip_points / clip_.node_count()) + 1);
}

void Baker::require_within_limits(int samples) const {
  if (samples <= most_clip_samples && samples * clip_.node_count() <= most_clip_points) return;
  refuse("bake.length"_code, {file_, 0, "/frames"},
         fmt::format("at 60 fps the clip would pass the limit of {} samples or {} points", most_clip_samples,
                     most_clip_points));
}

void Baker::add(const Pose& sample) {
  const int index = source_count_++;
  if (source_count_ > most_clip_samples)
    refuse("bake.length"_code, {file_, 0, "/frames"},
           fmt::format("the source has more than {} frames", most_clip_samples));
  std::swap(previous_, current_);
  recompute_derived(body_, current_ = sample);
  for (int node = 0; node < size_of(current_); ++node) {
    if (largest_magnitude(current_[node]) <= largest_coordinate) continue;
    refuse("clip.range"_code, {file_, 0, fmt::format("/frames/{}", index)},
           fmt::format("{} is more than {} from the origin", body_.nodes[node].name, largest_coordinate));
  }
  while (source_position(clip_.sample_count()) < index) {
    require_within_limits(clip_.sample_count());
    const double share = source_position(clip_.sample_count()) - (index - 1);
    for (std::size_t node = 0; node < blended_.size(); ++node)
      blended_[node] = lerp(previous_[node], current_[node], share);
    clip_.add(blended_);
  }
}

Clip Baker::finish() {
  // The default rounding mode takes an exact half to the even integer, as the game's baker does.
  const int samples = static_cast<int>(std::nearbyint((source_count_ - 1) * ticks_per_second / rate_)) + 1;
  if (source_count_ < 2 || samples < 2) {
    refuse("bake.length"_code, {file_, 0, "/frames"},
           fmt::format("{} at {} fps is too short: a clip needs two samples at 60 fps", counted(source_count_, "frame"),
                       rate_));
  }
  require_within_limits(samples);
  for (Vec3& position : current_) position = lerp(position, position, 0);  // As the game's baker: -0 becomes 0.
  while (clip_.sample_count() < samples) clip_.add(current_);
  return std::move(clip_);
}

}  // namespace charpipe::rig
