// From an FBX file to a Scene.
#include "building.hpp"
#include "fbx_document.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

bool is_child_link(const fbx::Link& link) { return link.object->record->name == "Model" && link.property.empty(); }

/// Parents first, level by level, under one root: stored mappings name nodes by this order.
std::vector<fbx::Model> read_models(fbx::Document& document, Scene& scene) {
  std::vector<fbx::Model> models;
  scene.nodes.push_back({"RootNode"});
  const auto add = [&](const fbx::Object& object, int parent) {
    if (object.node >= 0) return;
    require_count_within(size_of(scene.nodes) + 1, most_nodes, "nodes", document.path());
    document.objects[&object - document.objects.data()].node = size_of(scene.nodes);
    const fbx::Properties own = document.properties(object);
    const Vec3 unscaled{1, 1, 1};
    const fbx::Model& model = models.emplace_back(
        fbx::Model{&object,
                   fbx::Pivots(own, parent == 0 ? unscaled : models[parent - 1].stored[2]),
                   {own.vector(fbx::transform_properties[0]), own.vector(fbx::transform_properties[1]),
                    own.vector(fbx::transform_properties[2], unscaled)}});
    const Affine local = model.pivots.local(model.stored[0], model.stored[1], model.stored[2]);
    // Skeletons are often made invisible with the mesh below them still shown, so only a mesh's own visibility counts.
    const bool is_leaf_mesh =
        object.is("Mesh") && std::none_of(object.below.begin(), object.below.end(), is_child_link);
    const bool hidden = own.number("Show", 1) == 0 || (is_leaf_mesh && own.number("Visibility", 1) == 0);
    scene.nodes.push_back(
        {object.name, parent, local, decompose(local), false, hidden, 0, own.starting_with(property_prefix)});
  };
  for (const fbx::Object& object : document.objects) {
    const bool is_top = object.record->name == "Model" && object.kind != "CameraSwitcher" &&
                        !object.name.starts_with("Producer ") &&
                        std::none_of(object.above.begin(), object.above.end(), is_child_link);
    if (is_top) add(object, 0);
  }
  for (int index = 0; index < size_of(models); ++index) {
    for (const fbx::Link& link : models[index].object->below) {
      if (is_child_link(link)) add(*link.object, index + 1);
    }
  }
  return models;
}

}  // namespace

Scene read_fbx(std::string bytes, const std::string& path, const LoadOptions& options) {
  fbx::Document document(std::move(bytes), path);
  Scene scene{"FBX"};
  const std::vector<fbx::Model> models = read_models(document, scene);
  fbx::read_meshes(document, models, options, scene);
  fbx::read_animations(document, models, options.tracks, scene);
  if (models.empty()) document.damaged({}, "it holds no model and no skeleton");
  const fbx::Properties settings = document.settings();
  const double centimetres_per_unit = settings.number("UnitScaleFactor", 1);
  scene.metres_per_unit = (centimetres_per_unit > 1e-9 && centimetres_per_unit < 1e9 ? centimetres_per_unit : 1) / 100;
  scene.z_up = settings.number("UpAxis", 1) == 2;
  return scene;
}

}  // namespace charpipe::source
