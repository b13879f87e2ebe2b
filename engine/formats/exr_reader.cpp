#include "engine/formats/exr_reader.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfStringAttribute.h>

#include "engine/formats/exr_layout.hpp"
#include "engine/formats/scene_file.hpp"

namespace hadal::engine {
namespace {

template <class Read>
auto as_input(Read read) {
  try {
    return read();
  } catch (const Iex::BaseExc& error) {
    throw InputError(std::string("the EXR is damaged: ") + error.what());
  }
}

}  // namespace

struct ExrReader::File {
  explicit File(const std::filesystem::path& path) : input(path.c_str()) {}

  [[nodiscard]] bool has(const char* channel) const {
    return input.header().channels().findChannel(channel) != nullptr;
  }
  [[nodiscard]] const Imath::Box2i& window() const { return input.header().dataWindow(); }

  Imf::InputFile input;
};

ExrReader::ExrReader(const std::filesystem::path& path)
    : file_(as_input([&] { return std::make_unique<File>(path); })) {}

ExrReader::~ExrReader() = default;

int32_t ExrReader::width() const { return file_->window().size().x + 1; }
int32_t ExrReader::height() const { return file_->window().size().y + 1; }

Channels ExrReader::channels() const {
  return {file_->has("N") || file_->has("N0"), file_->has("NF"), file_->has("T"), file_->has("DEX"),
          file_->has("DEY")};
}

std::string ExrReader::scene_text() const {
  const auto* scene = file_->input.header().findTypedAttribute<Imf::StringAttribute>(kSceneTag);
  return scene != nullptr ? scene->value() : "";
}

SampleBuffer ExrReader::read_row(int32_t row) {
  SampleBuffer buffer(width(), {true, true});
  std::vector<uint32_t> low(width());
  std::vector<uint32_t> high(width());
  const Imath::V2i origin = file_->window().min + Imath::V2i(0, row);
  Imf::FrameBuffer slices;
  const auto add = [&](const char* name, Imf::PixelType type, void* values) {
    slices.insert(name, Imf::Slice::Make(type, values, origin, width(), 1));
  };
  const bool two_words = file_->has("N1");
  add(two_words ? "N0" : "N", Imf::UINT, low.data());
  add("N1", Imf::UINT, high.data());
  add("NF", Imf::FLOAT, buffer.fraction.data());
  add("T", Imf::FLOAT, buffer.phase.data());
  add("DEX", Imf::FLOAT, buffer.distance_x.data());
  add("DEY", Imf::FLOAT, buffer.distance_y.data());
  as_input([&] {
    file_->input.setFrameBuffer(slices);
    file_->input.readPixels(origin.y);
  });

  const auto* stated_bias =
      file_->input.header().findTypedAttribute<Imf::IntAttribute>("IterationsBias");
  const int64_t bias = stated_bias != nullptr ? stated_bias->value() : kIterationsBias;
  for (size_t x = 0; x < low.size(); ++x) {
    const uint64_t biased = uint64_t{high[x]} << 32 | low[x];
    buffer.count[x] = biased == 0 ? kernels::kCountGlitched : static_cast<int64_t>(biased - bias);
    if (low[x] == kInteriorWord && (!two_words || high[x] == kInteriorWord))
      buffer.count[x] = kernels::kCountUnfinished;
  }
  return buffer;
}

}  // namespace hadal::engine
