// A fighter's point model: a body document followed by equipment and skin documents, with names resolved.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include "charpipe/base/name_index.hpp"
#include "charpipe/rig/points.hpp"

namespace charpipe::rig {

inline constexpr int most_nodes = 4096, most_edges = 8192, most_influences = 16;
inline constexpr double largest_coordinate = 100000, largest_local_coordinate = 1000;

/// Attributes that only the game's physics reads, kept as written.
using Attributes = std::vector<std::pair<std::string, std::string>>;

struct Influence {
  enum class Kind { relative, absolute, local };
  Kind kind = Kind::local;
  int start = 0, end = 0;  ///< Nodes.
  double weight = 1;
  double along = 0;
  double across = 0;  ///< A share of the segment (relative), or the Offset in units (absolute).
  double extend = 0;

  Vec3 local;          ///< In the frame of the segment or spring.
  int segment = -1;    ///< The framed segment from `start` to `end`.
  int spring = -1;     ///< Into Rest::springs.
  int curl_level = 0;  ///< How many of `pivots` are used.
  std::array<Vec3, 3> pivots{};
};

struct Node {
  enum class Kind { point, macro, center_of_mass, skinned };
  struct Child {
    int node = 0;
    double coefficient = 0;  ///< LCC, or the child's share of the mass.
  };

  std::string name;
  Kind kind = Kind::point;
  Vec3 position;
  double mass = 0;
  std::vector<Child> children;
  std::vector<Influence> influences;
  Attributes physics;
};

struct Edge {
  std::string name;
  bool is_muscle = false;
  int end1 = 0, end2 = 0;
  double length = 0, radius = 0, margin1 = 0, margin2 = 0;
  int iterations = 1;
  bool collisible = false;
  Attributes physics;
};

struct Triangle {
  std::string name;
  std::array<int, 3> nodes{};
};

struct Capsule {
  std::string name;
  int edge = 0;
  double radius1 = 0, radius2 = 0, margin1 = 0, margin2 = 0;
};

struct Proportions {
  std::array<double, segment::count> lengths{};
  std::optional<double> scale;  ///< Native units per source unit; informative.
};

struct Spring {
  int parent_segment = -1, parent_spring = -1;  ///< Exactly one is set.
  Vec3 head, direction;                         ///< In the parent's frame.
  double length = 1, stiffness = 0.15, damping = 0.9;
  std::optional<Affine> source_frame;
};

struct Rest {
  std::array<Vec3, segment::framed_count> directions{};  ///< Limb segments only, in the parent's axes.
  std::array<std::optional<double>, 2> twist_degrees;
  std::array<std::optional<double>, 2> curl_degrees;
  std::array<std::optional<Affine>, segment::framed_count> source_frames;
  std::vector<Spring> springs;
};

/// One file. Its nodes and edges run from `first_*` up to those of the next document.
struct Document {
  std::string file;
  int first_node = 0, first_edge = 0;
  std::vector<Triangle> triangles;
  std::vector<Capsule> capsules;
  std::optional<Proportions> proportions;
  std::optional<Rest> rest;
};

class Model {
 public:
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Document> documents;

  /// Later nodes and edges belong to this document.
  Document& begin_document(std::string file);
  /// These return the new index, or -1 if the name is taken. An edge also takes the names of its iterations.
  int add_node(Node node);
  int add_edge(Edge edge);
  /// -1 if absent.
  int find_node(std::string_view name) const { return node_by_name_.find(name); }
  int find_edge(std::string_view name) const { return edge_by_name_.find(name); }

  int end_node(int document) const;
  int end_edge(int document) const;
  /// The nodes that a clip drives: those of the first document.
  int body_node_count() const { return end_node(0); }
  std::vector<std::string> body_node_names() const;
  int expanded_edge_count() const { return size_of(edge_by_name_); }
  Pose rest_pose() const;
  /// The model's node for each standard point; -1 where it has none.
  std::array<int, point::count> landmarks() const;
  /// The `_2` node for a `_1` node and the reverse; -1 if it has no twin.
  int twin(int node) const;

 private:
  NameIndex node_by_name_, edge_by_name_;
};

/// One planar influence, before weighting, on a segment from `start` to `end`.
Vec3 planar_position(const Influence& influence, Vec3 start, Vec3 end);
/// Where a macro, centre-of-mass or planar skinned node lies, given the earlier nodes in `pose`.
Vec3 derived_position(const Node& node, const Pose& pose);
/// Recomputes the derived nodes among the first pose.size() nodes, as a bake does.
void recompute_derived(const Model& model, Pose& pose);

}  // namespace charpipe::rig
