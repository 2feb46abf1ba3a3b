#include "charpipe/studio/server.hpp"

#include <condition_variable>
#include <random>
#include <thread>

#include "api.hpp"
#include "charpipe/base/embedded.hpp"

namespace charpipe::studio {
namespace {

std::string random_token() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", device(), device(), device(), device());
}

Response plain_refusal(int status, const std::string& message) {
  return {message + "\n", "text/plain; charset=utf-8", status};
}

/// Nothing is answered, and no body is read, unless this passes it.
std::optional<Response> refusal_of(const Request& request, int port, const std::string& token) {
  // A browser leaves HTTP's own port out.
  const std::string host = port == 80 && !contains(request.host, ":") ? request.host + ":80" : request.host;
  if (host != fmt::format("127.0.0.1:{}", port) && host != fmt::format("localhost:{}", port))
    return plain_refusal(403, "The studio answers only under its own address.");
  if (!request.origin.empty() && request.origin != "http://" + request.host)
    return plain_refusal(403, "The studio answers only its own page.");
  // Comparing digests takes no longer for a token that is nearly right.
  if (sha256(request.token) != sha256(token))
    return plain_refusal(403, "Open the whole address that charpipe studio printed, with its token.");
  if (!is_one_of(request.method, "GET POST")) return plain_refusal(405, "The studio takes only GET and POST.");
  if (request.is_encoded || (request.method == "POST" && request.content_length.empty()))
    return plain_refusal(411, "A request must state its length, and must not be compressed.");
  const bool is_drop = request.path == "/api/drop";
  const int length = request.content_length.empty() ? 0 : parse_integer(request.content_length).value_or(-1);
  if (length < 0 || static_cast<std::size_t>(length) > (is_drop ? gibibyte : mebibyte))
    return plain_refusal(
        413, fmt::format("This is over the limit of {}.", is_drop ? "1 GiB for a source" : "1 MiB for a request"));
  return std::nullopt;
}

/// The page, and the embedded files that it names. No path of a request ever reaches the disk.
Response front_end_file(const std::string& path, const std::string& token) {
  const std::string_view page = embedded_file("studio.html");
  if (path == "/") return {replace_all(page, "{token}", token), "text/html; charset=utf-8"};
  if (!path.starts_with('/') || !is_lower_alphanumeric(path.substr(1), "_.") ||
      !contains(page, fmt::format("\"{}?token=", path.substr(1))))
    return plain_refusal(404, "The studio has no such file.");
  return {std::string(embedded_file(path.substr(1))),
          path.ends_with(".css") ? "text/css; charset=utf-8" : "text/javascript; charset=utf-8"};
}

class Watcher {
 public:
  explicit Watcher(Workbench& bench) : thread_([this, &bench] { watch(bench); }) {}
  ~Watcher() {
    std::unique_lock lock(mutex_);
    is_stopped_ = true;
    lock.unlock();
    stopping_.notify_one();
    thread_.join();
  }

 private:
  void watch(Workbench& bench) {
    std::unique_lock lock(mutex_);
    while (!stopping_.wait_for(lock, std::chrono::milliseconds(200), [&] { return is_stopped_; })) {
      try {
        bench.look_for_changes();
      } catch (const std::exception&) {
        continue;  // The next edit meets the same fault, and has a page to tell.
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable stopping_;
  bool is_stopped_ = false;
  std::thread thread_;
};

}  // namespace

void serve(const ServerOptions& options, const std::function<void(const std::string& url)>& on_ready) {
  if (!options.mod.empty() && !path_exists(join_path(options.mod, project::recipe_name))) {
    if (path_exists(options.mod) && !is_folder(options.mod))
      cannot_run("usage"_code, {options.mod}, "studio takes a mod's folder",
                 "run charpipe studio by itself, and drop this file on its page");
    project::read_recipe(options.mod);
  }
  Workbench bench(options.load);
  Api api(bench, options.game);
  const Watcher watcher(bench);
  const std::string token = random_token();
  int port = 0;
  listen_on_loopback(options.port, {[&](const Request& request) { return refusal_of(request, port, token); },
                                    [&](const Request& request) {
                                      if (request.method == "GET") return front_end_file(request.path, token);
                                      return api.answer(request.path.starts_with("/api/") ? request.path.substr(5) : "",
                                                        request.body);
                                    },
                                    [&](int bound) {
                                      bench.open(options.mod);
                                      on_ready(fmt::format("http://127.0.0.1:{}/?token={}", port = bound, token));
                                    }});
  cannot_run("studio.port"_code, {}, fmt::format("cannot listen on port {} of 127.0.0.1", options.port));
}

}  // namespace charpipe::studio
