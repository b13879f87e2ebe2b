// libjpeg compresses each strip as a picture of its own, with the standard Huffman tables and a
// restart after every row of blocks. Laid end to end they are the whole picture's scan, so strips
// are compressed in parallel and a file can be taken up again after any of them.
#include "engine/formats/images/jpeg_file.hpp"

#include <csetjmp>
#include <cstdio>
// It needs FILE.
#include <jpeglib.h>

#include <array>
#include <cstdlib>
#include <new>

#include "engine/bands/srgb.hpp"
#include "engine/formats/images/c_file.hpp"
#include "engine/formats/images/image_format.hpp"
#include "engine/formats/images/srgb_profile.hpp"

namespace hadal::engine {
namespace {

constexpr int32_t kJpegBlockRows = 8;
static_assert(kBandRowMultiple % kJpegBlockRows == 0);

constexpr uint8_t kMarkerPrefix = 0xFF;
constexpr uint8_t kStartOfFrame = 0xC0;
constexpr uint8_t kStartOfScan = 0xDA;
constexpr int kRestartMarkers = 8;
constexpr size_t kLongestComment = 65533;

struct JpegRequest {
  uint8_t* rgb;
  int32_t width;
  int32_t rows;
  int quality;
  std::string_view comment = {};
  int dpi = 0;
  std::span<const uint8_t> profile = {};
};

// libjpeg fails by a long jump, so nothing here may need destroying. It moves `bytes` to memory
// from malloc if it needs more room.
bool run_jpeg_compressor(const JpegRequest& request, uint8_t** bytes, unsigned long* size) {
  std::jmp_buf failure;
  jpeg_error_mgr errors = {};
  jpeg_compress_struct compressor = {};
  compressor.err = jpeg_std_error(&errors);
  compressor.client_data = &failure;
  errors.error_exit = [](j_common_ptr failed) {
    std::longjmp(*static_cast<std::jmp_buf*>(failed->client_data), 1);
  };
  if (setjmp(failure) != 0) {
    jpeg_destroy_compress(&compressor);
    return false;
  }
  jpeg_create_compress(&compressor);
  jpeg_mem_dest(&compressor, bytes, size);
  compressor.image_width = request.width;
  compressor.image_height = request.rows;
  compressor.input_components = 3;
  compressor.in_color_space = JCS_RGB;
  jpeg_set_defaults(&compressor);
  jpeg_set_quality(&compressor, request.quality, TRUE);
  // Halving the colour's resolution would grey the filaments.
  compressor.comp_info[0].h_samp_factor = compressor.comp_info[0].v_samp_factor = 1;
  compressor.restart_in_rows = 1;
  if (request.dpi > 0) {
    constexpr uint8_t kPerInch = 1;
    compressor.density_unit = kPerInch;
    compressor.X_density = compressor.Y_density = static_cast<uint16_t>(request.dpi);
  }
  jpeg_start_compress(&compressor, TRUE);
  if (!request.profile.empty())
    jpeg_write_icc_profile(&compressor, request.profile.data(), request.profile.size());
  for (size_t at = 0; at < request.comment.size(); at += kLongestComment) {
    const std::string_view part = request.comment.substr(at, kLongestComment);
    jpeg_write_marker(&compressor, JPEG_COM, reinterpret_cast<const JOCTET*>(part.data()),
                      part.size());
  }
  while (compressor.next_scanline < compressor.image_height) {
    JSAMPROW row = request.rgb + size_t{3} * request.width * compressor.next_scanline;
    jpeg_write_scanlines(&compressor, &row, 1);
  }
  jpeg_finish_compress(&compressor);
  jpeg_destroy_compress(&compressor);
  return true;
}

std::vector<uint8_t> whole_jpeg(const JpegRequest& request) {
  // A byte a pixel is nearly always enough.
  std::vector<uint8_t> room(static_cast<size_t>(request.width) * request.rows);
  uint8_t* bytes = room.data();
  unsigned long size = room.size();
  // The settings are valid, which leaves one way to fail.
  if (!run_jpeg_compressor(request, &bytes, &size)) throw std::bad_alloc();
  const std::unique_ptr<uint8_t, void (*)(void*)> grown(bytes != room.data() ? bytes : nullptr,
                                                        std::free);
  return {bytes, bytes + size};
}

size_t after_segment(const std::vector<uint8_t>& jpeg, size_t segment) {
  return segment + 2 + (jpeg.at(segment + 2) << 8 | jpeg.at(segment + 3));
}

size_t find_segment(const std::vector<uint8_t>& jpeg, uint8_t marker) {
  size_t segment = 2;
  while (jpeg.at(segment + 1) != marker) segment = after_segment(jpeg, segment);
  return segment;
}

// A partial file must be taken up with the header that it has, and earlier ones had no profile.
bool was_begun_untagged(const AtomicFile& file) {
  constexpr uint64_t kMarkerAfterJfif = 21;
  std::byte marker = {};
  return file.read_at(kMarkerAfterJfif, {&marker, 1}) && marker == std::byte{JPEG_COM};
}

class JpegWriter final : public BandSink {
 public:
  JpegWriter(AtomicFile& file, const Scene& scene, std::string_view scene_text)
      : file_(file), quality_(scene.quality) {
    // The header of one black row, with the height put right.
    constexpr size_t kHeightInFrame = 5;
    std::vector<uint8_t> row(size_t{3} * scene.width);
    const std::vector<uint8_t> profile =
        scene.resume && was_begun_untagged(file) ? std::vector<uint8_t>() : srgb_profile();
    std::vector<uint8_t> header =
        whole_jpeg({row.data(), scene.width, 1, quality_, scene_text, scene.dpi, profile});
    const size_t height = find_segment(header, kStartOfFrame) + kHeightInFrame;
    header[height] = static_cast<uint8_t>(scene.height >> 8);
    header[height + 1] = static_cast<uint8_t>(scene.height);
    header.resize(after_segment(header, find_segment(header, kStartOfScan)));
    file_.append(std::as_bytes(std::span(header)));
  }

