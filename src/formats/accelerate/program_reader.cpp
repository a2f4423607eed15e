#include "formats/accelerate/program_reader.h"

#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/accelerate/log_line.h"
#include "formats/accelerate/parser.h"
#include "formats/detect.h"

namespace spent::formats::accelerate {
namespace {

/// Without colour codes, carriage returns, or the no-break spaces of text copied from a web page.
std::string plain_text(std::string text) {
  if (!is_utf8(text)) text = to_utf8(text);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at + 1];
    if (text[at] == '\x1b' && next == '[') {
      at = std::min(text.find_first_not_of("0123456789;?", at + 2), text.size());
    } else if (text[at] == '\xc2' && next == '\xa0') {
      text[kept++] = ' ';
      ++at;
    } else if (text[at] != '\r') {
      text[kept++] = text[at];
    }
  }
  text.resize(kept);
  return text;
}

bool may_start_term(const Token& token) {
  return token.is_array_operation() || token.is("\\") || token.is("(") || token.is("let") ||
         token.is("while") || token.is("if") || token.type == Token::Type::tuple ||
         token.type == Token::Type::projection;
}

/// Whether three tokens in a row are something that only a program would hold.
bool is_telling(const Token& first, const Token& second, const Token& third) {
  if (second.is_variable() || second.is("_"))
    return (first.is("\\") && !third.is_last()) || third.is("=") || third.is("->");
  if (!first.is_array_operation()) return second.is("(") && third.is("\\");
  if (first.word->spelling == "unit") {
    const bool ends = third.type == Token::Type::end || third.is(")") || third.is(",");
    return second.is("(") ? !third.is_last() : ends && !second.is_last();
  }
  return second.type == Token::Type::string ||
         (second.is("(") && third.type != Token::Type::unknown && third.type != Token::Type::constant);
}

/// The text has no mark of its own, and prose can start with "let" or "use": so look for a binder or an
/// operation, with nothing but the language's own words before it.
bool starts_program(std::string_view text) {
  constexpr int kTokensToTry = 40;
  Lexer lexer(text, 0, 1);
  Token first = lexer.next();
  Token second = lexer.next();
  if (first.type == Token::Type::unknown) {
    // A misspelt operation deserves a better answer than "unknown format".
    return second.is("(") && second.span.column > 1 && lexer.next().is("\\") && !lexer.next().is_last();
  }
  if (!may_start_term(first)) return false;
  if (first.is("\\") && second.is_variable() && trim(text).size() == second.span.end) return true;
  for (int count = 0; count < kTokensToTry && !second.is_last(); ++count) {
    const Token third = lexer.next();
    if (is_telling(first, second, third) || (second.is(")") && third.is("->") && count > 0)) return true;
    first = std::exchange(second, third);
  }
  return false;
}

struct Start {
  std::size_t offset = 0;
  std::uint32_t lines_before = 0;
  bool found = false;
};

/// Passes over a banner and over log lines, which stay in the text for their kernel times. Under a banner a
/// program must start at the left, as it is printed, and be more than "unit 5", which could be folded stacks.
Start find_start(std::string_view text) {
  constexpr std::size_t kWindow = 4 << 10;
  int banner = 0;
  std::string_view rest = text;
  for (std::uint32_t lines = 0; !rest.empty() && banner <= kBannerLines; ++lines) {
    const std::size_t offset = text.size() - rest.size();
    const std::string_view line = take_line(rest);
    if (trim(line).empty() || parse_log_line(line)) continue;
    const bool may_start = banner++ == 0 || (!is_blank(line.front()) && !line.starts_with("unit "));
    if (may_start && starts_program(text.substr(offset, kWindow))) return {offset, lines, true};
  }
  return {};
}

/// Text after the program is a prompt or its output, unless it looks like a piece that did not fit.
void check_what_follows(const Tokens& tokens, std::string_view text, Diagnostics& diagnostics) {
  const Token& next = tokens.peek();
  if (next.type == Token::Type::end) return;
  if (!next.starts_line || next.span.column > tokens[0].span.column || next.is(")") || next.is("in")) {
    tokens.expected("the end of the program");
  }
  if (starts_program(text.substr(next.span.begin))) {
    diagnostics.damage(next.span.line,
                       "another program starts here and was not read; give each its own file");
  } else {
    diagnostics.warn(next.span.line, "the text from here on is no part of the program and was not read");
  }
}

void read_kernel_times(program::Program& program, std::uint64_t number, Diagnostics& diagnostics) {
  for (std::string_view rest = program.text(); !rest.empty(); ++number) {
    read_kernel_runs(take_line(rest), number, diagnostics,
                     [&](const KernelRun& run) { program.kernel_times.add(run.name, run.time()); });
  }
}

}  // namespace

bool sniff_program(std::string_view head) { return find_start(plain_text(std::string(head))).found; }

void read_program(Reading& reading) {
  const std::uint64_t first_line = reading.input.first_line();
  const auto program = std::make_shared<program::Program>(plain_text(reading.input.read_all()));
  const std::string_view text = program->text();
  const Start start = find_start(text);
  const Lexer lexer(text, start.offset, static_cast<std::uint32_t>(first_line + start.lines_before));
  Tokens tokens(text, lexer, visible(reading.input.name()));
  Parser(tokens, *program).parse();
  check_what_follows(tokens, text, reading.diagnostics);
  read_kernel_times(*program, first_line, reading.diagnostics);
  program->dialect = tokens.dialect();
  reading.contents.program = program;
}

}  // namespace spent::formats::accelerate
