#include <set>

#include "charpipe/base/text.hpp"
#include "gltf_file.hpp"

namespace charpipe::source {
namespace {

std::string join_present(Strings pieces, std::string_view separator) {
  std::erase(pieces, "");
  return join(pieces, separator);
}

void read_version_0(const Json& vrm, const Json& nodes, Scene& scene) {
  scene.format = "VRM 0";
  for (const Json& bone : vrm["humanoid"]["humanBones"].items()) {
    if (bone["node"].integer() >= 0) scene.declared_bones[bone["bone"].text()] = bone["node"].integer();
  }
  std::set<int> seen;
  for (const Json& group : vrm["secondaryAnimation"]["boneGroups"].items()) {
    // A group lists the roots of its chains. The format spells stiffness with a second i.
    std::vector<Json> pending = group["bones"].items();
    while (!pending.empty()) {
      const int node = pending.back().integer();
      pending.pop_back();
      if (node < 0 || !seen.insert(node).second) continue;
      scene.declared_springs.push_back({node, group["stiffiness"].number(1), group["dragForce"].number(0.4)});
      for (const Json& child : nodes[node]["children"].items()) pending.push_back(child);
    }
  }
  const Json& meta = vrm["meta"];
  const bool forbids_violence = meta["violentUssageName"].text() == "Disallow";
  scene.credit = {meta["title"].text(), meta["author"].text(),
                  join_present({meta["licenseName"].text(), meta["otherLicenseUrl"].text(),
                                forbids_violence ? "violent use not allowed" : ""},
                               "; ")};
}

void read_version_1(const Json& extensions, const Json& vrm, Scene& scene) {
  const Json& bones = vrm["humanoid"]["humanBones"];
  for (const std::string& bone : bones.keys()) scene.declared_bones[bone] = bones[bone]["node"].integer();
  for (const Json& spring : extensions["VRMC_springBone"]["springs"].items()) {
    for (const Json& joint : spring["joints"].items()) {
      scene.declared_springs.push_back(
          {joint["node"].integer(), joint["stiffness"].number(1), joint["dragForce"].number(0.5)});
    }
  }
  const Json& meta = vrm["meta"];
  if (meta.is_null()) return;
  scene.credit = {
      meta["name"].text(), join(meta["authors"].texts()),
      join_present({meta["licenseUrl"].text(), meta["otherLicenseUrl"].text(), meta["copyrightInformation"].text(),
                    meta["allowRedistribution"].boolean() ? "" : "redistribution not allowed"},
                   "; ")};
}

}  // namespace

void read_vrm_tables(const Json& gltf, Scene& scene) {
  const Json &asset = gltf["asset"], &extensions = gltf["extensions"];
  scene.credit = {asset["extras"]["title"].text(), asset["extras"]["author"].text(),
                  join_present({asset["extras"]["license"].text(), asset["copyright"].text()}, "; ")};
  if (extensions.has("VRMC_vrm")) {
    scene.format = "VRM 1";
    read_version_1(extensions, extensions["VRMC_vrm"], scene);
  } else if (extensions.has("VRMC_vrm_animation")) {
    scene.format = "VRM animation";
    read_version_1(extensions, extensions["VRMC_vrm_animation"], scene);
  } else if (extensions.has("VRM")) {
    read_version_0(extensions["VRM"], gltf["nodes"], scene);
  }
}

std::string whole_vrm_tables(const Json& gltf) {
  if (!gltf["extensions"].has("VRM") && !gltf["extensions"].has("VRMC_vrm")) return {};
  const auto of_vrm = [](const Json& owner) {
    Json kept;
    for (const std::string& name : owner["extensions"].keys()) {
      if (name.starts_with("VRM")) kept.set(name, owner["extensions"][name]);
    }
    return kept;
  };
  Json nodes = Json::array();
  for (const Json& node : gltf["nodes"].items())
    nodes.push(Json::object({{"mesh", node["mesh"]}, {"extensions", of_vrm(node)}}));
  return Json::object({{"extensions", of_vrm(gltf)}, {"nodes", nodes}}).dump();
}

}  // namespace charpipe::source
