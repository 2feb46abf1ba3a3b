# Everything comes from system packages; tools/packages.txt has their Debian names.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(GIF REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(zip REQUIRED libzip)
# Loading Assimp, libzip and Draco would double the start-up time of every command. So the first two are opened when
# they are first called, under the names that their ABIs go by, and Draco's decoder is linked in where that is possible.
function(charpipe_runtime_name result library)
  find_library(${library}_file ${library} HINTS ${${library}_LIBRARY_DIRS} REQUIRED)
  file(REAL_PATH "${${library}_file}" versioned)
  string(REGEX MATCH "[^/]*\\.so\\.[0-9]+|[^/]*$" name "${versioned}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()
charpipe_runtime_name(assimp_library assimp)
charpipe_runtime_name(zip_library zip)
find_library(DRACO_LIBRARY NAMES ${CMAKE_STATIC_LIBRARY_PREFIX}draco${CMAKE_STATIC_LIBRARY_SUFFIX} draco REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
# Lua's C++ build raises errors as exceptions, so our callbacks unwind properly.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.2-c++)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_file(LABEL_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF REQUIRED)

set(charpipe_private_libraries
    Eigen3::Eigen GIF::GIF meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG
    pugixml::pugixml simdjson::simdjson Threads::Threads ZLIB::ZLIB
    PkgConfig::lua PkgConfig::lz4 PkgConfig::nettle ${DRACO_LIBRARY} ${CMAKE_DL_LIBS})
