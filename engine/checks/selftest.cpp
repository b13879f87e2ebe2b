#include "engine/checks/selftest.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "engine/checks/builtin_views.hpp"
#include "engine/checks/checked_frame.hpp"
#include "engine/formats/scene_file.hpp"
#include "engine/render/point_array.hpp"
#include "engine/render/stream.hpp"

namespace hadal::engine {
namespace {

// Between them: interior and a mirror axis, a shallow spiral, a minibrot past float's range and an
// embedded Julia set past double's; then a multibrot, a stretched fold, a hybrid and a polynomial.
constexpr std::array kExamples = {"whole-set",  "seahorse-valley", "island-e42", "star-e454",
                                  "kraken-e17", "knotwork-e29",    "frost-e16",  "garland-e18"};
// A Julia set at its critical point, and a slice of a volume.
constexpr std::array<std::array<const char*, 2>, 2> kOtherViews = {
    {{"a Julia set", "julia = '0,1'\nre = 0\nzoom = 1e30\niterations = 500"},
     {"a slice",
      "axes = 'c.im,z.re'\nre = 0\nim = 1\nstart = '1i'\nzoom = 1e50\niterations = 500"}}};
constexpr int64_t kSamplesPerView = 16;

std::vector<NamedScene> selftest_views() {
  std::vector<NamedScene> views;
  views.reserve(kExamples.size() + kOtherViews.size());
  for (const char* name : kExamples) views.push_back({name, builtin_view(name)});
  for (const auto& [name, text] : kOtherViews) views.push_back({name, parse_scene(text)});
  return views;
}

struct Subject {
  std::string name;
  Backend backend;
  std::vector<int> devices;
  std::optional<kernels::CpuTarget> cpu_target;
  // As large as keeps it quick. A GPU's takes several tiles, and no size is a multiple of a vector.
  int32_t width;
  int32_t height;
  // Where arrays lie; null for the host.
  std::shared_ptr<kernels::Device> memory = {};
};

std::vector<Subject> subjects_on(const Machine& machine) {
  std::vector<Subject> subjects;
  for (const auto& target : machine.cpu_targets)
    subjects.push_back({"cpu " + std::string(target.name), Backend::kCpu, {}, target, 37, 21});
  subjects.push_back(
      {"cuda-on-host", Backend::kCudaOnHost, {}, {}, 37, 21, kernels::host_device(1)});
  for (int gpu = 0; gpu < std::ssize(machine.gpus); ++gpu)
    subjects.push_back(
        {fmt::format("cuda {}", gpu), Backend::kCuda, {gpu}, {}, 1283, 721, machine.gpus[gpu]});
  if (machine.gpus.size() > 1) subjects.push_back({"cuda all", Backend::kCuda, {}, {}, 1283, 721});
  return subjects;
}

class Tester {
 public:
  explicit Tester(Control* control) : control_(control) {}

  SelftestRow test(const Subject& subject, Method method, Precision precision) {
    SelftestRow row = {subject.name, method, precision, 0, 0, 0, {}};
    for (const NamedScene& view : views_) {
      try {
        test_view(subject, view, row);
      } catch (const InputError&) {
        // Refused, as it should be where it cannot resolve the view.
      } catch (const kernels::DeviceError& error) {
        row.failure = error.what();
      }
    }
    if (row.method == Method::kSeries && row.precision == Precision::kDouble)
      test_array(subject, row);
    if (row.settled == 0 && row.failure.empty()) row.failure = "no pixel could be checked";
    return row;
  }

 private:
  void test_view(const Subject& subject, const NamedScene& view, SelftestRow& row) {
    Scene scene = view.scene;
    scene.width = subject.width;
    scene.height = subject.height;
    scene.backend = subject.backend;
    scene.devices = subject.devices;
    scene.method = row.method;
    scene.precision = row.precision;
    scene.cache = Cache::kOff;
    const Truth& truth =
        truths_.try_emplace({view.name, scene.width}, scene, kSamplesPerView, Reporter(control_))
            .first->second;
    Overrides overrides;
    overrides.cpu_target = subject.cpu_target;
    // With and without the derivative are different kernels.
    for (const bool extras : {true, false}) {
      scene.channels = {true, true, extras, extras, extras};
      const Verdict verdict = render_and_check(scene, truth, control_, overrides).verdict;
      row.settled += verdict.settled;
      row.worst_shift = std::max(row.worst_shift, verdict.worst_shift);
      if (!verdict.wrong.empty())
        row.failure = fmt::format("{} wrong pixels in {}", verdict.wrong.size(), view.name);
    }
    ++row.views;
  }

  // A deep view's pixels, as offsets that lie in the device's own memory.
  void test_array(const Subject& subject, SelftestRow& row) {
    // Its pixels are 1e-60 apart.
    Scene scene = parse_scene("re = 0\nim = 1\nzoom = 1e60\nsize = '4x4'\niterations = 500");
    const Truth& truth =
        truths_.try_emplace({"an array", 0}, scene, kSamplesPerView, Reporter(control_))
            .first->second;
    std::vector<kernels::Point> points;
    points.reserve(truth.pixels.size());
    for (const auto& [x, y] : truth.pixels) points.push_back(viewport_of(scene).point(x, y));
    std::vector<int64_t> counts(points.size());
    const auto count = [&](const void* from, void* to) {
      Overrides overrides;
      overrides.cpu_target = subject.cpu_target;
      count_escapes({from, false, points.size(), static_cast<int64_t*>(to), subject.memory}, scene,
                    Origin{"0", "1", "1e-60"}, control_, overrides);
    };
    if (subject.memory) {
      const size_t bytes = points.size() * sizeof(kernels::Point);
      const kernels::Memory from = subject.memory->allocate(bytes);
      const kernels::Memory to = subject.memory->allocate(bytes);
      const auto stream = subject.memory->open_stream();
      stream->upload(from.get(), points.data(), bytes);
      stream->wait();
      count(from.get(), to.get());
      stream->download(counts.data(), to.get(), counts.size() * sizeof(int64_t));
      stream->wait();
    } else {
      count(points.data(), counts.data());
    }
    if (!std::ranges::equal(counts, truth.values, {}, {},
                            [](const auto& value) { return value.sample.count; }))
      row.failure = "wrong counts in an array";
    ++row.views;
  }

  Control* control_;
  std::vector<NamedScene> views_ = selftest_views();
  std::map<std::pair<std::string, int32_t>, Truth> truths_;
};

}  // namespace

bool is_same_as_scalar(const kernels::CpuTarget& target, Method method, Precision precision) {
  return target.double_lanes > 1 &&
         (precision == Precision::kFloatPair ||
          (precision == Precision::kFloat && method == Method::kPerturbation));
}

void selftest(const Machine& machine, Control* control,
              const std::function<void(const SelftestRow&)>& report) {
  Tester tester(control);
  for (const Subject& subject : subjects_on(machine)) {
    for (const Method method : {Method::kDirect, Method::kPerturbation, Method::kSeries}) {
      for (const Precision precision :
           {Precision::kFloat, Precision::kFloatPair, Precision::kDouble}) {
        if (!subject.cpu_target || !is_same_as_scalar(*subject.cpu_target, method, precision))
          report(tester.test(subject, method, precision));
      }
    }
  }
}

}  // namespace hadal::engine
