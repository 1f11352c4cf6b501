// libfmt for WebAssembly and the wheels. FMT_HEADER_ONLY would compile all this in every file, at over 2 s each.
#include <fmt/format-inl.h>

// What the linker misses without them.
namespace detail = fmt::detail;
template char detail::decimal_point_impl(fmt::locale_ref);
template detail::thousands_sep_result<char> detail::thousands_sep_impl(fmt::locale_ref);
template detail::dragonbox::decimal_fp<float> detail::dragonbox::to_decimal(float) noexcept;
template detail::dragonbox::decimal_fp<double> detail::dragonbox::to_decimal(double) noexcept;
template std::locale fmt::locale_ref::get() const;
