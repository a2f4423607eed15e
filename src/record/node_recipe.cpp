#include <algorithm>

#include "base/text.h"
#include "record/recipe.h"

namespace spent::record {
namespace {

class NodeRecipe final : public Recipe {
 public:
  explicit NodeRecipe(Request request) : request_(std::move(request)) {}

  /// Workers and forked processes inherit the flags, so Node must choose the names: each writes its own file.
  Words prepare(Folder& folder) override {
    Words command = request_.command;
    command.insert(command.begin() + request_.program + 1,
                   {"--cpu-prof", "--cpu-prof-dir=" + folder.path().native()});
    return command;
  }

  void collect(Folder& folder) override {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder.path())) {
      if (file.extension() == ".cpuprofile") folder.manifest.profiles.push_back(file.filename());
    }
    std::ranges::sort(folder.manifest.profiles);
  }

  std::string advice() const override {
    return "Node writes its profile as it exits, and not when a signal kills it; have the script handle "
           "the signal by calling process.exit()";
  }

 private:
  Request request_;
};

}  // namespace

bool node_suits(const Request& request) {
  const std::string_view program = base_name(request.command[request.program]);
  return program == "node" || program == "nodejs";
}

std::unique_ptr<Recipe> node_recipe(const Request& request) { return std::make_unique<NodeRecipe>(request); }

}  // namespace spent::record
