#include <cstdio>
#include <filesystem>

#include "manual.h"

namespace spent::manual {
namespace {

template <class Write>
void write_file(const std::filesystem::path& path, Write write) {
  std::filesystem::create_directories(path.parent_path());
  Output out = Output::file(path);
  write(out);
  out.finish();
}

void write_all(const std::filesystem::path& folder, std::string_view version) {
  const cli::Commands commands = cli::all_commands();
  Topics topics;
  bool help = false;
  for (const auto& command : commands) {
    Topic& topic = topics.emplace_back(Topic{command->describe()});
    command->declare(topic.options);
    topic.options.push_back({"-h,--help", &help, "", "Show the help"});
  }
  topics.front().options.push_back({"-V,--version", &help, "", "Show the version"});

  for (const Topic& topic : topics) {
    write_file(folder / "man1" / (page_name(topic) + ".1"),
               [&](Output& out) { write_page(out, topic, topics, version); });
  }
  write_file(folder / "spent.bash", [&](Output& out) { write_bash_completion(out, topics); });
  write_file(folder / "_spent", [&](Output& out) { write_zsh_completion(out, topics); });
}

}  // namespace
}  // namespace spent::manual

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw spent::Error("usage: write_manual FOLDER VERSION");
    spent::manual::write_all(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
