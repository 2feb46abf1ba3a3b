#include "charpipe/rig/files.hpp"
#include "export.hpp"

namespace charpipe::cli {
namespace {

std::string packed_for(const std::string& output, const std::string& xml) {
  return file_extension(output) == ".modelz" ? gzip(xml) : xml;
}

FileSet chosen_members(FileSet members, const Strings& patterns, const std::string& archive) {
  if (patterns.empty()) return members;
  FileSet chosen;
  for (const std::string& pattern : patterns) {
    Strings names;
    bool found = false;
    for (const auto& [path, bytes] : members) {
      if (!path.starts_with("models/") ||
          !(matches_glob(pattern, names.emplace_back(file_stem(path))) || matches_glob(pattern, file_name(path))))
        continue;
      chosen[path] = bytes;
      found = true;
    }
    if (!found)
      refuse("archive.model"_code, {archive}, fmt::format("the archive has no model '{}'", pattern),
             suggest(pattern, names));
  }
  return chosen;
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
    const std::string xml = source.empty() ? rig::standard_rig().xml : rig::read_model_file(source, report.diagnostics);
    rig::Model ignored;
    rig::read_document(ignored, xml, source, rig::Strictness::equipment, report.diagnostics);
    report.diagnostics.stop_on_errors();
    write_file(output, packed_for(output, xml));
  } else {
    const Strings patterns = arguments.has("--model") || !to_model ? arguments.all("--model") : Strings{"mdl_skeleton"};
    const FileSet members = chosen_members(rig::read_archive(read_file(archive), archive), patterns, archive);
    if (to_model && members.size() != 1)
      wrong_usage(fmt::format("{} models match, so --output must be a folder", members.size()));
    to_model ? write_file(output, packed_for(output, members.begin()->second)) : write_new_folder(output, members);
    if (!to_model) written.clear();
    for (const auto& member : to_model ? FileSet{} : members) written.push_back(join_path(output, member.first));
  }
  report.result = Json::object({{"output", output}, {"files", written}});
  report.say("Wrote {}{}", output, to_model ? "" : ": " + counted(written.size(), "file"));
}

}  // namespace charpipe::cli
