#include "cli/shared_options.h"

#include <filesystem>

#include "base/pattern.h"
#include "base/text.h"
#include "base/threads.h"
#include "cli/jobs/site_options.h"
#include "formats/load.h"
#include "formats/registry.h"

namespace spent::cli {

void InputOptions::declare(Options& options) {
  std::vector<std::string> names;
  for (const formats::Format& known : formats::all_formats()) names.emplace_back(known.name);
  options.push_back(
      {"--input-format", &format, "NAME", "Read as this format, whatever the content suggests", names});
  options.push_back({"--strict", &strict, "", "Fail on a damaged record instead of warning"});
  options.push_back({"--threads", &threads, "N", "Threads to work with (default: the cores it may use)"});
}

unsigned InputOptions::thread_count() const { return threads_for(threads); }

formats::ReadOptions InputOptions::reading(Progress& progress) const {
  return {.format = format,
          .strict = strict,
          .threads = thread_count(),
          .time_zone = time_zone,
          .progress = progress.of_files(),
          .needs = needs,
          .site = site ? site : [] { return SiteOptions().site(); }};
}

void InputOptions::advise_if_source(const std::vector<std::string>& paths, const Error& error) {
  const std::string advice = paths.size() == 1 ? advice_for_source(paths.front()) : "";
  if (!advice.empty()) throw Error(error.what() + advice);
}

std::vector<formats::Contents> InputOptions::load(const std::vector<std::string>& paths) const {
  return read(paths, [](const auto& files, const auto& options) { return formats::load(files, options); });
}

Option files_argument(std::vector<std::string>& paths, std::string help) {
  return {"files", &paths, "FILE", std::move(help)};
}

Option format_option(std::string& format, const std::vector<std::string>& more) {
  Option option{"--format", &format, "NAME", "Answer as", {"table", "json", "csv", "markdown"}};
  option.choices.insert(option.choices.end(), more.begin(), more.end());
  return option;
}

std::string input_word(const std::string& path) {
  if (path == "-") return "FILE";
  if (path.empty()) return "FILE…";
  return shell_word(path.starts_with('-') ? "./" + path : path);
}

std::string option_words(std::string_view option, const std::vector<std::string>& values) {
  std::string words;
  for (const std::string& value : values) {
    if (!value.empty()) words += fmt::format(" {} {}", option, shell_word(value));
  }
  return words;
}

std::string advice_for_source(const std::string& path) {
  const std::filesystem::path file(path);
  if (std::error_code ignored; !is_regular_file(file, ignored)) return "";
  const auto advice = [&](std::string_view before, std::string_view after = "") {
    return fmt::format("\nTo profile this program: {} {}{}", before, input_word(path), after);
  };
  const std::string extension = file.extension();
  if (extension == ".R" || extension == ".r") return advice("spent record -- Rscript");
  if (extension == ".js" || extension == ".mjs") return advice("spent record -- node");
  if (extension == ".hs") return advice("ghc -O -prof -fprof-auto", " -o prog && spent record -- ./prog");
  if (extension == ".fut") return advice("futhark bench --backend=BACKEND --profile --json results.json");
  return "";
}

void check_pattern(const std::string& expression, std::string_view option) {
  if (!expression.empty()) [[maybe_unused]]
    const Pattern checked(expression, option);
}

}  // namespace spent::cli
