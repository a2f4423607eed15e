#include "formats/ghc/json_repair.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_reader.h"
#include "base/scan.h"

namespace spent::formats::ghc {
namespace {

/// In a Windows path, the \t of src\text is a valid escape, but no path holds a control character.
class PathCheck final : public JsonVisitor {
 public:
  void text(const JsonPath& path, std::string_view text) override {
    if (path.key() == "src_loc" && text.find_first_of("\b\f\n\r\t") != std::string_view::npos) sound = false;
  }
  bool sound = true;
};

bool is_sound(std::string_view head) {
  const std::string closed = std::string(head) + R"("profile": null})";
  Input input = Input::from_bytes(closed, "");
  PathCheck check;
  return read_json(input, check).status == JsonEnd::Status::complete && check.sound;
}

void fix_decimal_comma(std::string& head) {
  const std::size_t comma = head.find(',', head.find("\n\"total_time\":"));
  if (comma != std::string::npos && is_digit(head[comma + 1])) head[comma] = '.';
}

/// Copies text, escaping the strings that lie between the fixed pieces that GHC writes around them.
class Requoter {
 public:
  explicit Requoter(std::string_view text) : rest_(text) {}

  /// A `separator` within the string is left as it is.
  bool string_between(std::string_view opener, std::string_view closer, std::string_view separator = {}) {
    const std::size_t open = rest_.find(opener);
    const std::size_t close =
        open == std::string_view::npos ? open : rest_.find(closer, open + opener.size());
    if (close == std::string_view::npos) return false;
    const std::size_t start = open + opener.size();
    result_ += rest_.substr(0, start);
    for (std::string_view raw = rest_.substr(start, close - start); !raw.empty();) {
      if (!separator.empty() && take_prefix(raw, separator)) {
        result_ += separator;
      } else {
        take_escaped(raw);
      }
    }
    rest_.remove_prefix(close);
    return true;
  }

  std::string finish() { return std::move(result_.append(rest_)); }

 private:
  /// Two backslashes stand for one, and any other for itself.
  void take_escaped(std::string_view& raw) {
    const char c = raw.front();
    raw.remove_prefix(raw.starts_with("\\\\") ? 2 : 1);
    if (static_cast<unsigned char>(c) < ' ') {
      result_ += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      result_.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    }
  }

  std::string_view rest_;
  std::string result_;
};

std::string requoted(std::string_view head) {
  Requoter text(head);
  text.string_between(R"("program": ")", "\",\n");
  text.string_between(R"("arguments": [")", "\"],\n", R"(", ")");
  text.string_between(R"("rts_arguments": [")", "\"],\n", R"(", ")");
  while (text.string_between(R"("label": ")", R"(", "module": ")") &&
         text.string_between(R"("module": ")", R"(", "src_loc": ")") &&
         text.string_between(R"("src_loc": ")", R"(", "is_caf": )")) {
  }
  return text.finish();
}

}  // namespace

std::optional<std::string> repaired_json_head(std::string_view head) {
  if (is_sound(head)) return std::nullopt;
  std::string repaired(head);
  std::erase(repaired, '\r');
  fix_decimal_comma(repaired);
  if (is_sound(repaired)) return repaired;
  repaired = requoted(repaired);
  return is_sound(repaired) ? std::optional(repaired) : std::nullopt;
}

}  // namespace spent::formats::ghc
