#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "cli/arguments/parser.h"
#include "manual.h"

namespace spent::manual {
namespace {

std::vector<std::string> spellings(const cli::Option& option) { return absl::StrSplit(option.names, ','); }

/// The summary's is the pattern that fits anything, so it must come last.
std::string case_pattern(const Topic& topic) {
  return topic.description.name.empty() ? "*" : topic.description.name;
}

template <class Write>
void for_each_case(const Topics& topics, Write write) {
  for (auto topic = topics.begin() + 1; topic != topics.end(); ++topic) write(*topic);
  write(topics.front());
}

constexpr std::string_view kBashStart = R"(# bash completion for spent
_spent() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} options offer=(-f)
  # bash splits --option=value in three.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case ${COMP_WORDS[1]} in
)";

constexpr std::string_view kBashEnd = R"(  esac
  if [[ $word == -* ]]; then
    offer=(-W "$options")
  elif ((COMP_CWORD == 1)); then
    offer+=(-W "$commands")
  fi
  mapfile -t COMPREPLY < <(compgen "${offer[@]}" -- "$word")
}
complete -o filenames -F _spent spent
)";

/// The arguments of compgen that list an option's values.
std::string bash_offer(const cli::Option& option) {
  if (option.value == "FILE") return "-f";
  if (option.value == "DIR") return "-d";
  return fmt::format("-W '{}'", absl::StrJoin(option.choices, " "));
}

void write_bash_case(Output& out, const Topic& topic) {
  out.print("    {})\n      case $option in\n", case_pattern(topic));
  std::vector<std::string> names;
  for (const cli::Option& option : topic.options) {
    if (is_positional(option)) continue;
    names.push_back(absl::StrJoin(spellings(option), " "));
    if (option.value.empty()) continue;
    out.print("        {}) offer=({}) ;;\n", absl::StrJoin(spellings(option), " | "), bash_offer(option));
  }
  out.print("      esac\n      options='{}'\n      ;;\n", absl::StrJoin(names, " "));
}

/// Text for use between single quotes, in a specification where brackets and colons mean something.
std::string zsh_text(std::string_view text) {
  return absl::StrReplaceAll(std::string(text),
                             {{"'", R"('\'')"}, {"\\", R"(\\)"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
}

/// ":MESSAGE:ACTION", which completes one value.
std::string zsh_value(const cli::Option& option) {
  const std::string action = option.value == "FILE"   ? "_files"
                             : option.value == "DIR"  ? "_files -/"
                             : option.choices.empty() ? " "
                                                      : "(" + absl::StrJoin(option.choices, " ") + ")";
  return fmt::format(":{}:{}", zsh_text(option.value), action);
}

void write_zsh_option(Output& out, const cli::Option& option) {
  const bool repeats = std::holds_alternative<std::vector<std::string>*>(option.target);
  for (const std::string& name : spellings(option)) {
    const bool flag = option.value.empty();
    const std::string_view joint = flag ? "" : name.starts_with("--") ? "=" : "+";
    out.print("        '{}{}{}[{}]{}'\n", repeats ? "*" : "", name, joint, zsh_text(option.help),
              flag ? "" : zsh_value(option));
  }
}

void write_zsh_case(Output& out, const Topic& topic) {
  out.print("    {})\n      specs=(\n", case_pattern(topic));
  for (const cli::Option& option : topic.options) {
    if (!is_positional(option)) write_zsh_option(out, option);
  }
  out.write("      )\n");
  if (!topic.description.name.empty()) out.write("      ((CURRENT > 2)) && shift words && ((CURRENT--))\n");
  out.write("      ;;\n");
}

}  // namespace

void write_bash_completion(Output& out, const Topics& topics) {
  out.write(kBashStart);
  for_each_case(topics, [&](const Topic& topic) { write_bash_case(out, topic); });
  std::vector<std::string> names;
  for (auto topic = topics.begin() + 1; topic != topics.end(); ++topic)
    names.push_back(topic->description.name);
  out.write(absl::StrReplaceAll(std::string(kBashEnd), {{"$commands", absl::StrJoin(names, " ")}}));
}

void write_zsh_completion(Output& out, const Topics& topics) {
  out.write("#compdef spent\n_spent() {\n  local -a specs subcommands=(\n");
  for (auto topic = topics.begin() + 1; topic != topics.end(); ++topic) {
    out.print("    '{}:{}'\n", topic->description.name, zsh_text(topic->description.summary));
  }
  out.write("  )\n  ((CURRENT == 2)) && [[ $PREFIX != -* ]] && _describe command subcommands\n");
  out.write("  case $words[2] in\n");
  for_each_case(topics, [&](const Topic& topic) { write_zsh_case(out, topic); });
  out.write("  esac\n  _arguments -S $specs '*:file:_files'\n}\n_spent \"$@\"\n");
}

}  // namespace spent::manual
