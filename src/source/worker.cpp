// Assimp in a process of its own. Both ends are the same build, so plain structs cross the pipe as they are.
#include <pugixml.hpp>
#include <sstream>

#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

/// Processor time is the real limit; the other only ends a worker that hangs.
constexpr int worker_seconds = 120, worker_timeout_seconds = 1800;
constexpr std::size_t worker_memory_bytes = 6 * gibibyte;

/// Writes values to `bytes`, or reads them back from it.
class Wire {
 public:
  Wire() = default;
  explicit Wire(std::string received) : bytes(std::move(received)), reading_(true) {}
  std::string bytes;

  template <class... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }

 private:
  template <class Value>
  void pass(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      pass_bytes(&value, sizeof value);
    } else {
      std::size_t size = value.size();
      pass(size);
      if (reading_) require_left(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        pass_bytes(value.data(), size * sizeof(typename Value::value_type));
      } else {
        for (auto& element : value) pass(element);
      }
    }
  }
  void pass(Node& n) { (*this)(n.name, n.parent, n.local, n.parts, n.is_joint); }
  void pass(Attribute& a) { (*this)(a.name, a.width, a.values); }
  void pass(Mesh& m) {
    (*this)(m.name, m.node, m.material, m.positions, m.faces, m.joints, m.weight_starts, m.weights, m.attributes);
  }
  void pass(Material& m) { (*this)(m.name, m.invisible, m.color); }
  void pass(Track& t) { (*this)(t.node, t.path, t.interpolation, t.seconds, t.values); }
  void pass(Animation& a) { (*this)(a.name, a.start_seconds, a.end_seconds, a.frames_per_second, a.tracks); }
  void pass(Scene& s) { (*this)(s.format, s.nodes, s.meshes, s.materials, s.animations); }
  void pass(Diagnostic& d) { (*this)(d.code, d.place.file, d.place.location, d.message, d.hint); }

  void require_left(std::size_t size) const {
    if (size > bytes.size() - position_)
      cannot_run("system.process"_code, {}, "the model reader's answer was cut short");
  }
  void pass_bytes(void* data, std::size_t size) {
    if (size == 0) return;
    if (reading_) {
      require_left(size);
      std::memcpy(data, &bytes[position_], size);
      position_ += size;
    } else {
      bytes.append(static_cast<const char*>(data), size);
    }
  }

  bool reading_ = false;
  std::size_t position_ = 0;
};

std::string without_animations_and_materials(const std::string& collada) {
  pugi::xml_document document;
  if (!document.load_buffer(collada.data(), collada.size())) return collada;
  const char* unneeded =
      "/*/library_animations | /*/library_animation_clips | /*/library_materials | /*/library_effects | "
      "/*/library_images | //bind_material";
  for (const pugi::xpath_node& found : document.select_nodes(unneeded)) found.parent().remove_child(found.node());
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

/// `mode` holds any of the words bare, tracks and looks.
Scene read_here(const std::string& path, const std::string& format, std::string_view mode) {
  std::string bytes = read_file(path);
  return read_with_assimp(is_one_of("bare", mode) ? without_animations_and_materials(bytes) : std::move(bytes), format,
                          path, {.tracks = is_one_of("tracks", mode), .looks = is_one_of("looks", mode)});
}

Scene read_there(const std::string& worker, const std::string& path, const std::string& format,
                 const std::string& mode) {
  ProcessResult run = run_process({worker, std::string(worker_command), path, format, mode},
                                  {.timeout_seconds = worker_timeout_seconds,
                                   .memory_limit_bytes = worker_memory_bytes,
                                   .processor_limit_seconds = worker_seconds});
  if (run.end == ProcessResult::End::exited && run.status == 127)
    cannot_run("system.process"_code, {worker}, "the model reader could not be started");
  if (!run.succeeded()) {
    refuse("source.crashed"_code, {path},
           run.end == ProcessResult::End::timed_out
               ? fmt::format("Assimp, which reads this format, took over {} seconds", worker_seconds)
               : "Assimp, which reads this format, crashed or ran out of memory on the file");
  }
  Wire wire(std::move(run.output));
  ExitStatus status = ExitStatus::done;
  Diagnostic cause;
  Scene scene;
  wire(status, cause, scene);
  if (status != ExitStatus::done) throw Failure(status, cause);
  return scene;
}

}  // namespace

std::string run_worker(const std::vector<std::string>& arguments) {
  ExitStatus status = ExitStatus::done;
  Diagnostic cause;
  Scene scene;
  try {
    scene = read_here(arguments.at(0), arguments.at(1), arguments.at(2));
  } catch (const Failure& failure) {
    status = failure.status;
    cause = failure.diagnostic;
  }
  Wire wire;
  wire(status, cause, scene);
  return std::move(wire.bytes);
}

Scene read_through_worker(const std::string& path, const std::string& format, const LoadOptions& options,
                          Diagnostics& diagnostics) {
  const auto read = [&](std::string mode) {
    if (options.looks) mode += " looks";
    return options.worker.empty() ? read_here(path, format, mode) : read_there(options.worker, path, format, mode);
  };
  try {
    return read(options.tracks ? "tracks" : "names");
  } catch (const Failure& failure) {
    if (format != "dae" || !is_one_of(failure.diagnostic.code, "source.crashed source.unreadable")) throw;
    Scene scene = read("bare");
    diagnostics.warning(
        "source.simplified"_code, {path},
        fmt::format("{}; it was read without its animations and materials", failure.diagnostic.message));
    return scene;
  }
}

}  // namespace charpipe::source
