// libFuzzer's entry point. tools/fuzz runs it once for each parser, which CHARPIPE_PARSER names.
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/system.hpp"
#include "support/parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string parser = charpipe::environment_variable("CHARPIPE_PARSER");
  charpipe::set_job_count(1);
  charpipe::test::feed(parser, std::string(data, size));
  return 0;
}
