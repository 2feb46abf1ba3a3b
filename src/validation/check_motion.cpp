#include "charpipe/validation/check_motion.hpp"

namespace charpipe::validation {
namespace {

void measure(const rig::Clip& clip, const motion::CheckOptions& options, const std::string& file,
             std::vector<MeasuredClip>& measured, Diagnostics& diagnostics) {
  if (clip.node_count() != rig::point::count)
    return diagnostics.note("motion.not-checked"_code, {file}, "this clip is not on the standard 67 points");
  std::vector<rig::Pose> poses(clip.sample_count());
  for (int i = 0; i < size_of(poses); ++i) poses[i] = clip.pose(i);
  motion::report_measures(measured.emplace_back(MeasuredClip{file, motion::measure_motion(poses, options)}).measures,
                          file, diagnostics);
}

}  // namespace

std::vector<MeasuredClip> check_motion(const CheckedMod& mod, Diagnostics& diagnostics) {
  const std::vector<loader::RegisteredMove> moves = mod.moves();
  std::vector<MeasuredClip> measured;
  for (const auto& [path, clip] : mod.clips) {
    const rig::Sidecar sidecar = mod.sidecar(path);
    motion::CheckOptions options{sidecar.ends_alike, sidecar.mid_frames};
    for (const loader::RegisteredMove& move : moves) {
      if (mod.clip_of(move) != &clip) continue;
      options.loops = options.loops || move.fields["looped"].boolean();
      const Strings labels = move.fields["core_templates"].texts();
      options.stays_down = options.stays_down || std::ranges::count(labels, "Loss") > 0;
      options.mid_frames = std::clamp(move.fields["mid_frames"].integer(0), 0, 1000);
    }
    measure(clip, options, mod.contents.tree.label(path), measured, diagnostics);
  }
  return measured;
}

std::vector<MeasuredClip> check_motion(const Strings& clip_files, bool loops, std::optional<int> mid_frames,
                                       Diagnostics& diagnostics) {
  std::vector<MeasuredClip> measured;
  for (const std::string& file : clip_files) {
    Diagnostics already_reported;
    attempt(already_reported, [&] {
      const rig::Sidecar sidecar = rig::read_sidecar(file);
      measure(rig::read_clip_file(file), {loops || sidecar.ends_alike, mid_frames.value_or(sidecar.mid_frames)}, file,
              measured, diagnostics);
    });
  }
  return measured;
}

}  // namespace charpipe::validation
