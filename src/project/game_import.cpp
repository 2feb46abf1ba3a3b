#include "charpipe/project/game_import.hpp"

#include "charpipe/motion/library.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "hidden_folders.hpp"
#include "parts.hpp"

namespace charpipe::project {
namespace {

/// A clip that cannot be shown is no reason to refuse the fighter.
std::vector<rig::Pose> poses_of(const std::vector<ShownSample>& shown, Diagnostics& diagnostics) {
  constexpr std::array stand_ins{"guard", "front kick", "handstand"};
  std::vector<rig::Pose> poses;
  for (int i = 0; i < size_of(stand_ins); ++i) {
    poses.push_back(motion::stock_pose(stand_ins[i]));
    Diagnostics unreadable;
    if (i >= size_of(shown)) continue;
    attempt(unreadable, [&] {
      const rig::Clip clip = rig::read_clip_file(shown[i].clip_file);
      if (clip.node_count() != rig::point::count)
        refuse("clip.node-count"_code, {shown[i].clip_file}, "the clip is for another body");
      poses.back() = rig::recentred(clip.pose(std::clamp(shown[i].sample, 0, clip.sample_count() - 1)));
    });
    for (Diagnostic fault : unreadable.all()) {
      fault.severity = Severity::warning;
      diagnostics.add(std::move(fault));
    }
  }
  return poses;
}

}  // namespace

Built import_for_game(Recipe recipe, const std::string& folder, const std::vector<ShownSample>& shown,
                      const source::LoadOptions& load, Diagnostics& diagnostics) {
  // The game removes folders of this name after a cancelled import.
  NewMod made{poses_of(shown, diagnostics), ".imported-character-"};
  if (!recipe.rig.empty() && rig::is_standard_skeleton(load_game(recipe, diagnostics).skeleton.model))
    recipe.rig.clear();
  made.keeps_rig = !recipe.rig.empty();
  hide_folder_of(recipe.source, folder, recipe, diagnostics);
  return import_as(made, std::move(recipe), folder, load, diagnostics);
}

}  // namespace charpipe::project
