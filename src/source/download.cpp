// A ZIP as it was downloaded, with a model or take somewhere in it.
#include "building.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/zip_reader.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

/// From the format that says most to the one that says least.
constexpr std::string_view model_extensions =
    ".vrm .pmx .glb .gltf .fbx .pmd .xps .mesh .ascii .dae .smd .blend .obj .ply .stl";
constexpr std::string_view take_extensions = ".bvh .vrma .vmd .amc .c3d";
constexpr std::string_view side_extensions = ".bin .asf .png .tga .bmp .jpg .jpeg";

struct Unpacked {
  std::string name;  ///< Within the download.
  std::uint64_t size;
};

class Download {
 public:
  Download(std::string bytes, const std::string& path) : path_(path) { unpack(std::move(bytes), ""); }

  const std::string& folder() const { return folder_.path(); }

  std::string find(const std::string& wanted) const {
    Strings names;
    for (const Unpacked& file : files_) {
      if (lower(file.name) == lower(wanted)) return file.name;
      names.push_back(file.name);
    }
    cannot_run("file.missing"_code, {path_}, fmt::format("the ZIP has no model or take '{}'", wanted),
               suggest(wanted, names, "it has " + join_some(names, 20)));
  }

  /// The largest file of the best format. Copies of it in other formats are no rivals.
  std::string choose(bool wants_motion, Diagnostics& diagnostics) const {
    const std::string order = wants_motion ? fmt::format("{} {} ", take_extensions, model_extensions)
                                           : fmt::format("{} {} ", model_extensions, take_extensions);
    const auto rank = [&](const Unpacked& file) { return order.find(file_extension(file.name) + " "); };
    std::vector<Unpacked> ranked = files_;
    std::stable_sort(ranked.begin(), ranked.end(), [&](const Unpacked& a, const Unpacked& b) {
      return std::pair(rank(a), b.size) < std::pair(rank(b), a.size);
    });
    if (ranked.empty()) refuse("source.format"_code, {path_}, "this ZIP holds no model or take that charpipe reads");
    Strings rivals;
    for (const Unpacked& file : ranked) {
      if (rank(file) == rank(ranked[0]) && file.name != ranked[0].name) rivals.push_back(file.name);
    }
    if (rivals.empty()) {
      diagnostics.note("source.in-zip"_code, {path_}, fmt::format("read '{}' from the ZIP", ranked[0].name));
    } else {
      diagnostics.warning("source.several"_code, {path_},
                          fmt::format("'{}' is the largest in the ZIP, and is used; it also has {}", ranked[0].name,
                                      join_some(rivals, 20)),
                          fmt::format("choose one by its path, such as \"{}/{}\"", path_, rivals[0]));
    }
    return ranked[0].name;
  }

 private:
  /// Sites often put the artist's own ZIP inside theirs. That is unpacked where it lies.
  void unpack(std::string bytes, const std::string& within) {
    constexpr int most_entries = 100'000;
    ZipReader zip(std::move(bytes), path_);
    require_count_within(static_cast<double>(zip.count()), most_entries, "entries", path_);
    std::vector<ZipReader::Entry> entries = zip.list();
    std::erase_if(entries, [&](const ZipReader::Entry& entry) {
      const std::string extension = file_extension(entry.name);
      return entry.is_no_file() || entry.is_link || file_name(entry.name).starts_with("._") ||
             !(is_one_of(extension, fmt::format("{} {} {}", model_extensions, take_extensions, side_extensions)) ||
               (extension == ".zip" && within.empty()));
    });
    for (const ZipReader::Entry& entry : entries) {
      if (entry.size > gibibyte || (unpacked_bytes_ += entry.size) > gibibyte)
        refuse("limit.exceeded"_code, {path_}, "the ZIP unpacks to more than the limit of 1024 MiB");
    }
    for (const ZipReader::Entry& entry : entries) {
      const std::string name = within + replace_all(entry.name, "\\", "/"), extension = file_extension(name);
      if (!is_within(folder_ / name, folder()))
        refuse("source.outside"_code, {path_, 0, entry.name}, "this entry would lie outside the ZIP",
               "unpack the ZIP yourself, if you trust it");
      if (!entry.is_plain)
        refuse("zip.method"_code, {path_, 0, entry.name},
               "this entry is encrypted, or packed by a method other than store or deflate",
               "unpack the ZIP yourself, and give charpipe the model in it");
      if (extension == ".zip") {
        unpack(zip.unpack(entry, true), "./" + name.substr(0, name.rfind('/') + 1));
        continue;
      }
      write_file(folder_ / name, zip.unpack(entry, true));
      if (!is_one_of(extension, side_extensions))
        files_.push_back({name.substr(name.starts_with("./") ? 2 : 0), entry.size});
    }
  }

  const std::string& path_;
  TemporaryFolder folder_;
  std::vector<Unpacked> files_;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace

bool is_read_from_a_zip(const std::string& name) {
  return is_one_of(file_extension(name), fmt::format("{} {} .zip", model_extensions, take_extensions));
}

std::string stored_file(const std::string& path) {
  const std::string spelling = lower(replace_all(path, "\\", "/"));
  for (std::size_t at = spelling.find(".zip/"); at != spelling.npos; at = spelling.find(".zip/", at + 1)) {
    if (std::string zip = path.substr(0, at + 4); path_exists(zip) && !is_folder(zip)) return zip;
  }
  return path;
}

Scene read_download(std::string bytes, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  const std::string zip = stored_file(path);
  const Download download(std::move(bytes), zip);
  const std::string name = zip == path ? download.choose(options.tracks && !options.looks, diagnostics)
                                       : download.find(replace_all(path.substr(zip.size() + 1), "\\", "/"));
  LoadOptions within = options;
  within.own_folder = download.folder();
  within.on_read = [&](const std::string& file, std::string_view content) {
    if (options.on_read && !is_within(file, download.folder())) options.on_read(file, content);
  };
  // Messages name the ZIP, and not the folder that it was unpacked in.
  Diagnostics found;
  const auto pass_on = [&](Diagnostic diagnostic) {
    diagnostic.place.file = replace_all(diagnostic.place.file, download.folder(), zip);
    return diagnostic;
  };
  try {
    const std::string file = join_path(download.folder(), name);
    std::string content = read_file(file);
    if (content.starts_with(zip_signature)) refuse("source.format"_code, {file}, "this is a ZIP under another name");
    Scene scene = read_scene(std::move(content), file, within, found);
    for (const Diagnostic& diagnostic : found.all()) diagnostics.add(pass_on(diagnostic));
    std::erase_if(scene.other_files, [&](const std::string& other) { return is_within(other, download.folder()); });
    return scene;
  } catch (const Failure& failure) {
    throw Failure(failure.status, pass_on(failure.diagnostic));
  }
}

}  // namespace charpipe::source
