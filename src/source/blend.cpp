// .blend files, through the user's Blender.
#include "charpipe/base/desktop.hpp"
#include "charpipe/base/embedded.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/scratch_folder.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/source/write.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

/// Processor time is the real limit; the other only ends a Blender that hangs.
constexpr int blender_processor_seconds = 1800, blender_timeout_seconds = 3600;

std::string last_error_line(const ProcessResult& run) {
  if (run.end == ProcessResult::End::timed_out) return "it took too long";
  std::string found = "it gave no reason";
  const std::string log = decode_text(run.output + "\n" + run.errors);
  for (const std::string_view line : lines(log)) {
    if (contains(line, "Error") && !contains(line, "script failed")) found = trim(line);
  }
  return found;
}

/// charpipe may have been copied or linked under Blender's name, so that the game finds it.
std::string find_blender() {
  const std::string self = own_executable();
  for (const std::string& program : find_programs("blender")) {
    if (file_size(program) != file_size(self) || read_file(program) != read_file(self)) return program;
  }
  return {};
}

/// Runs a script whose first argument is the file that it must write, and returns that file.
std::string run_blender(const std::string& path, bool opens_it, std::string_view script, const Strings& arguments,
                        const LoadOptions& options) {
  const std::string blender = options.blender.empty() ? find_blender() : options.blender;
  if (blender.empty() || !path_exists(blender) || is_folder(blender)) {
    cannot_run("source.blender-missing"_code, {path},
               blender.empty() ? "a .blend file needs Blender, and none was found"
                               : fmt::format("there is no Blender program at '{}'", blender));
  }
  const std::string script_file = with_extension(arguments.at(0), ".py"), links_file = arguments[0] + ".links.py";
  write_files({{script_file, std::string(script)}, {links_file, std::string(embedded_file("blend_links.py"))}});
  // It is run by the name given, which a launcher such as a snap's goes by.
  Strings command{blender, "--background", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1"};
  if (opens_it) command.insert(command.end(), {absolute_path(path), "--python", links_file});
  command.insert(command.end(), {"--python", script_file, "--"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  // A Blender built on the system's Python takes the first Python on PATH for its own, so that must be its neighbour.
  const Strings environment{"PATH=" + system_path_from(parent_folder(absolute_path(blender))),
                            "TMPDIR=" + parent_folder(script_file)};
  const ProcessResult run = run_process(command, {.timeout_seconds = blender_timeout_seconds,
                                                  .environment = environment,
                                                  .processor_limit_seconds = blender_processor_seconds});
  if (!run.succeeded() || !path_exists(arguments[0])) {
    refuse("source.blender-failed"_code, {path},
           fmt::format("Blender could not convert the file: {:.200}", last_error_line(run)));
  }
  return read_file(arguments[0]);
}

/// The files that blend_links.py found, as the process can open them.
Strings linked_files(const std::string& output, const std::string& path, const LoadOptions& options) {
  Strings files = Json::parse(read_file(output + ".links"), path).texts();
  for (std::string& file : files) {
    if (!options.allow_outside_files && !is_within(file, parent_folder(path))) {
      refuse("source.outside"_code, {path},
             fmt::format("the file refers to '{}', outside its own folder", relative_path(file, parent_folder(path))));
    }
    file = relative_path(file, ".");
  }
  return files;
}

Vec3 point_of(const Json& numbers) { return {numbers[0].number(NAN), numbers[1].number(NAN), numbers[2].number(NAN)}; }

void add_sampled_mesh(const Json& json, Scene& scene) {
  Mesh mesh{scene.nodes.back().name, size_of(scene.nodes) - 1};
  for (const Json& position : json["positions"].items()) mesh.positions.push_back(point_of(position));
  for (const Json& face : json["faces"].items())
    mesh.faces.push_back({face[0].integer(), face[1].integer(), face[2].integer()});
  for (const std::string& group : json["groups"].texts()) {
    mesh.joints.push_back({size_of(scene.nodes)});
    scene.nodes.push_back({.name = group, .parent = mesh.node, .is_joint = true});
  }
  mesh.weight_starts.push_back(0);
  for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
    for (const Json& group : json["members"][vertex].items()) mesh.weights.push_back({group.integer(), 1});
    mesh.weight_starts.push_back(size_of(mesh.weights));
  }
  if (!mesh.faces.empty()) scene.meshes.push_back(std::move(mesh));
}

/// From what blend_samples.py writes.
Scene sampled_scene(const Json& json) {
  Scene scene{"Blender"};
  const double rate = json["fps"].number(60);
  Animation animation{"scene", 0, (json["frames"].integer(1) - 1) / rate, rate};
  for (const Json& object : json["objects"].items()) {
    Node& node = scene.nodes.emplace_back(Node{object["name"].text(), object["parent"].integer()});
    node.hidden = object["hidden"].boolean();
    for (const std::string& key : object["properties"].keys()) node.properties[key] = object["properties"][key].text();
    Track track{size_of(scene.nodes) - 1};
    for (const Json& position : object["path"].items()) {
      track.seconds.push_back(size_of(track.seconds) / rate);
      for (int axis = 0; axis < 3; ++axis) track.values.push_back(point_of(position)[axis]);
    }
    if (!track.seconds.empty()) animation.tracks.push_back(std::move(track));
  }
  const int objects = size_of(scene.nodes);
  for (int i = 0; i < objects; ++i) {
    if (!json["objects"][i].has("mesh")) continue;
    // Its vertices are in world space already, so it goes on a node that does not move.
    scene.nodes.push_back(scene.nodes[i]);
    scene.nodes[i].properties.clear();
    add_sampled_mesh(json["objects"][i]["mesh"], scene);
  }
  scene.animations.push_back(std::move(animation));
  return scene;
}

}  // namespace

Scene read_blend(const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  const ScratchFolder folder;
  if (options.sample_objects) {
    const std::string samples =
        run_blender(path, true, embedded_file("blend_samples.py"), {folder / "scene.json"}, options);
    Strings linked = linked_files(folder / "scene.json", path, options);
    Scene scene = sampled_scene(Json::parse(samples, path));
    scene.other_files = std::move(linked);
    return scene;
  }
  const Strings arguments{folder / "scene.glb", options.tracks ? "tracks" : "", options.looks ? "looks" : ""};
  std::string glb = run_blender(path, true, embedded_file("blend_to_gltf.py"), arguments, options);
  Strings linked = linked_files(arguments[0], path, options);
  Scene scene = read_gltf(std::move(glb), path, options, diagnostics);
  scene.other_files = std::move(linked);
  scene.format = "Blender";
  const Json facts = Json::parse(read_file(folder / "scene.glb.json"), path);
  for (const std::string& name : options.tracks ? Strings{} : facts["actions"].texts())
    scene.animations.push_back({name});
  for (Animation& animation : scene.animations) animation.frames_per_second = facts["fps"].number();
  return scene;
}

std::string write_blend(std::string_view glb, std::string_view script, const std::string& path,
                        const LoadOptions& options) {
  const ScratchFolder folder;
  write_file(folder / "scene.glb", glb);
  write_file(folder / "blend_armature.py", embedded_file("blend_armature.py"));
  return run_blender(path, false, script, {folder / "scene.blend", folder / "scene.glb"}, options);
}

}  // namespace charpipe::source
