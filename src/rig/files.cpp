#include "charpipe/rig/files.hpp"

#include "charpipe/base/text.hpp"

namespace charpipe::rig {
namespace {

std::string find_below(const std::string& folder, std::string_view lower_case_name) {
  for (const FileEntry& entry : list_files(folder)) {
    if (lower(file_name(entry.path)) == lower_case_name) return join_path(folder, entry.path);
  }
  return {};
}

std::string decode_model(std::string bytes, const std::string& path, Diagnostics& diagnostics) {
  std::string xml = unpack_model(std::move(bytes), path);
  const bool is_utf16 = xml.starts_with("\xFF\xFE") || xml.starts_with("\xFE\xFF");
  if (!is_utf16 && !xml.starts_with(byte_order_mark)) return xml;
  diagnostics.warning(
      "text.byte-order-mark"_code, {path, 1},
      "charpipe reads this file, but inside a mod the game would not: it starts with a byte order mark");
  return is_utf16 ? decode_text(std::move(xml)) : xml.substr(byte_order_mark.size());
}

Rig load_from_archive(const std::string& path, Diagnostics& diagnostics, Equipment* out_equipment) {
  const FileSet members = read_archive(read_file(path), path);
  const auto skeleton = std::find_if(members.begin(), members.end(),
                                     [](const auto& member) { return lower(member.first) == skeleton_member; });
  if (skeleton == members.end())
    refuse("archive.no-skeleton"_code, {path}, fmt::format("the archive has no {}", skeleton_member));
  Rig rig{{}, decode_text(skeleton->second), sha256(skeleton->second)};
  read_document(rig.model, rig.xml, join_path(path, skeleton->first), Strictness::equipment, diagnostics);
  if (rig.model.nodes.empty())
    refuse("archive.no-skeleton"_code, {path}, fmt::format("the archive's {} has no nodes", skeleton_member));
  if (out_equipment != nullptr) *out_equipment = measure_equipment(members);
  return rig;
}

}  // namespace

std::string read_model_file(const std::string& path, Diagnostics& diagnostics) {
  return decode_model(read_file(path, largest_model_bytes), path, diagnostics);
}
Clip read_clip_file(const std::string& path) { return Clip::decode(read_file(path, largest_clip_bytes), path); }

Json read_sidecar_of(const std::string& clip_path) {
  const std::string path = sidecar_path(clip_path);
  return path_exists(path) ? Json::parse(read_file(path, mebibyte), path) : Json();
}

std::string find_archive(const std::string& path) {
  if (is_folder(path)) return find_below(path, "models.tar.lz4");
  return is_archive_path(path) ? path : "";
}

Rig load_rig(const std::string& path, Diagnostics& diagnostics, Equipment* out_equipment) {
  if (path.empty()) return standard_rig();
  if (const std::string archive = find_archive(path); !archive.empty())
    return load_from_archive(archive, diagnostics, out_equipment);
  const std::string file = is_folder(path) ? find_below(path, "mdl_skeleton.xml") : path;
  if (file.empty())
    cannot_run("file.missing"_code, {path}, "there is no MODELS.tar.lz4 or mdl_skeleton.xml in this folder",
               "name the game's folder, or leave --rig out to use the built-in skeleton");
  const std::string bytes = read_file(file, largest_model_bytes);
  Rig rig{{}, decode_model(bytes, file, diagnostics), sha256(bytes)};
  if (file_extension(file) == ".modelz") rig.unpacked_sha256 = sha256(rig.xml);
  read_document(rig.model, rig.xml, file, Strictness::authored, diagnostics);
  return rig;
}

}  // namespace charpipe::rig
