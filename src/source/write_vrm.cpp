#include "write_vrm.hpp"

#include <functional>
#include <span>

#include "charpipe/base/geometry.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source {
namespace {

using NewIndices = std::function<std::vector<int>(int old_index)>;

/// `path` leads to lists of rows, and "*" in it stands for every member or element.
Json with_rows_renumbered(const Json& json, std::span<const std::string_view> path, std::string_view key,
                          const NewIndices& renumber) {
  Json result = json.is_array() ? Json::array() : Json::object();
  if (path.empty()) {
    for (Json row : json.items()) {
      for (const int index : renumber(row[key].integer())) {
        row.set(key, index);
        result.push(row);
      }
    }
    return result;
  }
  if (json.size() == 0) return json;
  for (int i = 0; i < json.size(); ++i) {
    const bool is_on_path = path[0] == "*" || (json.is_object() && json.keys()[i] == path[0]);
    const Json& was = json.items()[i];
    Json now = is_on_path ? with_rows_renumbered(was, path.subspan(1), key, renumber) : was;
    // VRM 1, whose rows name nodes, forbids an empty list. Readers of VRM 0 expect one.
    if (is_on_path && path.size() == 1 && now.size() == 0 && key == "node") continue;
    json.is_array() ? result.push(std::move(now)) : result.set(json.keys()[i], std::move(now));
  }
  return result;
}

}  // namespace

Json renumbered_vrm_extensions(const Json& tables, const MeshHolders& holders) {
  const NewIndices nodes = [&](int node) {
    std::vector<int> found;
    if (node < 0 || node >= size_of(holders)) return found;
    for (const MeshHolder& holder : holders[node]) found.push_back(holder.node);
    return found;
  };
  const NewIndices meshes = [&](int mesh) {
    std::vector<int> found;
    for (int node = 0; mesh >= 0 && node < std::min(tables["nodes"].size(), size_of(holders)); ++node) {
      if (tables["nodes"][node]["mesh"].integer() != mesh) continue;
      for (const MeshHolder& holder : holders[node]) found.push_back(holder.mesh);
    }
    return found;
  };
  Json extensions = tables["extensions"];
  for (const char* path : {"VRM blendShapeMaster blendShapeGroups * binds", "VRM firstPerson meshAnnotations"})
    extensions = with_rows_renumbered(extensions, words(path), "mesh", meshes);
  for (const char* path : {"VRMC_vrm expressions * * morphTargetBinds", "VRMC_vrm firstPerson meshAnnotations"})
    extensions = with_rows_renumbered(extensions, words(path), "node", nodes);
  return extensions;
}

}  // namespace charpipe::source
