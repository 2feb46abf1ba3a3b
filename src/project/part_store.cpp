#include "part_store.hpp"

#include "charpipe/moves/move_settings.hpp"
#include "generated_files.hpp"

namespace charpipe::project {
namespace {

/// `settings` with each path replaced by what `change` makes of it and its place.
template <class Change>
Json with_each_path(const Json& settings, const std::string& location, const Change& change) {
  Json changed = settings.is_array() ? Json::array() : settings;
  for (int i = 0; i < settings.size(); ++i) {
    if (settings.is_array()) {
      changed.push(with_each_path(settings[i], fmt::format("{}/{}", location, i), change));
      continue;
    }
    const std::string &key = settings.keys()[i], &path = settings[i].text(),
                      place = fmt::format("{}/{}", location, key);
    if (is_one_of(key, moves::path_keys) && !path.empty() && !path.starts_with(moves::builtin_prefix)) {
      changed.set(key, change(path, place));
    } else if (!is_one_of(key, "mapping surfaces")) {
      changed.set(key, with_each_path(settings[i], place, change));
    }
  }
  return changed;
}

}  // namespace

PartStore::PartStore(Recipe& recipe, std::string folder, const source::LoadOptions& load, bool restores_edits)
    : before(std::exchange(recipe.file_digests, {})),
      earlier_parts(std::exchange(recipe.parts, {})),
      folder_(std::move(folder)),
      load_(load),
      restores_edits_(restores_edits) {
  load_.on_read = [this, also = load.on_read](const std::string& path, std::string_view bytes) {
    fingerprints_.note(path, bytes);
    if (also) also(path, bytes);
  };
}

std::string PartStore::fingerprint(const Json& settings, const Strings& inputs) {
  // What counts is the content of the files, not where they are.
  const auto name_of = [](const std::string& path, const std::string&) { return file_name(path); };
  return fingerprints_.of(with_each_path(settings, "", name_of).sorted(), inputs);
}

void PartStore::require_sources(const Json& settings, const std::string& location) const {
  with_each_path(settings, location, [&](const std::string& path, const std::string& place) {
    if (before.empty() || path_exists(source::stored_file(path))) return path;
    cannot_run("file.missing"_code, {join_path(folder_, recipe_name), 0, place},
               fmt::format("the source '{}' is not there", relative_path(path, folder_)),
               "put it back, or correct its path in the recipe; the path is relative to the mod's folder");
  });
}

std::optional<Json> PartStore::keep(const PartOrder& order, Scope scope) {
  const auto earlier = earlier_parts.find(order.name);
  if (earlier == earlier_parts.end()) return std::nullopt;
  const Strings& inputs = earlier->second.inputs;
  if (scope == Scope::stale_parts) {
    bool has_another = false;
    with_each_path(order.settings, "", [&](const std::string& path, const std::string&) {
      has_another = has_another || std::ranges::count(inputs, source::stored_file(path)) == 0;
      return path;
    });
    if (has_another || fingerprint(order.settings, inputs) != earlier->second.fingerprint) return std::nullopt;
  }
  Digests files;
  for (const auto& [path, digest] : before) {
    if (part_of(path) != order.name) continue;
    const std::string file = join_path(folder_, path);
    if (!path_exists(file) || (restores_edits_ && sha256(read_file(file)) != digest)) return std::nullopt;
    files[path] = digest;
  }
  if (files.empty()) return std::nullopt;
  Json report = Json::object();
  if (!order.report_path.empty()) {
    Diagnostics unreadable;
    const std::string file = join_path(folder_, order.report_path);
    if (!attempt(unreadable, [&] { report = Json::parse(read_file(file), file); }) || !report.is_object() ||
        report["context"] != order.context || (restores_edits_ && sha256(read_file(file)) != before[order.report_path]))
      return std::nullopt;
  }
  after.merge(files);
  parts[order.name] = earlier->second;
  return report;
}

void PartStore::record(FileSet files) {
  for (const auto& [path, bytes] : files) after[path] = sha256(bytes);
  made.merge(files);
}

void PartStore::record(const PartOrder& order, Part part) {
  record(std::move(part.files));
  parts[order.name] = {fingerprint(order.settings, part.inputs), part.inputs};
  remade.push_back(order.name);
  for (const std::string& path : part.inputs) {
    if (std::ranges::count(sources, path) == 0) sources.push_back(path);
  }
}

std::string PartStore::digest_of(const std::string& path) const { return after.contains(path) ? after.at(path) : ""; }

std::string PartStore::bytes_of(const std::string& path) const {
  return made.contains(path) ? made.at(path) : read_file(join_path(folder_, path));
}

}  // namespace charpipe::project
