// What the reducer looks at: the full mesh's outline in many poses and views.
#pragma once

#include "charpipe/fit/skin_mesh.hpp"
#include "charpipe/render/silhouette.hpp"
#include "charpipe/skin/dual_quaternion.hpp"

namespace charpipe::fit {

/// Where each region is in one pose. It is the game's blend, except that a forearm twists as one piece.
class RegionPose {
 public:
  RegionPose(const Binding& binding, const rig::Pose& pose);

  Vec3 place(Vec3 rest_position, const anatomy::Shares& shares) const {
    if (shares.size() == 1) return maps_[shares[0].index] * rest_position;
    skin::Blend blend(blended_[shares[0].index], shares[0].weight);
    for (std::size_t i = 1; i < shares.size(); ++i) blend.add(blended_[shares[i].index], shares[i].weight);
    return blend.apply(rest_position);
  }
  std::vector<Vec3> place(const SkinMesh& mesh) const;
  int region_count() const { return size_of(maps_); }
  const Mat3& axes_of(int region) const { return maps_[region].axes; }

 private:
  std::vector<Affine> maps_;
  std::vector<skin::DualQuat> blended_;
};

struct View {
  Mat3 turn;
  /// Scanned by rows and by columns, so that edges of every slope are sampled squarely.
  std::array<render::Silhouette, 2> scans;
};

struct Reference {
  std::vector<RegionPose> poses;
  std::vector<std::vector<View>> views;     ///< For each pose.
  std::vector<double> exposure;             ///< For each vertex, the length of outline near it, over all views.
  std::vector<render::Silhouette> in_game;  ///< For each pose, finely scanned.
};

Reference study_outlines(const SkinMesh& full, const Binding& binding);

/// Like Reference::in_game, or with `is_rough` like the first scan of each pose.
std::vector<render::Silhouette> game_views(const SkinMesh& mesh, const Reference& reference, bool is_rough);

/// Moves the vertices of a reduced mesh until its outlines lie on the reference's.
void fit_outlines(SkinMesh& mesh, const Reference& reference, bool is_far_off);

}  // namespace charpipe::fit
