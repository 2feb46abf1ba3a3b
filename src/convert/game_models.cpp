#include "charpipe/convert/game_models.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/model_xml.hpp"

namespace charpipe::convert {

FileSet extract_models(const std::string& archive, const Strings& patterns) {
  FileSet members = rig::read_archive(read_file(archive), archive);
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

std::string checked_model_xml(const std::string& path, Diagnostics& diagnostics) {
  std::string xml = path.empty() ? rig::standard_rig().xml : rig::read_model_file(path, diagnostics);
  rig::Model ignored;
  rig::read_document(ignored, xml, path, rig::Strictness::equipment, diagnostics);
  diagnostics.stop_on_errors();
  return xml;
}

}  // namespace charpipe::convert
