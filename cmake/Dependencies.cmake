# Finds the libraries and lists those to link in SPENT_LIBRARIES. CLI11, RapidJSON and protozero are
# headers only.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SPENT_PKG REQUIRED IMPORTED_TARGET libzstd re2 libutf8proc yaml-cpp)

set(SPENT_LIBRARIES
    Threads::Threads ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::SPENT_PKG fmt::fmt
    absl::flat_hash_map absl::flat_hash_set absl::strings absl::time)
