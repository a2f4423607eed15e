# Adds every .cpp file under the folders to a target, with the project's warnings. In a unity build each
# folder is one translation unit, which cuts the time of a full build, and of clang-tidy, to a third.
function(spent_add_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${files})
    foreach(file IN LISTS files)
      cmake_path(GET file PARENT_PATH parent)
      string(MAKE_C_IDENTIFIER ${parent} group)
      set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${SPENT_WERROR}>:-Werror>
    # GCC 12 reports these falsely inside std::string and std::variant, and the last in unity builds.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-subobject-linkage>)
endfunction()
