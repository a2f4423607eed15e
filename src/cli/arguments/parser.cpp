#include "cli/arguments/parser.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::cli {
namespace {

/// Stores one value. CLI11's own conversions would take -1 for a count and split "[a,b]" in two.
struct Assign {
  const Option& option;
  const std::string& text;

  void operator()(bool* target) const { *target = true; }
  void operator()(std::string* target) const { *target = text; }
  void operator()(std::vector<std::string>* target) const { target->push_back(text); }
  void operator()(std::size_t* target) const {
    *target = checked(parse_integer<std::size_t>(text), "a whole number");
  }
  void operator()(double* target) const {
    std::string_view number = text;
    if (number.ends_with('%')) number.remove_suffix(1);
    *target = checked(number.starts_with('-') ? std::nullopt : parse_number(number), "a number, 0 or more");
  }
  template <class Number>
  void operator()(std::optional<Number>* target) const {
    (*this)(&target->emplace());
  }

  template <class Number>
  Number checked(std::optional<Number> number, std::string_view wanted) const {
    if (!number) refuse(wanted);
    return *number;
  }
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw UsageError(fmt::format("{} takes {}, not {}", option.names.substr(option.names.rfind(',') + 1),
                                 wanted, excerpt(text)));
  }
};

void assign(const Option& option, const std::string& text) {
  const Assign store{option, text};
  if (!option.choices.empty() && std::ranges::find(option.choices, text) == option.choices.end()) {
    store.refuse(fmt::format("one of {}", fmt::join(option.choices, ", ")));
  }
  std::visit(store, option.target);
}

void assign_positionals(const std::vector<std::string>& words, const Options& options) {
  auto word = words.begin();
  std::string taken;
  for (const Option& option : options) {
    if (!is_positional(option)) continue;
    if (word == words.end() && !option.optional) {
      throw UsageError(
          fmt::format("{} is missing{}", option.value.empty() ? option.names : option.value, taken));
    }
    if (word != words.end()) taken = fmt::format(", since {} was taken as {}", excerpt(*word), option.value);
    const bool takes_rest = std::holds_alternative<std::vector<std::string>*>(option.target);
    for (bool first = true; word != words.end() && (first || takes_rest); first = false)
      assign(option, *word++);
  }
  if (word != words.end()) throw UsageError(fmt::format("{} is one argument too many", excerpt(*word)));
}

/// Returns the words that are no options.
std::vector<std::string> parse_named(std::vector<std::string> reversed, const Options& options) {
  CLI::App app;
  app.allow_extras();
  for (const Option& option : options) {
    if (is_positional(option)) continue;
    if (std::holds_alternative<bool*>(option.target)) {
      app.add_flag_callback(option.names, [&option] { assign(option, ""); });
      continue;
    }
    const auto store = [&option](const CLI::results_t& values) {
      for (const std::string& value : values) assign(option, value);
      return true;
    };
    app.add_option(option.names, store)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  app.parse(reversed);
  std::vector<std::string> words = app.remaining();
  for (const std::string& word : words) {
    if (word.size() > 1 && word.starts_with('-')) throw UsageError("there is no option " + excerpt(word));
  }
  return words;
}

}  // namespace

bool parse_arguments(const std::vector<std::string>& arguments, const Options& options,
                     std::string_view command) {
  const auto with_hint = [&](const std::exception& error) {
    return UsageError(
        fmt::format("{}; see spent {}{}--help", error.what(), command, command.empty() ? "" : " "));
  };
  const auto dashes = std::ranges::find(arguments, "--");
  try {
    std::vector<std::string> words =
        parse_named({std::make_reverse_iterator(dashes), arguments.rend()}, options);
    if (dashes != arguments.end()) words.insert(words.end(), dashes + 1, arguments.end());
    assign_positionals(words, options);
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::Error& error) {
    throw with_hint(error);
  } catch (const UsageError& error) {
    throw with_hint(error);
  }
  return true;
}

}  // namespace spent::cli
