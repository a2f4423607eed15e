#include "analysis/inputs.h"

#include <fmt/core.h>

#include <array>

#include "base/remedy.h"
#include "base/units.h"

namespace spent::analysis {
namespace {

struct ModelWords {
  std::string_view noun;
  Remedy way_to_read;
};

const ModelWords& words_for(formats::Model model) {
  static constexpr std::array<ModelWords, 3> kWords{{{"a profile", Remedy::read_as_profile},
                                                     {"an accounting log", Remedy::read_as_jobs},
                                                     {"an array program", Remedy::read_as_program}}};
  return kWords.at(static_cast<std::size_t>(model));
}

}  // namespace

void require_model(const formats::Contents& contents, formats::Model model) {
  using formats::Model;
  const Model held = contents.runs ? Model::profile : contents.jobs ? Model::jobs : Model::program;
  if (held == model) return;
  const std::string cause =
      fmt::format("this is {} ({}), not {}", words_for(held).noun, contents.format, words_for(model).noun);
  fail_on(contents.name, with_remedy(cause, words_for(held).way_to_read, {contents.name}));
}

std::string logs_name(const formats::Contents& contents) {
  const std::size_t files = contents.paths.size();
  if (files <= 1) return contents.name;
  if (contents.name != contents.paths.front())
    return fmt::format("{} ({})", contents.name, count_of(files, "file"));
  return fmt::format("{} and {} more", contents.name, format_count(files - 1));
}

}  // namespace spent::analysis
