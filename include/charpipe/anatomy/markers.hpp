// Which marker of an optical capture is on which part of the body.
#pragma once

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/rig/points.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::anatomy {

/// Places that markers go, on each side. A marker on the middle line counts for both.
enum class Site {
  waist_front,
  waist_back,
  hip,
  knee,
  knee_inner,
  ankle,
  ankle_inner,
  heel,
  toe,
  shoulder,
  elbow,
  elbow_inner,
  wrist,
  wrist_thumb,
  wrist_little,
  hand,
  head_front,
  head_back
};
inline constexpr int site_count = 18;

/// "left_knee_inner": the keys of a marker map.
std::string site_name(Site site, int side);

/// A site lies midway between its markers, which are indices into the scene's.
class MarkerSet {
 public:
  std::vector<int>& at(Site site, int side) { return markers_[static_cast<int>(site)][side]; }
  const std::vector<int>& at(Site site, int side) const { return markers_[static_cast<int>(site)][side]; }
  bool has(Site site, int side) const { return !at(site, side).empty(); }
  bool has_both(Site site) const { return has(site, rig::left) && has(site, rig::right); }

  bool has_pelvis() const { return has_both(Site::hip) || (has_both(Site::waist_front) && has_both(Site::waist_back)); }
  bool has_legs() const { return has_both(Site::knee) && has_both(Site::ankle); }
  bool has_arm(int side) const {
    return has_both(Site::shoulder) && has(Site::elbow, side) &&
           (has(Site::wrist, side) || has(Site::wrist_thumb, side) || has(Site::wrist_little, side) ||
            has(Site::hand, side));
  }

  std::string subject;
  bool are_joint_centres = false;  ///< Not markers on the skin.

 private:
  std::array<std::array<std::vector<int>, 2>, site_count> markers_;
};

/// By the map first (site name to a label or a list of labels), then by the labels of the usual marker sets, then by
/// what a label says. Without a `subject`, the one with the most markers is taken. Refuses, with a map to edit, if
/// the pelvis or a limb has none.
MarkerSet match_markers(const source::Scene& scene, const Json& map, const std::string& subject,
                        Diagnostics& diagnostics);
/// The same, but it does without what it can. Where labels do not give a whole body, sites are found from the markers'
/// shape, and knees and ankles from rigid clusters, for which markers are added. The pelvis with the legs, or with an
/// arm, is enough.
MarkerSet find_sites(source::Scene& scene, const Json& map, const std::string& subject, Diagnostics& diagnostics);

/// As a map would give it.
Json to_json(const MarkerSet& set, const source::Scene& scene);

}  // namespace charpipe::anatomy
