#include "hadal/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <list>

#include "engine/colour/colouring.hpp"
#include "engine/formats/exr_writer.hpp"
#include "engine/formats/png_writer.hpp"
#include "engine/render/stopwatch.hpp"
#include "engine/render/stream.hpp"
#include "engine/scene/limits.hpp"

namespace hadal::engine {
namespace {

class PictureSink final : public BandSink {
 public:
  PictureSink(AtomicFile& file, Frame& frame)
      : colouring_(frame.survey().samples(), frame.scene().height),
        writer_(file, frame.scene().width, frame.scene().height, to_toml(frame.scene())) {}

  std::function<void()> encode(const Band& band) override {
    return [this, strip = compress_png_strip(colouring_.paint(band), band.width)] {
      writer_.append(strip);
    };
  }

  void finish() override { writer_.finish(); }

 private:
  Colouring colouring_;
  PngWriter writer_;
};

bool is_picture(const std::filesystem::path& path) {
  const std::string extension = boost::to_lower_copy(path.extension().string());
  if (extension != ".png" && extension != ".exr")
    throw InputError(
        fmt::format("cannot write {}: the name must end in .png or .exr", path.string()));
  return extension == ".png";
}

struct Output {
  explicit Output(const std::filesystem::path& path) : picture(is_picture(path)), file(path) {}

  bool picture;
  AtomicFile file;
};

std::list<Output> open_outputs(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) throw InputError("no output is named");
  std::list<Output> outputs;
  for (const auto& path : paths) {
    const auto& destination = outputs.emplace_back(path).file.destination();
    if (std::ranges::count(outputs, destination,
                           [](const Output& output) { return output.file.destination(); }) > 1) {
      throw InputError(fmt::format("{} is named as an output twice", path.string()));
    }
  }
  return outputs;
}

Demand demand_of(const std::list<Output>& outputs, const Channels& channels) {
  Demand demand;
  if (!std::ranges::all_of(outputs, &Output::picture)) demand.contents = contents_of(channels);
  demand.colours = std::ranges::any_of(outputs, &Output::picture);
  demand.contents.distance = demand.contents.distance || demand.colours;
  return demand;
}

}  // namespace
}  // namespace hadal::engine

hadal::Stats hadal::render(const Scene& scene, const std::vector<std::filesystem::path>& outputs,
                           Control* control) {
  using namespace engine;
  const Stopwatch stopwatch;
  const Scene valid = validated(scene);
  std::list<Output> files = open_outputs(outputs);
  Reporter reporter(control);
  Stats stats;
  with_threads(valid.threads, [&] {
    Frame frame(valid, demand_of(files, valid.channels), reporter);
    const double setup_seconds = stopwatch.seconds();
    std::vector<std::unique_ptr<BandSink>> sinks;
    for (Output& output : files) {
      sinks.push_back(output.picture ? std::make_unique<PictureSink>(output.file, frame)
                                     : exr_writer(output.file, frame.scene()));
    }
    stats = stream_frame(frame, sinks, reporter, setup_seconds);
  });
  reporter.throw_if_stopped();
  for (Output& output : files) output.file.commit();
  return stats;
}

hadal::Field hadal::iterate(const Scene& scene, Control* control) {
  return engine::iterate_field(engine::validated(scene), control);
}
