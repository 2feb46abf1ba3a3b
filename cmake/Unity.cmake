# charpipe_join_modules(target sources...) compiles the nth file of every module as one unit, so that the standard
# headers are read once for all of them. Each module has a namespace of its own, so their private names cannot clash.
function(charpipe_join_modules target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(module "${folder}" NAME)
    file(STRINGS "${source}" macros REGEX "^#define ")
    # All modules see the private names of base, and a macro that configures a header must come first.
    if(NOT module STREQUAL base AND NOT macros)
      list(APPEND files_of_${module} file)
      list(LENGTH files_of_${module} place)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${place})
    endif()
  endforeach()
endfunction()
