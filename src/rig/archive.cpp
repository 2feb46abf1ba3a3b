#include "charpipe/rig/archive.hpp"

#include <charconv>

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/model_xml.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::rig {
namespace {

constexpr std::size_t block_size = 512;

std::string_view field(std::string_view header, std::size_t offset, std::size_t size) {
  const std::string_view text = header.substr(offset, size);
  return text.substr(0, text.find('\0'));
}

std::optional<std::size_t> octal(std::string_view text) {
  text = trim(text);
  std::size_t value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value, 8);
  return result.ec == std::errc{} && result.ptr == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

bool checksum_holds(std::string_view header) {
  std::size_t sum = 0;
  for (std::size_t i = 0; i < block_size; ++i) sum += i >= 148 && i < 156 ? ' ' : static_cast<unsigned char>(header[i]);
  return octal(field(header, 148, 8)) == sum;
}

std::string member_path(std::string_view header) {
  const std::string_view prefix = field(header, 257, 6) == "ustar" ? field(header, 345, 155) : "";
  std::string path = replace_all(fmt::format("{}/{}", prefix, field(header, 0, 100)), "\\", "/");
  return path.erase(0, path.find_first_not_of('/'));
}

bool is_safe(std::string_view path) {
  const auto parts = split(path, '/');
  return !contains(path, ":") && find_invalid_utf8(path) == std::string_view::npos &&
         std::none_of(parts.begin(), parts.end(),
                      [](std::string_view part) { return part.empty() || part == "." || part == ".."; });
}

/// 0 for a weapon, 1 for armor, 2 for a helmet; -1 for any other model.
int equipment_slot(const std::string& path) {
  const std::string name = lower(path);
  if (!name.starts_with("models/") || !name.ends_with(".xml")) return -1;
  if (contains(name, "_weapon")) return 0;
  if (contains(name, "_armor") || contains(name, "mdl_body")) return 1;
  return contains(name, "_helm") || contains(name, "mdl_head") ? 2 : -1;
}

}  // namespace

bool is_archive_path(const std::string& path) { return file_extension(path) == ".lz4"; }

FileSet read_archive(std::string_view bytes, const std::string& file) {
  return read_tar(unlz4(bytes, gibibyte, file), file);
}

FileSet read_tar(const std::string& tar, const std::string& file) {
  FileSet members;
  std::set<std::string> seen;
  for (std::size_t at = 0;;) {
    if (at + block_size > tar.size()) refuse("archive.invalid"_code, {file}, "the tar inside is cut short");
    const std::string_view header = std::string_view(tar).substr(at, block_size);
    if (header.find_first_not_of('\0') == std::string_view::npos) return members;
    const std::optional<std::size_t> size = octal(field(header, 124, 12));
    if (!size || !checksum_holds(header))
      refuse("archive.invalid"_code, {file, 0, fmt::format("byte {}", at)}, "this is not a valid tar header");
    const std::string path = member_path(header);
    const auto require = [&](bool holds, const char* reason) {
      if (!holds) refuse("archive.invalid"_code, {file, 0, path}, reason);
    };
    at += block_size;
    require(*size <= tar.size() - at, "this member is cut short");
    if (header[156] != '5') {
      require(header[156] == '0' || header[156] == '\0', "this member is not a plain file");
      require(is_safe(path), "this member's path is not safe");
      require(seen.insert(lower(path)).second, "an earlier member has this path");
      members[path] = tar.substr(at, *size);
    }
    at += (*size + block_size - 1) / block_size * block_size;
  }
}

Equipment measure_equipment(const FileSet& members) {
  std::vector<const FileSet::value_type*> worn;
  for (const auto& member : members) {
    if (equipment_slot(member.first) >= 0) worn.push_back(&member);
  }
  std::vector<Strings> added(worn.size());
  parallel_for(size_of(worn), [&](int i) {
    Model model = standard_skeleton();
    Diagnostics ignored;
    read_document(model, worn[i]->second, worn[i]->first, Strictness::equipment, ignored);
    for (int node = point::count; node < size_of(model.nodes); ++node) added[i].push_back(model.nodes[node].name);
  });
  if (worn.empty()) return {};
  Equipment equipment{0, 0, true};
  std::array<std::vector<int>, 3> counts;
  for (int i = 0; i < size_of(worn); ++i) {
    counts[equipment_slot(worn[i]->first)].push_back(size_of(added[i]));
    equipment.node_names.insert(added[i].begin(), added[i].end());
  }
  for (std::vector<int>& slot : counts) {
    std::sort(slot.begin(), slot.end());
    equipment.typical_nodes += slot.empty() ? 0 : slot[slot.size() / 2];
    equipment.heaviest_nodes += slot.empty() ? 0 : slot.back();
  }
  return equipment;
}

}  // namespace charpipe::rig
