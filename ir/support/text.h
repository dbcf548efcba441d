// Small helpers for the text of cards and models. Letter case means ASCII; other bytes pass through.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace feynjit {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Splits at runs of white space.
std::vector<std::string_view> split_words(std::string_view text);
/// Lines end in LF, CRLF or CR.
std::vector<std::string_view> split_lines(std::string_view text);

/// The whole of `text` as a number, or nothing.
std::optional<int> parse_int(std::string_view text);
std::optional<std::uint64_t> parse_count(std::string_view text);
/// Only finite numbers. Fortran's `D` exponents are understood.
std::optional<double> parse_double(std::string_view text);

/// "; did you mean 'x'?" for the candidate that is a slip of the keyboard away from `word`, else nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace feynjit