  std::function<void()> encode(const Band& band) override {
    const std::vector<uint8_t> jpeg = band_as_jpeg(band, quality_);
    std::vector<uint8_t> scan;
    if (band.first_row > 0) scan = {kMarkerPrefix, JPEG_RST0};
    scan.insert(scan.end(), &jpeg[after_segment(jpeg, find_segment(jpeg, kStartOfScan))],
                &jpeg[jpeg.size() - 2]);
    // Restarts are numbered through the whole picture. Any other 0xFF is followed by 0.
    int32_t restart = std::max(band.first_row / kJpegBlockRows - 1, 0);
    for (size_t at = 1; at < scan.size(); ++at) {
      if (scan[at - 1] == kMarkerPrefix && scan[at] != 0)
        scan[at] = JPEG_RST0 + restart++ % kRestartMarkers;
    }
    return [this, scan = std::move(scan)] { file_.append(std::as_bytes(std::span(scan))); };
  }

  void finish() override {
    const std::array<uint8_t, 2> end = {kMarkerPrefix, JPEG_EOI};
    file_.append(std::as_bytes(std::span(end)));
  }

 private:
  AtomicFile& file_;
  int quality_;
};

class JpegInput {
 public:
  JpegInput() {
    decoder_.err = jpeg_std_error(&errors_);
    decoder_.client_data = this;
    errors_.error_exit = on_error;
    errors_.output_message = [](j_common_ptr) {};
  }
  ~JpegInput() { jpeg_destroy_decompress(&decoder_); }
  JpegInput(const JpegInput&) = delete;
  JpegInput& operator=(const JpegInput&) = delete;

  std::vector<std::string> read_comments(std::FILE* file) {
    if (!read_header(file))
      throw InputError(std::string("the JPEG is damaged: ") + failure_.data());
    // A comment goes on in the next segment only if it has filled this one, or all but a NUL.
    constexpr unsigned kFullSegment = 65532;
    std::vector<std::string> comments;
    bool goes_on = false;
    for (jpeg_saved_marker_ptr part = decoder_.marker_list; part != nullptr; part = part->next) {
      if (!goes_on) comments.emplace_back();
      comments.back().append(part->data, part->data + part->data_length);
      goes_on = part->data_length >= kFullSegment;
    }
    // Some writers end each segment as a C string.
    for (std::string& comment : comments) std::erase(comment, '\0');
    return comments;
  }

 private:
  [[noreturn]] static void on_error(j_common_ptr decoder) {
    auto& input = *static_cast<JpegInput*>(decoder->client_data);
    decoder->err->format_message(decoder, input.failure_.data());
    std::longjmp(input.on_failure_, 1);
  }

  // libjpeg reports errors by longjmp, so nothing here may need destroying.
  bool read_header(std::FILE* file) {
    constexpr unsigned kWholeSegment = 0xFFFF;
    if (setjmp(on_failure_) != 0) return false;
    jpeg_create_decompress(&decoder_);
    jpeg_stdio_src(&decoder_, file);
    jpeg_save_markers(&decoder_, JPEG_COM, kWholeSegment);
    jpeg_read_header(&decoder_, TRUE);
    return true;
  }

  jpeg_decompress_struct decoder_ = {};
  jpeg_error_mgr errors_ = {};
  std::jmp_buf on_failure_ = {};
  std::array<char, JMSG_LENGTH_MAX> failure_ = {};
};

std::vector<std::string> jpeg_comments(const std::filesystem::path& path) {
  const CFile file = open_c_file(path);
  if (!file) throw InputError("the JPEG cannot be opened");
  return JpegInput().read_comments(file.get());
}

}  // namespace

std::vector<uint8_t> band_as_jpeg(const Band& band, int quality) {
  std::vector<uint8_t> rgb = dithered_srgb(band, 8);
  return whole_jpeg({rgb.data(), band.width, band.rows, quality});
}

const ImageFormat kJpegFormat = {"a JPEG",          ".jpg .jpeg",        "\xFF\xD8\xFF",
                                 jpeg_comments,     sink_of<JpegWriter>, 8,
                                 JPEG_MAX_DIMENSION};

}  // namespace hadal::engine
