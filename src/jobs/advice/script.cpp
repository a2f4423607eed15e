#include "jobs/advice/script.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"

namespace spent::jobs {
namespace {

constexpr std::string_view kMark = "#SBATCH";
constexpr std::pair<char, std::string_view> kLetters[] = {{'n', "--ntasks"},        {'N', "--nodes"},
                                                          {'c', "--cpus-per-task"}, {'t', "--time"},
                                                          {'G', "--gpus"},          {'J', "--job-name"}};
/// sbatch refuses a script with two of these.
constexpr std::string_view kWaysToAskForMemory[] = {"--mem", "--mem-per-cpu", "--mem-per-gpu"};

/// Positions in its line.
struct ScriptOption {
  std::string_view name;  ///< The long one, where it matters.
  std::size_t start, value, end;
};

std::size_t end_of_word(std::string_view line, std::size_t at) {
  for (char quote = 0;
       at < line.size() && (quote != 0 ? line[at] != '\n' : !is_space(line[at]) && line[at] != '#'); ++at) {
    if (line[at] == '"' || line[at] == '\'')
      quote = quote == 0 ? line[at] : quote == line[at] ? char{0} : quote;
  }
  return at;
}

std::size_t next_word(std::string_view line, std::size_t at) {
  return line.size() - trim_left(line.substr(at)).size();
}

std::vector<ScriptOption> options_in(std::string_view line) {
  std::vector<ScriptOption> options;
  if (!line.starts_with(kMark)) return options;
  for (std::size_t at = next_word(line, kMark.size()); at < line.size() && line[at] != '#';
       at = next_word(line, options.back().end)) {
    const std::string_view word = line.substr(at, end_of_word(line, at) - at);
    const bool is_short = word.size() > 1 && word[0] == '-' && word[1] != '-';
    const std::string_view name = word.substr(0, is_short ? 2 : word.find('='));
    ScriptOption option{name, at, at + std::min(word.size(), name.size() + (is_short ? 0 : 1)),
                        at + word.size()};
    if (const std::size_t next = next_word(line, option.end);
        name == word && word.starts_with('-') && next < line.size() && line[next] != '-' && line[next] != '#')
      option = {name, at, next, end_of_word(line, next)};
    for (const auto& [letter, long_name] : kLetters) {
      if (is_short && word[1] == letter) option.name = long_name;
    }
    if (option.name == "--tasks-per-node") option.name = "--ntasks-per-node";
    options.push_back(option);
  }
  return options;
}

/// sbatch reads no further.
bool is_command(std::string_view line) { return !trim(line).empty() && !trim(line).starts_with('#'); }

bool starts_component(std::string_view line) {
  return std::ranges::any_of(options_in(line), [](const ScriptOption& option) {
    return option.name == "hetjob" || option.name == "packjob";
  });
}

bool gives_way_to(const Directive& directive, std::string_view option) {
  const auto is_memory = [](std::string_view name) {
    return std::ranges::count(kWaysToAskForMemory, name) > 0;
  };
  return std::ranges::count(directive.replaces, option) > 0 ||
         (is_memory(directive.option) && is_memory(option));
}

/// --gres may ask for other things beside GPUs.
std::string new_value(const Directive& directive, std::string_view old) {
  std::string value = directive.value;
  while (directive.option == "--gres" && !old.empty()) {
    const std::string_view item = take_until(old, ',');
    if (!contains(item, "gpu") && item.find_first_of("\"'") == std::string_view::npos)
      value.append(",").append(item);
  }
  return value;
}

/// Returns whether the line has the directive's own option.
bool change_line(std::string& line, const Directive& directive) {
  const std::string old = line;
  const std::vector<ScriptOption> options = options_in(old);
  bool has_it = false;
  for (auto option = options.rbegin(); option != options.rend(); ++option) {
    if (option->name == directive.option) {
      line.replace(
          option->value, option->end - option->value,
          new_value(directive, std::string_view(old).substr(option->value, option->end - option->value)));
      has_it = true;
    } else if (gives_way_to(directive, option->name)) {
      const std::size_t start = trim_right(std::string_view(old).substr(0, option->start)).size();
      line.erase(start, option->end - start);
    }
  }
  if (!options.empty() && options_in(line).empty()) line.clear();
  return has_it;
}

void append_diff_line(std::string& diff, char mark, std::string_view line) {
  if (!line.empty())
    diff.append(1, mark).append(line).append(line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

}  // namespace

Script::Script(std::string_view text) {
  while (!text.empty()) {
    const std::string line(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(line.size());
    lines_.push_back({line, line});
  }
}

std::string Script::job_name() const {
  std::string name;
  for (auto line = lines_.begin(); line != lines_.end() && !is_command(line->before); ++line) {
    for (const ScriptOption& option : options_in(line->before)) {
      if (option.name == "--job-name") name = line->before.substr(option.value, option.end - option.value);
    }
  }
  std::erase_if(name, [](char c) { return c == '"' || c == '\''; });
  return name;
}

void Script::apply(const std::vector<Directive>& directives, std::size_t component) {
  for (const Directive& directive : directives) {
    std::size_t part = 0;
    std::size_t insert_at = !lines_.empty() && lines_.front().before.starts_with("#!") ? 1 : 0;
    bool has_it = false;
    for (std::size_t at = 0; at < lines_.size() && !is_command(lines_[at].after); ++at) {
      if (starts_component(lines_[at].after)) ++part;
      if (part != component || !(lines_[at].after.starts_with(kMark) || lines_[at].after.empty())) continue;
      has_it = change_line(lines_[at].after, directive) || has_it;
      insert_at = at + 1;
    }
    if (has_it) continue;
    if (insert_at > 0 && !lines_[insert_at - 1].after.empty() && !lines_[insert_at - 1].after.ends_with('\n'))
      lines_[insert_at - 1].after += '\n';
    lines_.insert(lines_.begin() + static_cast<std::ptrdiff_t>(insert_at), {"", directive.line() + "\n"});
  }
}

std::string Script::diff(std::string_view file_name) const {
  constexpr std::ptrdiff_t kContext = 3;
  const auto differs = [](const Line& line) { return line.before != line.after; };
  auto first = std::ranges::find_if(lines_, differs);
  if (first == lines_.end()) return {};
  auto last = std::find_if(lines_.rbegin(), lines_.rend(), differs).base();
  first -= std::min(kContext, first - lines_.begin());
  last += std::min(kContext, lines_.end() - last);
  const auto range = [&](std::string Line::*side) {
    const auto count = std::count_if(first, last, [&](const Line& line) { return !(line.*side).empty(); });
    return fmt::format("{},{}", first - lines_.begin() + (count > 0 ? 1 : 0), count);
  };
  std::string diff = fmt::format("--- {0}\t(as it is)\n+++ {0}\t(advised)\n@@ -{1} +{2} @@\n", file_name,
                                 range(&Line::before), range(&Line::after));
  for (; first != last; ++first) {
    append_diff_line(diff, differs(*first) ? '-' : ' ', first->before);
    if (differs(*first)) append_diff_line(diff, '+', first->after);
  }
  return diff;
}

}  // namespace spent::jobs
