#include "engine/formats/key_lines.hpp"

#include "engine/scene/words.hpp"

namespace hadal::engine {
namespace {

// Mail and forums wrap long numbers. To skip the rest of one would silently move the view.
bool continues_a_number(std::string_view line) {
  const std::string bare = without_spaces(line);
  return bare.find_first_not_of("0123456789abcdefABCDEF.,;|/@+-") == std::string::npos &&
         bare.find_first_of("0123456789") != std::string::npos;
}

}  // namespace

KeyLines::KeyLines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string* open_value = nullptr;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
      const auto [entry, is_first] = values_.emplace(
          as_word(line.substr(0, colon)), boost::trim_copy(std::string(line.substr(colon + 1))));
      open_value = is_first ? &entry->second : nullptr;
    } else if (open_value != nullptr && continues_a_number(line)) {
      *open_value += without_spaces(line);
    } else if (!line.empty()) {
      open_value = nullptr;
    }
  }
}

bool KeyLines::has(std::string_view key) const { return values_.contains(as_word(key)); }

std::string KeyLines::text(std::string_view key, std::string_view absent) const {
  const auto found = values_.find(as_word(key));
  return found != values_.end() ? found->second : std::string(absent);
}

std::string KeyLines::decimal(std::string_view key, std::string_view absent) const {
  return read_decimal(key, text(key, absent));
}

std::string KeyLines::real_decimal(std::string_view key, std::string_view absent) const {
  read_real(key, text(key, absent));
  return decimal(key, absent);
}

double KeyLines::real(std::string_view key, double absent) const {
  return has(key) ? read_real(key, text(key)) : absent;
}

int64_t KeyLines::whole(std::string_view key, int64_t absent, int64_t least, int64_t most) const {
  return has(key) ? read_whole(key, text(key), least, most) : absent;
}

bool KeyLines::flag(std::string_view key, bool absent) const {
  return whole(key, absent ? 1 : 0, 0, 1) == 1;
}

}  // namespace hadal::engine
