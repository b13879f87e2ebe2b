#include "hadal/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "engine/colour/shader.hpp"
#include "engine/render/antialiaser.hpp"
#include "engine/render/journal.hpp"
#include "engine/render/look_survey.hpp"
#include "engine/render/outputs.hpp"
#include "engine/render/stopwatch.hpp"
#include "engine/render/stream.hpp"
#include "engine/scene/dynamics.hpp"
#include "engine/scene/look_options.hpp"
#include "engine/scene/options.hpp"

namespace hadal::engine {
namespace {

// Passes each band's counts to a function, one band at a time.
class CountSink final : public BandSink {
 public:
  explicit CountSink(std::function<void(std::span<const int64_t>)> take) : take_(std::move(take)) {}

  std::function<void()> encode(const Band& band) override {
    const std::lock_guard lock(mutex_);
    take_({band.samples.count, static_cast<size_t>(band.index(0, band.rows))});
    return [] {};
  }

  void finish() override {}

 private:
  std::function<void(std::span<const int64_t>)> take_;
  std::mutex mutex_;
};

Demand demand_of(const Outputs& outputs, const Scene& scene) {
  const Contents values = outputs.want_values() ? contents_of(scene.channels) : Contents();
  return {outputs.want_colours() ? Contents{values.phase || needs_phase(scene.look), true}
                                 : values};
}

std::vector<kernels::Sample<>> look_survey_of(Frame& frame) {
  std::vector<kernels::Point> points;
  for (const auto& [column, row] : look_survey_pixels(frame.scene().width, frame.scene().height))
    points.push_back(frame.viewport().point(column, row));
  SampleBuffer buffer(points.size(), frame.contents());
  frame.compute({static_cast<int32_t>(points.size()), points.data()}, buffer.samples());
  std::vector<kernels::Sample<>> samples;
  for (int64_t index = 0; index < std::ssize(points); ++index)
    samples.push_back(load(buffer.samples(), index));
  return samples;
}

std::unique_ptr<Shader> shader_for(Frame& frame, const Reporter& reporter) {
  const Scene& scene = frame.scene();
  reporter.progress(Phase::kSurvey, 0);
  const std::vector<kernels::Sample<>> survey = look_survey_of(frame);
  ViewFacts view = {survey, scene.width, scene.height, formula_of(scene).degree()};
  // No survey finds the highest count, so this takes a pass of its own.
  if (needs_count_range(scene.look)) {
    const std::unique_ptr<BandSink> sink = std::make_unique<CountSink>([&](const auto& counts) {
      for (const int64_t count : counts) view.counts.include(count);
    });
    BandFlow flow = flow_of(frame);
    flow.phase = Phase::kSurvey;
    stream_bands(flow, {&sink, 1}, reporter);
  }
  return make_shader(scene.look, view);
}

Stats draw_frame(Frame& frame, Outputs& outputs, Journal& journal, const Reporter& reporter,
                 const Stopwatch& stopwatch) {
  const Scene& scene = frame.scene();
  BandFlow flow = flow_of(frame);
  std::unique_ptr<Shader> shader;
  std::optional<Antialiaser> antialiaser;
  if (outputs.want_colours()) {
    shader = shader_for(frame, reporter);
    flow.margins = scene.samples > 1 ? scene.adaptive : shader->reads_neighbours();
    flow.painting_computes = scene.samples > 1;
    if (scene.samples > 1) antialiaser.emplace(frame, *shader, reporter);
    flow.paint = [&](const Band& band, std::span<Rgb> light) {
      antialiaser ? antialiaser->paint(band, light) : shader->paint(band, light);
    };
  }
  const bool uses_centres = !antialiaser || scene.adaptive || outputs.want_values();
  if (!uses_centres) flow.fill = nullptr;
  const double setup_seconds = stopwatch.seconds();
  const Stats surveyed = frame.stats();

  journal.begin(fmt::format("method = {}\nprecision = {}\niterations = {}",
                            name_of(frame.plan().method), name_of(frame.plan().precision),
                            scene.iterations.value()));
  auto sinks = outputs.open_sinks(scene, to_toml(scene));
  flow.first_row = journal.restore(sinks);
  flow.written = [&](int32_t rows) { journal.record(rows, sinks); };
  // The frame's own tally would count margins and samples as pixels.
  int64_t interior = 0;
  const bool counts_interior = uses_centres && (antialiaser || flow.margins);
  if (counts_interior) {
    sinks.push_back(std::make_unique<CountSink>([&](const auto& counts) {
      interior += std::ranges::count_if(counts, [](int64_t count) { return count < 0; });
    }));
  }
  const double pixel_seconds = stream_bands(flow, sinks, reporter);

  Stats stats = frame.stats();
  stats.pixel_seconds = pixel_seconds;
  stats.compute_seconds = setup_seconds + pixel_seconds;
  stats.glitched_pixels -= surveyed.glitched_pixels;
  stats.total_iterations -= surveyed.total_iterations;
  stats.resumed_rows = flow.first_row;
  stats.interior_pixels = counts_interior ? interior
                                          : (stats.interior_pixels - surveyed.interior_pixels) /
                                                (antialiaser ? scene.samples : 1);
  if (antialiaser) {
    stats.samples_per_pixel =
        (uses_centres ? 1 : 0) + static_cast<double>(antialiaser->samples_taken()) / scene.width /
                                     (scene.height - flow.first_row);
  }
  return stats;
}

}  // namespace
}  // namespace hadal::engine

hadal::Stats hadal::render(const Scene& scene, const std::vector<std::filesystem::path>& outputs,
                           Control* control) {
  using namespace engine;
  const Stopwatch stopwatch;
  const Scene valid = validated_with_look(scene);
  Outputs files(outputs, valid, AtomicFile::Partial::kResumable);
  Reporter reporter(control);
  Journal journal(files.files(), valid, reporter);
  Stats stats;
  try {
    with_threads(valid.threads, [&] {
      Frame frame(valid, demand_of(files, valid), reporter);
      stats = draw_frame(frame, files, journal, reporter, stopwatch);
    });
    reporter.throw_if_stopped();
    files.commit();
  } catch (...) {
    journal.report_kept();
    throw;
  }
  journal.discard();
  return stats;
}

hadal::Field hadal::iterate(const Scene& scene, Control* control) {
  return engine::iterate_field(engine::validated_with_look(scene), control);
}
