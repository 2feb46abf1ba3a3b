#include "charpipe/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace charpipe {
namespace {

std::atomic<int> stated_jobs = 0;

int allowed_helpers() { return job_count() - 1; }

struct Loop {
  int count;
  const std::function<void(int)>& body;
  std::vector<std::exception_ptr> errors;
  std::atomic<int> next = 0, helpers = 0;

  void work() {
    for (int i = next++; i < count; i = next++) {
      try {
        body(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  }
};

/// Helpers outlive a loop and join whichever has work left, inner loops included.
class Pool {
 public:
  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    start_helpers(std::min(allowed_helpers(), busy_ + loop.count - 1));
    open_.push_back(&loop);
    changed_.notify_all();
    lock.unlock();
    loop.work();
    lock.lock();
    std::erase(open_, &loop);
    changed_.wait(lock, [&] { return loop.helpers == 0; });
  }

 private:
  void start_helpers(int wanted) {
    try {
      for (; threads_ < wanted; ++threads_) std::thread([this, number = threads_] { help(number); }).detach();
    } catch (const std::system_error&) {
      return;  // The system has no more threads to give, and those that there are do the work.
    }
  }

  [[noreturn]] void help(int number) {
    for (std::unique_lock lock(mutex_);;) {
      const auto found = std::find_if(open_.begin(), open_.end(), [](Loop* loop) { return loop->next < loop->count; });
      if (found == open_.end() || number >= allowed_helpers()) {
        changed_.wait(lock);
        continue;
      }
      Loop& loop = **found;
      ++loop.helpers;
      ++busy_;
      lock.unlock();
      loop.work();
      lock.lock();
      --loop.helpers;
      --busy_;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> open_;
  int threads_ = 0, busy_ = 0;
};

}  // namespace

void set_job_count(int jobs) { stated_jobs = jobs; }

int job_count() {
  static const int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  return stated_jobs > 0 ? stated_jobs.load() : cores;
}

void parallel_for(int count, const std::function<void(int)>& body) {
  // Never destroyed: its threads are still waiting when the program ends.
  static Pool* const pool = new Pool;
  Loop loop{count, body, std::vector<std::exception_ptr>(count)};
  count > 1 && allowed_helpers() > 0 ? pool->run(loop) : loop.work();
  for (const std::exception_ptr& error : loop.errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace charpipe
