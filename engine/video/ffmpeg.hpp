// One run of ffmpeg. It starts in a folder of Hadal's with no shell, so no name or text of the
// user's is ever among its arguments. Failures throw std::runtime_error, with its last words.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace hadal::engine {

class Ffmpeg {
 public:
  Ffmpeg(const std::filesystem::path& folder, std::vector<std::string> arguments);
  // Kills it, unless it has finished.
  ~Ffmpeg();
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  // To its standard input.
  void write(std::span<const uint8_t> bytes);
  void finish();

 private:
  int wait();
  [[noreturn]] void fail(int status);

  std::unique_ptr<FILE, int (*)(FILE*)> log_;
  int input_ = -1;
  pid_t process_ = 0;
};

}  // namespace hadal::engine
