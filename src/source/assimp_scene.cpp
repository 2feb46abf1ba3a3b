// From Assimp's scene to ours.
#include "assimp_library.hpp"
#include "charpipe/base/text.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

Vec3 convert(const aiVector3D& v) { return {v.x, v.y, v.z}; }
Affine convert(const aiMatrix4x4& m) {
  return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}
std::string convert(const aiString& text) { return decode_text(text.C_Str()); }

Material convert(const aiMaterial& material, bool trust_opacity) {
  Material converted{decode_text(material_name(material)), trust_opacity && is_transparent(material)};
  if (const auto color = plain_color(material)) converted.color = {color->r, color->g, color->b};
  return converted;
}

std::vector<Attribute> attributes_of(const aiMesh& mesh) {
  Attribute normals{"NORMAL"}, texture{"TEXCOORD_0", 2};
  for (const aiVector3D& normal : std::span(mesh.mNormals, mesh.HasNormals() ? mesh.mNumVertices : 0))
    normals.values.insert(normals.values.end(), {normal.x, normal.y, normal.z});
  for (const aiVector3D& place : std::span(mesh.mTextureCoords[0], mesh.HasTextureCoords(0) ? mesh.mNumVertices : 0))
    texture.values.insert(texture.values.end(), {place.x, 1 - place.y});
  std::vector<Attribute> both{std::move(normals), std::move(texture)};
  std::erase_if(both, [](const Attribute& attribute) { return attribute.values.empty(); });
  return both;
}

class Converter {
 public:
  Converter(const aiScene& source, const std::string& path, Scene& scene)
      : source_(source), path_(path), scene_(scene) {
    originals_.push_back(source.mRootNode);
    std::vector<int> parents{-1};
    for (int i = 0; i < size_of(originals_); ++i) {
      const aiNode& node = *originals_[i];
      const Affine local = convert(node.mTransformation);
      scene.nodes.push_back({convert(node.mName), parents[i], local, decompose(local)});
      by_name_[scene.nodes.back().name].push_back(i);
      originals_.insert(originals_.end(), node.mChildren, node.mChildren + node.mNumChildren);
      parents.resize(originals_.size(), i);
    }
  }

  void add_meshes(bool with_looks) {
    for (int node = 0; node < size_of(originals_); ++node) {
      for (const unsigned index : std::span(originals_[node]->mMeshes, originals_[node]->mNumMeshes))
        add_mesh(*source_.mMeshes[index], node, with_looks);
    }
  }

  void add_animation(const aiAnimation& source, bool with_tracks) {
    const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25;
    Animation animation{convert(source.mName), 0, source.mDuration / rate};
    if (animation.name.empty()) animation.name = fmt::format("animations[{}]", scene_.animations.size());
    for (const aiNodeAnim* channel : std::span(source.mChannels, with_tracks ? source.mNumChannels : 0)) {
      const int node = find_node(channel->mNodeName);
      const auto add_track = [&](Track::Path path, auto keys) {
        if (keys.empty()) return;
        Track& track = animation.tracks.emplace_back(Track{node, path});
        for (const auto& key : keys) {
          track.seconds.push_back(key.mTime / rate);
          track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
          if constexpr (requires { key.mValue.w; }) track.values.push_back(key.mValue.w);
        }
      };
      add_track(Track::Path::translation, std::span(channel->mPositionKeys, channel->mNumPositionKeys));
      add_track(Track::Path::rotation, std::span(channel->mRotationKeys, channel->mNumRotationKeys));
      add_track(Track::Path::scale, std::span(channel->mScalingKeys, channel->mNumScalingKeys));
    }
    scene_.animations.push_back(std::move(animation));
  }

