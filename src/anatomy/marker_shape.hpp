// Finding sites from where markers lie and how they move together, whatever they are called.
#pragma once

#include "charpipe/anatomy/markers.hpp"

namespace charpipe::anatomy {

/// For a whole body that stands upright in some frame, with its arms down or out. Empty if there is none.
std::optional<MarkerSet> sites_by_shape(std::vector<source::Marker>& markers);

/// For the points of a solved skeleton, each of which is named after the bone that starts there. Empty for others.
std::optional<MarkerSet> sites_by_bone_names(const std::vector<source::Marker>& markers);

/// Where a knee or ankle has no marker but the shin has a rigid cluster, adds a marker for it that rides the cluster.
/// `set` must have the pelvis.
void add_joints_on_clusters(std::vector<source::Marker>& markers, MarkerSet& set);

/// The axis of the file along which the markers usually spread most.
Vec3 up_of(const std::vector<source::Marker>& markers);

/// How much the distance between two markers varies, as a share of it.
double slack_between(const source::Marker& a, const source::Marker& b);

/// Up to a few hundred frames, evenly spread.
std::vector<int> some_frames(const std::vector<source::Marker>& markers);

}  // namespace charpipe::anatomy
