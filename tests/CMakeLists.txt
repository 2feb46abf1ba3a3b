find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB test_sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER test_sources EXCLUDE REGEX "/released/[^/]*$") # install_test.py builds it.
add_executable(charpipe_tests ${test_sources})
charpipe_join_folders(charpipe_tests)
target_include_directories(charpipe_tests PRIVATE .)
target_link_libraries(charpipe_tests PRIVATE charpipe_sample Catch2::Catch2 GIF::GIF meshoptimizer::meshoptimizer PNG::PNG
                                             ZLIB::ZLIB PkgConfig::lz4)
# Not for optimised code: GCC 12 forgets the standard library's own warning pragmas in a precompiled header.
target_precompile_headers(charpipe_tests PRIVATE <functional> <random> <set> support/support.hpp)
set_source_files_properties(support/main.cpp support/support.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(NOT MSVC)
  target_compile_options(charpipe_tests PRIVATE -O0) # The work is in the library; this halves the tests' build.
endif()
set_source_files_properties(support/support.cpp PROPERTIES COMPILE_DEFINITIONS
                            "CHARPIPE_ROOT=\"${PROJECT_SOURCE_DIR}\";CHARPIPE_BINARY=\"$<TARGET_FILE:charpipe>\"")
add_dependencies(charpipe_tests charpipe)
catch_discover_tests(charpipe_tests PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)

if(CMAKE_CROSSCOMPILING)
  return() # tools/test-downloads has the scripted tests of those builds.
endif()

# The system's Python comes first: it is the one that has the packaged modules.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
set(scripted_tests schema page conditions api studio)
if(CHARPIPE_SANITIZE)
  add_executable(charpipe_fuzz fuzzer.cpp support/parsers.cpp)
  target_link_libraries(charpipe_fuzz PRIVATE charpipe_core -fsanitize=fuzzer)
else()
  list(APPEND scripted_tests install) # A sanitized library is not one to ship.
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_library(fault_injector MODULE fault_injector.cpp)
    target_link_libraries(fault_injector PRIVATE ${CMAKE_DL_LIBS})
    list(APPEND scripted_tests interruption machine button)
  endif()
endif()
foreach(name IN LISTS scripted_tests)
  add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/${name}_test.py)
  set_tests_properties(${name} PROPERTIES LABELS scripted SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "CHARPIPE=$<TARGET_FILE:charpipe>")
endforeach()
