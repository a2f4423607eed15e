cmake_minimum_required(VERSION 3.25)
project(spent VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "Shows where compute went, from the cluster's bill to the line of code")

option(SPENT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPENT_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)

add_library(spent STATIC)
add_library(spent::spent ALIAS spent)
spent_add_sources(spent src/base src/profile src/jobs src/program src/formats src/views src/analysis src/api)
target_compile_features(spent PUBLIC cxx_std_20)
target_include_directories(spent PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(spent PRIVATE ${SPENT_LIBRARIES})
# GCC clears and copies a struct of a few hundred bytes with `rep stos` and `rep movs`, which are slow to start.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(spent PRIVATE -mstringop-strategy=libcall)
endif()

add_library(spent_commands OBJECT)
spent_add_sources(spent_commands src/record src/normalise src/slurm src/terminal src/cli)
target_link_libraries(spent_commands PUBLIC spent ${SPENT_LIBRARIES})
target_compile_definitions(spent_commands PRIVATE SPENT_VERSION="${PROJECT_VERSION}")

# For a build of one object a file, which otherwise spends half its time on the standard library's headers.
foreach(header IN LISTS SPENT_PRECOMPILED)
  target_precompile_headers(spent PRIVATE <${header}>)
  target_precompile_headers(spent_commands PRIVATE <${header}>)
endforeach()

add_executable(spent_binary)
spent_add_sources(spent_binary src/main)
set_target_properties(spent_binary PROPERTIES OUTPUT_NAME spent)
target_link_libraries(spent_binary PRIVATE spent_commands)

include(cmake/Hooks.cmake)
include(cmake/Terminal.cmake)
include(cmake/Viewer.cmake OPTIONAL)
include(cmake/Install.cmake OPTIONAL)
include(cmake/Fuzz.cmake OPTIONAL)
if(SPENT_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
endif()
