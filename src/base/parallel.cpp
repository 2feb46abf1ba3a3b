#include "charpipe/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace charpipe {
namespace {

std::atomic<int> job_count = 0;
/// Threads at work beside the first, over all loops: an inner loop takes only those that outer ones leave idle.
std::atomic<int> busy_helpers = 0;

bool claim_helper(int jobs) {
  if (++busy_helpers < jobs) return true;
  --busy_helpers;
  return false;
}

}  // namespace

void set_job_count(int jobs) { job_count = jobs; }

void parallel_for(int count, const std::function<void(int)>& body) {
  static const int cores = static_cast<int>(std::thread::hardware_concurrency());
  const int jobs = job_count > 0 ? job_count.load() : cores;
  std::atomic<int> next = 0;
  std::vector<std::exception_ptr> errors(count);
  const auto work = [&] {
    for (int i = next++; i < count; i = next++) {
      try {
        body(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  };
  std::vector<std::thread> helpers;
  for (int i = 1; i < count && claim_helper(jobs); ++i) {
    helpers.emplace_back([&] {
      work();
      --busy_helpers;
    });
  }
  work();
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace charpipe
