// Debian has no libfmt.a, so the static binary compiles fmt's out-of-line half from its headers.
#include <fmt/format-inl.h>

// fmt declares these templates in its header and expects its library to hold them.
template auto fmt::detail::dragonbox::to_decimal(float) noexcept -> decimal_fp<float>;
template auto fmt::detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;
template auto fmt::detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl(locale_ref) -> char;
