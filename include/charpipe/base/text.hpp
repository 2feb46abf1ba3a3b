// UTF-8 text and numbers, independent of the locale.
#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000
#include <fmt/format.h>  // Before, the lighter header was enough.
#endif

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace charpipe {

using Strings = std::vector<std::string>;

std::string_view trim(std::string_view text);
/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The pieces between runs of white space.
std::vector<std::string_view> words(std::string_view text);
/// Splits at LF, CRLF or CR.
std::vector<std::string_view> lines(std::string_view text);
std::string join(const Strings& pieces, std::string_view separator = ", ");
/// "a, b, c and 4 more".
std::string join_some(const Strings& pieces, std::size_t most = 6);
/// ASCII letters only.
std::string lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view old_text, std::string_view new_text);
bool contains(std::string_view text, std::string_view part);
/// Whether `word` is among the space-separated `list`.
bool is_one_of(std::string_view word, std::string_view list);
/// Whether `text` is not empty and holds only ASCII lower-case letters, digits and characters of `extra`.
bool is_lower_alphanumeric(std::string_view text, std::string_view extra = {});
/// `*` matches any run and `?` any one letter; case is ignored.
bool matches_glob(std::string_view pattern, std::string_view text);
/// The fewest bytes to add, drop or change.
std::size_t edit_distance(std::string_view a, std::string_view b);
/// "did you mean 'x'?" for the closest of `known`, or `otherwise` if none is close.
std::string suggest(std::string_view wrong, const Strings& known, std::string otherwise = {});

/// A decimal number with optional sign, exponent and surrounding spaces. Empty for anything else or non-finite.
std::optional<double> parse_number(std::string_view text);
std::optional<int> parse_integer(std::string_view text);
/// At most `decimals` places, with no trailing zeros and no negative zero.
std::string format_number(double value, int decimals);
double rounded(double value, int decimals);
/// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view singular, std::string_view plural = {});

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
/// The offset of the first byte that is not valid UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);
/// Invalid bytes become U+FFFD.
std::u32string code_points(std::string_view text);
std::string to_utf8(std::u32string_view points);
bool has_control_character(std::string_view text);
/// UTF-8 without a byte order mark, from text saved as UTF-8, UTF-16 with a mark, or failing those Latin-1.
std::string decode_text(std::string bytes);
/// UTF-8 from Windows' code page for Japanese. A letter that is cut in half at the end is dropped or replaced.
std::string decode_shift_jis(std::string_view bytes);
/// Whether decode_text would have to fall back on Latin-1.
bool is_in_a_code_page(std::string_view bytes);
int line_at(std::string_view text, std::size_t offset);

/// JSON text with a byte for each character up to `highest`, and the rest as \u escapes.
std::string escaped_above(unsigned char highest, std::string_view json);
/// A path as part of a URI: all but letters, digits and -._~/ become %XX.
std::string percent_encoded(std::string_view path);
/// Turns each %XX into its byte.
std::string percent_decoded(std::string_view text);

std::string encode_base64(std::string_view bytes);
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace charpipe
