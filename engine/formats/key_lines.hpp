// Files of "Key: value" lines, which Kalles Fraktaler and Imagina write.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace hadal::engine {

// Keys match in any case, and the first of two wins. A bad value is an InputError that names its
// key.
class KeyLines {
 public:
  explicit KeyLines(std::string_view text);

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] std::string text(std::string_view key, std::string_view absent = "") const;
  [[nodiscard]] std::string decimal(std::string_view key, std::string_view absent) const;
  // The same, for one that must fit a double.
  [[nodiscard]] std::string real_decimal(std::string_view key, std::string_view absent) const;
  [[nodiscard]] double real(std::string_view key, double absent) const;
  [[nodiscard]] int64_t whole(std::string_view key, int64_t absent, int64_t least,
                              int64_t most) const;
  [[nodiscard]] bool flag(std::string_view key, bool absent = false) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace hadal::engine
