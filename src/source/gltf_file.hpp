// A glTF document and its binary data.
#pragma once

#include <map>

#include "charpipe/base/json.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::source {

/// Decoded elements, `width` numbers each.
struct Values {
  int width = 1;
  std::vector<double> numbers;

  int count() const { return size_of(numbers) / width; }
  const double* at(int element) const { return &numbers[static_cast<std::size_t>(element) * width]; }
  Vec3 vector(int element) const { return {at(element)[0], at(element)[1], at(element)[2]}; }
};

/// Buffers are read, and views and accessors decoded, when first asked for.
class GltfFile {
 public:
  GltfFile(std::string bytes, std::string path, const LoadOptions& options);

  const Json& json() const { return json_; }
  /// The files that have been read for buffers.
  const std::vector<std::string>& other_files() const { return other_files_; }
  /// Element `index` of a top-level list; refuses one that does not exist.
  const Json& item(std::string_view list, const Json& index) const;
  /// `width` 0 accepts any.
  const Values& accessor(const Json& index, int width);
  /// Fills in the accessors of a primitive that is compressed with Draco.
  void decode_draco(const Json& primitive, bool with_looks);
  std::string image(int index);
  /// Frees an accessor that is unlikely to be asked for again.
  void forget(const Json& accessor_index) { accessors_.erase(accessor_index.integer()); }

  [[noreturn]] void invalid(const std::string& pointer, const std::string& reason) const;
  [[noreturn]] void over_limit(std::string_view what, std::size_t limit) const;

 private:
  void split_container();
  std::string_view buffer(const Json& index);
  std::string load_uri(const std::string& uri, const std::string& pointer);
  std::string_view slice(const Json& range, const std::string& pointer);
  std::string_view view(const Json& index);
  std::string decode_meshopt(const Json& compression, const std::string& pointer);
  std::vector<double> read_elements(const Json& source, const Json& format, int count, int width,
                                    const std::string& pointer);
  std::size_t size_field(const Json& object, std::string_view key, const std::string& pointer) const;

  std::string bytes_, path_;
  std::vector<std::string> other_files_;
  const LoadOptions& options_;
  std::string_view binary_chunk_;
  Json json_;
  std::map<int, std::string> buffers_, decoded_views_;
  std::map<int, Values> accessors_;
  std::size_t decoded_numbers_ = 0;
};

/// The attributes of a primitive, for the vertices that `mesh` has kept of it.
void read_attributes(GltfFile& file, const Json& primitive, const std::vector<int>& kept_vertices, Mesh& mesh);
/// Adds the channels of an animation that weigh morph targets.
void read_morph_tracks(GltfFile& file, const Json& description, Animation& animation);
/// Empty for an opaque material, and for one whose picture cannot be had.
Cutout read_cutout(GltfFile& file, const Json& material);
/// Empty if it has none that can be read.
std::string read_color_picture(GltfFile& file, const Json& material);
/// Adds the texture coordinates that the cutout of the primitive's material uses, if it has them.
void read_cutout_coordinates(GltfFile& file, const Json& primitive, const std::vector<int>& kept_vertices, Mesh& mesh);
/// An image that cannot be read is only a warning.
Textures read_textures(GltfFile& file, Diagnostics& diagnostics);

/// VRM's humanoid, spring and licence tables, and glTF's own copyright line.
void read_vrm_tables(const Json& gltf, Scene& scene);
/// What Scene::vrm_tables holds; empty for a file that is no VRM model.
std::string whole_vrm_tables(const Json& gltf);

}  // namespace charpipe::source
