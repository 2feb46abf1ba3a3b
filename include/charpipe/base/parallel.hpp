#pragma once

#include <functional>

namespace charpipe {

/// The most threads that parallel_for uses; 0 restores the default, one per core.
void set_job_count(int jobs);
int job_count();

/// Calls `body` for 0 to count - 1 in no fixed order. Calls may nest. If bodies throw,
/// the exception of the lowest index is passed on, so results do not depend on the number of threads.
void parallel_for(int count, const std::function<void(int)>& body);

/// The same for many small bodies, which are handed out a thousand at a time.
template <class Body>
void parallel_batches(int count, const Body& body) {
  constexpr int batch = 1024;
  parallel_for((count + batch - 1) / batch, [&](int part) {
    for (int i = part * batch; i < count && i < (part + 1) * batch; ++i) body(i);
  });
}

}  // namespace charpipe
