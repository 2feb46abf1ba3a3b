#include "charpipe/base/text.hpp"
#include "charpipe/render/preview.hpp"
#include "charpipe/rig/bake.hpp"

namespace charpipe::render {

std::string nodes_json(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics) {
  constexpr int most_positions = 4'000'000;
  Performance performance(show, show.acts.at(0), options.stills, skin::Depth::flat);
  const int count = std::min(performance.frame_count(), most_positions / show.node_count());
  if (count < performance.frame_count()) {
    diagnostics.warning("preview.shortened"_code, {},
                        fmt::format("only the first {} of {} frames are written", count, performance.frame_count()));
  }
  std::vector<rig::Pose> frames(count);
  for (int frame = 0; frame < count; ++frame)
    frames[frame] = options.facing_left ? skin::mirrored(performance.pose(frame)) : performance.pose(frame);
  Strings names;
  for (const rig::Node& node : show.model.nodes) names.push_back(node.name);
  for (int i = 0; show.opponent && i < size_of(show.opponent->nodes); ++i)
    names.push_back("opponent:" + show.opponent->nodes[i].name);
  return rig::write_frames_json(names, frames, performance.frames_per_second());
}

}  // namespace charpipe::render
