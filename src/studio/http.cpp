// This macro also keeps the file out of a unity build, where Windows' own would reach the others.
#define CPPHTTPLIB_LISTEN_BACKLOG 64

#include "http.hpp"

#include <httplib.h>

#include "charpipe/base/desktop.hpp"

namespace charpipe::studio {
namespace {

Request read_request(const httplib::Request& from) {
  // A header that is given twice is made into one that no guard accepts.
  const auto header = [&](const char* name) {
    return from.get_header_value_count(name) > 1 ? std::string("several") : from.get_header_value(name);
  };
  return {from.method,
          from.path,
          from.get_param_value("token"),
          header("Host"),
          header("Origin"),
          header("Content-Length"),
          from.has_header("Transfer-Encoding") || from.has_header("Content-Encoding"),
          from.body};
}

void write_response(Response response, httplib::Response& to) {
  to.status = response.status;
  to.set_header("Cache-Control", "no-store");
  to.set_header("Referrer-Policy", "same-origin");
  to.set_header("X-Content-Type-Options", "nosniff");
  to.set_header("Cross-Origin-Resource-Policy", "same-origin");
  to.set_header("Content-Security-Policy",
                "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
                "base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
  // What comes from a provider is not compressed, which would take far longer than sending it.
  const auto body = std::make_shared<std::string>(std::move(response.body));
  to.set_content_provider(body->size(), response.type,
                          [body](std::size_t offset, std::size_t size, httplib::DataSink& sink) {
                            return sink.write(body->data() + offset, size);
                          });
}

}  // namespace

void listen_on_loopback(int port, const Listener& listener) {
  constexpr const char* loopback = "127.0.0.1";
  // Each open connection holds a thread, and a browser opens six.
  constexpr int threads = 16, requests_on_a_connection = 1 << 30;
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(requests_on_a_connection);
  server.set_payload_max_length(std::size_t{1} << 31);
  server.set_socket_options([](auto socket) { claim_port(socket); });
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    std::optional<Response> refusal = listener.guard(read_request(request));
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    write_response(std::move(*refusal), response);
    response.set_header("Connection", "close");
    return httplib::Server::HandlerResponse::Handled;
  });
  const httplib::Server::Handler answer = [&](const httplib::Request& request, httplib::Response& response) {
    write_response(listener.answer(read_request(request)), response);
  };
  server.Get(".*", answer);
  server.Post(".*", answer);
  // A numeric address needs none of the name services that a static program lacks.
  const int bound = port == 0 ? server.bind_to_any_port(loopback, AI_NUMERICHOST)
                    : server.bind_to_port(loopback, port, AI_NUMERICHOST) ? port
                                                                          : -1;
  if (bound <= 0) return;
  listener.on_ready(bound);
  server.listen_after_bind();
}

}  // namespace charpipe::studio
