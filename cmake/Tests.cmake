# One test program for each folder of tests/unit, each run by CTest from tests/data.
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(spent_test_support OBJECT)
spent_add_sources(spent_test_support tests/support)
target_include_directories(spent_test_support PUBLIC tests)
target_link_libraries(spent_test_support PUBLIC spent ${SPENT_LIBRARIES} GTest::gmock rapidcheck)

file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${PROJECT_SOURCE_DIR}/tests/unit tests/unit/*)
foreach(suite IN LISTS suites)
  add_executable(test_${suite})
  spent_add_sources(test_${suite} tests/unit/${suite})
  target_link_libraries(test_${suite} PRIVATE spent_test_support)
  add_dependencies(test_${suite} spent_binary)
  add_test(NAME ${suite} COMMAND test_${suite} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/data)
endforeach()
target_link_libraries(test_terminal PRIVATE spent_commands)

find_program(SPENT_PYTHON python3 REQUIRED)
add_test(NAME explore COMMAND ${SPENT_PYTHON} -B -m unittest discover -s tests/terminal WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(explore PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:spent_binary>)
