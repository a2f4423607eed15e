#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <string>

int main(int argc, char** argv) {
  // The binary under test is the one built beside this program.
  const std::string folder = std::filesystem::canonical("/proc/self/exe").parent_path();
  const char* path = std::getenv("PATH");
  setenv("PATH", (folder + ":" + (path == nullptr ? "" : path)).c_str(), 1);
  setenv("TZ", "UTC", 1);
  setenv("COLUMNS", "100", 1);
  setenv("RC_PARAMS", "seed=1", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
