# What the static library needs when it is linked. The installed package reads this file too.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(GIF REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
# Lua's C++ build raises errors as exceptions, so our callbacks unwind properly.
pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.2-c++ lua-c++)

# Loading Draco would slow the start of every command, so its decoder is linked in where that is possible.
find_library(DRACO_LIBRARY NAMES ${CMAKE_STATIC_LIBRARY_PREFIX}draco${CMAKE_STATIC_LIBRARY_SUFFIX} draco REQUIRED)
if(NOT TARGET charpipe::draco)
  add_library(charpipe::draco UNKNOWN IMPORTED)
  set_target_properties(charpipe::draco PROPERTIES IMPORTED_LOCATION ${DRACO_LIBRARY})
endif()
