cmake_minimum_required(VERSION 3.22)
project(charpipe VERSION 0.2.0 LANGUAGES C CXX)

option(CHARPIPE_TESTS "Build the tests, the sample's generator and the benchmark probe" ON)
option(CHARPIPE_WERROR "Treat compiler warnings as errors" OFF)
option(CHARPIPE_UNITY "Compile each folder as one unit: a quicker first build, slower later ones" OFF)
option(CHARPIPE_STATIC "Link everything into the program; tools/release builds the libraries for this" OFF)
option(CHARPIPE_SANITIZE "Build with ASan and UBSan, and the fuzzer; the sanitize preset sets this" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(NOT MSVC)
  # Fused multiply-adds would change the bytes of a baked clip from one processor to the next.
  # Partly initialised option structs are the convention here, hence the one warning left off.
  add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow
                      -Wno-missing-field-initializers $<$<BOOL:${CHARPIPE_WERROR}>:-Werror>)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC 12 reports this inside std::string itself.
endif()

if(MSVC)
  add_compile_options(/utf-8)
endif()

if(CHARPIPE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -DCHARPIPE_SANITIZED)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CHARPIPE_STATIC)
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(-static -s -Wl,--gc-sections)
endif()

if(MINGW)
  add_compile_options(-Wa,-mbig-obj)
  add_link_options(-Wl,--stack,8388608 -Wl,--no-insert-timestamp) # The limits on nesting assume Linux's stack.
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Unity.cmake)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
if(WIN32)
  list(FILTER library_sources EXCLUDE REGEX "_posix.cpp$")
else()
  list(FILTER library_sources EXCLUDE REGEX "_windows.cpp$")
endif()
# These modules only decide and report. Optimising them fully would double their build and gain nothing.
set(light_modules "/src/(modfile|loader|validation|moves|sparring|changes|preview|review|project|convert|inspect|studio|compat)/[^/]*$")
set(light_optimisation $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
set(light_sources ${library_sources})
list(FILTER light_sources INCLUDE REGEX ${light_modules})
list(FILTER library_sources EXCLUDE REGEX ${light_modules})
add_library(charpipe_light OBJECT ${light_sources})
target_compile_options(charpipe_light PRIVATE ${light_optimisation})
add_library(charpipe_core STATIC ${library_sources})
foreach(target charpipe_light charpipe_core)
  charpipe_join_folders(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE $<$<BOOL:${CHARPIPE_SANITIZE}>:-fsanitize=fuzzer-no-link>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_include_directories(${target} SYSTEM PRIVATE ${DRACO_INCLUDE_DIR} ${STB_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
  target_link_libraries(${target} PUBLIC fmt::fmt PRIVATE ${charpipe_private_libraries})
endforeach()
target_sources(charpipe_core PRIVATE $<TARGET_OBJECTS:charpipe_light>)
set_source_files_properties(src/base/embedded.cpp PROPERTIES COMPILE_DEFINITIONS CHARPIPE_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS data/*)
list(FILTER embedded_files EXCLUDE REGEX "/data/(sample|schemas)/[^/]*$")
charpipe_embed(charpipe_core ${embedded_files} ${PROJECT_SOURCE_DIR}/docs/diagnostics.md ${LABEL_FONT} ${UNIVERSAL_FONT})

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(charpipe ${cli_sources})
charpipe_join_folders(charpipe)
target_compile_options(charpipe PRIVATE ${light_optimisation})
target_link_libraries(charpipe PRIVATE charpipe_core CLI11::CLI11)

include(cmake/Install.cmake)

if(CHARPIPE_TESTS)
  enable_testing()
  add_subdirectory(tools)
  add_subdirectory(tests)
endif()
