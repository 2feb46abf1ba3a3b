#include "character_options.hpp"

#include "charpipe/base/files.hpp"

namespace charpipe::cli {

std::vector<Option> character_options() {
  return {{"--armature", "NAME", "Which skeleton (default: the one that moves the most vertices)"},
          {"--mapping", "FILE", "JSON from role to bone name, for the roles that are not found or are wrong"},
          {"--exclude", "PATTERN", "Leave out meshes or materials; * and ? match anything", true},
          {"--include", "PATTERN", "Keep these even if --exclude or cleaning would drop them", true},
          {"--auto-rig", "", "Ignore the model's own skeleton, and rig it from its shape"},
          {"--joints", "FILE", "JSON from role to position, for the joints of a bare mesh that are misplaced"},
          {"--grow-cloth", "", "Give spring bones to a skirt, coat, cape or long hair that has none"}};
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
  return options;
}

}  // namespace charpipe::cli
