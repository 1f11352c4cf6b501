# embed_files(FUNCTION FOLDER) writes FUNCTION.cpp, whose giveortake::FUNCTION() gives every file under FOLDER.
# A name is its path there, less any ".toml". This file is also the script that the build runs to do so.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(embed_files function folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
    add_custom_command(
      OUTPUT ${function}.cpp
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DFOLDER=${folder} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  endfunction()
  return()
endif()

file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*.toml ${FOLDER}/*.css ${FOLDER}/*.html ${FOLDER}/*.js)
list(SORT paths COMPARE NATURAL)
set(entries "")
foreach(path IN LISTS paths)
  file(READ ${FOLDER}/${path} text)
  string(REGEX REPLACE "\\.toml$" "" name ${path})
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${FUNCTION}.cpp "#include \"scenarios/layers/catalogue.hpp\"

namespace giveortake {
std::span<const BundledFile> ${FUNCTION}() {
  static constexpr BundledFile kFiles[] = {
${entries}  };
  return kFiles;
}
}
")
