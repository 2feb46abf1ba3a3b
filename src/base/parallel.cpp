#include "charpipe/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace charpipe {
namespace {

std::atomic<int> job_count = 0;
thread_local bool inside_loop = false;

}  // namespace

void set_job_count(int jobs) { job_count = jobs; }

void parallel_for(int count, const std::function<void(int)>& body) {
  const int jobs =
      std::min(count, job_count > 0 ? job_count.load() : static_cast<int>(std::thread::hardware_concurrency()));
  if (jobs <= 1 || inside_loop) {
    for (int i = 0; i < count; ++i) body(i);
    return;
  }
  std::atomic<int> next = 0;
  std::vector<std::exception_ptr> errors(count);
  const auto work = [&] {
    inside_loop = true;
    for (int i = next++; i < count; i = next++) {
      try {
        body(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
    inside_loop = false;
  };
  std::vector<std::thread> helpers;
  for (int i = 1; i < jobs; ++i) helpers.emplace_back(work);
  work();
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace charpipe
