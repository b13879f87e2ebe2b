// Reads a raw iteration EXR a row at a time. Every call throws an InputError on a damaged file.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "engine/render/band.hpp"

namespace hadal::engine {

class ExrReader {
 public:
  explicit ExrReader(const std::filesystem::path& path);
  ~ExrReader();

  [[nodiscard]] int32_t width() const;
  [[nodiscard]] int32_t height() const;
  [[nodiscard]] Channels channels() const;
  // Empty if there is none.
  [[nodiscard]] std::string scene_text() const;

  // Interior pixels count as kCountUnfinished, and ones never computed as kCountGlitched.
  SampleBuffer read_row(int32_t row);

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace hadal::engine
