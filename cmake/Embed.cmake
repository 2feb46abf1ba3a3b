# charpipe_embed(target files...) compiles files into the target; base/embedded.hpp finds them by file name.
# The same file, run as a script, turns INPUT into the source file OUTPUT.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${INPUT}" hex HEX)
  # A compiler reads a string far faster than a list of numbers, but Microsoft's limits its length.
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  set(bytes "\"${bytes}\"")
  if(AS_LIST)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    set(bytes "{${bytes}0}")
  endif()
  file(WRITE "${OUTPUT}" "extern const unsigned char ${SYMBOL}[] = ${bytes};\n"
                         "extern const unsigned ${SYMBOL}_size = sizeof ${SYMBOL} - 1;\n")
  return()
endif()

function(charpipe_embed target)
  set(folder "${PROJECT_BINARY_DIR}/embedded")
  foreach(input IN LISTS ARGN)
    get_filename_component(name "${input}" NAME)
    string(MAKE_C_IDENTIFIER "charpipe_file_${name}" symbol)
    add_custom_command(
      OUTPUT "${folder}/${symbol}.cpp"
      COMMAND ${CMAKE_COMMAND} "-DINPUT=${input}" "-DOUTPUT=${folder}/${symbol}.cpp" -DSYMBOL=${symbol} -DAS_LIST=${MSVC}
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${symbol}.cpp")
    set_source_files_properties("${folder}/${symbol}.cpp" PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-Wno-overlength-strings>)
    string(APPEND declarations "extern const unsigned char ${symbol}[];\nextern const unsigned ${symbol}_size;\n")
    string(APPEND lookups "  if (name == \"${name}\") return {reinterpret_cast<const char*>(${symbol}), ${symbol}_size};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/index.cpp" CONTENT "#include <string_view>\n${declarations}namespace charpipe {
std::string_view find_embedded(std::string_view name) {\n${lookups}  return {};\n}\n}\n")
  target_sources(${target} PRIVATE "${folder}/index.cpp")
endfunction()
