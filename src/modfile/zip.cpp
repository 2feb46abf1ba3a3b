#include <zip.h>

#include <memory>
#include <set>

#include "charpipe/base/text.hpp"
#include "charpipe/base/zip_reader.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/tree.hpp"

namespace charpipe::modfile {
namespace {

constexpr zip_int64_t most_entries = 10000;
constexpr std::size_t largest_entry = 256 * mebibyte, largest_total = gibibyte;

using Entry = ZipReader::Entry;

std::vector<Entry> list_entries(const ZipReader& zip, const std::string& file) {
  if (zip.count() < 1 || zip.count() > most_entries)
    refuse("zip.size"_code, {file},
           fmt::format("the ZIP has {} entries; the game takes 1 to {}", zip.count(), most_entries));
  std::vector<Entry> entries = zip.list();
  // libzip hides a NUL in a name. The directory at the end has a record for each entry, with its name as it really is.
  constexpr std::size_t name_size_at = 28, name_at = 46;
  const std::string_view bytes = zip.bytes();
  std::size_t record = bytes.size();
  for (auto entry = entries.rbegin(); entry != entries.rend() && record > 0; ++entry) {
    record = bytes.rfind("PK\x01\x02", record - 1);
    if (record == std::string::npos || record + name_at > bytes.size()) break;
    if (contains(bytes.substr(record + name_at, load<std::uint16_t>(bytes, record + name_size_at)), {"\0", 1}))
      refuse("zip.path"_code, {file, 0, entry->name}, "the game refuses this entry's name: it holds a NUL");
  }
  return entries;
}

/// Returns the entries that would be installed.
std::vector<Entry> check_entries(const std::vector<Entry>& entries, const std::string& file, Diagnostics& diagnostics) {
  std::vector<Entry> files;
  std::set<std::string> seen;
  double total = 0;
  for (const Entry& entry : entries) {
    const Place place{file, 0, entry.name};
    const std::string_view path =
        std::string_view(entry.name).substr(0, entry.name.size() - (entry.name.ends_with('/') ? 1 : 0));
    const std::string fault = zip_path_fault(path);
    if (!fault.empty()) diagnostics.error("zip.path"_code, place, "the game refuses this entry's name: " + fault);
    if (entry.is_link) diagnostics.error("zip.link"_code, place, "this entry is a symbolic link");
    if (entry.is_no_file()) continue;
    if (code_points(path).size() != path.size())
      diagnostics.warning("zip.name-encoding"_code, place,
                          "a name that is not ASCII may be misread by the game's installer");
    if (!entry.is_plain)
      diagnostics.error("zip.method"_code, place,
                        "this entry is encrypted, or packed by a method other than store or deflate");
    if (entry.size > largest_entry)
      diagnostics.error(
          "zip.size"_code, place,
          fmt::format("this entry unpacks to {} MiB, over the game's limit of 256", entry.size / mebibyte));
    const bool repeated = !seen.insert(lower(path)).second;
    if (repeated) diagnostics.error("zip.duplicate"_code, place, "an earlier entry has this name, ignoring case");
    total += static_cast<double>(entry.size);
    if (fault.empty() && !entry.is_link && entry.is_plain && !repeated) files.push_back(entry);
  }
  for (const std::string& path : seen) {
    if (const auto below = seen.lower_bound(path + "/"); below != seen.end() && below->starts_with(path + "/")) {
      diagnostics.error("zip.duplicate"_code, {file, 0, path}, "this name is used for both a file and a folder");
    }
  }
  if (total > largest_total)
    refuse("zip.size"_code, {file},
           fmt::format("the ZIP unpacks to {:.0f} MiB, over the game's limit of 1 GiB", total / mebibyte));
  return files;
}

/// The folder that holds mod.toml, with its slash; empty at the top.
std::string find_wrapper(const std::vector<Entry>& files, const std::string& file) {
  Strings manifests, elsewhere;
  for (const Entry& entry : files) {
    const auto parts = split(entry.name, '/');
    if (lower(parts.back()) == "mod.toml")
      (parts.back() == "mod.toml" && parts.size() <= 2 ? manifests : elsewhere).push_back(entry.name);
  }
  if (manifests.size() == 1) return manifests[0].substr(0, manifests[0].find('/') + 1);
  refuse("zip.manifest"_code, {file},
         !manifests.empty() ? "the ZIP holds several mods: " + join_some(manifests)
         : elsewhere.empty()
             ? "the ZIP has no mod.toml at its top or in one folder"
             : fmt::format("the ZIP has '{}', but the game looks for mod.toml, in lower case, at most one folder down",
                           elsewhere[0]));
}

}  // namespace

Tree zip_tree(std::string bytes, const std::string& file, Diagnostics& diagnostics) {
  const auto archive = std::make_shared<ZipReader>(std::move(bytes), file);
  const int errors_before = diagnostics.count(Severity::error);
  const std::vector<Entry> files = check_entries(list_entries(*archive, file), file, diagnostics);
  const std::string wrapper = find_wrapper(files, file);
  Tree tree{join_path(file, wrapper)};
  std::map<std::string, Entry> by_path;
  for (const Entry& entry : files) {
    if (entry.name.starts_with(wrapper)) {
      by_path.emplace(entry.name.substr(wrapper.size()), entry);
    } else {
      diagnostics.error("zip.outside"_code, {file, 0, entry.name},
                        fmt::format("this entry is outside '{}', the folder that holds mod.toml", wrapper));
    }
  }
  // The installer unpacks everything, so damage anywhere stops it. A ZIP that is refused already is spared the time.
  const bool worth_unpacking = diagnostics.count(Severity::error) == errors_before;
  for (const auto& entry : by_path) {
    tree.entries.push_back({entry.first, entry.second.size});
    if (worth_unpacking) attempt(diagnostics, [&] { archive->unpack(entry.second, false); });
  }
  tree.read_entry = [archive, by_path](const std::string& path) { return archive->unpack(by_path.at(path), true); };
  return tree;
}

std::string write_zip(const FileSet& files, const std::string& wrapper) {
  constexpr zip_uint16_t first_of_january_1980 = 1 << 5 | 1;
  constexpr zip_uint32_t ordinary_file = 0100644U << 16;
  const auto require = [](bool done) {
    if (!done) throw std::bad_alloc();
  };
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> output(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_t* zip = output ? zip_open_from_source(output.get(), ZIP_TRUNCATE, nullptr) : nullptr;
  require(zip != nullptr);
  zip_source_keep(output.get());
  for (const auto& [path, bytes] : files) {
    const zip_int64_t index = zip_file_add(zip, join_path(wrapper, path).c_str(),
                                           zip_source_buffer(zip, bytes.data(), bytes.size(), 0), ZIP_FL_ENC_UTF_8);
    require(index >= 0 && zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, 6) == 0 &&
            zip_file_set_dostime(zip, index, 0, first_of_january_1980, 0) == 0 &&
            zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, ordinary_file) == 0);
  }
  zip_stat_t status;
  require(zip_close(zip) == 0 && zip_source_stat(output.get(), &status) == 0 && zip_source_open(output.get()) == 0);
  std::string bytes(status.size, '\0');
  require(zip_source_read(output.get(), bytes.data(), bytes.size()) == static_cast<zip_int64_t>(bytes.size()));
  zip_source_close(output.get());
  return bytes;
}

}  // namespace charpipe::modfile
