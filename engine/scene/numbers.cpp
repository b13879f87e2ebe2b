#include "engine/scene/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <limits>

#include "hadal/scene.hpp"

namespace hadal::engine {
namespace {

bool skip_one_of(std::string_view& text, std::string_view characters) {
  const bool found = !text.empty() && characters.find(text.front()) != std::string_view::npos;
  if (found) text.remove_prefix(1);
  return found;
}

size_t skip_digits(std::string_view& text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  text.remove_prefix(digits);
  return digits;
}

bool is_decimal(std::string_view text) {
  skip_one_of(text, "+-");
  size_t digits = skip_digits(text);
  if (skip_one_of(text, ".")) digits += skip_digits(text);
  if (skip_one_of(text, "eE")) {
    skip_one_of(text, "+-");
    if (skip_digits(text) == 0) return false;
  }
  return digits > 0 && text.empty();
}

// Exact for every 64-bit integer. NaN if out of range, which fails every check of a range.
long double read_long_double(std::string_view key, std::string_view text) {
  const std::string decimal = read_decimal(key, text);
  long double value = std::numeric_limits<long double>::quiet_NaN();
  std::from_chars(decimal.data() + (decimal.front() == '+' ? 1 : 0),
                  decimal.data() + decimal.size(), value);
  return value;
}

}  // namespace

std::string excerpt(std::string_view text) {
  constexpr size_t kShownAtEachEnd = 24;
  std::string shown(text);
  if (shown.size() > 3 * kShownAtEachEnd)
    shown.replace(kShownAtEachEnd, shown.size() - 2 * kShownAtEachEnd, "...");
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}'", shown);
}

std::string without_spaces(std::string_view text) {
  std::string bare(text);
  boost::replace_all(bare, "\u2212", "-");
  boost::replace_all(bare, "\u00a0", "");
  std::erase_if(bare, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
  return bare;
}

std::string read_decimal(std::string_view key, std::string_view text) {
  std::string decimal = without_spaces(text);
  if (is_decimal(decimal)) return decimal;
  const char* hint =
      decimal.find(',') != std::string::npos ? "; use a point for decimals and no commas" : "";
  throw InputError(fmt::format("{}: {} is not a number{}", key, excerpt(text), hint));
}

double read_real(std::string_view key, std::string_view text) {
  const long double value = read_long_double(key, text);
  if (std::abs(value) <= std::numeric_limits<double>::max()) return static_cast<double>(value);
  throw InputError(fmt::format("{}: {} is out of range", key, excerpt(text)));
}

int64_t read_whole(std::string_view key, std::string_view text, int64_t least, int64_t most) {
  const long double value = read_long_double(key, text);
  if (value >= least && value <= most && value == std::floor(value))
    return static_cast<int64_t>(value);
  throw InputError(
      fmt::format("{}: {} is not a whole number from {} to {}", key, excerpt(text), least, most));
}

}  // namespace hadal::engine
