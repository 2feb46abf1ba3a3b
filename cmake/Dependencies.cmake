# Everything comes from system packages: tools/packages.txt has their Debian names, and vcpkg.json vcpkg's.
include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_file(LABEL_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{WINDIR}/Fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF REQUIRED)

# Loading Assimp and libzip would double the start-up time of every command. So they are opened when they are first
# called, under the names that their ABIs go by.
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(zip REQUIRED libzip)
function(charpipe_runtime_name result library)
  list(GET ${library}_LIBRARIES 0 link_name)
  find_library(${library}_file ${link_name} HINTS ${${library}_LIBRARY_DIRS} REQUIRED)
  file(REAL_PATH "${${library}_file}" versioned)
  string(REGEX MATCH "[^/]*\\.so\\.[0-9]+|[^/]*$" name "${versioned}")
  if(WIN32)
    set(name ${link_name}.dll)
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()
charpipe_runtime_name(assimp_library assimp)
charpipe_runtime_name(zip_library zip)

set(charpipe_private_libraries
    $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    GIF::GIF meshoptimizer::meshoptimizer PNG::PNG pugixml::pugixml simdjson::simdjson Threads::Threads ZLIB::ZLIB
    PkgConfig::lua PkgConfig::lz4 PkgConfig::nettle charpipe::draco ${CMAKE_DL_LIBS})
