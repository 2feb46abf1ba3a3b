#include "character_options.hpp"

#include "charpipe/base/files.hpp"

namespace charpipe::cli {

std::vector<Option> character_options() {
  return {{"--armature", "NAME", "Which skeleton (default: the one that moves the most vertices)"},
          {"--mapping", "FILE", "JSON from role to bone name, for the roles that are not found or are wrong"},
          {"--exclude", "PATTERN", "Leave out meshes or materials; * and ? match anything", true},
          {"--include", "PATTERN", "Keep these even if --exclude or cleaning would drop them", true}};
}

fit::CharacterOptions character_options_of(const Arguments& arguments) {
  fit::CharacterOptions options{.armature = arguments.text("--armature"),
                                .exclude = arguments.all("--exclude"),
                                .include = arguments.all("--include")};
  if (const std::string file = arguments.text("--mapping"); !file.empty())
    options.mapping = anatomy::parse_mapping(Json::parse(read_file(file, mebibyte), file), file);
  return options;
}

}  // namespace charpipe::cli
