# The fuzz targets are a library, so that the unit tests can replay findings without libFuzzer.
option(SPENT_FUZZ "Build the libFuzzer program; needs the flags of the fuzz preset" OFF)

if(SPENT_FUZZ OR SPENT_TESTS)
  add_library(spent_fuzz_targets OBJECT)
  spent_add_sources(spent_fuzz_targets fuzz/targets)
  target_include_directories(spent_fuzz_targets PUBLIC fuzz)
  target_link_libraries(spent_fuzz_targets PUBLIC spent ${SPENT_LIBRARIES})
endif()

if(SPENT_FUZZ)
  add_executable(spent_fuzz)
  spent_add_sources(spent_fuzz fuzz/driver)
  target_link_libraries(spent_fuzz PRIVATE spent_fuzz_targets -fsanitize=fuzzer)
endif()

if(SPENT_TESTS)
  cmake_language(DEFER CALL target_link_libraries test_fuzz PRIVATE spent_fuzz_targets)
endif()
