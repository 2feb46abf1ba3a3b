// An FBX file's objects, their properties and the links between them. Version 7 links by id, and version 6 by name.
#pragma once

#include <map>
#include <unordered_map>

#include "charpipe/source/load.hpp"
#include "fbx_records.hpp"

namespace charpipe::source::fbx {

struct Object;

struct Link {
  const Object* object;
  std::string_view property;  ///< Empty for a link to the whole object.
};

struct Object {
  const Record* record = nullptr;
  const Record* defaults = nullptr;  ///< What the file says that objects of its type have unless they differ.
  std::string name;
  std::string_view kind;  ///< "Mesh" or "LimbNode" for a Model; "Skin" or "Cluster" for a Deformer.
  std::vector<Link> below, above;
  int node = -1;  ///< In the scene, once a Model is there.

  /// `what` is a type of record, such as "Model", or a kind.
  bool is(std::string_view what) const { return record->name == what || kind == what; }
  std::vector<const Object*> all_below(std::string_view what) const;
  /// Null if there is none.
  const Object* first_below(std::string_view what) const;
};

/// The named values of an object.
class Properties {
 public:
  Properties(const Records& records, const Record& owner, const Record* defaults);
  bool has(std::string_view name) const { return by_name_.contains(name); }
  double number(std::string_view name, double fallback = 0) const;
  Vec3 vector(std::string_view name, Vec3 fallback = {}) const;
  /// Those whose names start with `prefix`, as text.
  std::map<std::string, std::string> starting_with(std::string_view prefix) const;

 private:
  std::vector<Value> values(std::string_view name) const;

  const Records& records_;
  std::map<std::string_view, const Record*> by_name_;
};

class Document : public Records {
 public:
  Document(std::string bytes, const std::string& file);

  Properties properties(const Object& object) const { return {*this, *object.record, object.defaults}; }
  Properties settings() const;
  /// By the name that version 6 links with. Null if there is none.
  const Object* find(std::string_view key) const;
  double seconds(double ticks) const { return ticks / ticks_per_second_; }
  /// 0 if the file does not say.
  double frames_per_second() const;

  std::vector<Object> objects;

 private:
  Object* object_of(const Value& key);
  void link_objects();

  std::unordered_map<std::int64_t, int> by_id_;
  std::unordered_map<std::string_view, int> by_key_;
  double ticks_per_second_ = 46186158000;
};

/// What turns a Model's translation, rotation and scale into its transform.
class Pivots {
 public:
  /// `parent_scale` is undone if the model asks for that, as Maya's joints do.
  Pivots(const Properties& model, Vec3 parent_scale);
  Affine local(Vec3 translation, Vec3 rotation_degrees, Vec3 scale) const;

 private:
  Vec3 rotation_offset_, rotation_pivot_, scale_offset_, scale_pivot_, unscale_{1, 1, 1};
  Quat before_, after_;
  std::string_view order_ = "XYZ";
};

inline constexpr std::array<std::string_view, 3> transform_properties{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

struct Model {
  const Object* object;
  Pivots pivots;
  std::array<Vec3, 3> stored;  ///< In the order of transform_properties.
};

/// Both take the models in the order of the scene's nodes, less its root.
void read_meshes(const Document& document, const std::vector<Model>& models, const LoadOptions& options, Scene& scene);
void read_animations(const Document& document, const std::vector<Model>& models, bool with_tracks, Scene& scene);

}  // namespace charpipe::source::fbx
