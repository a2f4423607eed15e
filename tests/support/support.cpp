#include "support/support.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "formats/load.h"

namespace spent {

void PrintTo(const Value& value, std::ostream* stream) {
  Output out;
  JsonWriter(out).value(value);
  *stream << out.text();
}

namespace test {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream stream(path, std::ios::binary);
  EXPECT_TRUE(stream.is_open()) << path;
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  return bytes.str();
}

formats::Contents load_text(std::string_view bytes, const formats::ReadOptions& options) {
  Input input = Input::from_bytes(bytes, "input");
  return formats::load(input, options);
}

formats::Contents load_file(const std::string& path, const formats::ReadOptions& options) {
  return std::move(formats::load({path}, options).front());
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  ADD_FAILURE() << "expected an Error";
  return "";
}

std::string refusal_of(std::string_view bytes) {
  return error_of([&] { load_text(bytes); });
}

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "spent-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_with_errno(name);
  path_ = std::filesystem::canonical(name);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  const std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

Ran shell(const std::string& line) {
  const Scratch scratch;
  const std::string folder = shell_word(scratch.path().native());
  scratch.write("line", line);
  const int status = std::system(fmt::format("bash {0}/line </dev/null >{0}/out 2>{0}/err", folder).c_str());
  return {WEXITSTATUS(status), read_file(scratch.path() / "out"), read_file(scratch.path() / "err")};
}

Value answer(const std::string& arguments) {
  const Ran ran = shell("spent " + arguments + " --format json");
  EXPECT_EQ(ran.status, 0) << arguments << ": " << ran.err;
  Value value = parse_json(ran.out);
  EXPECT_EQ(value["schema"], Value(1)) << arguments << ": " << ran.out;
  return value;
}

}  // namespace test
}  // namespace spent
