// Inputs that tests generate.
#pragma once

#include "charpipe/fit/character.hpp"
#include "charpipe/rig/clip.hpp"
#include "sample/sample.hpp"
#include "support.hpp"

namespace charpipe::test {

/// The sample, bound but not reduced.
const fit::Character& sample_character();
rig::Model fighter_of(const fit::Character& character);
/// The least overlap of two characters' silhouettes over the stock poses.
double least_overlap(const fit::Character& a, const fit::Character& b);
double overlap_with_sample(const source::Scene& scene);

/// From the guard to a front kick and back.
rig::Clip kick_clip(int samples = 30);
/// A valid mod called local.test: a three-node skin, and a kick that hurts.
FileSet small_mod();
/// The skin in it: Local influences with frames, a curl and a spring.
std::string small_skin();

/// Moves a node to another parent, or to none, leaving it where it is.
void reparent(source::Scene& scene, const std::string& name, const std::string& parent);
/// A new joint at a world position; returns its node.
int add_bone(source::Scene& scene, const std::string& name, const std::string& parent, Vec3 position);
/// Hands the weights of a bone and all below it to its parent, and takes them out of the skeleton.
void remove_bone(source::Scene& scene, const std::string& name);
/// A rigid box on a node of its own.
source::Mesh& add_box(source::Scene& scene, const std::string& name, const std::string& parent, Vec3 center,
                      Vec3 half_size);
Vec3 position_of(const source::Scene& scene, const std::string& name);

struct ZipEntry {
  std::string name, bytes;
  std::uint32_t mode = 0100644;
  std::uint32_t stated_size = 0;  ///< 0 tells the truth.
  std::uint16_t flags = 0, method = 8;
};
/// Writes whatever it is given, however wrong.
std::string raw_zip(const std::vector<ZipEntry>& entries);

struct TarEntry {
  std::string name, bytes;
  char type = '0';
};
std::string tar_lz4(const std::vector<TarEntry>& entries);

/// A GLB through Assimp's exporter, such as "collada".
std::string exported(const std::string& glb, const char* format);

}  // namespace charpipe::test
