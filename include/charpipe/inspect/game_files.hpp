// What the game's own kinds of file hold.
#pragma once

#include <map>
#include <optional>
#include "charpipe/base/json.hpp"
#include "charpipe/modfile/manifest.hpp"
#include "charpipe/rig/archive.hpp"

namespace charpipe::inspect {

struct DocumentFacts {
  std::string file;
  int nodes = 0;
  std::array<int, 4> nodes_by_kind{};  ///< In the order of rig::Node::Kind.
  int edges = 0, triangles = 0, capsules = 0, springs = 0;
  bool has_proportions = false, has_rest_pose = false;
};

struct ModelFacts {
  DocumentFacts document;
  bool is_body = false, has_standard_points = false;
};

/// `rig` is the body that anything but a body is laid over, as for rig::load_rig.
ModelFacts inspect_model(const std::string& path, const std::string& rig, Diagnostics& diagnostics);

struct ClipFacts {
  int samples = 0, nodes = 0, mid_frames = 0;
  double seconds = 0;
  bool has_sidecar = false;
  std::optional<double> travel;  ///< Of the pelvis, in units; only on the standard points.
};

/// Without `mid_frames`, the sidecar says.
ClipFacts inspect_clip(const std::string& path, std::optional<int> mid_frames);

struct ArchiveFacts {
  int files = 0;
  Strings models;
  rig::Equipment equipment;
  int nodes_left_for_skins = 0;  ///< Under the heaviest equipment.
};

ArchiveFacts inspect_archive(const std::string& path);

struct ModFacts {
  struct Fighter {
    std::string id;
    int nodes = 0;
    std::vector<DocumentFacts> documents;
  };
  struct Move {
    std::string id, type, keys, animation;
    int samples = 0;
  };
  modfile::Manifest manifest;
  std::vector<Fighter> fighters;
  std::vector<Move> moves;
  std::map<std::string, std::string> asset_kinds;
  int errors = 0, warnings = 0;  ///< That validation finds.
};

/// A folder or a ZIP.
ModFacts inspect_mod(const std::string& path);

}  // namespace charpipe::inspect
