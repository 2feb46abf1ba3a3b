// What a long run is doing, for whoever wants to show it.
#pragma once

#include <functional>
#include <string>

namespace charpipe {

/// Any thread may call these. The latest stage stands.
void set_stage(std::string stage);
void expect_items(int count);
void finish_item();

/// `listener` is told of each stage, one at a time.
void listen_to_stages(std::function<void(const std::string&)> listener);
/// "3 of 40", or without items the stage.
std::string describe_progress();

}  // namespace charpipe
