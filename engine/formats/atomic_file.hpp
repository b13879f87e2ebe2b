// A file that appears whole or not at all: it is written beside its destination and renamed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace hadal::engine {

class AtomicFile {
 public:
  // Throws an InputError if the destination cannot be written.
  explicit AtomicFile(const std::filesystem::path& destination);
  // Removes the file unless it was committed.
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  // With links resolved.
  [[nodiscard]] const std::filesystem::path& destination() const { return destination_; }

  // These throw std::system_error.
  void write_at(uint64_t offset, std::span<const std::byte> bytes);
  void append(std::span<const std::byte> bytes) { write_at(size_, bytes); }
  void append(std::string_view text) { append(std::as_bytes(std::span(text))); }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path destination_;
  std::filesystem::path partial_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

}  // namespace hadal::engine
