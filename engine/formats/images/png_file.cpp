#include "engine/formats/images/png_file.hpp"

#include <libdeflate.h>
#include <png.h>
#include <strings.h>
#include <zlib.h>

#include <cmath>
#include <cstdio>
#include <new>

#include "engine/bands/srgb.hpp"
#include "engine/formats/images/c_file.hpp"
#include "engine/formats/images/deflate_strip.hpp"
#include "engine/formats/images/image_format.hpp"
#include "engine/formats/scenes/scene_file.hpp"

namespace hadal::engine {
namespace {

void put_big_endian(std::vector<uint8_t>& bytes, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8)
    bytes.push_back(static_cast<uint8_t>(value >> shift));
}

// Each byte less the mean of its left and upper neighbours. A strip's first row cannot see the one
// above, and uses the left alone.
std::vector<uint8_t> filtered_rows(std::span<const uint8_t> rgb, int32_t width,
                                   size_t pixel_bytes) {
  const size_t row_bytes = width * pixel_bytes;
  constexpr uint8_t kSub = 1;
  constexpr uint8_t kAverage = 3;
  std::vector<uint8_t> filtered(rgb.size() + rgb.size() / row_bytes);
  uint8_t* __restrict out = filtered.data();
  for (const uint8_t* row = rgb.data(); row != rgb.data() + rgb.size();
       row += row_bytes, out += row_bytes) {
    if (row == rgb.data()) {
      *out++ = kSub;
      for (size_t i = 0; i < row_bytes; ++i)
        out[i] = row[i] - (i < pixel_bytes ? 0 : row[i - pixel_bytes]);
      continue;
    }
    *out++ = kAverage;
    const uint8_t* above = row - row_bytes;
    for (size_t i = 0; i < pixel_bytes; ++i) out[i] = row[i] - above[i] / 2;
    const auto filter = [&](size_t i) -> uint8_t {
      return row[i] - (row[i - pixel_bytes] + above[i]) / 2;
    };
    size_t done = pixel_bytes;
    // The compiler puts a loop of a known length on vectors.
    for (std::array<uint8_t, 32> part; done + part.size() <= row_bytes; done += part.size()) {
      for (size_t i = 0; i < part.size(); ++i) part[i] = filter(done + i);
      std::ranges::copy(part, out + done);
    }
    for (; done < row_bytes; ++done) out[done] = filter(done);
  }
  return filtered;
}

class PngSink final : public BandSink {
 public:
  PngSink(AtomicFile& file, const Scene& scene, std::string_view scene_text)
      : writer_(file, scene.width, scene.height, scene_text, scene.bits, scene.dpi),
        bits_(scene.bits) {}

  std::function<void()> encode(const Band& band) override {
    return [this, strip = compress_png_strip(dithered_srgb(band, bits_), band.width, bits_)] {
      writer_.append(strip);
    };
  }

  void finish() override { writer_.finish(); }
  [[nodiscard]] uint32_t state() const override { return writer_.adler(); }
  void resume(int32_t /*rows*/, uint32_t state) override { writer_.set_adler(state); }

 private:
  PngWriter writer_;
  int bits_;
};

// Hadal's scene, or else the comments, where other programs keep theirs.
class PngInput {
 public:
  PngInput()
      : png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &failure_, on_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  ~PngInput() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngInput(const PngInput&) = delete;
  PngInput& operator=(const PngInput&) = delete;

  std::vector<std::string> read_texts(std::FILE* file) {
    if (!read_chunks(file)) throw InputError("the PNG is damaged: " + failure_);
    const char* text = scene();
    if (text != nullptr) return {text};
    std::vector<std::string> comments;
    for (const png_text& chunk : texts()) {
      if (strcasecmp(chunk.key, "Comment") == 0) comments.emplace_back(chunk.text);
    }
    return comments;
  }

