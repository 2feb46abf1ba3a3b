#pragma once

#include <functional>

namespace charpipe {

/// The most threads that parallel_for uses; 0 restores the default, one per core.
void set_job_count(int jobs);

/// Calls `body` for 0 to count - 1 in no fixed order. Calls may nest. If bodies throw,
/// the exception of the lowest index is passed on, so results do not depend on the number of threads.
void parallel_for(int count, const std::function<void(int)>& body);

}  // namespace charpipe
