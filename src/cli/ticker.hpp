#pragma once

#include <condition_variable>
#include <thread>

namespace charpipe::cli {

/// While it lives, and once a second has passed, keeps one line on the terminal saying what the run is doing.
class Ticker {
 public:
  Ticker();
  ~Ticker();
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;

 private:
  void tick();

  std::mutex mutex_;
  std::condition_variable stopping_;
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace charpipe::cli