 private:
  [[noreturn]] static void on_error(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  // libpng reports errors by longjmp, so nothing here may need destroying.
  bool read_chunks(std::FILE* file) {
    constexpr png_alloc_size_t kLargestChunk = 64 << 20;
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_init_io(png_, file);
    png_set_chunk_malloc_max(png_, kLargestChunk);
    png_read_info(png_, info_);
    if (scene() != nullptr) return true;
    // Editors often move text to after the pixels.
    const uint64_t rows =
        uint64_t{png_get_image_height(png_, info_)} * png_set_interlace_handling(png_);
    for (uint64_t row = 0; row < rows; ++row) png_read_row(png_, nullptr, nullptr);
    png_read_end(png_, info_);
    return true;
  }

  [[nodiscard]] std::span<const png_text> texts() const {
    png_textp first = nullptr;
    const size_t count = png_get_text(png_, info_, &first, nullptr);
    return {first, count};
  }

  [[nodiscard]] const char* scene() const {
    for (const png_text& text : texts()) {
      if (std::string_view(text.key) == kSceneTag) return text.text;
    }
    return nullptr;
  }

  std::string failure_;
  png_structp png_;
  png_infop info_;
};

std::vector<std::string> png_texts(const std::filesystem::path& path) {
  const CFile file = open_c_file(path);
  if (!file) throw InputError("the PNG cannot be opened");
  return PngInput().read_texts(file.get());
}

}  // namespace

const ImageFormat kPngFormat = {"a PNG", ".png", "\x89PNG", png_texts, sink_of<PngSink>, 16};

PngStrip compress_png_strip(std::span<const uint8_t> rgb, int32_t width, int bits) {
  const std::vector<uint8_t> filtered = filtered_rows(rgb, width, 3 * bits / 8);
  return {deflate_strip(filtered), libdeflate_adler32(1, filtered.data(), filtered.size()),
          filtered.size()};
}

PngWriter::PngWriter(AtomicFile& file, int32_t width, int32_t height, std::string_view scene_text,
                     int bits, int dpi)
    : file_(file) {
  constexpr uint8_t kTruecolour = 2;
  file_.append("\x89PNG\r\n\x1a\n");
  std::vector<uint8_t> header;
  put_big_endian(header, width);
  put_big_endian(header, height);
  header.insert(header.end(), {static_cast<uint8_t>(bits), kTruecolour, 0, 0, 0});
  write_chunk("IHDR", header);
  write_chunk("sRGB", std::vector<uint8_t>{0});
  if (dpi > 0) {
    constexpr double kMetresAnInch = 0.0254;
    constexpr uint8_t kPerMetre = 1;
    std::vector<uint8_t> density;
    for (int axis = 0; axis < 2; ++axis) put_big_endian(density, std::lround(dpi / kMetresAnInch));
    density.push_back(kPerMetre);
    write_chunk("pHYs", density);
  }
  if (!scene_text.empty()) {
    const std::string text = std::string(kSceneTag) + '\0' + std::string(scene_text);
    write_chunk("tEXt", std::vector<uint8_t>(text.begin(), text.end()));
  }
  const std::vector<uint8_t> zlib_header = {0x78, 0x01};
  write_chunk("IDAT", zlib_header);
}

void PngWriter::append(const PngStrip& strip) {
  write_chunk("IDAT", strip.deflated);
  adler_ = adler32_combine(adler_, strip.adler, static_cast<z_off_t>(strip.filtered_bytes));
}

void PngWriter::finish() {
  // An empty final block, and the checksum.
  std::vector<uint8_t> trailer = {0x03, 0x00};
  put_big_endian(trailer, adler_);
  write_chunk("IDAT", trailer);
  write_chunk("IEND", {});
}

void PngWriter::write_chunk(std::string_view type, std::span<const uint8_t> data) {
  std::vector<uint8_t> chunk;
  chunk.reserve(data.size() + 3 * sizeof(uint32_t));
  put_big_endian(chunk, data.size());
  chunk.insert(chunk.end(), type.begin(), type.end());
  chunk.insert(chunk.end(), data.begin(), data.end());
  put_big_endian(chunk, libdeflate_crc32(0, &chunk[sizeof(uint32_t)], type.size() + data.size()));
  file_.append(std::as_bytes(std::span(chunk)));
}

}  // namespace hadal::engine
