#include "charpipe/base/progress.hpp"

#include <atomic>
#include <mutex>

#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

std::mutex stage_mutex;
std::string latest_stage;
std::function<void(const std::string&)> stage_listener;
std::atomic<int> expected = 0, finished = 0;

}  // namespace

void set_stage(std::string stage) {
  const std::lock_guard lock(stage_mutex);
  latest_stage = std::move(stage);
  if (stage_listener) stage_listener(latest_stage);
}

void listen_to_stages(std::function<void(const std::string&)> listener) {
  const std::lock_guard lock(stage_mutex);
  stage_listener = std::move(listener);
}

void expect_items(int count) {
  finished = 0;
  expected = count;
}

void finish_item() { ++finished; }

std::string describe_progress() {
  if (expected > 1) return fmt::format("{} of {}", finished.load(), expected.load());
  const std::lock_guard lock(stage_mutex);
  return latest_stage.empty() ? "working" : latest_stage;
}

}  // namespace charpipe
