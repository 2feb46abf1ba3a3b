#include "side_files.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source {

std::string find_side_file(const Place& from, const std::string& name, const LoadOptions& options) {
  const std::string folder = parent_folder(from.file), relative = replace_all(name, "\\", "/");
  const auto is_allowed = [&](const std::string& path) {
    return options.allow_outside_files || is_within(path, options.own_folder.empty() ? folder : options.own_folder);
  };
  std::string target = join_path(folder, relative);
  if (contains(relative, "://") || !is_allowed(target))
    refuse("source.outside"_code, from, fmt::format("the file refers to '{}', outside its own folder", relative));
  if (path_exists(target)) return target;
  // A model made on Windows can spell any part of the path in another case.
  target = folder;
  for (const std::string_view part : split(relative, '/')) {
    std::string spelling(part);
    for (const std::string& present : is_folder(target) ? list_names(target) : Strings{})
      spelling = lower(present) == lower(part) ? present : spelling;
    target = join_path(target, spelling);
  }
  return path_exists(target) && is_allowed(target) ? target : "";
}

std::string read_picture(const std::string& model, const std::string& name, const LoadOptions& options, Scene& scene) {
  constexpr std::size_t largest_picture = 256 * mebibyte;
  const std::string last = name.substr(name.find_last_of("/\\") + 1);
  std::string bytes;
  for (const std::string& place :
       {name, last, "textures/" + last, file_stem(model) + ".fbm/" + last, "../textures/" + last}) {
    Diagnostics unusable;
    attempt(unusable, [&] {
      const std::string file = last.empty() || !bytes.empty() ? "" : find_side_file({model}, place, options);
      if (file.empty()) return;
      bytes = read_input(file, options, largest_picture);
      if (std::count(scene.other_files.begin(), scene.other_files.end(), file) == 0) scene.other_files.push_back(file);
    });
  }
  return bytes;
}

}  // namespace charpipe::source
