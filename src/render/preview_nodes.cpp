#include "charpipe/base/text.hpp"
#include "charpipe/render/preview.hpp"
#include "charpipe/rig/bake.hpp"

namespace charpipe::render {

std::string nodes_json(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics) {
  constexpr int most_positions = 4'000'000;
  Performance performance(show.model, show.acts.at(0), options.stills, skin::Depth::flat);
  const int count = std::min(performance.frame_count(), most_positions / size_of(show.model.nodes));
  if (count < performance.frame_count()) {
    diagnostics.warning("preview.shortened"_code, {},
                        fmt::format("only the first {} of {} frames are written", count, performance.frame_count()));
  }
  std::vector<rig::Pose> frames(count);
  for (int frame = 0; frame < count; ++frame)
    frames[frame] = options.facing_left ? skin::mirrored(performance.pose(frame)) : performance.pose(frame);
  Strings names;
  for (const rig::Node& node : show.model.nodes) names.push_back(node.name);
  return rig::write_frames_json(names, frames, performance.frames_per_second());
}

}  // namespace charpipe::render
