#include "charpipe/convert/authored.hpp"

#include "charpipe/base/folder_update.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/moves/move_script.hpp"
#include "charpipe/render/preview.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/files.hpp"

namespace charpipe::convert {
namespace {

rig::Rig rig_of(const source::Scene& scene, const std::string& named, Diagnostics& diagnostics) {
  const std::string xml = exchange::stored_rig(scene);
  if (!named.empty() || xml.empty()) return rig::load_rig(named, diagnostics);
  if (scene.format == "FBX")
    refuse("scene.rig"_code, {}, "the scene was made from a rig of your own, and an FBX does not bring all of it back");
  rig::Rig rig{{}, xml, sha256(xml)};
  rig::read_document(rig.model, xml, "", rig::Strictness::equipment, diagnostics);
  if (rig.model.nodes.empty()) refuse("scene.rig"_code, {}, "the rig that is stored in the scene cannot be read");
  return rig;
}

std::string lua_module(int samples, bool has_skin) {
  std::string move = moves::write_move_script({"authored_move", "authored", {"Punch"}, samples});
  move.resize(move.rfind("\nreturn move"));
  return modfile::from_template("authored.lua.in",
                                {{"move", move}, {"skins", has_skin ? " sf2.assets.model(\"models/skin\") " : ""}});
}

FileSet whole_export(const exchange::Authored& authored, const std::string& title, bool modelz,
                     Diagnostics& diagnostics) {
  FileSet files;
  // Reading the documents back is what validates them.
  rig::Rig written;
  for (int index = 0; index < size_of(authored.body.documents); ++index) {
    const std::string xml = rig::write_document(authored.body, index);
    rig::read_document(written.model, xml, "", rig::Strictness::authored, diagnostics);
    modfile::add_model(files, index == 0 ? "body" : "skin", xml, modelz);
  }
  rig::check_model_limits(written.model, diagnostics);
  diagnostics.stop_on_errors();
  rig::check_clip(authored.clip, written.model, "", diagnostics);
  written.sha256 = sha256(files.begin()->second);
  const std::string& clip = files["assets/animations/authored.bytes"] = authored.clip.encode();
  files["assets/animations/authored.rig.json"] = rig::write_sidecar(written, clip);
  files["frames.json"] =
      rig::write_frames_json(written.model.body_node_names(), authored.clip.poses(), rig::ticks_per_second);
  files["character.generated.lua"] = lua_module(authored.clip.sample_count(), authored.body.documents.size() > 1);
  render::Show show{title, written.model, {{"authored", authored.clip}}};
  render::add_plain_body(show.model);
  files["preview.html"] = render::page_html(show, {}, diagnostics);
  return files;
}

}  // namespace

BakedScene bake_scene(const std::string& path, const SceneOptions& options, Diagnostics& diagnostics) {
  source::LoadOptions load = options.load;
  load.sample_objects = true;
  const source::Scene scene = source::load_scene(path, load, diagnostics);
  BakedScene baked;
  blaming(path, diagnostics, [&](Diagnostics& found) {
    baked.rig = rig_of(scene, options.rig, found);
    found.stop_on_errors();
    exchange::Authored authored = exchange::read_authoring_scene(scene, baked.rig.model, options.action, found);
    if (options.whole_export) {
      baked.skin_meshes = exchange::add_geometric_skin(scene, authored, found);
      baked.skin_vertices = size_of(authored.body.nodes) - authored.body.body_node_count();
      baked.files = whole_export(authored, file_stem(path), options.modelz, found);
    }
    if (!options.whole_export) rig::check_clip(authored.clip, baked.rig.model, "", found);
    baked.clip = std::move(authored.clip);
  });
  return baked;
}

void write_whole_export(const BakedScene& baked, const std::string& folder) {
  Strings stale;
  for (const char* name : {"body.xml", "body.modelz", "skin.xml", "skin.modelz"}) {
    if (const std::string path = join_path("assets/models", name); !baked.files.contains(path)) stale.push_back(path);
  }
  if (!path_exists(folder)) return write_new_folder(folder, baked.files);
  const FolderLock lock = hold_folder(folder);
  update_folder(folder, baked.files, stale);
}

}  // namespace charpipe::convert
