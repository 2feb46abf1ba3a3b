#include "ticker.hpp"

#include "charpipe/base/desktop.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::cli {

Ticker::Ticker() {
  if (!errors_go_to_terminal() || environment_variable("TERM") == "dumb") return;
  try {
    thread_ = std::thread([this] { tick(); });
  } catch (const std::system_error&) {
    return;  // The work can be done without it.
  }
}

Ticker::~Ticker() {
  if (!thread_.joinable()) return;
  std::unique_lock lock(mutex_);
  stopped_ = true;
  lock.unlock();
  stopping_.notify_one();
  thread_.join();
}

void Ticker::tick() {
  constexpr int ticks_a_second = 5;
  constexpr const char* clear_line = "\r\033[K";
  std::unique_lock lock(mutex_);
  int ticks = 0;
  while (!stopping_.wait_for(lock, std::chrono::milliseconds(1000 / ticks_a_second), [&] { return stopped_; })) {
    if (++ticks < ticks_a_second) continue;
    print_to(Stream::errors,
             fmt::format("{}charpipe: {} ({} s)", clear_line, describe_progress(), ticks / ticks_a_second));
  }
  if (ticks >= ticks_a_second) print_to(Stream::errors, clear_line);
}

}  // namespace charpipe::cli
