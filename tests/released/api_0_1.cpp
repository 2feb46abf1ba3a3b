// Uses each declaration of the headers that charpipe 0.1 installed. It is compiled, linked and run against today's
// installed library, and is never edited: a change that breaks it needs an adapter in src/compat.
#include <charpipe/anatomy/armature.hpp>
#include <charpipe/anatomy/bare.hpp>
#include <charpipe/anatomy/body.hpp>
#include <charpipe/anatomy/markers.hpp>
#include <charpipe/anatomy/names.hpp>
#include <charpipe/anatomy/roles.hpp>
#include <charpipe/anatomy/surfaces.hpp>
#include <charpipe/base/bytes.hpp>
#include <charpipe/base/diagnostics.hpp>
#include <charpipe/base/embedded.hpp>
#include <charpipe/base/files.hpp>
#include <charpipe/base/geometry.hpp>
#include <charpipe/base/groups.hpp>
#include <charpipe/base/interrupts.hpp>
#include <charpipe/base/json.hpp>
#include <charpipe/base/linear_algebra.hpp>
#include <charpipe/base/name_index.hpp>
#include <charpipe/base/parallel.hpp>
#include <charpipe/base/point_grid.hpp>
#include <charpipe/base/progress.hpp>
#include <charpipe/base/system.hpp>
#include <charpipe/base/text.hpp>
#include <charpipe/exchange/authoring.hpp>
#include <charpipe/exchange/engines.hpp>
#include <charpipe/fit/character.hpp>
#include <charpipe/fit/complete.hpp>
#include <charpipe/fit/reduce.hpp>
#include <charpipe/fit/skin_mesh.hpp>
#include <charpipe/mod/authored.hpp>
#include <charpipe/mod/build.hpp>
#include <charpipe/mod/check_motion.hpp>
#include <charpipe/mod/contents.hpp>
#include <charpipe/mod/exports.hpp>
#include <charpipe/mod/ids.hpp>
#include <charpipe/mod/manifest.hpp>
#include <charpipe/mod/move.hpp>
#include <charpipe/mod/move_script.hpp>
#include <charpipe/mod/move_settings.hpp>
#include <charpipe/mod/package.hpp>
#include <charpipe/mod/recipe.hpp>
#include <charpipe/mod/shows.hpp>
#include <charpipe/mod/takes.hpp>
#include <charpipe/mod/tree.hpp>
#include <charpipe/mod/validate.hpp>
#include <charpipe/motion/attack.hpp>
#include <charpipe/motion/bindings.hpp>
#include <charpipe/motion/checks.hpp>
#include <charpipe/motion/foot.hpp>
#include <charpipe/motion/keys.hpp>
#include <charpipe/motion/library.hpp>
#include <charpipe/motion/motion.hpp>
#include <charpipe/motion/posture.hpp>
#include <charpipe/motion/signal.hpp>
#include <charpipe/motion/strikes.hpp>
#include <charpipe/motion/take.hpp>
#include <charpipe/render/canvas.hpp>
#include <charpipe/render/preview.hpp>
#include <charpipe/render/sheet.hpp>
#include <charpipe/render/show.hpp>
#include <charpipe/render/silhouette.hpp>
#include <charpipe/rig/archive.hpp>
#include <charpipe/rig/bake.hpp>
#include <charpipe/rig/clip.hpp>
#include <charpipe/rig/files.hpp>
#include <charpipe/rig/model.hpp>
#include <charpipe/rig/model_xml.hpp>
#include <charpipe/rig/points.hpp>
#include <charpipe/rig/skeleton.hpp>
#include <charpipe/skin/dual_quaternion.hpp>
#include <charpipe/skin/evaluator.hpp>
#include <charpipe/skin/playback.hpp>
#include <charpipe/skin/visual_rig.hpp>
#include <charpipe/source/load.hpp>
#include <charpipe/source/scene.hpp>
#include <charpipe/source/subdivide.hpp>
#include <charpipe/source/write.hpp>

