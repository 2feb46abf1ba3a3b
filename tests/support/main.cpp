#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "support.hpp"

int main(int argc, char** argv) {
  constexpr int skipped_status = 77;  // As in tests/CMakeLists.txt.
  // Catch's own status is the number of failures, which could be that one.
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return charpipe::test::has_skipped() ? skipped_status : 0;
}
