# Bundles the report's script and styles into a source file of the library. The bundler installs the npm
# packages that it needs if they are missing.
find_program(SPENT_NODE NAMES node nodejs REQUIRED)
file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/viewer/src/*)

add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/viewer_page.cpp
  COMMAND ${SPENT_NODE} ${PROJECT_SOURCE_DIR}/viewer/bundle.mjs ${PROJECT_BINARY_DIR}/viewer_page.cpp
  DEPENDS ${viewer_sources} ${PROJECT_SOURCE_DIR}/viewer/bundle.mjs ${PROJECT_SOURCE_DIR}/package-lock.json
          ${PROJECT_SOURCE_DIR}/tsconfig.json
  COMMENT "Bundling the viewer"
  VERBATIM)
target_sources(spent PRIVATE ${PROJECT_BINARY_DIR}/viewer_page.cpp)
