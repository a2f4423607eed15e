#include "profile/libraries.h"

#include <gmock/gmock.h>

#include "support/profiles.h"

namespace spent::test {
namespace {

using ::testing::UnorderedElementsAre;

std::vector<std::string> own_functions(const profile::Profile& profile) {
  std::vector<std::string> names;
  for (const profile::Function& function : profile.symbols.functions()) {
    if (!function.library) names.emplace_back(function.name);
  }
  return names;
}

TEST(Libraries, AreKnownByWhereTheyAreInstalled) {
  for (const char* path :
       {"/usr/include/c++/12/bits/stl_algo.h", "/lib/x86_64-linux-gnu/libm.so.6",
        "./math/../sysdeps/x86/s_sin.c", "/home/ann/R/x86_64-pc-linux-gnu-library/4.2/dplyr/R/mutate.R",
        "venv/lib/python3.11/json/decoder.py", R"(C:\Python\Lib\site-packages\numpy\core.py)",
        "node_modules/ws/index.js", "node:internal/timers", "file:///usr/share/nodejs/acorn.js",
        "/usr/lib/go-1.19/src/runtime/proc.go", "/home/ann/go/pkg/mod/gonum.org/v1/mat.go",
        "libraries/base/GHC/List.hs", "/prelude/soacs.fut", "runtime/proc.go"}) {
    EXPECT_TRUE(profile::is_library_path(path)) << path;
  }
  for (const char* path :
       {"", "model.R", "R/fit.R", "lib/solver.c", "/usr/src/app/main.js", "/opt/tide/tide",
        "/home/ann/usr/lib/x.c", "include/mesh.h", "my_node_modules/a.js", "runtime/clock.c"}) {
    EXPECT_FALSE(profile::is_library_path(path)) << path;
  }
}

TEST(Libraries, AFileIsALibrarysIfOnlyALibrarysObjectUsesIt) {
  const profile::Profile profile = stacks("/opt/a::main@a.c:3;/lib/libc.so.6::malloc@malloc.c:70 1");
  EXPECT_THAT(own_functions(profile), UnorderedElementsAre("main"));
  EXPECT_THAT(profile.symbols.library_files(), ::testing::ElementsAre(false, true));
}

TEST(Libraries, AnInlinedHeaderDoesNotTakeTheUsersFunction) {
  EXPECT_THAT(own_functions(stacks("solve@/usr/include/x.h:9 1\nsolve@a.c:4;sort@/usr/include/x.h:20 1")),
              UnorderedElementsAre("solve"));
}

TEST(Libraries, CodeWithoutSourceIsALibrarysOnlyBesideCodeWithSource) {
  EXPECT_THAT(own_functions(stacks("fit@model.R:3;lm 1")), UnorderedElementsAre("fit"));
  EXPECT_THAT(own_functions(stacks("fit;lm;sin@/usr/include/m.h:1 1")), UnorderedElementsAre("fit", "lm"));
}

}  // namespace
}  // namespace spent::test
