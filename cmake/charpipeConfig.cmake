# find_package(charpipe) gives the target charpipe::core.
include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/charpipeTargets.cmake)
