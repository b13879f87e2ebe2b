// Writes an 8-bit sRGB PNG from strips that are compressed independently, and so in parallel, which
// libpng cannot do.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/formats/atomic_file.hpp"

namespace hadal::engine {

struct PngStrip {
  std::vector<uint8_t> deflated;
  uint32_t adler;
  size_t filtered_bytes;
};

// `rgb` is whole rows of three bytes a pixel.
PngStrip compress_png_strip(std::span<const uint8_t> rgb, int32_t width);

class PngWriter {
 public:
  // `scene_text` is embedded unless it is empty.
  PngWriter(AtomicFile& file, int32_t width, int32_t height, std::string_view scene_text);

  void append(const PngStrip& strip);
  void finish();

 private:
  void write_chunk(std::string_view type, std::span<const uint8_t> data);

  AtomicFile& file_;
  uint32_t adler_ = 1;
};

}  // namespace hadal::engine
