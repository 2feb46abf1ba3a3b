// What --review shares between the commands that have it.
#pragma once

#include "charpipe/review/review.hpp"
#include "command.hpp"

namespace charpipe::cli {

/// Writes a review into the folder that --review names, and adds it to the lines and the result.
void deliver_review(const review::Review& review, const Arguments& arguments, Report& report);

}  // namespace charpipe::cli
