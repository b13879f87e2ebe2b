#include "engine/formats/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "hadal/scene.hpp"

namespace hadal::engine {

AtomicFile::AtomicFile(const std::filesystem::path& destination) {
  namespace fs = std::filesystem;
  const auto refuse = [&](const std::string& cause) {
    return InputError(fmt::format("cannot write {}: {}", destination.string(), cause));
  };
  std::error_code error;
  destination_ = fs::weakly_canonical(fs::absolute(destination, error), error);
  if (error) throw refuse(error.message());
  if (fs::exists(destination_) && !fs::is_regular_file(destination_))
    throw refuse("it is not a regular file");
  if (!fs::is_directory(destination_.parent_path())) throw refuse("its folder does not exist");

  std::random_device random;
  partial_ =
      destination_.parent_path() / fmt::format(".hadal-{:08x}{:08x}.partial", random(), random());
  constexpr mode_t kReadWriteForAll = 0666;
  descriptor_ = ::open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kReadWriteForAll);
  if (descriptor_ < 0) throw refuse(std::generic_category().message(errno));
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void AtomicFile::write_at(uint64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    bytes = bytes.subspan(written);
    offset += written;
  }
  size_ = std::max(size_, offset);
}

void AtomicFile::commit() {
  // Waiting for the disk is worth it only when a power cut could cost the user an older file.
  if (std::filesystem::exists(destination_) && ::fsync(descriptor_) != 0) fail();
  if (::close(std::exchange(descriptor_, -1)) != 0 ||
      ::rename(partial_.c_str(), destination_.c_str()) != 0)
    fail();
  partial_.clear();
}

void AtomicFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + destination_.string());
}

}  // namespace hadal::engine
