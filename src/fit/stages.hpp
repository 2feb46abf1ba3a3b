// The stages of make_character, in order. They work in body space, at first scaled to a body of `working_size`.
#pragma once

#include "charpipe/fit/character.hpp"

namespace charpipe::fit {

/// From the ankles to the head joint; close to a native fighter's, so that tolerances read as units.
inline constexpr double working_size = 215;

/// Adds spring chains to a rigged scene, and returns the first bone of each. Unless `grow_cloth` is set, only a cape
/// gets them.
Strings grow_cloth(source::Scene& scene, CharacterOptions options, Diagnostics& diagnostics);
/// Their names start with this.
inline constexpr std::string_view grown_prefix = "grown_";

/// What to ask find_armature for.
std::string wanted_armature(const source::Scene& scene, const CharacterOptions& options);

/// For each mesh, why it is excluded or not shown; empty for the rest.
Strings reasons_to_skip(const source::Scene& scene, const CharacterOptions& options);
/// Reports on every mesh of the scene and returns those that can be seen.
std::vector<anatomy::Surface> choose_surfaces(const source::Scene& scene, const Affine& world_to_body,
                                              const CharacterOptions& options, Character& character,
                                              Diagnostics& diagnostics);
/// Makes character.mesh: seams closed, specks gone, every vertex weighted.
void merge_surfaces(std::vector<anatomy::Surface> surfaces, Character& character, Diagnostics& diagnostics);

/// Adds a bone for each missing elbow, wrist, knee or ankle and weights the limb to it. Returns all the roles.
anatomy::Roles complete_limbs(Character& character, Diagnostics& diagnostics);

/// Gives a hand that has no finger bones three joints, shared by all its fingers, and returns them.
std::vector<int> add_finger_joints(Character& character, int hand, Vec3 fingertips);

/// For each weighted bone that hangs from no part of the body, the segment that it lies in; -1 for the rest. What lies
/// in none is removed.
std::vector<int> place_strays(Character& character, const anatomy::Roles& roles, Diagnostics& diagnostics);

/// The segment that each bone follows.
std::vector<int> assign_segments(const anatomy::Armature& armature, const anatomy::Roles& roles,
                                 const std::vector<int>& strays);

/// Moves the build a share of the way to the game's. Without a share, as far as its limbs need to be seen.
void redraw_proportions(Character& character, const anatomy::Roles& roles, const std::vector<int>& segments,
                        std::optional<double> share, Diagnostics& diagnostics);

/// Finds a hand's fingers and reposes them, straight and together with the thumb tucked, so that the game's one
/// curl closes them into a fist.
HandShape shape_hand(Character& character, const anatomy::Roles& roles, std::vector<int>& segments, int side,
                     bool with_fingers);

/// Scales the character to a fighter's stature, stands it on the floor, and fills in Proportions and Rest.
void measure(Character& character, const anatomy::Roles& roles, const std::vector<int>& segments,
             const std::array<HandShape, 2>& hands, const CharacterOptions& options, Diagnostics& diagnostics);

/// Adds springs to the binding, and returns the spring that each bone follows, or -1.
std::vector<int> find_springs(const source::Scene& scene, Character& character, const anatomy::Roles& roles,
                              const std::vector<int>& segments, const CharacterOptions& options,
                              Diagnostics& diagnostics);

/// The game stretches a limb that cannot reach, which pulls separate pieces apart. This hides a short tube in each
/// joint that no triangle crosses, to span the gap. The mesh is bound already.
void bridge_joints(Character& character, Diagnostics& diagnostics);

/// Rounds to what is worth writing.
Vec3 tidy(Vec3 value, int decimals);

}  // namespace charpipe::fit
