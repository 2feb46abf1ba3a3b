// A report in the formats that CI services read.
#pragma once

#include "command.hpp"

namespace charpipe::cli {

/// SARIF 2.1.0.
std::string as_sarif(const Report& report, ExitStatus status);
/// JUnit's XML, with a case for each mod or input.
std::string as_junit(const Report& report, ExitStatus status);

}  // namespace charpipe::cli
