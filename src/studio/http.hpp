// HTTP on the loopback interface. Only http.cpp knows the library.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace charpipe::studio {

struct Request {
  std::string method, path;
  std::string token;  ///< From the query.
  std::string host, origin, content_length;
  bool is_encoded = false;  ///< Its body is chunked or compressed, so its size is not known beforehand.
  std::string_view body;
};

struct Response {
  std::string body;
  std::string type = "application/json";
  int status = 200;
};

struct Listener {
  /// Is asked before the body is read. An answer refuses the request.
  std::function<std::optional<Response>(const Request&)> guard;
  /// Is called on several threads at once.
  std::function<Response(const Request&)> answer;
  std::function<void(int port)> on_ready;
};

/// Returns only if it cannot listen.
void listen_on_loopback(int port, const Listener& listener);

}  // namespace charpipe::studio
