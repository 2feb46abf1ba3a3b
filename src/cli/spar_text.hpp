// The results of spar in words. Each reads `report.result`, so the text cannot differ from --json.
#pragma once

#include "command.hpp"

namespace charpipe::cli {

void describe_exchange(Report& report);
void describe_cards(Report& report);
void describe_bouts(Report& report);

}  // namespace charpipe::cli
