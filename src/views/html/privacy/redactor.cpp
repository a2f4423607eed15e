#include "views/html/privacy/redactor.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/environment.h"
#include "base/scan.h"

namespace spent::views::html {
namespace {

/// The whole of a match, and its first two groups.
using Groups = std::array<std::string_view, 3>;

template <class Replace>
std::string replace_each(std::string_view text, const RE2& pattern, Replace replace) {
  std::string result;
  std::size_t done = 0;
  std::array<re2::StringPiece, 3> found;
  while (pattern.Match(text, done, text.size(), RE2::UNANCHORED, found.data(), found.size())) {
    const auto start = static_cast<std::size_t>(found[0].data() - text.data());
    const auto group = [&](std::size_t index) {
      return std::string_view(found.at(index).data(), found.at(index).size());
    };
    result.append(text, done, start - done).append(replace(Groups{group(0), group(1), group(2)}));
    done = start + found[0].size();
  }
  return result.append(text, done);
}

/// Sites keep homes in /home/ann, /gpfs/home2/ann, /global/homes/a/ann, /home1/04512/ann, /u/ann and so on.
/// The first group is the owner. U+2215 is the slash in the title of a diff.
std::string home_pattern() {
  const std::string_view slash = R"((?:[/∕]|\\+))";
  // Wide ranges stand in for \pL, whose automaton is too large for RE2's quick matching.
  const std::string_view part = R"([\w.@$\x{C0}-\x{1FFF}\x{3040}-\x{D7FF}-]+)";
  std::string pattern = fmt::format(
      R"((?:\B|\b[A-Z]:)(?:(?:{0}{1}){{0,3}}?{0}(?:[a-z]?[hH]ome(?:s|dirs?)?(?:[_-]?\d+)?|Users)|(?:{0}{1})??{0}(?:users?|u\d*))"
      R"(|/afs/{1}/(?:user|work))(?:{0}(?:[a-z]|\d+|users?|staff|students?|people|faculty))?)"
      R"({0}({1}(?: [A-ZÀ-Þ][a-zA-ZÀ-ž]+)?)|\B~([a-z][\w.-]*)\b|\B/root\b)",
      slash, part);
  std::string home = variable("HOME");
  while (home.ends_with('/')) home.pop_back();
  return home.starts_with('/')
             ? fmt::format(R"(\B{}\b|{})", absl::StrReplaceAll(RE2::QuoteMeta(home), {{"\\/", "[/∕]"}}),
                           pattern)
             : pattern;
}

/// In "~name" a slash must follow, or it is a C++ destructor.
bool is_destructor(std::string_view text, const Groups& home) {
  const auto end = static_cast<std::size_t>(home[0].data() - text.data()) + home[0].size();
  return !home[2].empty() && !text.substr(end).starts_with('/');
}

bool has_slash(std::string_view text) {
  return text.find_first_of("/\\") != std::string_view::npos || contains(text, "∕");
}

std::string lower(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

}  // namespace

Redactor::Redactor(bool anonymise) : anonymise_(anonymise), home_(home_pattern()) {}

void Redactor::add_host(std::string_view name) {
  const std::string whole = lower(name);
  if (whole.empty() || whole == "localhost" || names_.contains(whole)) return;
  const bool address = is_digit(whole.front());
  const auto [first_label, is_new] = names_.try_emplace(address ? whole : whole.substr(0, whole.find('.')));
  if (is_new) first_label->second = fmt::format("machine{}", ++hosts_);
  names_.try_emplace(whole, first_label->second);
}

void Redactor::add_person(std::string_view name) {
  if (!name.empty()) names_.try_emplace(lower(name), "someone");
}

void Redactor::learn(std::string_view text) {
  if (!anonymise_ || !has_slash(text)) return;
  replace_each(text, home_, [&](const Groups& home) {
    if (!is_destructor(text, home)) add_person(home[0].substr(home[0].find_last_of("/\\~") + 1));
    return "";
  });
}

std::string Redactor::name(std::string_view text) {
  static const RE2 kWord(R"([^\s"'(),:;]+)");
  // Most are the plain names of functions.
  if (text.find_first_of("/\\.=\"\xE2") == std::string_view::npos) return std::string(text);
  std::string kept = without_folders(without_homes(without_credentials(text)));
  if (names_.empty()) return kept;
  return replace_each(kept, kWord, [&](const Groups& word) {
    return has_slash(word[0]) || has_known_extension(word[0]) ? without_names(word[0]) : std::string(word[0]);
  });
}

std::string Redactor::free_text(std::string_view text) {
  return without_names(without_folders(without_homes(without_credentials(text))));
}

std::string Redactor::source_line(std::string_view text) {
  return anonymise_ ? without_names(without_homes(text)) : std::string(text);
}

std::string Redactor::command(std::string_view text) {
  CommandFilter filter;
  const std::string kept = filter.all(text);
  withheld_.arguments |= filter.withheld() > 0;
  return free_text(kept);
}

std::string Redactor::argument(std::string_view word, CommandFilter& filter) {
  const std::string kept = filter.next(word);
  withheld_.arguments |= filter.withheld() > 0;
  return free_text(kept);
}

std::string Redactor::without_credentials(std::string_view text) {
  // py-spy names a process by its command line.
  static const RE2 kProcess(R"re((?s)(\b[pP]rocess \d+: ?")(.*)")re");
  // The first group is kept: a URL loses its login, its host and its query.
  static const RE2 kUrl(R"((?i)(\b[a-z][a-z+]{1,12}://)(?:[^\s/]*@)?[\w.:\[\]-]+|(\?\w+=)[^\s"']+)");
  static const RE2 kAssigned(
      R"((?i)((?:pass(?:word|wd|phrase)|secret|token|(?:api|access|private)[_-]?key)\w*=|)"
      R"(--[\w-]*(?:password|secret|token|key) |authorization: (?:\w+ )?)("[^"]*"|'[^']*'|[^\s=…]\S*))");
  std::string kept = replace_each(text, kProcess, [&](const Groups& process) {
    CommandFilter filter;
    const std::string words = filter.all(process[2]);
    withheld_.arguments |= filter.withheld() > 0;
    return fmt::format("{}{}\"", process[1], words);
  });
  kept = replace_each(kept, kUrl, [&](const Groups& url) {
    if (url[1] == "wasm://" || url[1] == "webpack://") return std::string(url[0]);  // These name no host.
    (url[1].empty() ? withheld_.arguments : withheld_.hosts) = true;
    return fmt::format("{}{}{}", url[1], url[2], kWithheld);
  });
  return replace_each(kept, kAssigned, [&](const Groups& secret) {
    withheld_.arguments = true;
    return fmt::format("{}{}", secret[1], kWithheld);
  });
}

std::string Redactor::without_homes(std::string_view text) {
  if (!has_slash(text)) return std::string(text);
  return replace_each(text, home_, [&](const Groups& home) {
    if (is_destructor(text, home)) return std::string(home[0]);
    withheld_.homes = true;
    const std::size_t number = homes_.try_emplace(std::string(home[0]), homes_.size() + 1).first->second;
    return number == 1 ? "~" : fmt::format("~{}", number);
  });
}

std::string Redactor::without_folders(std::string_view text) {
  // A text that is one path may have spaces in it.
  static const RE2 kFolder(R"(^[~/].*[/\\]|(?:~\d*|\B)[/\\](?:[^\s"',;]*[/\\])?\b)");
  if (!anonymise_) return std::string(text);
  return replace_each(text, kFolder, [&](const Groups& folder) {
    if (folder[0].size() == 1 || folder[0].starts_with("/usr/") || folder[0].starts_with("/lib"))
      return std::string(folder[0]);
    return fmt::format("folder{}/",
                       folders_.try_emplace(std::string(folder[0]), folders_.size() + 1).first->second);
  });
}

std::string Redactor::without_names(std::string_view text) {
  // The longest name that starts and ends where letters and digits do: ann in ann_run.R, but not in annual.R.
  constexpr std::size_t kLongestName = 128;
  const std::string lowered = lower(text);
  const auto in_word = [&](std::size_t at) { return at < text.size() && absl::ascii_isalnum(text[at]); };
  std::string kept;
  for (std::size_t start = 0; start < text.size();) {
    auto found = names_.end();
    if (!names_.empty() && (start == 0 || !in_word(start - 1))) {
      for (std::size_t end = start + 1; end <= std::min(text.size(), start + kLongestName); ++end) {
        if (in_word(end)) continue;
        const auto name = names_.find(std::string_view(lowered).substr(start, end - start));
        if (name != names_.end()) found = name;
      }
    }
    if (found == names_.end()) {
      kept += text[start++];
      continue;
    }
    withheld_.hosts |= found->second.starts_with("machine");
    kept += found->second;
    start += found->first.size();
  }
  return kept;
}

}  // namespace spent::views::html
