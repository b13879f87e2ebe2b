#include "engine/formats/png_reader.hpp"

#include <png.h>

#include <cstdio>
#include <memory>
#include <span>
#include <string_view>

#include "engine/formats/scene_file.hpp"
#include "hadal/scene.hpp"

namespace hadal::engine {
namespace {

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

  std::string read_scene(std::FILE* file) {
    if (!read_chunks(file)) throw InputError("the PNG is damaged: " + failure_);
    const char* text = scene();
    return text != nullptr ? text : "";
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

  [[nodiscard]] const char* scene() const {
    png_textp texts = nullptr;
    const size_t count = png_get_text(png_, info_, &texts, nullptr);
    for (const png_text& text : std::span(texts, count)) {
      if (std::string_view(text.key) == kSceneTag) return text.text;
    }
    return nullptr;
  }

  std::string failure_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

std::string png_scene_text(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw InputError("the PNG cannot be opened");
  return PngInput().read_scene(file.get());
}

}  // namespace hadal::engine
