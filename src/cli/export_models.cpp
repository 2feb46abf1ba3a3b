#include "charpipe/convert/game_models.hpp"
#include "charpipe/rig/files.hpp"
#include "export.hpp"

namespace charpipe::cli {
namespace {

void write_model(const std::string& output, const std::string& xml, const Arguments& arguments) {
  const std::string bytes = file_extension(output) == ".modelz" ? gzip(xml) : xml;
  require_ours(output, arguments, [&](const std::string& content) { return content == bytes; });
  write_file(output, bytes);
}

}  // namespace

void export_models(const std::string& source, const std::string& output, const Arguments& arguments, Report& report) {
  const bool to_model = is_one_of(file_extension(output), ".xml .modelz");
  const std::string archive = rig::find_archive(source);
  Strings written{output};
  if (archive.empty()) {
    arguments.forbid("--model", "unless the source is the game's archive");
    if (!to_model)
      wrong_usage(
          "--output must end in .glb, .blend, .json, .bvh, .xml or .modelz, unless the source is the game's archive");
    write_model(output, convert::checked_model_xml(source, report.diagnostics), arguments);
  } else {
    const Strings patterns = arguments.has("--model") || !to_model ? arguments.all("--model") : Strings{"mdl_skeleton"};
    const FileSet members = convert::extract_models(archive, patterns);
    if (to_model && members.size() != 1)
      wrong_usage(fmt::format("{} models match, so --output must be a folder", members.size()));
    to_model ? write_model(output, members.begin()->second, arguments) : write_new_folder(output, members);
    if (!to_model) written.clear();
    for (const auto& member : to_model ? FileSet{} : members) written.push_back(join_path(output, member.first));
  }
  report.result = Json::object({{"output", output}, {"files", written}});
  report.say("Wrote {}{}", output, to_model ? "" : ": " + counted(written.size(), "file"));
}

}  // namespace charpipe::cli
