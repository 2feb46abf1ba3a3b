# Everything comes from system packages: tools/packages.txt has their Debian names, and vcpkg.json vcpkg's.
include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8/checked.h PATH_SUFFIXES utf8cpp REQUIRED)
find_file(LABEL_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{WINDIR}/Fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_file(UNIVERSAL_FONT unifont.otf PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{WINDIR}/Fonts
          PATH_SUFFIXES opentype/unifont unifont OTF REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# Debian builds cpp-httplib as a library. Everywhere else it is one header. No installed header leads to it.
add_library(charpipe_http INTERFACE)
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
if(httplib_FOUND AND HTTPLIB_INCLUDE_DIR STREQUAL httplib_INCLUDEDIR)
  target_link_libraries(charpipe_http INTERFACE PkgConfig::httplib)
else()
  target_include_directories(charpipe_http SYSTEM INTERFACE ${HTTPLIB_INCLUDE_DIR})
  target_link_libraries(charpipe_http INTERFACE $<$<BOOL:${WIN32}>:ws2_32>)
endif()

# libzip must come before Assimp, some builds of which export another zip_close.
set(charpipe_private_libraries
    $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:charpipe_http>
    GIF::GIF meshoptimizer::meshoptimizer PNG::PNG pugixml::pugixml simdjson::simdjson Threads::Threads ZLIB::ZLIB
    PkgConfig::zip PkgConfig::assimp PkgConfig::fribidi PkgConfig::lua PkgConfig::lz4 PkgConfig::nettle
    charpipe::draco ${CMAKE_DL_LIBS})
if(NOT WIN32)
  list(APPEND charpipe_private_libraries Iconv::Iconv)
endif()
if(CHARPIPE_STATIC)
  # A static library does not bring in those that it uses itself.
  find_library(MINIZIP_LIBRARY minizip REQUIRED)
  target_link_libraries(PkgConfig::assimp INTERFACE ${MINIZIP_LIBRARY} ZLIB::ZLIB)
  target_link_libraries(PkgConfig::zip INTERFACE ZLIB::ZLIB)
  target_compile_definitions(PkgConfig::fribidi INTERFACE FRIBIDI_LIB_STATIC FRIBIDI_ENTRY=extern)
  if(NOT WIN32)
    # glibc's iconv loads its tables from the machine that it runs on. musl's has them inside, under another name.
    find_library(MUSL_ICONV_LIBRARY musl-iconv REQUIRED)
    target_link_libraries(Iconv::Iconv INTERFACE ${MUSL_ICONV_LIBRARY})
    target_compile_definitions(Iconv::Iconv INTERFACE CHARPIPE_SHIFT_JIS="SJIS")
  endif()
endif()
