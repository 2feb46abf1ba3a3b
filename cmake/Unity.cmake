# charpipe_join_folders(target) compiles the files of each folder as one unit, so that the standard headers are read, and
# their templates compiled, once for all of them. The private names of a folder's files must therefore differ.
function(charpipe_join_folders target)
  if(NOT CHARPIPE_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(group "${folder}" NAME)
    file(STRINGS "${source}" macros REGEX "^#define ")
    # A macro that configures a header must come before any other file includes it.
    if(NOT macros)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
