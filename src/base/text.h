#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Text from a file, made fit to store and to show.
namespace spent {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// Valid UTF-8: each byte that is not part of a valid sequence is read as Latin-1.
std::string to_utf8(std::string_view text);

/// With control and text-direction characters spelt out (\n, \x1b), so that a name cannot drive a terminal.
std::string visible(std::string_view text);
/// A short, quoted, visible piece of input, for a message.
std::string excerpt(std::string_view text);
/// For text and attribute values in HTML and SVG.
std::string escape_xml(std::string_view text);

/// One CSV cell: quoted if need be, and with a ' before what a spreadsheet would run as a formula.
std::string csv_cell(std::string_view text);

/// Whether this byte of UTF-8 starts a character.
constexpr bool starts_code_point(char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; }
/// Terminal columns.
std::size_t display_width(std::string_view text);
std::string elide_middle(std::string_view text, std::size_t width);
std::string elide_end(std::string_view text, std::size_t width);
/// Breaks at spaces into lines of at most `width` columns; a longer word stays whole.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

/// The text as one word for a shell, quoted only if it has to be, and with nothing left for visible() to do.
std::string shell_word(std::string_view text);
/// What follows the last slash or backslash.
std::string_view base_name(std::string_view path);

}  // namespace spent
