#include "character_options.hpp"

#include "charpipe/base/files.hpp"

namespace charpipe::cli {

std::vector<Option> character_options() {
  return {{"--armature", "NAME", "Which skeleton (default: the one that moves the most vertices)"},
          {"--character", "NAME", "Which of a pack's characters (default: the first)"},
          {"--mapping", "FILE", "JSON from role to bone name, for the roles that are not found or are wrong"},
          {"--exclude", "PATTERN", "Leave out meshes or materials; * and ? match anything", true},
          {"--include", "PATTERN", "Keep these even if --exclude or cleaning would drop them", true},
          {"--auto-rig", "", "Ignore the model's own skeleton, and rig it from its shape"},
          {"--joints", "FILE", "JSON from role to position, for the joints of a bare mesh that are misplaced"},
          {"--grow-cloth", "", "Give spring bones to a skirt, coat, cape or long hair that has none"},
          {"--proportions", "X",
           "own, game, or a share from 0 to 1 between them (default: auto, as far as the limbs need to be seen)"},
          {"--no-texture-alpha", "", "Keep the clear parts of hair cards and lace"}};
}

fit::CharacterOptions character_options_of(const Arguments& arguments) {
  fit::CharacterOptions options{.armature = arguments.text("--armature"),
                                .exclude = arguments.all("--exclude"),
                                .include = arguments.all("--include")};
  if (const std::string file = arguments.text("--mapping"); !file.empty())
    options.mapping = anatomy::parse_mapping(Json::parse(read_file(file, mebibyte), file), file);
  if (const std::string file = arguments.text("--joints"); !file.empty())
    options.joint_hints = anatomy::parse_joint_hints(Json::parse(read_file(file, mebibyte), file), file, "");
  options.auto_rig = arguments.has("--auto-rig");
  options.grow_cloth = arguments.has("--grow-cloth");
  options.texture_alpha = !arguments.has("--no-texture-alpha");
  options.character = arguments.text("--character");
  const std::string build = arguments.text("--proportions", "auto");
  options.proportions = build == "own" ? 0 : build == "game" ? 1 : parse_number(build);
  if (build != "auto" && !(options.proportions >= 0 && options.proportions <= 1))
    cannot_run("usage"_code, {},
               fmt::format("--proportions takes auto, own, game or a number from 0 to 1, not '{}'", build));
  return options;
}

}  // namespace charpipe::cli
