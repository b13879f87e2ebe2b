#include "engine/jobs/still/style_sheet.hpp"

#include "engine/bands/srgb.hpp"
#include "engine/formats/images/outputs.hpp"
#include "engine/formats/scenes/styles.hpp"
#include "engine/picture/lettering.hpp"
#include "engine/picture/look_fit.hpp"
#include "engine/plan/textures.hpp"
#include "engine/scene/look_options.hpp"
#include "engine/support/threads.hpp"

namespace hadal::engine {
namespace {

constexpr int32_t kSheetColumns = 3;
constexpr int32_t kSheetGap = 8;
constexpr int32_t kSheetDot = 2;
constexpr int32_t kSheetLabelHeight = kLetterHeight * kSheetDot + 2 * kSheetGap;
constexpr uint32_t kSheetGround = 0x101014;
constexpr uint32_t kSheetInk = 0xd8d8dc;
constexpr int32_t kSheetBatchPoints = 1 << 17;

using Panels = std::vector<std::vector<Rgb>>;

struct StyledView {
  const Style* style;
  ResolvedScene scene;
};

void shade_centres(Renderer& renderer, std::span<const Shader> shaders, Panels& panels) {
  const kernels::Extent extent = {renderer.scene()->width, renderer.scene()->height};
  HostProcessor host;
  SampleBuffer values(extent.items(), renderer.plan().demand.channels);
  renderer.compute_rows(0, extent.height, values.samples());
  for (size_t style = 0; style < shaders.size(); ++style)
    shaders[style].shade_pixels(host, {values.samples(), extent}, panels[style].data());
}

void shade_samples(Renderer& renderer, std::span<const Shader> shaders, Panels& panels,
                   const Reporter& reporter) {
  const ResolvedScene& scene = renderer.scene();
  const kernels::Extent picture = {scene->width, scene->height};
  const int32_t each = scene->samples;
  const int32_t batch = kSheetBatchPoints / each;
  const double outer_radius = scene->exponential_map ? scene.viewport().radius() : 0;
  HostProcessor host;
  std::vector<kernels::Point> points(kSheetBatchPoints);
  SampleBuffer values(kSheetBatchPoints, renderer.plan().demand.channels);
  std::vector<Rgb> colours(kSheetBatchPoints);
  for (int32_t done = 0; done < picture.items(); done += batch) {
    reporter.progress(Phase::kPixels, 1.0 * done / picture.items());
    const kernels::Extent extent = {std::min(batch, picture.items() - done)};
    const kernels::Targets targets = {nullptr, done};
    host.run(kernels::Jitter{extent, targets, 0, each, picture, 0, outer_radius, points.data()});
    renderer.compute({extent.width * each, points.data()}, values.samples());
    for (size_t style = 0; style < shaders.size(); ++style) {
      shaders[style].shade_points(host, values.samples(), extent.width * each, colours.data());
      host.run(kernels::Average{extent, targets, 0, each, colours.data(), panels[style].data()});
    }
  }
}

// The sheet's colour at a pixel.
Rgb sheet_colour(std::span<const StyledView> shown, const Panels& panels, const Scene& panel,
                 int32_t x, int32_t y) {
  static const Rgb ground = from_hex(kSheetGround);
  const int32_t across = panel.width + kSheetGap;
  const int32_t down = panel.height + kSheetLabelHeight;
  const size_t style = y / down * kSheetColumns + x / across;
  const int32_t column = x % across - kSheetGap;
  const int32_t row = y % down - kSheetLabelHeight;
  if (column < 0 || style >= panels.size()) return ground;
  if (row >= 0) return panels[style][row * panel.width + column];
  // A name lies nearer to its own panel than to the one above.
  const int32_t from_top = row + kSheetGap / 2 + kLetterHeight * kSheetDot;
  return from_top >= 0 &&
                 is_inked(shown[style].style->name, column / kSheetDot, from_top / kSheetDot)
             ? from_hex(kSheetInk)
             : ground;
}

Scene validated_panel(const Scene& scene) {
  Scene valid = validated_with_look(scene);
  if (int64_t{valid.width} * valid.height > kMostPanelPixels)
    refuse("size: a panel may have as many pixels as 1920x1080, and no more");
  return valid;
}

std::vector<StyledView> in_each_style(const ResolvedScene& view) {
  std::vector<StyledView> styled;
  for (const Style& style : styles()) {
    Scene own = *view;
    set_option(own, kStyleKey, style.name);
    ResolvedScene scene = view.reframed(own);
    if ((channels_read_by(scene) & ~channels_of_formula(own)).none())
      styled.push_back({&style, std::move(scene)});
  }
  return styled;
}

Panels panels_of(const ResolvedScene& view, std::span<const StyledView> styled,
                 Reporter& reporter) {
  const Scene& valid = *view;
  Demand demand = {.channels = {}, .workload = {.points_per_pixel = 1.0 * valid.samples}};
  for (const StyledView& own : styled) demand.channels |= channels_read_by(own.scene);
  Panels panels(styled.size(), std::vector<Rgb>(size_t{1} * valid.width * valid.height));
  with_threads(valid.threads, [&] {
    Renderer renderer(make_plan(view, demand, reporter), reporter);
    const std::vector<kernels::Sample<>> survey = look_survey_of(renderer, view);
    std::vector<Shader> shaders;
    shaders.reserve(styled.size());
    for (const StyledView& own : styled) shaders.push_back(fit_look(own.scene, survey, {}));
    valid.samples == 1 ? shade_centres(renderer, shaders, panels)
                       : shade_samples(renderer, shaders, panels, reporter);
  });
  return panels;
}

}  // namespace

Panels style_panels(const Scene& scene, Reporter& reporter) {
  const ResolvedScene view(validated_panel(scene), reporter);
  return panels_of(view, in_each_style(view), reporter);
}

size_t write_style_sheet(const Scene& scene, const std::vector<std::filesystem::path>& outputs,
                         Reporter& reporter) {
  Scene sheet = validated_panel(scene);
  const ResolvedScene view(sheet, reporter);
  const std::vector<StyledView> shown = in_each_style(view);
  const auto rows = static_cast<int32_t>(shown.size() + kSheetColumns - 1) / kSheetColumns;
  sheet.width = kSheetColumns * (scene.width + kSheetGap) + kSheetGap;
  sheet.height = rows * (scene.height + kSheetLabelHeight) + kSheetGap;
  sheet.channels = read_channels("RGB");
  Outputs files(outputs, sheet, AtomicFile::Partial::kFresh);
  const Panels panels = panels_of(view, shown, reporter);
  BandFlow flow = {sheet.width, sheet.height, kSheetBatchPoints};
  flow.colour_bits = 0;
  flow.draw = [&](const Band& band) {
    for (int32_t row = 0; row < band.rows; ++row) {
      for (int32_t column = 0; column < band.width; ++column)
        band.light[band.index(column, row)] =
            sheet_colour(shown, panels, scene, column, band.first_row + row);
    }
  };
  with_threads(sheet.threads, [&] { stream_bands(flow, files.open_sinks(sheet, ""), reporter); });
  reporter.throw_if_stopped();
  files.commit();
  return shown.size();
}

}  // namespace hadal::engine
