# Finds the libraries and lists those to link in SPENT_LIBRARIES. CLI11, RapidJSON, protozero and utfcpp
# are headers only. The installed spentConfig.cmake looks for the same packages and modules.
set(SPENT_PACKAGES Threads ZLIB BZip2 LibLZMA absl fmt PkgConfig)
set(SPENT_PKG_CONFIG_MODULES libzstd re2 libutf8proc yaml-cpp)
set(SPENT_ABSEIL_PARTS flat_hash_map flat_hash_set strings time)

foreach(package IN LISTS SPENT_PACKAGES)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(SPENT_PKG REQUIRED IMPORTED_TARGET ${SPENT_PKG_CONFIG_MODULES})

# Loading Abseil's dozen small shared libraries takes a third of the command's start-up, so its archives
# are used where they lie beside them. A project that embeds spent keeps its own choice.
if(PROJECT_IS_TOP_LEVEL)
  get_directory_property(abseil_parts IMPORTED_TARGETS)
  list(FILTER abseil_parts INCLUDE REGEX "^absl::")
  foreach(part IN LISTS abseil_parts)
    get_target_property(configurations ${part} IMPORTED_CONFIGURATIONS)
    foreach(configuration IN LISTS configurations)
      get_target_property(shared ${part} IMPORTED_LOCATION_${configuration})
      string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive "${shared}")
      if(EXISTS "${archive}")
        set_target_properties(${part} PROPERTIES IMPORTED_LOCATION_${configuration} "${archive}")
      endif()
    endforeach()
  endforeach()
endif()

list(TRANSFORM SPENT_ABSEIL_PARTS PREPEND absl:: OUTPUT_VARIABLE abseil_targets)
set(SPENT_LIBRARIES
    Threads::Threads ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::SPENT_PKG fmt::fmt ${abseil_targets})
