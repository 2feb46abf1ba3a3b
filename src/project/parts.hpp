// The costly parts of a mod, its character and each move, which are made only when what they come from changes.
#pragma once

#include "charpipe/base/scratch_folder.hpp"
#include "charpipe/project/build.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::project {

struct Part {
  FileSet files;
  Strings inputs;
};

/// What can differ about a new mod without being in its recipe.
struct NewMod {
  std::vector<rig::Pose> strip_poses;  ///< With these, preview.png is one row of squares and not a sheet.
  std::string_view stage_prefix = scratch_prefix;
  bool keeps_rig = false;  ///< The mod gets a copy of the recipe's rig, and the recipe names that.
};

Built import_as(const NewMod& kind, Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                Diagnostics& diagnostics);

/// A file counts as what it held when it was first seen, so one that is saved during a build is not taken as built.
class Fingerprints {
 public:
  void note(const std::string& path, std::string_view bytes);
  const std::string& digest_of(const std::string& path);
  /// A digest of this charpipe, a part's settings and the contents of its inputs, wherever they are. Empty if an input
  /// is missing.
  std::string of(const Json& settings, const Strings& inputs);

 private:
  void note_file(const std::string& path);

  struct Seen {
    std::string digest;
    std::string text_digest;  ///< With LF line ends, since a checkout on Windows changes those.
  };
  std::map<std::string, Seen> by_path_;
};

/// Refuses a rig that the game's moves would not drive.
validation::Game load_game(const Recipe& recipe, Diagnostics& diagnostics);
/// The skeleton as the mod's body file has it, which is what the sidecars of its clips must match.
rig::Rig body_of(const validation::Game& game);

/// Gives a recipe that has no title one. `out_report` is import.json without the clips.
Part make_character_part(Recipe& recipe, const validation::Game& game, source::LoadOptions load, const NewMod& kind,
                         Fingerprints& fingerprints, Json& out_report, Diagnostics& diagnostics);
std::string default_title(const Recipe& recipe, const std::string& declared_title);

}  // namespace charpipe::project
