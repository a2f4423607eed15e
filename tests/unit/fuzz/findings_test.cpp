#include "support/support.h"
#include "targets/targets.h"

namespace spent::fuzz {
namespace {

// Most of these inputs fail only under the sanitizers, as `make test-sanitize` runs them.
TEST(FuzzFindings, EachIsReadOrRefusedByEveryView) {
  std::size_t replayed = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("fuzz")) {
    if (!entry.is_regular_file() || entry.path().extension() == ".md") continue;
    const std::string target = entry.path().parent_path().filename();
    EXPECT_NO_THROW(run_target(target, test::read_file(entry.path()), Views::all)) << entry.path();
    ++replayed;
  }
  EXPECT_GT(replayed, 0U);
}

}  // namespace
}  // namespace spent::fuzz
