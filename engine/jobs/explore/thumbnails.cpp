#include "engine/jobs/explore/thumbnails.hpp"

#include "engine/jobs/explore/live_view.hpp"
#include "engine/plan/textures.hpp"
#include "engine/support/threads.hpp"

namespace hadal::engine {

void draw_thumbnails(const Scene& scene, std::span<const Look> looks, ReferenceKeeper& keeper,
                     const std::function<void(size_t look, const Band& picture)>& show,
                     Control* control) {
  Reporter reporter(control);
  with_threads(scene.threads, [&] {
    const ResolvedScene view(scene, reporter);
    std::vector<ResolvedScene> coloured;
    ChannelSet channels = kAllChannels;
    for (const Look& look : looks) {
      Scene own = *view;
      own.look = look;
      channels |= channels_read_by(coloured.emplace_back(view.reframed(own)));
    }
    // A look that reads any other gets no picture.
    channels &= channels_of_formula(*view);
    const kernels::Extent extent = {view->width, view->height};
    const Canvas canvas = keeper.canvas_for(view, {0, 0}, reporter);
    Renderer renderer(
        make_plan(canvas.scene, {channels, extent.items(), {false, canvas.references}}, reporter),
        reporter);

    std::vector<kernels::Point> points;
    for (int32_t row = 0; row < extent.height; ++row) {
      for (int32_t column = 0; column < extent.width; ++column)
        points.push_back(view.viewport().point(column, row, canvas.offset));
    }
    SampleBuffer values(points.size(), channels);
    renderer.compute({extent.items(), points.data()}, values.samples());
    std::vector<kernels::Sample<>> survey;
    for (const auto& [column, row] : look_survey_pixels(extent.width, extent.height))
      survey.push_back(load(values.samples(), row * extent.width + column));

    HostProcessor host;
    std::vector<Rgb> light(points.size());
    for (size_t look = 0; look < looks.size(); ++look) {
      reporter.throw_if_stopped();
      if ((channels_read_by(coloured[look]) & ~channels).any()) continue;
      const Shader shader =
          fit_look(coloured[look], survey, [&] { return count_range_of(values.count); });
      shader.shade_pixels(host, {values.samples(), extent}, light.data());
      show(look, {0, extent.height, extent.width, values.samples(), light.data()});
    }
  });
}

}  // namespace hadal::engine
