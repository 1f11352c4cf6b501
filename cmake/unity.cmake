# compile_by_folder(TARGET [APART files...]) compiles the target's sources a folder at a time, which takes a third as
# long: their headers and templates cost more than their own code. So a folder's files must not reuse each other's
# private names, unless they are kept APART. `make lint` shows that each file also compiles alone.
function(compile_by_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 kept "" "" APART)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GIVEORTAKE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
  set_property(SOURCE ${kept_APART} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
