// What a build has made, and what it can carry over from the last one.
#pragma once

#include "parts.hpp"
#include "reconcile.hpp"

namespace charpipe::project {

enum class Scope {
  stale_parts,
  missing_parts,  ///< Sources are not looked at, so they need not be there.
};

struct PartOrder {
  std::string name;
  Json settings;            ///< All that it depends on but the content of its inputs.
  std::string report_path;  ///< A JSON file among its own, if it has one.
  Json context;             ///< What it takes from other parts. Its report holds that, and it counts in either scope.
};

class PartStore {
 public:
  /// Takes the parts and files of the last build out of the recipe.
  PartStore(Recipe& recipe, std::string folder, const source::LoadOptions& load, bool restores_edits);
  PartStore(const PartStore&) = delete;
  PartStore& operator=(const PartStore&) = delete;

  /// Carries a part over if it is still good, and gives its report.
  std::optional<Json> keep(const PartOrder& order, Scope scope);
  void record(const PartOrder& order, Part part);
  /// Files that every build writes.
  void record(FileSet files);
  /// Refuses settings whose files are gone. `location` is theirs in the recipe.
  void require_sources(const Json& settings, const std::string& location) const;

  const std::string& folder() const { return folder_; }
  const source::LoadOptions& load() const { return load_; }
  Fingerprints& fingerprints() { return fingerprints_; }
  /// Of a file of this build; empty if it has none.
  std::string digest_of(const std::string& path) const;
  std::string bytes_of(const std::string& path) const;

  Digests before, after;
  std::map<std::string, BuiltPart> earlier_parts, parts;
  FileSet made;
  Strings remade, sources;

 private:
  std::string fingerprint(const Json& settings, const Strings& inputs);

  std::string folder_;
  source::LoadOptions load_;
  bool restores_edits_;
  Fingerprints fingerprints_;
};

}  // namespace charpipe::project