namespace charpipe::released {

using std::optional, std::size_t, std::string, std::string_view, std::vector;

/// Always null, which the compiler cannot know, so it keeps every call for the linker.
void* volatile nowhere = nullptr;

template <class Value>
Value&& any() {
  return static_cast<Value&&>(*static_cast<std::remove_reference_t<Value>*>(nowhere));
}
template <class Value>
void gives(const Value& /*result*/) {}
template <class... Values>
void use(const Values&... /*values*/) {}

void use_anatomy_armature() {
  use(anatomy::Bone{any<string>(), any<int>(), any<int>(), any<vector<int>>(), any<Vec3>(), any<double>(),
                    any<double>(), any<Vec3>()});
  auto& anatomy_bone_value = any<anatomy::Bone&>();
  use(anatomy_bone_value.name, anatomy_bone_value.node, anatomy_bone_value.parent, anatomy_bone_value.children,
      anatomy_bone_value.position, anatomy_bone_value.weight, anatomy_bone_value.subtree_weight,
      anatomy_bone_value.centroid);
  use(anatomy::Armature{any<string>(), any<vector<anatomy::Bone>>(), any<vector<Affine>>(), any<bool>(),
                        any<vector<int>>(), any<vector<int>>(), any<bool>()});
  auto& anatomy_armature_value = any<anatomy::Armature&>();
  use(anatomy_armature_value.name, anatomy_armature_value.bones, anatomy_armature_value.node_to_world,
      anatomy_armature_value.uses_bind_pose, anatomy_armature_value.bone_of_node, anatomy_armature_value.meshes,
      anatomy_armature_value.is_skinned);
  gives<bool>(any<const anatomy::Armature&>().is_above(any<int>(), any<int>()));
  gives<int>(any<const anatomy::Armature&>().junction(any<int>(), any<int>()));
  gives<vector<int>>(any<const anatomy::Armature&>().subtree(any<int>()));
  gives<bool>(any<const anatomy::Armature&>().deforms(any<int>()));
  gives<string>(any<const anatomy::Armature&>().unique_name(any<int>()));
  gives<vector<int>>(any<const anatomy::Armature&>().find_bone(any<const string&>()));
  gives<anatomy::Armature>(
      anatomy::find_armature(any<const source::Scene&>(), any<const string&>(), any<Diagnostics&>()));
}

void use_anatomy_bare() {
  use(anatomy::Soup{any<vector<Vec3>>(), any<vector<std::array<int, 3>>>()});
  auto& anatomy_soup_value = any<anatomy::Soup&>();
  use(anatomy_soup_value.positions, anatomy_soup_value.faces);
  any<anatomy::Soup&>().add(any<const vector<Vec3>&>(), any<const vector<std::array<int, 3>>&>());
  gives<std::array<Vec3, 17>>(any<anatomy::Joints>());
  use(anatomy::JointHints{any<optional<Vec3>>(), any<optional<Vec3>>(), any<std::map<int, Vec3>>()});
  auto& anatomy_jointhints_value = any<anatomy::JointHints&>();
  use(anatomy_jointhints_value.up, anatomy_jointhints_value.forward, anatomy_jointhints_value.joints);
  gives<bool>(any<const anatomy::JointHints&>().empty());
  gives<anatomy::JointHints>(
      anatomy::parse_joint_hints(any<const Json&>(), any<const string&>(), any<const string&>()));
  gives<Json>(anatomy::to_json(any<const anatomy::JointHints&>()));
  use(anatomy::Fitting{any<Mat3>(), any<std::array<Vec3, 17>>(), any<std::array<Vec3, 2>>(), any<double>(),
                       any<vector<string>>()});
  auto& anatomy_fitting_value = any<anatomy::Fitting&>();
  use(anatomy_fitting_value.axes, anatomy_fitting_value.joints, anatomy_fitting_value.toes,
      anatomy_fitting_value.confidence, anatomy_fitting_value.doubts);
  gives<bool>(any<const anatomy::Fitting&>().is_doubtful());
  gives<anatomy::Fitting>(anatomy::fit_joints(any<const anatomy::Soup&>(), any<const anatomy::JointHints&>()));
  gives<vector<vector<anatomy::Share>>>(anatomy::geodesic_weights(
      any<const anatomy::Soup&>(), any<const std::array<Vec3, 17>&>(), any<const anatomy::Soup&>()));
  anatomy::place_trunk(any<std::array<Vec3, 17>&>());
  anatomy::bind_scene(any<source::Scene&>(), any<const anatomy::Soup&>(), any<const anatomy::Fitting&>(),
                      any<const vector<bool>&>());
}

void use_anatomy_body() {
  use(anatomy::BodyAxes{any<Mat3>(), any<double>()});
  auto& anatomy_bodyaxes_value = any<anatomy::BodyAxes&>();
  use(anatomy_bodyaxes_value.axes, anatomy_bodyaxes_value.size);
  gives<anatomy::BodyAxes>(anatomy::measure_axes(any<const anatomy::Armature&>(), any<const anatomy::Roles&>()));
  use(anatomy::Facing::forward, anatomy::Facing::backward, anatomy::Facing::unknown);
  gives<anatomy::Facing>(anatomy::facing_by_anatomy(any<const anatomy::Armature&>(), any<const anatomy::Roles&>()));
  anatomy::require_upright(any<const anatomy::Armature&>(), any<const anatomy::Roles&>(),
                           any<const std::map<string, string>&>(), any<Diagnostics&>());
  gives<string>(anatomy::describe_direction(any<Vec3>()));
}

void use_anatomy_markers() {
  use(anatomy::Site::waist_front, anatomy::Site::waist_back, anatomy::Site::hip, anatomy::Site::knee,
      anatomy::Site::knee_inner, anatomy::Site::ankle, anatomy::Site::ankle_inner, anatomy::Site::heel,
      anatomy::Site::toe, anatomy::Site::shoulder, anatomy::Site::elbow, anatomy::Site::elbow_inner,
      anatomy::Site::wrist, anatomy::Site::wrist_thumb, anatomy::Site::wrist_little, anatomy::Site::hand,
      anatomy::Site::head_front, anatomy::Site::head_back);
  use(anatomy::site_count);
  gives<string>(anatomy::site_name(any<anatomy::Site>(), any<int>()));
  gives<string>(any<anatomy::MarkerSet>().subject);
  gives<vector<int>&>(any<anatomy::MarkerSet&>().at(any<anatomy::Site>(), any<int>()));
  gives<const vector<int>&>(any<const anatomy::MarkerSet&>().at(any<anatomy::Site>(), any<int>()));
  gives<bool>(any<const anatomy::MarkerSet&>().has(any<anatomy::Site>(), any<int>()));
  gives<bool>(any<const anatomy::MarkerSet&>().has_both(any<anatomy::Site>()));
  gives<anatomy::MarkerSet>(anatomy::match_markers(any<const source::Scene&>(), any<const Json&>(),
                                                   any<const string&>(), any<Diagnostics&>()));
  gives<Json>(anatomy::to_json(any<const anatomy::MarkerSet&>(), any<const source::Scene&>()));
}

void use_anatomy_names() {
  gives<vector<string>>(anatomy::name_words(any<string_view>()));
  gives<bool>(anatomy::mentions(any<const vector<string>&>(), any<string_view>()));
  use(anatomy::BoneName{any<int>(), any<string>()});
  auto& anatomy_bonename_value = any<anatomy::BoneName&>();
  use(anatomy_bonename_value.side, anatomy_bonename_value.core);
  use(anatomy::BoneNames{any<vector<anatomy::BoneName>>(), any<vector<string>>()});
  auto& anatomy_bonenames_value = any<anatomy::BoneNames&>();
  use(anatomy_bonenames_value.bones, anatomy_bonenames_value.shared_words);
  gives<anatomy::BoneNames>(anatomy::parse_bone_names(any<const vector<string>&>()));
}

void use_anatomy_roles() {
  use(anatomy::role::pelvis);
  use(anatomy::role::spine);
  use(anatomy::role::chest);
  use(anatomy::role::neck);
  use(anatomy::role::head);
  use(anatomy::role::count);
  use(anatomy::role::upper_arm);
  use(anatomy::role::forearm);
  use(anatomy::role::hand);
  use(anatomy::role::thigh);
  use(anatomy::role::shin);
  use(anatomy::role::foot);
  use(anatomy::role::limb_roots);
  gives<bool>(anatomy::role::is_arm(any<int>()));
  gives<int>(anatomy::role::side_of(any<int>()));
  gives<string>(anatomy::role_name(any<int>()));
  gives<std::array<int, 17>>(any<anatomy::Roles>().bones);
  gives<std::array<string, 17>>(any<anatomy::Roles>().reasons);
  gives<string>(any<anatomy::Roles>().method);
  gives<vector<string>>(any<anatomy::Roles>().notes);
}

void use_anatomy_roles_2() {
  use(anatomy::Roles());
  gives<int>(any<const anatomy::Roles&>().operator[](any<int>()));
  any<anatomy::Roles&>().assign(any<int>(), any<int>(), any<string>());
  gives<std::map<string, string>>(any<anatomy::Mapping>());
  gives<std::map<string, string>>(anatomy::parse_mapping(any<const Json&>(), any<const string&>()));
  gives<Json>(anatomy::to_json(any<const std::map<string, string>&>()));
  gives<anatomy::Roles>(anatomy::match_roles(any<const source::Scene&>(), any<const anatomy::Armature&>(),
                                             any<const std::map<string, string>&>(), any<Diagnostics&>()));
}

void use_anatomy_surfaces() {
  use(anatomy::Share{any<int>(), any<double>()});
  auto& anatomy_share_value = any<anatomy::Share&>();
  use(anatomy_share_value.index, anatomy_share_value.weight);
  gives<vector<anatomy::Share>>(any<anatomy::Shares>());
  anatomy::add_share(any<vector<anatomy::Share>&>(), any<int>(), any<double>());
  anatomy::normalize(any<vector<anatomy::Share>&>(), any<double>(), any<int>());
  anatomy::normalize(any<vector<anatomy::Share>&>());
  gives<double>(anatomy::difference(any<const vector<anatomy::Share>&>(), any<const vector<anatomy::Share>&>()));
  gives<int>(anatomy::heaviest(any<const vector<anatomy::Share>&>()));
  use(anatomy::SurfaceClass::body, anatomy::SurfaceClass::cloth, anatomy::SurfaceClass::hair,
      anatomy::SurfaceClass::accessory, anatomy::SurfaceClass::outline);
  use(anatomy::surface_class_names);
  gives<optional<anatomy::SurfaceClass>>(anatomy::parse_surface_class(any<string_view>()));
  gives<string_view>(anatomy::to_string(any<anatomy::SurfaceClass>()));
  use(anatomy::Surface{any<string>(), any<string>(), any<int>(), any<bool>(), any<anatomy::SurfaceClass>(),
                       any<vector<Vec3>>(), any<vector<vector<anatomy::Share>>>(), any<vector<std::array<int, 3>>>(),
                       any<Box>()});
  auto& anatomy_surface_value = any<anatomy::Surface&>();
  use(anatomy_surface_value.name, anatomy_surface_value.material, anatomy_surface_value.mesh,
      anatomy_surface_value.rigid, anatomy_surface_value.kind, anatomy_surface_value.positions,
      anatomy_surface_value.shares, anatomy_surface_value.faces, anatomy_surface_value.bounds);
  gives<anatomy::Surface>(anatomy::make_surface(any<const source::Scene&>(), any<const anatomy::Armature&>(),
                                                any<int>(), any<const Affine&>()));
  anatomy::classify_surfaces(any<vector<anatomy::Surface>&>(), any<const anatomy::Armature&>(), any<double>());
  use(anatomy::hair_words);
  use(anatomy::loose_cloth_words);
}

void use_base_bytes() {
  use(mebibyte);
  use(gibibyte);
  gives<string>(sha256(any<string_view>()));
  gives<string>(gzip(any<string_view>()));
  gives<string>(gunzip(any<string_view>(), any<size_t>(), any<const string&>()));
  gives<string>(unlz4(any<string_view>(), any<size_t>(), any<const string&>()));
  require_size_within(any<size_t>(), any<size_t>(), any<const string&>());
}

void use_base_diagnostics() {
  use(Code{any<string_view>()});
  auto& code_value = any<Code&>();
  use(code_value.text);
  gives<Code>(operator""_code(any<const char*>(), any<size_t>()));
  gives<string>(documented_fix(any<string_view>()));
  gives<vector<string>>(documented_codes());
  use(Severity::error, Severity::warning, Severity::note);
  gives<string_view>(to_string(any<Severity>()));
  use(Place{any<string>(), any<int>(), any<string>()});
  auto& place_value = any<Place&>();
  use(place_value.file, place_value.line, place_value.location);
  gives<bool>(any<const Place&>().operator==(any<const Place&>()));
  use(Diagnostic{any<string>(), any<Severity>(), any<Place>(), any<string>(), any<string>(), any<int>()});
  auto& diagnostic_value = any<Diagnostic&>();
  use(diagnostic_value.code, diagnostic_value.severity, diagnostic_value.place, diagnostic_value.message,
      diagnostic_value.hint, diagnostic_value.count);
  any<Diagnostics&>().report(any<Severity>(), any<Code>(), any<Place>(), any<string>(), any<string>());
  any<Diagnostics&>().report(any<Severity>(), any<Code>(), any<Place>(), any<string>());
  any<Diagnostics&>().error(any<Code>(), any<Place>(), any<string>(), any<string>());
  any<Diagnostics&>().error(any<Code>(), any<Place>(), any<string>());
  any<Diagnostics&>().warning(any<Code>(), any<Place>(), any<string>(), any<string>());
  any<Diagnostics&>().warning(any<Code>(), any<Place>(), any<string>());
  any<Diagnostics&>().note(any<Code>(), any<Place>(), any<string>(), any<string>());
  any<Diagnostics&>().note(any<Code>(), any<Place>(), any<string>());
}

void use_base_diagnostics_2() {
  any<Diagnostics&>().add(any<Diagnostic>());
  any<Diagnostics&>().absorb(any<const Diagnostics&>(), any<const string&>());
  any<Diagnostics&>().absorb(any<const Diagnostics&>());
  gives<const vector<Diagnostic>&>(any<const Diagnostics&>().all());
  gives<int>(any<const Diagnostics&>().count(any<Severity>()));
  gives<bool>(any<const Diagnostics&>().has_errors());
  gives<bool>(any<const Diagnostics&>().has(any<string_view>()));
  any<const Diagnostics&>().stop_on_errors();
  use(ExitStatus::done, ExitStatus::refused, ExitStatus::could_not_run);
  gives<ExitStatus>(any<Failure>().status);
  gives<Diagnostic>(any<Failure>().diagnostic);
  use(Failure(any<ExitStatus>(), any<Diagnostic>()));
  gives<const char*>(any<const Failure&>().what());
  refuse(any<Code>(), any<Place>(), any<string>(), any<string>());
  refuse(any<Code>(), any<Place>(), any<string>());
  cannot_run(any<Code>(), any<Place>(), any<string>(), any<string>());
  cannot_run(any<Code>(), any<Place>(), any<string>());
}

void use_base_embedded() {
  gives<string_view>(embedded_file(any<string_view>()));
  gives<string_view>(version());
}

void use_base_files() {
  gives<std::map<string, string>>(any<FileSet>());
  gives<bool>(path_exists(any<const string&>()));
  gives<bool>(is_folder(any<const string&>()));
  gives<string>(join_path(any<const string&>(), any<const string&>()));
  gives<string>(file_name(any<const string&>()));
  gives<string>(file_stem(any<const string&>()));
  gives<string>(file_extension(any<string_view>()));
  gives<string>(with_extension(any<const string&>(), any<string_view>()));
  gives<string>(parent_folder(any<const string&>()));
  gives<string>(absolute_path(any<const string&>()));
  gives<string>(relative_path(any<const string&>(), any<const string&>()));
  gives<string>(path_from(any<const string&>(), any<const string&>()));
  gives<bool>(is_within(any<const string&>(), any<const string&>()));
  use(FileEntry{any<string>(), any<size_t>(), any<bool>()});
  auto& fileentry_value = any<FileEntry&>();
  use(fileentry_value.path, fileentry_value.size, fileentry_value.is_link);
  gives<vector<FileEntry>>(list_files(any<const string&>()));
  gives<vector<string>>(list_names(any<const string&>()));
  gives<size_t>(file_size(any<const string&>()));
  gives<string>(read_file_start(any<const string&>(), any<size_t>()));
  gives<string>(read_file(any<const string&>(), any<size_t>()));
}

void use_base_files_2() {
  gives<string>(read_file(any<const string&>()));
  write_file(any<const string&>(), any<string_view>());
  write_files(any<const std::map<string, string>&>());
  require_new_folder(any<const string&>());
  write_new_folder(any<const string&>(), any<const std::map<string, string>&>());
  update_folder(any<const string&>(), any<const std::map<string, string>&>(), any<const vector<string>&>());
  use(TemporaryFolder(any<const string&>()));
  use(TemporaryFolder());
  gives<const string&>(any<const TemporaryFolder&>().path());
  gives<string>(any<const TemporaryFolder&>().operator/(any<const string&>()));
}

void use_base_geometry() {
  use(epsilon);
  use(pi);
  gives<double>(radians(any<double>()));
  gives<double>(degrees(any<double>()));
  gives<double>(square(any<double>()));
  gives<double>(smoothstep(any<double>(), any<double>(), any<double>()));
  use(Vec3{any<double>(), any<double>(), any<double>()});
  auto& vec3_value = any<Vec3&>();
  use(vec3_value.x, vec3_value.y, vec3_value.z);
  gives<double>(any<const Vec3&>().operator[](any<int>()));
  gives<double&>(any<Vec3&>().operator[](any<int>()));
  gives<bool>(any<const Vec3&>().operator==(any<const Vec3&>()));
  use(x_axis);
  use(y_axis);
  use(z_axis);
  gives<Vec3>(operator+(any<Vec3>(), any<Vec3>()));
  gives<Vec3>(operator-(any<Vec3>(), any<Vec3>()));
  gives<Vec3>(operator-(any<Vec3>()));
  gives<Vec3>(operator*(any<Vec3>(), any<double>()));
  gives<Vec3>(operator*(any<double>(), any<Vec3>()));
  gives<Vec3>(operator/(any<Vec3>(), any<double>()));
}

void use_base_geometry_2() {
  gives<Vec3&>(operator+=(any<Vec3&>(), any<Vec3>()));
  gives<Vec3&>(operator-=(any<Vec3&>(), any<Vec3>()));
  gives<double>(dot(any<Vec3>(), any<Vec3>()));
  gives<Vec3>(cross(any<Vec3>(), any<Vec3>()));
  gives<Vec3>(lerp(any<Vec3>(), any<Vec3>(), any<double>()));
  gives<Vec3>(midpoint(any<Vec3>(), any<Vec3>()));
  gives<double>(length(any<Vec3>()));
  gives<double>(distance(any<Vec3>(), any<Vec3>()));
  gives<bool>(is_finite(any<Vec3>()));
  gives<double>(largest_magnitude(any<Vec3>()));
  gives<Vec3>(unit(any<Vec3>(), any<Vec3>()));
  gives<Vec3>(unit(any<Vec3>()));
  gives<Vec3>(reject(any<Vec3>(), any<Vec3>()));
  gives<double>(angle_between(any<Vec3>(), any<Vec3>()));
  gives<double>(signed_angle(any<Vec3>(), any<Vec3>(), any<Vec3>()));
  gives<Vec3>(perpendicular(any<Vec3>()));
  gives<Vec3>(nearest_on_segment(any<Vec3>(), any<Vec3>(), any<Vec3>()));
  use(Mat3{any<Vec3>(), any<Vec3>(), any<Vec3>()});
  auto& mat3_value = any<Mat3&>();
  use(mat3_value.a, mat3_value.b, mat3_value.c);
  gives<Vec3>(operator*(any<const Mat3&>(), any<Vec3>()));
}

void use_base_geometry_3() {
  gives<Mat3>(operator*(any<const Mat3&>(), any<const Mat3&>()));
  gives<Mat3>(operator*(any<const Mat3&>(), any<double>()));
  gives<Mat3>(transpose(any<const Mat3&>()));
  gives<Vec3>(in_axes(any<const Mat3&>(), any<Vec3>()));
  gives<double>(determinant(any<const Mat3&>()));
  gives<Mat3>(inverse(any<const Mat3&>()));
  gives<Mat3>(rotation(any<Vec3>(), any<double>()));
  gives<Mat3>(swing(any<Vec3>(), any<Vec3>()));
  gives<Mat3>(basis(any<Vec3>(), any<Vec3>()));
  use(Quat{any<double>(), any<Vec3>()});
  auto& quat_value = any<Quat&>();
  use(quat_value.w, quat_value.v);
  gives<Quat>(operator*(any<Quat>(), any<Quat>()));
  gives<Quat>(operator*(any<Quat>(), any<double>()));
  gives<Quat>(operator+(any<Quat>(), any<Quat>()));
  gives<double>(dot(any<Quat>(), any<Quat>()));
  gives<Quat>(normalized(any<Quat>()));
  gives<Quat>(to_quat(any<const Mat3&>()));
  gives<Mat3>(to_matrix(any<Quat>()));
  gives<Quat>(slerp(any<Quat>(), any<Quat>(), any<double>()));
  gives<Mat3>(slerp(any<const Mat3&>(), any<const Mat3&>(), any<double>()));
}

void use_base_geometry_4() {
  use(Affine{any<Mat3>(), any<Vec3>()});
  auto& affine_value = any<Affine&>();
  use(affine_value.axes, affine_value.origin);
  gives<Vec3>(operator*(any<const Affine&>(), any<Vec3>()));
  gives<Affine>(operator*(any<const Affine&>(), any<const Affine&>()));
  gives<Affine>(inverse(any<const Affine&>()));
  gives<bool>(is_finite(any<const Affine&>()));
  use(Box{any<Vec3>(), any<Vec3>()});
  auto& box_value = any<Box&>();
  use(box_value.low, box_value.high);
  any<Box&>().add(any<Vec3>());
  any<Box&>().add(any<const Box&>());
  gives<bool>(any<const Box&>().empty());
  gives<Vec3>(any<const Box&>().size());
  gives<Vec3>(any<const Box&>().center());
  gives<double>(any<const Box&>().diagonal());
}

void use_base_groups() {
  use(Groups(any<int>()));
  gives<int>(any<Groups&>().leader(any<int>()));
  any<Groups&>().join(any<int>(), any<int>());
}

void use_base_interrupts() {
  catch_interrupts();
  gives<bool>(is_interrupted());
  use(InterruptGuard());
}

void use_base_json() {
  use(Json::Kind::null, Json::Kind::boolean, Json::Kind::number, Json::Kind::string, Json::Kind::array,
      Json::Kind::object);
  use(Json());
  use(Json(any<string>()));
  use(Json(any<string_view>()));
  use(Json(any<const char*>()));
  use(Json(any<const vector<string>&>()));
  gives<Json>(Json::array(any<vector<Json>>()));
  gives<Json>(Json::array());
  gives<Json>(Json::object(any<std::initializer_list<Json::Member>>()));
  gives<Json>(Json::object());
  gives<Json>(Json::parse(any<string>(), any<const string&>()));
  gives<string>(any<const Json&>().dump(any<int>()));
  gives<string>(any<const Json&>().dump());
  gives<Json::Kind>(any<const Json&>().kind());
  gives<bool>(any<const Json&>().is_null());
  gives<bool>(any<const Json&>().is_number());
  gives<bool>(any<const Json&>().is_string());
  gives<bool>(any<const Json&>().is_array());
  gives<bool>(any<const Json&>().is_object());
  gives<bool>(any<const Json&>().boolean(any<bool>()));
}

void use_base_json_2() {
  gives<bool>(any<const Json&>().boolean());
  gives<double>(any<const Json&>().number(any<double>()));
  gives<double>(any<const Json&>().number());
  gives<int>(any<const Json&>().integer(any<int>()));
  gives<int>(any<const Json&>().integer());
  gives<optional<double>>(any<const Json&>().maybe_number());
  gives<optional<int>>(any<const Json&>().maybe_integer());
  gives<const string&>(any<const Json&>().text());
  gives<const vector<Json>&>(any<const Json&>().items());
  gives<const vector<string>&>(any<const Json&>().keys());
  gives<vector<string>>(any<const Json&>().texts());
  gives<int>(any<const Json&>().size());
  gives<bool>(any<const Json&>().has(any<string_view>()));
  gives<const Json&>(any<const Json&>().operator[](any<string_view>()));
  gives<const Json&>(any<const Json&>().operator[](any<int>()));
  gives<Json&>(any<Json&>().set(any<string_view>(), any<Json>()));
  gives<Json&>(any<Json&>().push(any<Json>()));
  gives<bool>(any<const Json&>().operator==(any<const Json&>()));
  gives<Json>(any<const Json&>().sorted());
  use(Json::Member{any<string_view>(), any<Json>()});
}

void use_base_json_3() {
  auto& json_member_value = any<Json::Member&>();
  use(json_member_value.key, json_member_value.value);
  require_known_keys(any<const Json&>(), any<string_view>(), any<const string&>(), any<const string&>());
}

void use_base_linear_algebra() {
  use(PrincipalAxes{any<Vec3>(), any<Mat3>(), any<Vec3>()});
  auto& principalaxes_value = any<PrincipalAxes&>();
  use(principalaxes_value.center, principalaxes_value.axes, principalaxes_value.spread);
  gives<PrincipalAxes>(principal_axes(any<std::span<const Vec3>>()));
}

void use_base_name_index() {
  gives<bool>(same_name(any<string_view>(), any<string_view>()));
  gives<bool>(any<NameIndex&>().add(any<string_view>(), any<int>()));
  gives<int>(any<const NameIndex&>().find(any<string_view>()));
  gives<size_t>(any<const NameIndex&>().size());
}

void use_base_parallel() {
  set_job_count(any<int>());
  parallel_for(any<int>(), any<const std::function<void(int)>&>());
}

void use_base_point_grid() {
  use(PointGrid(any<double>()));
  gives<int>(any<PointGrid&>().add(any<Vec3>()));
}

void use_base_progress() {
  set_stage(any<string>());
  expect_items(any<int>());
  finish_item();
  gives<string>(describe_progress());
}

void use_base_system() {
  use(ProcessOptions{any<double>(), any<size_t>(), any<string>(), any<vector<string>>()});
  auto& processoptions_value = any<ProcessOptions&>();
  use(processoptions_value.timeout_seconds, processoptions_value.memory_limit_bytes, processoptions_value.folder,
      processoptions_value.environment);
  use(ProcessResult{any<ProcessResult::End>(), any<int>(), any<string>(), any<string>()});
  auto& processresult_value = any<ProcessResult&>();
  use(processresult_value.end, processresult_value.status, processresult_value.output, processresult_value.errors);
  use(ProcessResult::End::exited, ProcessResult::End::crashed, ProcessResult::End::timed_out);
  gives<bool>(any<const ProcessResult&>().succeeded());
  gives<ProcessResult>(run_process(any<const vector<string>&>(), any<const ProcessOptions&>()));
  gives<ProcessResult>(run_process(any<const vector<string>&>()));
  gives<void*>(library_symbol(any<const char*>(), any<const char*>()));
  gives<vector<string>>(start_program(any<int>(), any<char**>()));
  move_to_another_core(any<std::thread&>());
  gives<std::shared_ptr<const char>>(map_file(any<const string&>(), any<size_t>()));
  gives<string>(own_executable());
  gives<string>(find_program(any<const string&>()));
  gives<string>(system_path_from(any<const string&>()));
  gives<string>(environment_variable(any<const char*>()));
  gives<bool>(errors_go_to_terminal());
  gives<bool>(exchange_paths(any<const string&>(), any<const string&>()));
  gives<std::shared_ptr<void>>(any<FolderLock>());
  gives<std::shared_ptr<void>>(lock_folder(any<const string&>()));
}

void use_base_text() {
  gives<vector<string>>(any<Strings>());
  gives<string_view>(trim(any<string_view>()));
  gives<vector<string_view>>(split(any<string_view>(), any<char>()));
  gives<vector<string_view>>(words(any<string_view>()));
  gives<vector<string_view>>(lines(any<string_view>()));
  gives<string>(join(any<const vector<string>&>(), any<string_view>()));
  gives<string>(join(any<const vector<string>&>()));
  gives<string>(join_some(any<const vector<string>&>(), any<size_t>()));
  gives<string>(join_some(any<const vector<string>&>()));
  gives<string>(lower(any<string_view>()));
  gives<string>(replace_all(any<string_view>(), any<string_view>(), any<string_view>()));
  gives<bool>(contains(any<string_view>(), any<string_view>()));
  gives<bool>(is_one_of(any<string_view>(), any<string_view>()));
  gives<bool>(is_lower_alphanumeric(any<string_view>(), any<string_view>()));
  gives<bool>(is_lower_alphanumeric(any<string_view>()));
  gives<bool>(matches_glob(any<string_view>(), any<string_view>()));
  gives<string>(suggest(any<string_view>(), any<const vector<string>&>(), any<string>()));
  gives<string>(suggest(any<string_view>(), any<const vector<string>&>()));
  gives<optional<double>>(parse_number(any<string_view>()));
  gives<optional<int>>(parse_integer(any<string_view>()));
}

void use_base_text_2() {
  gives<string>(format_number(any<double>(), any<int>()));
  gives<double>(rounded(any<double>(), any<int>()));
  gives<string>(counted(any<size_t>(), any<string_view>(), any<string_view>()));
  gives<string>(counted(any<size_t>(), any<string_view>()));
  use(byte_order_mark);
  gives<size_t>(find_invalid_utf8(any<string_view>()));
  gives<std::u32string>(code_points(any<string_view>()));
  gives<string>(to_utf8(any<std::u32string_view>()));
  gives<bool>(has_control_character(any<string_view>()));
  gives<string>(decode_text(any<string>()));
  gives<int>(line_at(any<string_view>(), any<size_t>()));
  gives<string>(encode_base64(any<string_view>()));
  gives<optional<string>>(decode_base64(any<string_view>()));
}

void use_exchange_authoring() {
  use(exchange::authoring_units_per_metre);
  use(exchange::PointClip{any<string>(), any<vector<vector<Vec3>>>(), any<int>()});
  auto& exchange_pointclip_value = any<exchange::PointClip&>();
  use(exchange_pointclip_value.name, exchange_pointclip_value.poses, exchange_pointclip_value.mid_frames);
  gives<double>(any<const exchange::PointClip&>().rate());
  gives<source::Scene>(exchange::make_authoring_scene(any<const rig::Rig&>(), any<const rig::Model&>(),
                                                      any<const exchange::PointClip&>(), any<double>()));
  gives<source::Scene>(exchange::make_authoring_scene(any<const rig::Rig&>(), any<const rig::Model&>(),
                                                      any<const exchange::PointClip&>()));
  gives<string>(exchange::stored_rig(any<const source::Scene&>()));
  use(exchange::Authored{any<rig::Model>(), any<rig::Clip>(), any<vector<Affine>>()});
  auto& exchange_authored_value = any<exchange::Authored&>();
  use(exchange_authored_value.body, exchange_authored_value.clip, exchange_authored_value.first_pose);
  gives<exchange::Authored>(exchange::read_authoring_scene(any<const source::Scene&>(), any<const rig::Model&>(),
                                                           any<const string&>(), any<Diagnostics&>()));
  use(exchange::most_geometric_vertices);
  gives<vector<string>>(
      exchange::add_geometric_skin(any<const source::Scene&>(), any<exchange::Authored&>(), any<Diagnostics&>()));
}

void use_exchange_engines() {
  gives<vector<motion::Posture>>(exchange::postures_of(any<const exchange::PointClip&>()));
  gives<string>(exchange::to_bvh(any<const vector<motion::Posture>&>()));
  gives<source::Animation>(exchange::animate(any<const source::Scene&>(), any<const fit::Character&>(), any<string>(),
                                             any<const vector<motion::Posture>&>()));
  gives<Json>(
      exchange::describe_character(any<const source::Scene&>(), any<const fit::Character&>(), any<const Affine&>()));
}

void use_fit_character() {
  use(fit::SpringSetting{any<bool>(), any<optional<double>>(), any<optional<double>>()});
  auto& fit_springsetting_value = any<fit::SpringSetting&>();
  use(fit_springsetting_value.swings, fit_springsetting_value.stiffness, fit_springsetting_value.damping);
  use(fit::CharacterOptions{any<string>(), any<std::map<string, string>>(), any<vector<string>>(),
                            any<vector<string>>(), any<vector<std::pair<string, anatomy::SurfaceClass>>>(),
                            any<vector<std::pair<string, fit::SpringSetting>>>(), any<bool>(), any<bool>(), any<bool>(),
                            any<double>(), any<bool>(), any<anatomy::JointHints>(), any<bool>()});
  auto& fit_characteroptions_value = any<fit::CharacterOptions&>();
  use(fit_characteroptions_value.armature, fit_characteroptions_value.mapping, fit_characteroptions_value.exclude,
      fit_characteroptions_value.include, fit_characteroptions_value.surface_classes,
      fit_characteroptions_value.springs, fit_characteroptions_value.fingers, fit_characteroptions_value.twist,
      fit_characteroptions_value.leg_room, fit_characteroptions_value.stature, fit_characteroptions_value.auto_rig,
      fit_characteroptions_value.joint_hints, fit_characteroptions_value.grow_cloth);
  use(fit::SurfaceReport{any<string>(), any<string>(), any<anatomy::SurfaceClass>(), any<int>(), any<string>(),
                         any<int>()});
  auto& fit_surfacereport_value = any<fit::SurfaceReport&>();
  use(fit_surfacereport_value.name, fit_surfacereport_value.material, fit_surfacereport_value.kind,
      fit_surfacereport_value.source_vertices, fit_surfacereport_value.skipped, fit_surfacereport_value.specks_removed);
  use(fit::HandShape{any<Vec3>(), any<Vec3>(), any<vector<vector<int>>>(), any<std::map<int, Mat3>>()});
  auto& fit_handshape_value = any<fit::HandShape&>();
  use(fit_handshape_value.palm, fit_handshape_value.thumb_side, fit_handshape_value.fingers,
      fit_handshape_value.straightened);
  use(fit::Character{any<anatomy::Armature>(), any<anatomy::Roles>(), any<anatomy::BodyAxes>(),
                     any<vector<fit::SurfaceReport>>(), any<fit::SkinMesh>(), any<fit::Binding>(), any<Affine>(),
                     any<anatomy::Roles>(), any<vector<int>>(), any<vector<int>>(),
                     any<std::array<fit::HandShape, 2>>(), any<int>(), any<int>(), any<vector<string>>(),
                     any<vector<string>>(), any<std::array<int, 2>>(), any<std::map<string, string>>()});
  auto& fit_character_value = any<fit::Character&>();
  use(fit_character_value.armature, fit_character_value.roles, fit_character_value.source_axes,
      fit_character_value.surfaces, fit_character_value.mesh, fit_character_value.binding,
      fit_character_value.world_to_native, fit_character_value.all_roles, fit_character_value.bone_segments,
      fit_character_value.bone_springs, fit_character_value.hands, fit_character_value.welded_vertices,
      fit_character_value.repaired_vertices, fit_character_value.synthesised_roles, fit_character_value.spring_bones,
      fit_character_value.fingers, fit_character_value.inherited_bones);
  gives<vector<anatomy::SurfaceClass>>(any<const fit::Character&>().surface_classes());
  gives<anatomy::SurfaceClass>(any<const fit::Character&>().class_of(any<int>()));
  gives<bool>(any<const fit::Character&>().is_prop(any<int>()));
  gives<fit::Character>(
      fit::make_character(any<const source::Scene&>(), any<const fit::CharacterOptions&>(), any<Diagnostics&>()));
}

void use_fit_complete() {
  use(fit::Completion{any<optional<anatomy::Fitting>>(), any<vector<string>>()});
  auto& fit_completion_value = any<fit::Completion&>();
  use(fit_completion_value.fitting, fit_completion_value.grown_chains);
  gives<fit::Completion>(
      fit::complete_scene(any<source::Scene&>(), any<const fit::CharacterOptions&>(), any<Diagnostics&>()));
  gives<Json>(fit::to_json(any<const anatomy::Fitting&>()));
}

void use_fit_reduce() {
  use(fit::default_vertex_cap);
  use(fit::largest_vertex_budget);
  use(fit::roomy_vertex_budget);
  use(fit::Fidelity{any<double>(), any<double>(), any<double>(), any<double>(), any<int>()});
  auto& fit_fidelity_value = any<fit::Fidelity&>();
  use(fit_fidelity_value.mean_overlap, fit_fidelity_value.worst_overlap, fit_fidelity_value.mean_mismatched_area,
      fit_fidelity_value.worst_distance, fit_fidelity_value.worst_pose);
  gives<bool>(any<const fit::Fidelity&>().is_excellent());
  gives<bool>(any<const fit::Fidelity&>().is_poor());
  gives<fit::Fidelity>(fit::measure_fidelity(any<const fit::SkinMesh&>(), any<const fit::SkinMesh&>(),
                                             any<const fit::Binding&>(), any<std::span<const vector<Vec3>>>()));
  use(fit::ReduceOptions{any<optional<int>>()});
  auto& fit_reduceoptions_value = any<fit::ReduceOptions&>();
  use(fit_reduceoptions_value.max_vertices);
  use(fit::Reduction{any<fit::SkinMesh>(), any<fit::Fidelity>()});
  auto& fit_reduction_value = any<fit::Reduction&>();
  use(fit_reduction_value.mesh, fit_reduction_value.fidelity);
  gives<fit::Reduction>(
      fit::reduce(any<const fit::SkinMesh&>(), any<const fit::Binding&>(), any<const fit::ReduceOptions&>()));
  gives<fit::SkinMesh>(fit::simplify_by_position(any<const fit::SkinMesh&>(), any<int>(), any<int>()));
  gives<fit::SkinMesh>(fit::simplify_by_position(any<const fit::SkinMesh&>(), any<int>()));
}

void use_fit_skin_mesh() {
  use(fit::SkinMesh{any<vector<Vec3>>(), any<vector<vector<anatomy::Share>>>(), any<vector<int>>(),
                    any<vector<std::array<int, 3>>>()});
  auto& fit_skinmesh_value = any<fit::SkinMesh&>();
  use(fit_skinmesh_value.positions, fit_skinmesh_value.shares, fit_skinmesh_value.surfaces, fit_skinmesh_value.faces);
  gives<int>(any<const fit::SkinMesh&>().vertex_count());
  gives<int>(any<fit::SkinMesh&>().add_vertex(any<Vec3>(), any<vector<anatomy::Share>>(), any<int>()));
  fit::compact(any<fit::SkinMesh&>());
  use(fit::Region{any<int>(), any<int>(), any<int>(), any<std::array<Vec3, 3>>()});
  auto& fit_region_value = any<fit::Region&>();
  use(fit_region_value.segment, fit_region_value.spring, fit_region_value.curl_level, fit_region_value.pivots);
  use(fit::Binding{any<rig::Proportions>(), any<rig::Rest>(), any<vector<fit::Region>>()});
  auto& fit_binding_value = any<fit::Binding&>();
  use(fit_binding_value.proportions, fit_binding_value.rest, fit_binding_value.regions);
  gives<const Affine&>(any<const fit::Binding&>().frame_of(any<const fit::Region&>()));
  gives<rig::Model>(fit::to_model(any<const rig::Model&>(), any<const fit::SkinMesh&>(), any<const fit::Binding&>(),
                                  any<const vector<anatomy::SurfaceClass>&>()));
  gives<optional<anatomy::SurfaceClass>>(fit::surface_class_of(any<string_view>()));
}

void use_mod_authored() {
  gives<bool>(mod::is_scene_path(any<const string&>()));
  use(mod::SceneOptions{any<string>(), any<string>(), any<bool>(), any<bool>(), any<source::LoadOptions>()});
  auto& mod_sceneoptions_value = any<mod::SceneOptions&>();
  use(mod_sceneoptions_value.rig, mod_sceneoptions_value.action, mod_sceneoptions_value.whole_export,
      mod_sceneoptions_value.modelz, mod_sceneoptions_value.load);
  use(mod::BakedScene{any<rig::Rig>(), any<rig::Clip>(), any<std::map<string, string>>(), any<vector<string>>(),
                      any<int>()});
  auto& mod_bakedscene_value = any<mod::BakedScene&>();
  use(mod_bakedscene_value.rig, mod_bakedscene_value.clip, mod_bakedscene_value.files, mod_bakedscene_value.skin_meshes,
      mod_bakedscene_value.skin_vertices);
  gives<mod::BakedScene>(mod::bake_scene(any<const string&>(), any<const mod::SceneOptions&>(), any<Diagnostics&>()));
}

void use_mod_build() {
  use(mod::Built{any<Json>(), any<vector<string>>(), any<vector<string>>(), any<vector<mod::MadeMove>>()});
  auto& mod_built_value = any<mod::Built&>();
  use(mod_built_value.report, mod_built_value.remade, mod_built_value.changed, mod_built_value.moves);
  gives<mod::Built>(mod::import_character(any<mod::Recipe>(), any<const string&>(), any<const source::LoadOptions&>(),
                                          any<Diagnostics&>()));
  use(mod::BuildOptions{any<bool>(), any<bool>(), any<vector<string>>()});
  auto& mod_buildoptions_value = any<mod::BuildOptions&>();
  use(mod_buildoptions_value.force, mod_buildoptions_value.check, mod_buildoptions_value.remove);
  gives<mod::Built>(mod::rebuild(any<const string&>(), any<const mod::BuildOptions&>(),
                                 any<const source::LoadOptions&>(), any<Diagnostics&>()));
  mod::warn_if_outdated(any<const string&>(), any<const source::LoadOptions&>(), any<Diagnostics&>());
  gives<mod::Built>(mod::add_move(any<const string&>(), any<const string&>(), any<const Json&>(), any<bool>(),
                                  any<const source::LoadOptions&>(), any<Diagnostics&>()));
}

void use_mod_check_motion() {
  use(mod::MeasuredClip{any<string>(), any<vector<motion::Measure>>()});
  auto& mod_measuredclip_value = any<mod::MeasuredClip&>();
  use(mod_measuredclip_value.file, mod_measuredclip_value.measures);
  gives<vector<mod::MeasuredClip>>(mod::check_motion(any<const mod::CheckedMod&>(), any<Diagnostics&>()));
  gives<vector<mod::MeasuredClip>>(
      mod::check_motion(any<const vector<string>&>(), any<bool>(), any<optional<int>>(), any<Diagnostics&>()));
}

void use_mod_contents() {
  use(mod::Asset{any<string>(), any<string>()});
  auto& mod_asset_value = any<mod::Asset&>();
  use(mod_asset_value.path, mod_asset_value.kind);
  use(mod::Registration{any<string>(), any<string>(), any<Json>(), any<Place>()});
  auto& mod_registration_value = any<mod::Registration&>();
  use(mod_registration_value.kind, mod_registration_value.id, mod_registration_value.fields,
      mod_registration_value.place);
  gives<const string&>(mod::handle_kind(any<const Json&>()));
  gives<const string&>(mod::handle_id(any<const Json&>()));
  use(mod::Contents{any<mod::Tree>(), any<mod::Manifest>(), any<std::map<string, mod::Asset>>(),
                    any<std::set<string>>(), any<vector<mod::Registration>>()});
  auto& mod_contents_value = any<mod::Contents&>();
  use(mod_contents_value.tree, mod_contents_value.manifest, mod_contents_value.assets, mod_contents_value.text_keys,
      mod_contents_value.registrations);
  gives<const mod::Asset*>(any<const mod::Contents&>().find_asset(any<const Json&>()));
  gives<const mod::Registration*>(any<const mod::Contents&>().find(any<const string&>()));
  gives<vector<const mod::Registration*>>(any<const mod::Contents&>().all(any<string_view>()));
  mod::check_installable(any<const mod::Tree&>(), any<const mod::Manifest&>(), any<Diagnostics&>());
  gives<mod::Contents>(mod::read_contents(any<mod::Tree>(), any<Diagnostics&>()));
}

void use_mod_exports() {
  use(mod::ExportedClip{any<exchange::PointClip>(), any<string>(), any<Json>(), any<Json>(), any<bool>(), any<bool>()});
  auto& mod_exportedclip_value = any<mod::ExportedClip&>();
  use(mod_exportedclip_value.points, mod_exportedclip_value.source, mod_exportedclip_value.hits,
      mod_exportedclip_value.attacks, mod_exportedclip_value.loops, mod_exportedclip_value.hits_estimated);
  gives<vector<mod::ExportedClip>>(
      mod::load_clips(any<const Json&>(), any<const rig::Rig&>(), any<mod::Sources&>(), any<Diagnostics&>()));
  gives<string>(mod::export_clip(any<const exchange::PointClip&>(), any<const rig::Rig&>(), any<const string&>(),
                                 any<const source::LoadOptions&>()));
  use(mod::CharacterExport{any<string>(), any<fit::CharacterOptions>(), any<vector<string>>(), any<Json>(),
                           any<bool>()});
  auto& mod_characterexport_value = any<mod::CharacterExport&>();
  use(mod_characterexport_value.source, mod_characterexport_value.options, mod_characterexport_value.clips,
      mod_characterexport_value.settings, mod_characterexport_value.own_animations);
  use(mod::ExportedCharacter{any<string>(), any<Json>(), any<vector<string>>()});
  auto& mod_exportedcharacter_value = any<mod::ExportedCharacter&>();
  use(mod_exportedcharacter_value.glb, mod_exportedcharacter_value.sidecar, mod_exportedcharacter_value.inputs);
  gives<mod::ExportedCharacter>(mod::export_character(any<const mod::CharacterExport&>(),
                                                      any<const source::LoadOptions&>(), any<Diagnostics&>()));
}

void use_mod_ids() {
  use(mod::bindable_controls);
  use(mod::control_names);
  use(mod::hit_names);
  gives<string>(mod::mod_id_fault(any<string_view>()));
  gives<string>(mod::new_mod_id_fault(any<string_view>()));
  gives<string>(mod::asset_path_fault(any<string_view>()));
  gives<string>(mod::zip_path_fault(any<string_view>()));
  gives<string>(mod::move_name_fault(any<string_view>()));
  gives<string>(mod::title_fault(any<string_view>()));
  gives<string>(mod::normalized_path(any<string_view>()));
  gives<string>(mod::default_mod_id(any<string_view>()));
  gives<string>(mod::quoted(any<string_view>()));
}

void use_mod_manifest() {
  use(mod::Dependency{any<string>(), any<string>()});
  auto& mod_dependency_value = any<mod::Dependency&>();
  use(mod_dependency_value.id, mod_dependency_value.version);
  use(mod::Manifest{any<string>(), any<string>(), any<string>(), any<vector<string>>(), any<string>(),
                    any<vector<string>>(), any<vector<mod::Dependency>>()});
  auto& mod_manifest_value = any<mod::Manifest&>();
  use(mod_manifest_value.id, mod_manifest_value.name, mod_manifest_value.version, mod_manifest_value.authors,
      mod_manifest_value.entrypoint, mod_manifest_value.capabilities, mod_manifest_value.dependencies);
  gives<bool>(any<const mod::Manifest&>().depends_on(any<string_view>()));
  gives<mod::Manifest>(mod::parse_manifest(any<string_view>(), any<const string&>(), any<Diagnostics&>()));
  gives<string>(mod::write_manifest(any<const mod::Manifest&>()));
  gives<optional<bool>>(mod::version_in_range(any<string_view>(), any<string_view>()));
  use(mod::Text{any<string>(), any<int>()});
  auto& mod_text_value = any<mod::Text&>();
  use(mod_text_value.value, mod_text_value.line);
  gives<std::map<string, mod::Text>>(any<mod::Texts>());
  gives<std::map<string, mod::Text>>(
      mod::parse_localization(any<string_view>(), any<const string&>(), any<Diagnostics&>()));
  gives<string>(mod::write_localization(any<const std::map<string, mod::Text>&>()));
}

void use_mod_move() {
  use(mod::MadeMove{any<rig::Clip>(), any<mod::MoveScript>(), any<motion::Contract>(), any<bool>(),
                    any<vector<motion::Measure>>(), any<Json>(), any<vector<string>>()});
  auto& mod_mademove_value = any<mod::MadeMove&>();
  use(mod_mademove_value.clip, mod_mademove_value.script, mod_mademove_value.contract, mod_mademove_value.ends_alike,
      mod_mademove_value.measures, mod_mademove_value.report, mod_mademove_value.inputs);
  gives<mod::MadeMove>(mod::make_move(any<const string&>(), any<const Json&>(), any<const rig::Rig&>(),
                                      any<mod::Sources&>(), any<Diagnostics&>()));
  gives<std::map<string, string>>(
      mod::clip_files(any<const mod::MadeMove&>(), any<const rig::Rig&>(), any<const string&>()));
  gives<string>(mod::clip_stem(any<const string&>()));
  gives<std::map<string, string>>(mod::files_in_a_mod(any<const mod::MadeMove&>(), any<const rig::Rig&>()));
  gives<std::map<string, string>>(
      mod::files_on_their_own(any<const mod::MadeMove&>(), any<const rig::Rig&>(), any<Diagnostics&>()));
}

void use_mod_move_script() {
  use(mod::MoveScript{any<string>(), any<string>(), any<vector<string>>(), any<int>(), any<int>(), any<bool>(),
                      any<optional<int>>(), any<vector<motion::Attack>>(), any<optional<double>>(), any<string>(),
                      any<bool>(), any<optional<int>>(), any<bool>(), any<std::map<int, vector<string>>>(),
                      any<optional<int>>(), any<vector<string>>(), any<bool>(), any<string>(),
                      any<optional<double>>()});
  auto& mod_movescript_value = any<mod::MoveScript&>();
  use(mod_movescript_value.id, mod_movescript_value.clip, mod_movescript_value.controls, mod_movescript_value.samples,
      mod_movescript_value.mid_frames, mod_movescript_value.loops, mod_movescript_value.priority,
      mod_movescript_value.attacks, mod_movescript_value.damage, mod_movescript_value.hit_move,
      mod_movescript_value.is_kick, mod_movescript_value.free_from, mod_movescript_value.blocks,
      mod_movescript_value.sounds, mod_movescript_value.cry_at, mod_movescript_value.hit_sounds,
      mod_movescript_value.ai, mod_movescript_value.ai_like, mod_movescript_value.reach);
  gives<bool>(any<const mod::MoveScript&>().hurts());
  gives<int>(any<const mod::MoveScript&>().effective_priority());
  gives<string>(mod::move_script_path(any<const string&>()));
  gives<string>(mod::write_move_script(any<const mod::MoveScript&>()));
  gives<vector<string>>(mod::parse_controls(any<string_view>(), any<const Place&>()));
}

void use_mod_move_settings() {
  use(mod::MoveSetting{any<string_view>(), any<mod::MoveSetting::Kind>(), any<string_view>(), any<string_view>(),
                       any<double>(), any<double>(), any<string_view>()});
  auto& mod_movesetting_value = any<mod::MoveSetting&>();
  use(mod_movesetting_value.key, mod_movesetting_value.kind, mod_movesetting_value.values, mod_movesetting_value.help,
      mod_movesetting_value.low, mod_movesetting_value.high, mod_movesetting_value.choices);
  use(mod::MoveSetting::Kind::on, mod::MoveSetting::Kind::off, mod::MoveSetting::Kind::number,
      mod::MoveSetting::Kind::integer, mod::MoveSetting::Kind::numbers, mod::MoveSetting::Kind::text,
      mod::MoveSetting::Kind::choice, mod::MoveSetting::Kind::symbol, mod::MoveSetting::Kind::symbols,
      mod::MoveSetting::Kind::path, mod::MoveSetting::Kind::mapping, mod::MoveSetting::Kind::hits,
      mod::MoveSetting::Kind::events);
  gives<string>(any<const mod::MoveSetting&>().flag());
  gives<std::span<const mod::MoveSetting>>(mod::move_settings());
  gives<string>(mod::setting_fault(any<const mod::MoveSetting&>(), any<const Json&>()));
  mod::check_move_settings(any<const Json&>(), any<const string&>(), any<const string&>());
  gives<Json>(mod::move_settings_schema());
  gives<Json>(mod::overlaid(any<const Json&>(), any<const Json&>()));
  use(mod::builtin_prefix);
  gives<Json>(mod::with_paths_from(any<const Json&>(), any<const string&>()));
  gives<Json>(mod::with_paths_relative_to(any<const Json&>(), any<const string&>()));
}

void use_mod_package() {
  use(mod::Package{any<string>(), any<string>(), any<vector<string>>()});
  auto& mod_package_value = any<mod::Package&>();
  use(mod_package_value.id, mod_package_value.zip, mod_package_value.files);
  gives<mod::Package>(mod::package_mod(any<const string&>(), any<const mod::Game&>(), any<Diagnostics&>()));
  use(mod::LooseClip{any<string>(), any<string>(), any<string>(), any<int>()});
  auto& mod_looseclip_value = any<mod::LooseClip&>();
  use(mod_looseclip_value.name, mod_looseclip_value.control, mod_looseclip_value.file, mod_looseclip_value.mid_frames);
  use(mod::LooseMod{any<string>(), any<string>(), any<string>(), any<vector<string>>(), any<string>(), any<int>(),
                    any<vector<mod::LooseClip>>(), any<bool>(), any<bool>()});
  auto& mod_loosemod_value = any<mod::LooseMod&>();
  use(mod_loosemod_value.id, mod_loosemod_value.title, mod_loosemod_value.rig, mod_loosemod_value.skins,
      mod_loosemod_value.animation, mod_loosemod_value.mid_frames, mod_loosemod_value.clips,
      mod_loosemod_value.playable, mod_loosemod_value.modelz);
  gives<std::map<string, string>>(
      mod::package_loose_files(any<const mod::LooseMod&>(), any<const string&>(), any<Diagnostics&>()));
}

void use_mod_recipe() {
  use(mod::recipe_name);
  use(mod::BuiltPart{any<string>(), any<vector<string>>()});
  auto& mod_builtpart_value = any<mod::BuiltPart&>();
  use(mod_builtpart_value.fingerprint, mod_builtpart_value.inputs);
  use(mod::Recipe{any<string>(), any<string>(), any<string>(), any<string>(), any<string>(),
                  any<fit::CharacterOptions>(), any<fit::ReduceOptions>(), any<bool>(), any<string>(), any<string>(),
                  any<vector<string>>(), any<Json>(), any<std::map<string, mod::BuiltPart>>(),
                  any<std::map<string, string>>()});
  auto& mod_recipe_value = any<mod::Recipe&>();
  use(mod_recipe_value.id, mod_recipe_value.title, mod_recipe_value.voice, mod_recipe_value.source,
      mod_recipe_value.rig, mod_recipe_value.character, mod_recipe_value.reduction, mod_recipe_value.modelz,
      mod_recipe_value.credit, mod_recipe_value.licence, mod_recipe_value.move_lists, mod_recipe_value.moves,
      mod_recipe_value.parts, mod_recipe_value.file_digests);
  mod::check_recipe(any<const mod::Recipe&>(), any<const string&>());
  mod::require_folder_name(any<const string&>(), any<const string&>());
  gives<mod::Recipe>(mod::parse_recipe(any<string>(), any<const string&>()));
  gives<mod::Recipe>(mod::read_recipe(any<const string&>()));
  gives<string>(mod::write_recipe(any<const mod::Recipe&>(), any<const string&>()));
  gives<Json>(mod::character_settings(any<const mod::Recipe&>()));
  mod::require_move_name(any<const string&>(), any<const Place&>());
  gives<Json>(mod::read_moves(any<const Json&>(), any<const string&>()));
  gives<Json>(mod::all_moves(any<const mod::Recipe&>(), any<const string&>()));
  mod::set_move(any<mod::Recipe&>(), any<const string&>(), any<const Json&>());
  mod::remove_move(any<mod::Recipe&>(), any<const string&>(), any<const string&>());
}

void use_mod_shows() {
  use(mod::Pairing{any<optional<rig::Model>>(), any<string>(), any<optional<double>>()});
  auto& mod_pairing_value = any<mod::Pairing&>();
  use(mod_pairing_value.opponent, mod_pairing_value.reaction, mod_pairing_value.power);
  use(mod::ShowOptions{any<string>(), any<string>(), any<vector<string>>(), any<vector<string>>(), any<optional<int>>(),
                       any<optional<mod::Pairing>>(), any<source::LoadOptions>()});
  auto& mod_showoptions_value = any<mod::ShowOptions&>();
  use(mod_showoptions_value.warrior, mod_showoptions_value.clip, mod_showoptions_value.equipment,
      mod_showoptions_value.animations, mod_showoptions_value.mid_frames, mod_showoptions_value.pairing,
      mod_showoptions_value.load);
  gives<render::Show>(
      mod::show_of_mod(any<const mod::CheckedMod&>(), any<const mod::ShowOptions&>(), any<Diagnostics&>()));
  gives<render::Show>(mod::show_of_mod(any<const string&>(), any<const mod::Game&>(), any<const mod::ShowOptions&>(),
                                       any<Diagnostics&>()));
  gives<render::Show>(mod::show_of_files(any<const string&>(), any<const vector<string>&>(),
                                         any<const mod::ShowOptions&>(), any<Diagnostics&>()));
}

void use_mod_takes() {
  gives<std::function<rig::Model()>>(any<mod::Sources>().fighter);
  use(mod::Sources(any<source::LoadOptions>()));
  gives<const source::Scene&>(any<mod::Sources&>().scene(any<const string&>(), any<Diagnostics&>()));
  use(mod::LoadedTake{any<Json>(), any<string>(), any<motion::Take>(), any<optional<rig::Clip>>(),
                      any<source::Credit>(), any<vector<string>>()});
  auto& mod_loadedtake_value = any<mod::LoadedTake&>();
  use(mod_loadedtake_value.settings, mod_loadedtake_value.format, mod_loadedtake_value.take, mod_loadedtake_value.bound,
      mod_loadedtake_value.credit, mod_loadedtake_value.inputs);
  gives<bool>(mod::is_keyed_source(any<const string&>()));
  gives<mod::LoadedTake>(
      mod::load_take(any<const Json&>(), any<const rig::Model&>(), any<mod::Sources&>(), any<Diagnostics&>()));
}

void use_mod_tree() {
  use(mod::Tree{any<string>(), any<string>(), any<vector<FileEntry>>(), any<std::function<string(const string&)>>()});
  auto& mod_tree_value = any<mod::Tree&>();
  use(mod_tree_value.root, mod_tree_value.folder_name, mod_tree_value.entries, mod_tree_value.read_entry);
  gives<const FileEntry*>(any<const mod::Tree&>().find(any<string_view>()));
  gives<string>(any<const mod::Tree&>().label(any<const string&>()));
  gives<string>(any<const mod::Tree&>().read(any<const string&>(), any<size_t>()));
  gives<mod::Tree>(mod::folder_tree(any<const string&>()));
  gives<mod::Tree>(mod::memory_tree(any<std::map<string, string>>(), any<const string&>()));
  gives<mod::Tree>(mod::zip_tree(any<string>(), any<const string&>(), any<Diagnostics&>()));
  gives<string>(mod::write_zip(any<const std::map<string, string>&>(), any<const string&>()));
  gives<bool>(mod::is_zip_path(any<const string&>()));
  gives<mod::Tree>(mod::open_tree(any<const string&>(), any<Diagnostics&>()));
}

void use_mod_validate() {
  use(mod::Game{any<rig::Rig>(), any<rig::Equipment>()});
  auto& mod_game_value = any<mod::Game&>();
  use(mod_game_value.skeleton, mod_game_value.equipment);
  use(mod::Fighter{any<string>(), any<std::shared_ptr<const rig::Rig>>(), any<bool>()});
  auto& mod_fighter_value = any<mod::Fighter&>();
  use(mod_fighter_value.id, mod_fighter_value.rig, mod_fighter_value.wears_unknown_equipment);
  use(mod::Move{any<const mod::Registration*>(), any<Json>(), any<string>(), any<string>()});
  auto& mod_move_value = any<mod::Move&>();
  use(mod_move_value.registration, mod_move_value.fields, mod_move_value.warrior, mod_move_value.keys);
  use(mod::CheckedMod{any<mod::Contents>(), any<vector<mod::Fighter>>(), any<std::map<string, rig::Clip>>()});
  auto& mod_checkedmod_value = any<mod::CheckedMod&>();
  use(mod_checkedmod_value.contents, mod_checkedmod_value.fighters, mod_checkedmod_value.clips);
  gives<vector<mod::Move>>(any<const mod::CheckedMod&>().moves());
  gives<const rig::Clip*>(any<const mod::CheckedMod&>().clip_of(any<const mod::Move&>()));
  gives<const mod::Fighter*>(any<const mod::CheckedMod&>().fighter_of(any<const mod::Move&>()));
  gives<Json>(any<const mod::CheckedMod&>().sidecar_of(any<const string&>()));
  gives<mod::CheckedMod>(mod::validate_mod(any<mod::Tree>(), any<const mod::Game&>(), any<Diagnostics&>()));
  use(mod::LooseFiles{any<string>(), any<vector<string>>(), any<vector<string>>(), any<vector<string>>()});
  auto& mod_loosefiles_value = any<mod::LooseFiles&>();
  use(mod_loosefiles_value.rig, mod_loosefiles_value.equipment, mod_loosefiles_value.skins, mod_loosefiles_value.clips);
  gives<rig::Rig>(mod::validate_loose_files(any<const mod::LooseFiles&>(), any<Diagnostics&>()));
  use(mod::Verdict{any<string>(), any<string>(), any<Diagnostics>(), any<bool>(), any<Json>()});
  auto& mod_verdict_value = any<mod::Verdict&>();
  use(mod_verdict_value.path, mod_verdict_value.id, mod_verdict_value.diagnostics, mod_verdict_value.could_run,
      mod_verdict_value.details);
  gives<vector<mod::Verdict>>(
      mod::validate_paths(any<const vector<string>&>(), any<const mod::Game&>(),
                          any<const std::function<void(const mod::CheckedMod&, mod::Verdict&)>&>()));
  gives<vector<mod::Verdict>>(mod::validate_paths(any<const vector<string>&>(), any<const mod::Game&>()));
}

void use_motion_attack() {
  use(motion::Attack{any<int>(), any<int>(), any<vector<string>>(), any<string>(), any<Vec3>()});
  auto& motion_attack_value = any<motion::Attack&>();
  use(motion_attack_value.from, motion_attack_value.to, motion_attack_value.edges, motion_attack_value.hit,
      motion_attack_value.impulse);
  gives<motion::Attack>(motion::attack_of(any<const motion::Blow&>()));
  gives<optional<double>>(motion::farthest_contact(any<std::span<const vector<Vec3>>>(), any<const vector<string>&>()));
}

void use_motion_bindings() {
  use(motion::BindingOptions{any<optional<int>>(), any<optional<int>>(), any<double>()});
  auto& motion_bindingoptions_value = any<motion::BindingOptions&>();
  use(motion_bindingoptions_value.start_frame, motion_bindingoptions_value.end_frame,
      motion_bindingoptions_value.scale);
  gives<bool>(motion::is_bindings(any<const Json&>()));
  gives<rig::Clip>(motion::carry_points(any<const source::Scene&>(), any<const motion::TakeOptions&>(),
                                        any<const motion::BindingOptions&>(), any<const rig::Model&>(),
                                        any<Diagnostics&>()));
}

void use_motion_checks() {
  use(motion::Measure{any<string_view>(), any<Code>(), any<string_view>(), any<double>(), any<bool>(), any<double>(),
                      any<int>(), any<string>(), any<bool>()});
  auto& motion_measure_value = any<motion::Measure&>();
  use(motion_measure_value.name, motion_measure_value.code, motion_measure_value.what, motion_measure_value.limit,
      motion_measure_value.is_least, motion_measure_value.value, motion_measure_value.frame, motion_measure_value.point,
      motion_measure_value.applies);
  gives<bool>(any<const motion::Measure&>().passes());
  use(motion::CheckOptions{any<bool>(), any<int>(), any<vector<Vec3>>()});
  auto& motion_checkoptions_value = any<motion::CheckOptions&>();
  use(motion_checkoptions_value.loops, motion_checkoptions_value.mid_frames, motion_checkoptions_value.stance);
  gives<vector<motion::Measure>>(
      motion::measure_motion(any<std::span<const vector<Vec3>>>(), any<const motion::CheckOptions&>()));
  motion::report_measures(any<const vector<motion::Measure>&>(), any<const string&>(), any<Diagnostics&>());
  gives<Json>(motion::to_json(any<const vector<motion::Measure>&>()));
  gives<double>(motion::pose_distance(any<const vector<Vec3>&>(), any<const vector<Vec3>&>()));
}

void use_motion_foot() {
  use(motion::floor_contact_height);
  gives<std::array<Vec3, 4>>(motion::sole_of(any<const motion::LimbPosture&>(), any<int>()));
  gives<Vec3>(motion::ball_of(any<const motion::LimbPosture&>(), any<int>()));
  gives<double>(motion::lowest_of_sole(any<const motion::LimbPosture&>(), any<int>()));
  gives<double>(motion::planted_height(any<int>()));
  gives<const Mat3&>(motion::flat_foot(any<int>()));
  use(motion::FootAngles{any<double>(), any<double>()});
  auto& motion_footangles_value = any<motion::FootAngles&>();
  use(motion_footangles_value.heading, motion_footangles_value.heel_lift);
  gives<motion::FootAngles>(motion::angles_of(any<const motion::LimbPosture&>(), any<int>()));
  motion::stand_on_ball(any<motion::LimbPosture&>(), any<int>(), any<Vec3>(), any<motion::FootAngles>(), any<double>());
  motion::bend_toes(any<motion::LimbPosture&>(), any<int>());
}

void use_motion_keys() {
  use(motion::Flesh{any<rig::Model>(), any<vector<bool>>()});
  auto& motion_flesh_value = any<motion::Flesh&>();
  use(motion_flesh_value.model, motion_flesh_value.is_loose);
  use(motion::KeyedMove(any<const Json&>(), any<const string&>(), any<double>()));
  use(motion::KeyedMove(any<const Json&>(), any<const string&>()));
  gives<bool>(any<const motion::KeyedMove&>().has_power());
  gives<bool>(any<const motion::KeyedMove&>().lies_down());
  gives<motion::Posture>(any<const motion::KeyedMove&>().at(any<double>()));
  gives<motion::Take>(any<const motion::KeyedMove&>().perform(any<const motion::Flesh*>()));
  gives<motion::Take>(any<const motion::KeyedMove&>().lay_over(any<motion::Take>(), any<const motion::Flesh*>()));
  gives<bool>(motion::is_keyed_move(any<const Json&>()));
  gives<Json>(motion::keyed_move_schema(any<const Json&>()));
}

void use_motion_library() {
  use(motion::library_names);
  gives<string_view>(motion::library_move(any<string_view>()));
  use(motion::NamedPose{any<string>(), any<vector<Vec3>>()});
  auto& motion_namedpose_value = any<motion::NamedPose&>();
  use(motion_namedpose_value.name, motion_namedpose_value.points);
  gives<const vector<motion::NamedPose>&>(motion::stock_poses());
  gives<const vector<Vec3>&>(motion::stock_pose(any<string_view>()));
}

void use_motion_motion() {
  use(motion::Contract{any<optional<double>>(), any<optional<double>>(), any<optional<double>>(),
                       any<optional<double>>()});
  auto& motion_contract_value = any<motion::Contract&>();
  use(motion_contract_value.windup, motion_contract_value.contact, motion_contract_value.recovery,
      motion_contract_value.cancel);
  gives<bool>(any<const motion::Contract&>().retimes());
  use(motion::Hit{any<double>(), any<optional<motion::Limb>>(), any<optional<motion::Technique>>()});
  auto& motion_hit_value = any<motion::Hit&>();
  use(motion_hit_value.seconds, motion_hit_value.limb, motion_hit_value.technique);
  use(motion::MotionOptions{any<optional<int>>(),
                            any<optional<double>>(),
                            any<optional<double>>(),
                            any<optional<vector<motion::Hit>>>(),
                            any<double>(),
                            any<bool>(),
                            any<bool>(),
                            any<bool>(),
                            any<bool>(),
                            any<bool>(),
                            any<bool>(),
                            any<bool>(),
                            any<bool>(),
                            any<bool>(),
                            any<double>(),
                            any<double>(),
                            any<optional<double>>(),
                            any<optional<double>>(),
                            any<optional<motion::Posture>>(),
                            any<motion::Contract>(),
                            any<bool>()});
  auto& motion_motionoptions_value = any<motion::MotionOptions&>();
  use(motion_motionoptions_value.strike, motion_motionoptions_value.from, motion_motionoptions_value.to,
      motion_motionoptions_value.hits, motion_motionoptions_value.speed, motion_motionoptions_value.mirror,
      motion_motionoptions_value.in_place, motion_motionoptions_value.loop, motion_motionoptions_value.raw,
      motion_motionoptions_value.turn, motion_motionoptions_value.guard, motion_motionoptions_value.plant,
      motion_motionoptions_value.floor, motion_motionoptions_value.clearance, motion_motionoptions_value.hold,
      motion_motionoptions_value.hold_width, motion_motionoptions_value.intro, motion_motionoptions_value.outro,
      motion_motionoptions_value.stance, motion_motionoptions_value.contract, motion_motionoptions_value.hurts);
  use(motion::Blow{any<motion::Strike>(), any<int>(), any<int>(), any<int>()});
  auto& motion_blow_value = any<motion::Blow&>();
  use(motion_blow_value.strike, motion_blow_value.frame, motion_blow_value.first_active, motion_blow_value.last_active);
  use(motion::Motion{any<vector<vector<Vec3>>>(), any<vector<double>>(), any<vector<motion::Blow>>(), any<bool>()});
  auto& motion_motion_value = any<motion::Motion&>();
  use(motion_motion_value.poses, motion_motion_value.source_seconds, motion_motion_value.blows,
      motion_motion_value.loops);
  gives<int>(any<const motion::Motion&>().last_frame());
  gives<int>(any<const motion::Motion&>().frame_of(any<double>()));
  gives<motion::Motion>(
      motion::make_motion(any<const motion::Take&>(), any<const motion::MotionOptions&>(), any<Diagnostics&>()));
  gives<motion::Posture>(motion::stance_from(any<const motion::Take&>(), any<double>()));
}

void use_motion_posture() {
  use(motion::LimbPosture{any<Vec3>(), any<Vec3>(), any<Mat3>(), any<double>()});
  auto& motion_limbposture_value = any<motion::LimbPosture&>();
  use(motion_limbposture_value.end, motion_limbposture_value.bend, motion_limbposture_value.axes,
      motion_limbposture_value.curl_radians);
  use(motion::Posture{any<Vec3>(), any<Mat3>(), any<Mat3>(), any<Mat3>(), any<Mat3>(), any<Vec3>(),
                      any<std::array<Vec3, 2>>(), any<std::array<motion::LimbPosture, 2>>(),
                      any<std::array<motion::LimbPosture, 2>>()});
  auto& motion_posture_value = any<motion::Posture&>();
  use(motion_posture_value.pivot, motion_posture_value.pelvis, motion_posture_value.stomach, motion_posture_value.chest,
      motion_posture_value.head, motion_posture_value.neck, motion_posture_value.clavicles, motion_posture_value.arms,
      motion_posture_value.legs);
  use(motion::fist_radians);
  gives<motion::Posture>(motion::to_posture(any<const vector<Vec3>&>()));
  gives<vector<Vec3>>(motion::to_points(any<const motion::Posture&>()));
  gives<const motion::Posture&>(motion::guard_posture());
  motion::move_by(any<motion::Posture&>(), any<Vec3>());
  gives<motion::Posture>(motion::turned(any<motion::Posture>(), any<const Mat3&>()));
  gives<Vec3>(motion::across_the_middle(any<Vec3>()));
  gives<motion::Posture>(motion::mirrored(any<motion::Posture>()));
  gives<motion::Posture>(
      motion::interpolate(any<const motion::Posture&>(), any<const motion::Posture&>(), any<double>()));
  gives<motion::Posture>(
      motion::blend(any<const motion::Posture&>(), any<const motion::Posture&>(), any<double>(), any<double>()));
  gives<motion::Posture>(motion::shifted(any<motion::Posture>(), any<const motion::Posture&>(),
                                         any<const motion::Posture&>(), any<double>()));
  gives<Vec3>(motion::shoulder_of(any<const motion::Posture&>(), any<int>()));
  gives<Vec3>(motion::hip_of(any<const motion::Posture&>(), any<int>()));
  use(motion::TwoBones{any<Vec3>(), any<Vec3>()});
  auto& motion_twobones_value = any<motion::TwoBones&>();
  use(motion_twobones_value.middle, motion_twobones_value.end);
  gives<motion::TwoBones>(motion::solve_limb(any<Vec3>(), any<const motion::LimbPosture&>(), any<double>()));
}

void use_motion_posture_2() {
  use(motion::arm_bone_length);
  use(motion::leg_bone_length);
}

void use_motion_signal() {
  use(motion::Run{any<int>(), any<int>()});
  auto& motion_run_value = any<motion::Run&>();
  use(motion_run_value.first, motion_run_value.last);
  gives<int>(any<const motion::Run&>().size());
  gives<vector<Vec3>>(motion::eased(any<const vector<Vec3>&>(), any<int>()));
  gives<double>(motion::percentile(any<vector<double>>(), any<double>()));
  gives<double>(motion::unwrapped(any<double>(), any<double>()));
  gives<Vec3>(motion::level(any<Vec3>()));
  gives<double>(motion::heading_of(any<Vec3>()));
  gives<double>(motion::heading_of(any<const Mat3&>()));
}

void use_motion_strikes() {
  use(motion::Limb{any<bool>(), any<int>()});
  auto& motion_limb_value = any<motion::Limb&>();
  use(motion_limb_value.is_foot, motion_limb_value.side);
  gives<bool>(any<const motion::Limb&>().operator==(any<const motion::Limb&>()));
  gives<const motion::LimbPosture&>(any<const motion::Limb&>().in(any<const motion::Posture&>()));
  gives<Vec3>(any<const motion::Limb&>().root_in(any<const motion::Posture&>()));
  gives<double>(any<const motion::Limb&>().length());
  use(motion::limb_names);
  use(motion::all_limbs);
  gives<string>(motion::to_string(any<motion::Limb>()));
  gives<optional<motion::Limb>>(motion::parse_limb(any<string_view>()));
  use(motion::Technique::straight, motion::Technique::hook, motion::Technique::uppercut, motion::Technique::backfist,
      motion::Technique::overhead, motion::Technique::front_kick, motion::Technique::round_kick,
      motion::Technique::side_kick, motion::Technique::back_kick, motion::Technique::axe_kick,
      motion::Technique::sweep);
  gives<string_view>(motion::to_string(any<motion::Technique>()));
  gives<optional<motion::Technique>>(motion::parse_technique(any<string_view>()));
  use(motion::Strike{any<double>(), any<motion::Limb>(), any<motion::Technique>(), any<Vec3>(), any<double>()});
  auto& motion_strike_value = any<motion::Strike&>();
  use(motion_strike_value.seconds, motion_strike_value.limb, motion_strike_value.technique,
      motion_strike_value.velocity, motion_strike_value.height);
  gives<vector<motion::Strike>>(motion::find_strikes(any<const motion::Take&>()));
  gives<motion::Strike>(motion::strike_at(any<const motion::Take&>(), any<double>(), any<optional<motion::Limb>>()));
  use(motion::Window{any<double>(), any<double>()});
  auto& motion_window_value = any<motion::Window&>();
  use(motion_window_value.from_seconds, motion_window_value.to_seconds);
  gives<bool>(any<const motion::Window&>().operator==(any<const motion::Window&>()));
}

void use_motion_strikes_2() {
  gives<motion::Window>(motion::window_around(any<const motion::Take&>(), any<const motion::Strike&>(), any<int>()));
}

void use_motion_take() {
  use(motion::Take{any<vector<motion::Posture>>(), any<double>(), any<double>(), any<vector<std::array<Vec3, 2>>>(),
                   any<motion::Take::Origin>(), any<optional<std::array<double, 2>>>(), any<string>(), any<double>(),
                   any<double>(), any<double>(), any<bool>(), any<Json>()});
  auto& motion_take_value = any<motion::Take&>();
  use(motion_take_value.postures, motion_take_value.start_seconds, motion_take_value.end_seconds,
      motion_take_value.source_ankles, motion_take_value.origin, motion_take_value.keyed_seconds,
      motion_take_value.action, motion_take_value.source_rate, motion_take_value.units_per_source_unit,
      motion_take_value.source_floor, motion_take_value.dropped_calibration_frame, motion_take_value.mapping);
  use(motion::Take::Origin::capture, motion::Take::Origin::clip, motion::Take::Origin::keys);
  gives<int>(any<const motion::Take&>().count());
  gives<double>(any<const motion::Take&>().rate());
  gives<double>(any<const motion::Take&>().seconds_of(any<double>()));
  gives<int>(any<const motion::Take&>().index_at(any<double>()));
  gives<motion::Posture>(any<const motion::Take&>().at(any<double>()));
  use(motion::TakeOptions{any<string>(), any<string>(), any<Json>(), any<optional<double>>(), any<optional<int>>()});
  auto& motion_takeoptions_value = any<motion::TakeOptions&>();
  use(motion_takeoptions_value.action, motion_takeoptions_value.armature, motion_takeoptions_value.mapping,
      motion_takeoptions_value.frames_per_second, motion_takeoptions_value.reference_frame);
  use(motion::Clock{any<const source::Animation&>(), any<double>(), any<double>(), any<int>()});
  auto& motion_clock_value = any<motion::Clock&>();
  use(motion_clock_value.animation, motion_clock_value.file_rate, motion_clock_value.rate,
      motion_clock_value.frame_at_zero);
  gives<double>(any<const motion::Clock&>().duration());
  gives<double>(any<const motion::Clock&>().track_time(any<double>()));
  gives<double>(any<const motion::Clock&>().seconds_of_frame(any<int>()));
  gives<motion::Clock>(motion::choose_action(any<const source::Scene&>(), any<const motion::TakeOptions&>()));
  gives<motion::Take>(
      motion::make_take(any<const source::Scene&>(), any<const motion::TakeOptions&>(), any<Diagnostics&>()));
  gives<motion::Take>(motion::native_take(any<vector<motion::Posture>>(), any<double>(), any<motion::Take::Origin>()));
}

void use_render_canvas() {
  use(render::Color{any<unsigned char>(), any<unsigned char>(), any<unsigned char>()});
  auto& render_color_value = any<render::Color&>();
  use(render_color_value.red, render_color_value.green, render_color_value.blue);
  gives<render::Color>(render::rgb(any<unsigned int>()));
  use(render::ink::paper);
  use(render::ink::ground);
  use(render::ink::rule);
  use(render::ink::fighter);
  use(render::ink::label);
  use(render::ink::frame);
  use(render::ink::title);
  use(render::Canvas(any<int>(), any<int>(), any<render::Color>()));
  gives<int>(any<const render::Canvas&>().width());
  gives<int>(any<const render::Canvas&>().height());
  gives<const vector<render::Color>&>(any<const render::Canvas&>().pixels());
  any<render::Canvas&>().fill(any<const vector<render::ContourEdge>&>(), any<render::Color>(), any<double>());
  any<render::Canvas&>().fill(any<const vector<render::ContourEdge>&>(), any<render::Color>());
  any<render::Canvas&>().fill_rectangle(any<int>(), any<int>(), any<int>(), any<int>(), any<render::Color>());
  any<render::Canvas&>().line(any<render::Point2>(), any<render::Point2>(), any<double>(), any<render::Color>());
  any<render::Canvas&>().text(any<int>(), any<int>(), any<string_view>(), any<double>(), any<render::Color>());
  any<render::Canvas&>().paste(any<const render::Canvas&>(), any<int>(), any<int>());
}

void use_render_canvas_2() { gives<string>(any<const render::Canvas&>().to_png()); }

void use_render_preview() {
  use(render::view_names);
  use(render::class_colors);
  use(render::PreviewOptions{any<bool>(), any<bool>(), any<string>(), any<bool>(), any<vector<int>>(), any<int>(),
                             any<double>(), any<bool>()});
  auto& render_previewoptions_value = any<render::PreviewOptions&>();
  use(render_previewoptions_value.stills, render_previewoptions_value.facing_left, render_previewoptions_value.view,
      render_previewoptions_value.class_colors, render_previewoptions_value.samples, render_previewoptions_value.steps,
      render_previewoptions_value.slow_motion, render_previewoptions_value.phase_bar);
  gives<string>(render::sheet_png(any<const vector<render::Show>&>(), any<const render::PreviewOptions&>()));
  gives<string>(
      render::movie_gif(any<const render::Show&>(), any<const render::PreviewOptions&>(), any<Diagnostics&>()));
  gives<string>(
      render::nodes_json(any<const render::Show&>(), any<const render::PreviewOptions&>(), any<Diagnostics&>()));
  gives<string>(
      render::page_html(any<const render::Show&>(), any<const render::PreviewOptions&>(), any<Diagnostics&>()));
}

void use_render_sheet() {
  use(render::Layer{any<vector<render::ContourEdge>>(), any<render::Color>()});
  auto& render_layer_value = any<render::Layer&>();
  use(render_layer_value.contours, render_layer_value.color);
  use(render::Cell{any<string>(), any<vector<render::Layer>>(), any<bool>()});
  auto& render_cell_value = any<render::Cell&>();
  use(render_cell_value.label, render_cell_value.layers, render_cell_value.shows_floor);
  use(render::Figure(any<const rig::Model&>()));
  gives<vector<render::ContourEdge>>(any<const render::Figure&>().contours(any<std::span<const render::Point2>>()));
  use(render::Viewport{any<double>(), any<render::Point2>()});
  auto& render_viewport_value = any<render::Viewport&>();
  use(render_viewport_value.pixels_per_unit, render_viewport_value.origin);
  gives<render::Point2>(any<const render::Viewport&>().operator()(any<render::Point2>()));
  gives<Box>(render::bounds_of(any<const render::Cell&>()));
  render::draw_cell(any<render::Canvas&>(), any<const render::Cell&>(), any<const render::Viewport&>());
  use(render::SheetOptions{any<string>(), any<int>(), any<int>()});
  auto& render_sheetoptions_value = any<render::SheetOptions&>();
  use(render_sheetoptions_value.title, render_sheetoptions_value.columns, render_sheetoptions_value.cell_height_pixels);
  gives<render::Canvas>(render::draw_sheet(any<const vector<render::Cell>&>(), any<const render::SheetOptions&>()));
}

void use_render_show() {
  use(render::Attack{any<int>(), any<int>(), any<vector<int>>()});
  auto& render_attack_value = any<render::Attack&>();
  use(render_attack_value.from, render_attack_value.to, render_attack_value.edges);
  use(render::Reaction{any<std::shared_ptr<const render::Act>>(), any<double>(), any<int>()});
  auto& render_reaction_value = any<render::Reaction&>();
  use(render_reaction_value.act, render_reaction_value.pelvis_x, render_reaction_value.start_tick);
  use(render::Act{any<string>(), any<rig::Clip>(), any<skin::PlayOptions>(), any<vector<render::Attack>>(),
                  any<string>(), any<vector<std::pair<int, string>>>(), any<vector<std::pair<int, string>>>(),
                  any<string>(), any<optional<render::Reaction>>()});
  auto& render_act_value = any<render::Act&>();
  use(render_act_value.name, render_act_value.clip, render_act_value.play, render_act_value.attacks,
      render_act_value.control, render_act_value.highlights, render_act_value.marks, render_act_value.contract,
      render_act_value.reaction);
  use(render::Show{any<string>(), any<rig::Model>(), any<vector<render::Act>>(), any<vector<int>>(),
                   any<optional<rig::Model>>()});
  auto& render_show_value = any<render::Show&>();
  use(render_show_value.title, render_show_value.model, render_show_value.acts, render_show_value.node_classes,
      render_show_value.opponent);
  gives<int>(any<const render::Show&>().node_count());
  use(render::Phase::none, render::Phase::startup, render::Phase::active, render::Phase::recovery);
  gives<string_view>(render::to_string(any<render::Phase>()));
  gives<render::Phase>(render::phase_at(any<const render::Act&>(), any<int>()));
  use(render::Performance(any<const render::Show&>(), any<const render::Act&>(), any<bool>(), any<skin::Depth>()));
  gives<int>(any<const render::Performance&>().frame_count());
  gives<double>(any<const render::Performance&>().frames_per_second());
  gives<int>(any<const render::Performance&>().sample_at(any<int>()));
  gives<int>(any<const render::Performance&>().frame_of(any<int>()));
  gives<const vector<Vec3>&>(any<render::Performance&>().pose(any<int>()));
  gives<bool>(render::add_plain_body(any<rig::Model&>()));
}

void use_render_silhouette() {
  use(render::Point2{any<double>(), any<double>()});
  auto& render_point2_value = any<render::Point2&>();
  use(render_point2_value.x, render_point2_value.y);
  use(render::ContourEdge{any<render::Point2>(), any<render::Point2>(), any<int>(), any<int>(), any<int>()});
  auto& render_contouredge_value = any<render::ContourEdge&>();
  use(render_contouredge_value.from, render_contouredge_value.to, render_contouredge_value.winding,
      render_contouredge_value.from_vertex, render_contouredge_value.to_vertex);
  gives<vector<render::ContourEdge>>(any<render::Contours>());
  use(render::Tracer(any<vector<std::array<int, 3>>>()));
  gives<vector<render::ContourEdge>>(any<const render::Tracer&>().trace(any<std::span<const render::Point2>>()));
  render::add_capsule(any<vector<render::ContourEdge>&>(), any<render::Point2>(), any<render::Point2>(), any<double>());
  gives<vector<render::ContourEdge>>(render::transposed(any<vector<render::ContourEdge>>()));
  use(render::Silhouette::Span{any<double>(), any<double>(), any<int>(), any<int>()});
  auto& render_silhouette_span_value = any<render::Silhouette::Span&>();
  use(render_silhouette_span_value.from, render_silhouette_span_value.to, render_silhouette_span_value.from_edge,
      render_silhouette_span_value.to_edge);
  use(render::Silhouette());
  use(render::Silhouette(any<const vector<render::ContourEdge>&>(), any<double>(), any<double>(), any<double>()));
  use(render::Silhouette(any<const vector<render::ContourEdge>&>(), any<double>()));
  gives<double>(any<const render::Silhouette&>().step());
  gives<int>(any<const render::Silhouette&>().first_row());
  gives<int>(any<const render::Silhouette&>().end_row());
  gives<double>(any<const render::Silhouette&>().row_y(any<int>()));
  gives<std::span<const render::Silhouette::Span>>(any<const render::Silhouette&>().spans(any<int>()));
  gives<double>(any<const render::Silhouette&>().area());
}

void use_render_silhouette_2() {
  use(render::Comparison{any<double>(), any<double>(), any<double>()});
  auto& render_comparison_value = any<render::Comparison&>();
  use(render_comparison_value.shared_area, render_comparison_value.mismatched_area,
      render_comparison_value.worst_distance);
  gives<double>(any<const render::Comparison&>().overlap());
  gives<render::Comparison>(render::compare(any<const render::Silhouette&>(), any<const render::Silhouette&>()));
  gives<vector<render::Point2>>(render::project(any<std::span<const Vec3>>(), any<const Mat3&>()));
  gives<vector<render::Point2>>(render::project(any<std::span<const Vec3>>()));
}

void use_rig_archive() {
  use(rig::skeleton_member);
  gives<bool>(rig::is_archive_path(any<const string&>()));
  gives<std::map<string, string>>(rig::read_tar(any<const string&>(), any<const string&>()));
  gives<std::map<string, string>>(rig::read_archive(any<string_view>(), any<const string&>()));
  use(rig::Equipment{any<int>(), any<int>(), any<bool>(), any<std::set<string>>()});
  auto& rig_equipment_value = any<rig::Equipment&>();
  use(rig_equipment_value.typical_nodes, rig_equipment_value.heaviest_nodes, rig_equipment_value.measured,
      rig_equipment_value.node_names);
  gives<rig::Equipment>(rig::measure_equipment(any<const std::map<string, string>&>()));
}

void use_rig_bake() {
  use(rig::Baker(any<const rig::Model&>(), any<double>(), any<string>()));
  any<rig::Baker&>().add(any<const vector<Vec3>&>());
  gives<rig::Clip>(any<rig::Baker&>().finish());
  gives<rig::Clip>(rig::bake_frames_json(any<string_view>(), any<const rig::Model&>(), any<const string&>()));
  gives<string>(
      rig::write_frames_json(any<const vector<string>&>(), any<const vector<vector<Vec3>>&>(), any<double>()));
}

void use_rig_clip() {
  use(rig::most_clip_samples);
  use(rig::most_clip_points);
  use(rig::most_mid_frames);
  use(rig::ticks_per_second);
  use(rig::Clip(any<int>()));
  use(rig::Clip());
  use(rig::Clip(any<const vector<vector<Vec3>>&>()));
  gives<int>(any<const rig::Clip&>().node_count());
  gives<int>(any<const rig::Clip&>().sample_count());
  gives<Vec3>(any<const rig::Clip&>().at(any<int>(), any<int>()));
  gives<vector<Vec3>>(any<const rig::Clip&>().pose(any<int>()));
  gives<vector<vector<Vec3>>>(any<const rig::Clip&>().poses());
  any<rig::Clip&>().add(any<const vector<Vec3>&>());
  any<rig::Clip&>().reserve(any<int>());
  gives<string>(any<const rig::Clip&>().encode());
  gives<rig::Clip>(rig::Clip::decode(any<string_view>(), any<const string&>()));
  use(rig::largest_clip_bytes);
  use(rig::Rig{any<rig::Model>(), any<string>(), any<string>(), any<string>()});
  auto& rig_rig_value = any<rig::Rig&>();
  use(rig_rig_value.model, rig_rig_value.xml, rig_rig_value.sha256, rig_rig_value.unpacked_sha256);
  gives<const rig::Rig&>(rig::standard_rig());
}

void use_rig_clip_2() {
  use(rig::SidecarOptions{any<int>(), any<string>(), any<Json>()});
  auto& rig_sidecaroptions_value = any<rig::SidecarOptions&>();
  use(rig_sidecaroptions_value.mid_frames, rig_sidecaroptions_value.control, rig_sidecaroptions_value.extras);
  gives<string>(rig::sidecar_path(any<const string&>()));
  gives<string>(rig::write_sidecar(any<const rig::Rig&>(), any<string_view>(), any<const rig::SidecarOptions&>()));
  gives<string>(rig::write_sidecar(any<const rig::Rig&>(), any<string_view>()));
  rig::check_sidecar(any<string>(), any<const string&>(), any<const rig::Rig&>(), any<string_view>(),
                     any<Diagnostics&>());
  rig::check_clip(any<const rig::Clip&>(), any<const rig::Model&>(), any<const string&>(), any<Diagnostics&>());
}

void use_rig_files() {
  gives<string>(rig::read_model_file(any<const string&>(), any<Diagnostics&>()));
  gives<rig::Clip>(rig::read_clip_file(any<const string&>()));
  gives<rig::Clip>(rig::bake_frames_file(any<const string&>(), any<const rig::Model&>()));
  gives<Json>(rig::read_sidecar_of(any<const string&>()));
  gives<string>(rig::find_archive(any<const string&>()));
  gives<rig::Rig>(rig::load_rig(any<const string&>(), any<Diagnostics&>(), any<rig::Equipment*>()));
  gives<rig::Rig>(rig::load_rig(any<const string&>(), any<Diagnostics&>()));
}

void use_rig_model() {
  use(rig::most_nodes);
  use(rig::most_edges);
  use(rig::most_influences);
  use(rig::largest_coordinate);
  use(rig::largest_local_coordinate);
  gives<vector<std::pair<string, string>>>(any<rig::Attributes>());
  use(rig::Influence{any<rig::Influence::Kind>(), any<int>(), any<int>(), any<double>(), any<double>(), any<double>(),
                     any<double>(), any<Vec3>(), any<int>(), any<int>(), any<int>(), any<std::array<Vec3, 3>>()});
  auto& rig_influence_value = any<rig::Influence&>();
  use(rig_influence_value.kind, rig_influence_value.start, rig_influence_value.end, rig_influence_value.weight,
      rig_influence_value.along, rig_influence_value.across, rig_influence_value.extend, rig_influence_value.local,
      rig_influence_value.segment, rig_influence_value.spring, rig_influence_value.curl_level,
      rig_influence_value.pivots);
  use(rig::Influence::Kind::relative, rig::Influence::Kind::absolute, rig::Influence::Kind::local);
  use(rig::Node{any<string>(), any<rig::Node::Kind>(), any<Vec3>(), any<double>(), any<vector<rig::Node::Child>>(),
                any<vector<rig::Influence>>(), any<vector<std::pair<string, string>>>()});
  auto& rig_node_value = any<rig::Node&>();
  use(rig_node_value.name, rig_node_value.kind, rig_node_value.position, rig_node_value.mass, rig_node_value.children,
      rig_node_value.influences, rig_node_value.physics);
  use(rig::Node::Kind::point, rig::Node::Kind::macro, rig::Node::Kind::center_of_mass, rig::Node::Kind::skinned);
  use(rig::Node::Child{any<int>(), any<double>()});
  auto& rig_node_child_value = any<rig::Node::Child&>();
  use(rig_node_child_value.node, rig_node_child_value.coefficient);
  use(rig::Edge{any<string>(), any<bool>(), any<int>(), any<int>(), any<double>(), any<double>(), any<double>(),
                any<double>(), any<int>(), any<bool>(), any<vector<std::pair<string, string>>>()});
  auto& rig_edge_value = any<rig::Edge&>();
  use(rig_edge_value.name, rig_edge_value.is_muscle, rig_edge_value.end1, rig_edge_value.end2, rig_edge_value.length,
      rig_edge_value.radius, rig_edge_value.margin1, rig_edge_value.margin2, rig_edge_value.iterations,
      rig_edge_value.collisible, rig_edge_value.physics);
  use(rig::Triangle{any<string>(), any<std::array<int, 3>>()});
  auto& rig_triangle_value = any<rig::Triangle&>();
  use(rig_triangle_value.name, rig_triangle_value.nodes);
  use(rig::Capsule{any<string>(), any<int>(), any<double>(), any<double>(), any<double>(), any<double>()});
  auto& rig_capsule_value = any<rig::Capsule&>();
  use(rig_capsule_value.name, rig_capsule_value.edge, rig_capsule_value.radius1, rig_capsule_value.radius2,
      rig_capsule_value.margin1, rig_capsule_value.margin2);
}

void use_rig_model_2() {
  use(rig::Proportions{any<std::array<double, 21>>(), any<optional<double>>()});
  auto& rig_proportions_value = any<rig::Proportions&>();
  use(rig_proportions_value.lengths, rig_proportions_value.scale);
  use(rig::Spring{any<int>(), any<int>(), any<Vec3>(), any<Vec3>(), any<double>(), any<double>(), any<double>(),
                  any<optional<Affine>>()});
  auto& rig_spring_value = any<rig::Spring&>();
  use(rig_spring_value.parent_segment, rig_spring_value.parent_spring, rig_spring_value.head,
      rig_spring_value.direction, rig_spring_value.length, rig_spring_value.stiffness, rig_spring_value.damping,
      rig_spring_value.source_frame);
  use(rig::Rest{any<std::array<Vec3, 17>>(), any<std::array<optional<double>, 2>>(),
                any<std::array<optional<double>, 2>>(), any<std::array<optional<Affine>, 17>>(),
                any<vector<rig::Spring>>()});
  auto& rig_rest_value = any<rig::Rest&>();
  use(rig_rest_value.directions, rig_rest_value.twist_degrees, rig_rest_value.curl_degrees,
      rig_rest_value.source_frames, rig_rest_value.springs);
  use(rig::Document{any<string>(), any<int>(), any<int>(), any<vector<rig::Triangle>>(), any<vector<rig::Capsule>>(),
                    any<optional<rig::Proportions>>(), any<optional<rig::Rest>>()});
  auto& rig_document_value = any<rig::Document&>();
  use(rig_document_value.file, rig_document_value.first_node, rig_document_value.first_edge,
      rig_document_value.triangles, rig_document_value.capsules, rig_document_value.proportions,
      rig_document_value.rest);
  gives<vector<rig::Node>>(any<rig::Model>().nodes);
  gives<vector<rig::Edge>>(any<rig::Model>().edges);
  gives<vector<rig::Document>>(any<rig::Model>().documents);
  gives<rig::Document&>(any<rig::Model&>().begin_document(any<string>()));
  gives<int>(any<rig::Model&>().add_node(any<rig::Node>()));
  gives<int>(any<rig::Model&>().add_edge(any<rig::Edge>()));
  gives<int>(any<const rig::Model&>().find_node(any<string_view>()));
  gives<int>(any<const rig::Model&>().find_edge(any<string_view>()));
  gives<int>(any<const rig::Model&>().end_node(any<int>()));
  gives<int>(any<const rig::Model&>().end_edge(any<int>()));
  gives<int>(any<const rig::Model&>().body_node_count());
  gives<vector<string>>(any<const rig::Model&>().body_node_names());
}

void use_rig_model_3() {
  gives<int>(any<const rig::Model&>().expanded_edge_count());
  gives<vector<Vec3>>(any<const rig::Model&>().rest_pose());
  gives<std::array<int, 67>>(any<const rig::Model&>().landmarks());
  gives<int>(any<const rig::Model&>().twin(any<int>()));
  gives<Vec3>(rig::planar_position(any<const rig::Influence&>(), any<Vec3>(), any<Vec3>()));
  gives<Vec3>(rig::derived_position(any<const rig::Node&>(), any<const vector<Vec3>&>()));
  rig::recompute_derived(any<const rig::Model&>(), any<vector<Vec3>&>());
}

void use_rig_model_xml() {
  use(rig::largest_model_bytes);
  use(rig::Strictness::authored, rig::Strictness::equipment);
  rig::read_document(any<rig::Model&>(), any<string>(), any<const string&>(), any<rig::Strictness>(),
                     any<Diagnostics&>());
  rig::check_model_limits(any<const rig::Model&>(), any<Diagnostics&>());
  gives<string>(rig::write_document(any<const rig::Model&>(), any<int>()));
  gives<string>(rig::unpack_model(any<string>(), any<const string&>()));
  gives<bool>(rig::share_by_mass(any<const rig::Model&>(), any<rig::Node&>()));
}

void use_rig_points() {
  gives<vector<Vec3>>(any<rig::Pose>());
  use(rig::left);
  use(rig::right);
  use(rig::sides);
  gives<std::array<int, 2>>(any<rig::Pair>());
  gives<string_view>(rig::side_name(any<int>()));
  use(rig::point::count);
  use(rig::point::top);
  use(rig::point::neck);
  use(rig::point::pivot);
  use(rig::point::stomach);
  use(rig::point::chest);
  use(rig::point::head);
  use(rig::point::center_of_mass);
  use(rig::point::chest_front);
  use(rig::point::stomach_front);
  use(rig::point::pelvis_front);
  use(rig::point::head_front);
  use(rig::point::chest_side);
  use(rig::point::stomach_side);
}

void use_rig_points_2() {
  use(rig::point::head_side);
  use(rig::point::shoulder);
  use(rig::point::elbow);
  use(rig::point::wrist);
  use(rig::point::knuckles);
  use(rig::point::knuckles_side);
  use(rig::point::fingertips);
  use(rig::point::fingertips_side);
  use(rig::point::finger_end);
  use(rig::point::hip);
  use(rig::point::knee);
  use(rig::point::ankle);
  use(rig::point::heel);
  use(rig::point::toe);
  use(rig::point::toe_tip);
  use(rig::point::toe_side);
  use(rig::point::weapon);
  use(rig::segment::pelvis);
  use(rig::segment::stomach);
  use(rig::segment::chest);
}

void use_rig_points_3() {
  use(rig::segment::neck);
  use(rig::segment::head);
  use(rig::segment::upper_arm);
  use(rig::segment::forearm);
  use(rig::segment::hand);
  use(rig::segment::thigh);
  use(rig::segment::shin);
  use(rig::segment::foot);
  use(rig::segment::clavicle);
  use(rig::segment::hip);
  use(rig::segment::framed_count);
  use(rig::segment::count);
  gives<bool>(rig::segment::is_limb(any<int>()));
  gives<bool>(rig::segment::is_hand(any<int>()));
  gives<bool>(rig::segment::is_forearm(any<int>()));
  gives<bool>(rig::segment::is_arm(any<int>()));
  gives<bool>(rig::segment::is_leg(any<int>()));
  gives<int>(rig::segment::side_of_arm(any<int>()));
  gives<int>(rig::segment::parent_of_limb(any<int>()));
  use(rig::Segment{any<int>(), any<int>()});
}

void use_rig_points_4() {
  auto& rig_segment_value = any<rig::Segment&>();
  use(rig_segment_value.start, rig_segment_value.end);
  use(rig::segments);
  gives<string_view>(rig::point_name(any<int>()));
  gives<int>(rig::find_segment(any<string_view>(), any<string_view>()));
}

void use_rig_skeleton() {
  use(rig::metres_per_unit);
  gives<const rig::Model&>(rig::standard_skeleton());
  gives<const string&>(rig::standard_skeleton_xml());
  gives<const vector<Vec3>&>(rig::guard_pose());
  gives<double>(rig::native_length(any<int>()));
  gives<bool>(rig::has_standard_points(any<const rig::Model&>()));
  gives<bool>(rig::is_standard_skeleton(any<const rig::Model&>()));
  gives<vector<Vec3>>(rig::recentred(any<vector<Vec3>>()));
}

void use_skin_dual_quaternion() {
  use(skin::DualQuat{any<Quat>(), any<Quat>()});
  auto& skin_dualquat_value = any<skin::DualQuat&>();
  use(skin_dualquat_value.real, skin_dualquat_value.dual);
  gives<skin::DualQuat>(skin::to_dual_quat(any<Quat>(), any<Vec3>()));
  gives<skin::DualQuat>(skin::to_dual_quat(any<const Affine&>()));
  use(skin::Blend(any<const skin::DualQuat&>(), any<double>()));
  any<skin::Blend&>().add(any<const skin::DualQuat&>(), any<double>());
  gives<Vec3>(any<const skin::Blend&>().apply(any<Vec3>()));
}

void use_skin_evaluator() {
  use(skin::Depth::flat, skin::Depth::solid);
  use(skin::Evaluator(any<const rig::Model&>(), any<skin::Depth>()));
  use(skin::Evaluator(any<const rig::Model&>()));
  gives<const vector<Vec3>&>(any<skin::Evaluator&>().step(any<const vector<Vec3>&>()));
  gives<const vector<Vec3>&>(any<skin::Evaluator&>().still(any<const vector<Vec3>&>()));
  any<skin::Evaluator&>().reset();
}

void use_skin_playback() {
  use(skin::PlayOptions{any<int>(), any<int>(), any<int>(), any<bool>()});
  auto& skin_playoptions_value = any<skin::PlayOptions&>();
  use(skin_playoptions_value.mid_frames, skin_playoptions_value.first_frame, skin_playoptions_value.end_frame,
      skin_playoptions_value.no_interpolation_frames);
  use(skin::LiveState{any<vector<Vec3>>(), any<vector<Vec3>>(), any<bool>(), any<int>()});
  auto& skin_livestate_value = any<skin::LiveState&>();
  use(skin_livestate_value.pose, skin_livestate_value.velocity, skin_livestate_value.facing_left,
      skin_livestate_value.mirror_node);
  use(skin::Playback(any<const rig::Clip&>(), any<const skin::PlayOptions&>()));
  use(skin::Playback(any<const rig::Clip&>(), any<const skin::PlayOptions&>(), any<const rig::Model&>(),
                     any<const skin::LiveState&>()));
  gives<int>(any<const skin::Playback&>().tick_count());
  gives<int>(any<const skin::Playback&>().first_sample());
  gives<int>(any<const skin::Playback&>().last_sample());
  gives<bool>(any<const skin::Playback&>().sides_exchanged());
  gives<vector<Vec3>>(any<const skin::Playback&>().pose(any<int>()));
  gives<int>(any<const skin::Playback&>().sample_index(any<int>()));
  gives<vector<Vec3>>(skin::mirrored(any<vector<Vec3>>()));
}

void use_skin_visual_rig() {
  gives<std::array<Vec3, 67>>(any<skin::StandardPose>());
  use(skin::SideMemory{any<bool>(), any<bool>(), any<bool>()});
  auto& skin_sidememory_value = any<skin::SideMemory&>();
  use(skin_sidememory_value.started, skin_sidememory_value.arms_exchanged, skin_sidememory_value.legs_exchanged);
  skin::correct_sides(any<std::array<Vec3, 67>&>(), any<skin::SideMemory&>());
  gives<std::array<Vec3, 67>>(skin::solve_joints(any<const std::array<Vec3, 67>&>(), any<const rig::Proportions&>()));
  use(skin::Hand{any<double>(), any<double>(), any<Vec3>()});
  auto& skin_hand_value = any<skin::Hand&>();
  use(skin_hand_value.twist_radians, skin_hand_value.curl_share, skin_hand_value.curl_axis);
  use(skin::Frames{any<std::array<Affine, 17>>(), any<std::array<skin::Hand, 2>>()});
  auto& skin_frames_value = any<skin::Frames&>();
  use(skin_frames_value.segments, skin_frames_value.hands);
  gives<skin::Frames>(skin::solve_frames(any<const std::array<Vec3, 67>&>(), any<const std::array<Vec3, 67>&>(),
                                         any<const rig::Rest&>()));
  gives<Affine>(skin::finger_fold(any<const skin::Hand&>(), any<int>(), any<const std::array<Vec3, 3>&>()));
  use(skin::SpringState{any<bool>(), any<Vec3>(), any<Vec3>(), any<Vec3>()});
  auto& skin_springstate_value = any<skin::SpringState&>();
  use(skin_springstate_value.started, skin_springstate_value.tip, skin_springstate_value.previous_tip,
      skin_springstate_value.previous_origin);
  gives<Affine>(skin::step_spring(any<const rig::Spring&>(), any<const Affine&>(), any<skin::SpringState&>()));
}

void use_source_load() {
  use(source::LoadOptions{any<bool>(), any<bool>(), any<string>(), any<string>(), any<bool>(), any<bool>()});
  auto& source_loadoptions_value = any<source::LoadOptions&>();
  use(source_loadoptions_value.tracks, source_loadoptions_value.allow_outside_files, source_loadoptions_value.worker,
      source_loadoptions_value.blender, source_loadoptions_value.looks, source_loadoptions_value.sample_objects);
  gives<source::Scene>(
      source::load_scene(any<const string&>(), any<const source::LoadOptions&>(), any<Diagnostics&>()));
  gives<source::Scene>(
      source::read_scene(any<string>(), any<const string&>(), any<const source::LoadOptions&>(), any<Diagnostics&>()));
  use(source::worker_command);
  gives<string>(source::run_worker(any<const vector<string>&>()));
}

void use_source_scene() {
  use(source::most_triangles);
  use(source::most_nodes);
  use(source::deepest_nesting);
  use(source::most_take_frames);
  use(source::property_prefix);
  use(source::Transform{any<Vec3>(), any<Quat>(), any<Vec3>()});
  auto& source_transform_value = any<source::Transform&>();
  use(source_transform_value.translation, source_transform_value.rotation, source_transform_value.scale);
  gives<Affine>(source::to_affine(any<const source::Transform&>()));
  gives<source::Transform>(source::decompose(any<const Affine&>()));
  use(source::Node{any<string>(), any<int>(), any<Affine>(), any<source::Transform>(), any<bool>(), any<bool>(),
                   any<int>(), any<std::map<string, string>>()});
  auto& source_node_value = any<source::Node&>();
  use(source_node_value.name, source_node_value.parent, source_node_value.local, source_node_value.parts,
      source_node_value.is_joint, source_node_value.hidden, source_node_value.level_of_detail,
      source_node_value.properties);
  use(source::Joint{any<int>(), any<Affine>()});
  auto& source_joint_value = any<source::Joint&>();
  use(source_joint_value.node, source_joint_value.inverse_bind);
  use(source::Weight{any<int>(), any<float>()});
  auto& source_weight_value = any<source::Weight&>();
  use(source_weight_value.joint, source_weight_value.value);
  gives<std::array<int, 3>>(any<source::Face>());
  use(source::Attribute{any<string>(), any<int>(), any<vector<float>>(), any<int>()});
  auto& source_attribute_value = any<source::Attribute&>();
  use(source_attribute_value.name, source_attribute_value.width, source_attribute_value.values,
      source_attribute_value.morph_target);
  use(source::Mesh{any<string>(), any<int>(), any<int>(), any<vector<Vec3>>(), any<vector<std::array<int, 3>>>(),
                   any<vector<source::Joint>>(), any<vector<int>>(), any<vector<source::Weight>>(),
                   any<vector<source::Attribute>>(), any<vector<string>>()});
  auto& source_mesh_value = any<source::Mesh&>();
  use(source_mesh_value.name, source_mesh_value.node, source_mesh_value.material, source_mesh_value.positions,
      source_mesh_value.faces, source_mesh_value.joints, source_mesh_value.weight_starts, source_mesh_value.weights,
      source_mesh_value.attributes, source_mesh_value.morph_names);
}

void use_source_scene_2() {
  gives<std::span<const source::Weight>>(any<const source::Mesh&>().weights_of(any<int>()));
  use(source::Material{any<string>(), any<bool>(), any<Vec3>(), any<string>()});
  auto& source_material_value = any<source::Material&>();
  use(source_material_value.name, source_material_value.invisible, source_material_value.color,
      source_material_value.gltf);
  use(source::Textures{any<string>(), any<vector<string>>()});
  auto& source_textures_value = any<source::Textures&>();
  use(source_textures_value.gltf, source_textures_value.images);
  use(source::Track{any<int>(), any<source::Track::Path>(), any<source::Track::Interpolation>(), any<vector<double>>(),
                    any<vector<double>>()});
  auto& source_track_value = any<source::Track&>();
  use(source_track_value.node, source_track_value.path, source_track_value.interpolation, source_track_value.seconds,
      source_track_value.values);
  use(source::Track::Path::translation, source::Track::Path::rotation, source::Track::Path::scale);
  use(source::Track::Interpolation::step, source::Track::Interpolation::linear, source::Track::Interpolation::cubic);
  use(source::Animation{any<string>(), any<double>(), any<double>(), any<double>(), any<vector<source::Track>>()});
  auto& source_animation_value = any<source::Animation&>();
  use(source_animation_value.name, source_animation_value.start_seconds, source_animation_value.end_seconds,
      source_animation_value.frames_per_second, source_animation_value.tracks);
  use(source::Marker{any<string>(), any<vector<Vec3>>()});
  auto& source_marker_value = any<source::Marker&>();
  use(source_marker_value.label, source_marker_value.positions);
  use(source::DeclaredSpring{any<int>(), any<double>(), any<double>()});
  auto& source_declaredspring_value = any<source::DeclaredSpring&>();
  use(source_declaredspring_value.node, source_declaredspring_value.stiffness, source_declaredspring_value.drag);
  use(source::Credit{any<string>(), any<string>(), any<string>()});
  auto& source_credit_value = any<source::Credit&>();
  use(source_credit_value.title, source_credit_value.author, source_credit_value.licence);
  use(source::Scene{any<string>(), any<vector<source::Node>>(), any<vector<source::Mesh>>(),
                    any<vector<source::Material>>(), any<source::Textures>(), any<vector<source::Animation>>(),
                    any<std::map<string, int>>(), any<vector<source::DeclaredSpring>>(), any<source::Credit>(),
                    any<vector<source::Marker>>(), any<double>(), any<bool>(), any<vector<string>>()});
  auto& source_scene_value = any<source::Scene&>();
  use(source_scene_value.format, source_scene_value.nodes, source_scene_value.meshes, source_scene_value.materials,
      source_scene_value.textures, source_scene_value.animations, source_scene_value.declared_bones,
      source_scene_value.declared_springs, source_scene_value.credit, source_scene_value.markers,
      source_scene_value.metres_per_unit, source_scene_value.z_up, source_scene_value.other_files);
  source::check_scene(any<const source::Scene&>(), any<const string&>());
}

void use_source_scene_3() {
  gives<vector<int>>(source::parents_first(any<const source::Scene&>()));
  gives<vector<Affine>>(source::stored_pose(any<const source::Scene&>()));
  gives<vector<Affine>>(
      source::animated_pose(any<const source::Scene&>(), any<const source::Animation&>(), any<double>()));
  use(source::Animator(any<const source::Scene&>(), any<const source::Animation&>()));
  gives<vector<Affine>>(any<const source::Animator&>().pose(any<double>()));
  gives<vector<Vec3>>(source::posed_positions(any<const source::Mesh&>(), any<const vector<Affine>&>()));
  gives<int>(source::heaviest_joint(any<const source::Mesh&>()));
}

void use_source_subdivide() {
  use(source::usual_most_splits);
  source::subdivide(any<source::Mesh&>(), any<const std::function<double(int, int)>&>(),
                    any<const std::function<void(int, int)>&>(), any<int>());
  source::subdivide(any<source::Mesh&>(), any<const std::function<double(int, int)>&>(),
                    any<const std::function<void(int, int)>&>());
  source::split_edges(any<vector<std::array<int, 3>>&>(), any<const std::function<double(int, int)>&>(),
                      any<const std::function<int(int, int)>&>(), any<int>());
  source::split_edges(any<vector<std::array<int, 3>>&>(), any<const std::function<double(int, int)>&>(),
                      any<const std::function<int(int, int)>&>());
}

void use_source_write() {
  gives<string>(source::write_glb(any<const source::Scene&>()));
  source::conform_to_gltf(any<source::Scene&>());
  source::add_root(any<source::Scene&>(), any<string>(), any<const source::Transform&>());
  gives<string>(source::write_blend(any<string_view>(), any<string_view>(), any<const string&>(),
                                    any<const source::LoadOptions&>()));
  gives<string>(
      source::write_bvh(any<const vector<source::Node>&>(), any<const vector<vector<Affine>>&>(), any<double>()));
  gives<Vec3>(source::euler_degrees(any<const Mat3&>(), any<string_view>()));
}

void use_templates() {
  using namespace motion;
  gives<bool>(attempt(any<Diagnostics&>(), [] {}));
  blaming(any<string>(), any<Diagnostics&>(), [](Diagnostics& /*found*/) {});
  gives<int>(size_of(any<string>()));
  use(Json(1), Json(1.5), Json(true));
  append(any<string&>(), load<float>(any<string_view>(), 0));
  parallel_batches(1, [](int /*index*/) {});
  gives<int>(any<PointGrid>().find(Vec3{}, [](int /*index*/) { return true; }));
  gives<vector<Run>>(runs_where(1, [](int /*index*/) { return true; }));
  gives<vector<double>>(smoothed(any<vector<double>>(), 1));
}

}  // namespace charpipe::released

int main(int /*count*/, char** arguments) {
  charpipe::Diagnostics found;
  const auto built = charpipe::mod::import_character({.id = "local.a", .source = arguments[1]}, "local.a", {}, found);
  fmt::print("{}", built.report["mapping"].size());
}
