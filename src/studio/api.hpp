// What the page can ask for. Each call is a POST to /api/NAME.
#pragma once

#include "charpipe/preview/live.hpp"
#include "http.hpp"
#include "move_desk.hpp"

namespace charpipe::studio {

class Api {
 public:
  Api(Workbench& bench, std::string game) : bench_(bench), game_(std::move(game)), desk_(bench.load()) {}

  /// The answer has `ok`, then the `result` or the `problems`. After a change or a fault it has the `state`.
  Response answer(const std::string& name, std::string_view body);

 private:
  /// Each is empty for a name that is not among its own.
  std::optional<std::string> look(const std::string& name, const Json& request);
  std::optional<Json> change(const std::string& name, const Json& request);
  std::string start_fight(const Snapshot& view, const Json& request);
  Json step_fight(const Json& request);
  Json ship(const std::string& name);

  Workbench& bench_;
  std::string game_;
  MoveDesk desk_;
  std::mutex fight_mutex_;
  std::unique_ptr<preview::LiveFight> fight_;
  int fight_number_ = 0;
};

}  // namespace charpipe::studio
