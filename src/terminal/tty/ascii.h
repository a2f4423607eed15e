#pragma once

namespace spent::terminal {

/// What stands for a character where the locale is not UTF-8.
char ascii_for(char32_t code);

}  // namespace spent::terminal