 private:
  /// Assimp refers to nodes by name alone. A mesh may share a bone's name; two bones may not.
  int find_node(const aiString& name) const {
    const auto found = by_name_.find(convert(name));
    if (found == by_name_.end())
      refuse("source.invalid"_code, {path_, 0, convert(name)},
             "a skin or animation uses a bone that is not in the file");
    std::vector<int> candidates = found->second;
    if (candidates.size() > 1)
      std::erase_if(candidates, [&](int node) { return originals_[node]->mNumMeshes > 0 || node == 0; });
    if (candidates.size() <= 1) return candidates.empty() ? found->second[0] : candidates[0];
    Strings places;
    for (const int node : candidates)
      places.push_back(fmt::format("one under '{}'", scene_.nodes[scene_.nodes[node].parent].name));
    refuse("source.bone-names"_code, {path_, 0, found->first},
           fmt::format("several bones have this name ({}), and this format's reader cannot tell them apart",
                       join_some(places)));
  }

  void add_mesh(const aiMesh& source, int node, bool with_looks) {
    Mesh mesh{scene_.nodes[node].name, node,
              source.mMaterialIndex < source_.mNumMaterials ? static_cast<int>(source.mMaterialIndex) : -1};
    for (const aiVector3D& position : std::span(source.mVertices, source.mNumVertices))
      mesh.positions.push_back(convert(position));
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      mesh.faces.push_back(
          {static_cast<int>(face.mIndices[0]), static_cast<int>(face.mIndices[1]), static_cast<int>(face.mIndices[2])});
    }
    std::vector<std::vector<Weight>> weights(source.mNumVertices);
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
        if (weight.mWeight > 0 && weight.mVertexId < weights.size())
          weights[weight.mVertexId].push_back({size_of(mesh.joints), weight.mWeight});
      }
      mesh.joints.push_back({find_node(bone->mName), convert(bone->mOffsetMatrix)});
      scene_.nodes[mesh.joints.back().node].is_joint = true;
    }
    mesh.weight_starts.push_back(0);
    for (const std::vector<Weight>& of_vertex : weights) {
      mesh.weights.insert(mesh.weights.end(), of_vertex.begin(), of_vertex.end());
      mesh.weight_starts.push_back(size_of(mesh.weights));
    }
    if (with_looks) mesh.attributes = attributes_of(source);
    if (!mesh.faces.empty()) scene_.meshes.push_back(std::move(mesh));
  }

  const aiScene& source_;
  const std::string& path_;
  Scene& scene_;
  std::vector<const aiNode*> originals_;
  std::map<std::string, std::vector<int>> by_name_;
};

}  // namespace

Scene read_with_assimp(std::string bytes, const std::string& format, const std::string& path,
                       const LoadOptions& options) {
  const bool is_text = format == "dae" || format == "obj";
  if (is_text) bytes = decode_text(std::move(bytes));
  // Assimp would open a material library wherever the file says it is. Only the materials' names are needed.
  if (format == "obj") bytes = replace_all(bytes, "mtllib", "#tllib");
  const AssimpScene loaded(bytes, format);
  const aiScene* source = loaded.get();
  const std::string title = format == "dae" ? "COLLADA" : format == "obj" ? "OBJ" : format == "ply" ? "PLY" : "STL";
  if (source == nullptr || source->mRootNode == nullptr || (source->mNumMeshes == 0 && source->mNumAnimations == 0)) {
    const std::string reason = source == nullptr ? decode_text(loaded.error()) : "it holds no mesh and no animation";
    refuse("source.unreadable"_code, {path},
           fmt::format("this cannot be read as {}, and may be cut short or damaged: {:.200}", title,
                       replace_all(reason, "$$$___magic___$$$", "")));
  }
  Scene scene{title};
  Converter converter(*source, path, scene);
  // COLLADA exporters disagree on whether 0 or 1 is opaque.
  for (const aiMaterial* material : std::span(source->mMaterials, source->mNumMaterials))
    scene.materials.push_back(convert(*material, format != "dae"));
  converter.add_meshes(options.looks);
  // Some exporters write an opacity of 0 for everything.
  if (std::all_of(scene.meshes.begin(), scene.meshes.end(),
                  [&](const Mesh& mesh) { return mesh.material >= 0 && scene.materials[mesh.material].invisible; })) {
    for (Material& material : scene.materials) material.invisible = false;
  }
  for (const aiAnimation* animation : std::span(source->mAnimations, source->mNumAnimations))
    converter.add_animation(*animation, options.tracks);
  return scene;
}

}  // namespace charpipe::source
