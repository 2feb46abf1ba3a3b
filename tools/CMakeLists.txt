file(GLOB sample_sources CONFIGURE_DEPENDS sample/*.cpp compare/*.cpp)
list(FILTER sample_sources EXCLUDE REGEX "/main.cpp$")
add_library(charpipe_sample STATIC ${sample_sources})
target_include_directories(charpipe_sample PUBLIC .)
target_link_libraries(charpipe_sample PUBLIC charpipe_core)

add_executable(make_sample sample/main.cpp)
target_link_libraries(make_sample PRIVATE charpipe_sample)

add_executable(charpipe_probe probe.cpp)
target_link_libraries(charpipe_probe PRIVATE charpipe_sample)
