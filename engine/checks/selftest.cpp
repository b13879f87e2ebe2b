#include "engine/checks/selftest.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "engine/checks/builtin_views.hpp"
#include "engine/checks/checked_frame.hpp"
#include "engine/render/stream.hpp"

namespace hadal::engine {
namespace {

// Between them: interior and a mirror axis, a shallow spiral, a minibrot past float's range, a
// Julia set past double's, and a Misiurewicz point far past it.
constexpr std::array kViews = {"whole-set", "seahorse-valley", "island-e42", "star-e454",
                               "dendrite-e5000"};
constexpr int64_t kSamplesPerView = 32;

struct Subject {
  std::string name;
  Backend backend;
  std::vector<int> devices;
  std::optional<kernels::CpuTarget> cpu_target;
  // As large as keeps it quick. A GPU's takes several tiles, and no size is a multiple of a vector.
  int32_t width;
  int32_t height;
};

std::vector<Subject> subjects_on(const Machine& machine) {
  std::vector<Subject> subjects;
  for (const auto& target : machine.cpu_targets)
    subjects.push_back({"cpu " + std::string(target.name), Backend::kCpu, {}, target, 37, 21});
  subjects.push_back({"cuda-on-host", Backend::kCudaOnHost, {}, {}, 37, 21});
  for (int gpu = 0; gpu < std::ssize(machine.gpus); ++gpu)
    subjects.push_back({fmt::format("cuda {}", gpu), Backend::kCuda, {gpu}, {}, 1283, 721});
  if (machine.gpus.size() > 1) subjects.push_back({"cuda all", Backend::kCuda, {}, {}, 1283, 721});
  return subjects;
}

class Tester {
 public:
  explicit Tester(Control* control) : control_(control) {}

  SelftestRow test(const Subject& subject, Method method, Precision precision) {
    SelftestRow row = {subject.name, method, precision, 0, 0, 0, {}};
    for (const char* view : kViews) {
      try {
        test_view(subject, view, row);
      } catch (const InputError&) {
        // Refused, as it should be where it cannot resolve the view.
      } catch (const kernels::DeviceError& error) {
        row.failure = error.what();
      }
    }
    if (row.settled == 0 && row.failure.empty()) row.failure = "no pixel could be checked";
    return row;
  }

 private:
  void test_view(const Subject& subject, const std::string& view, SelftestRow& row) {
    Scene scene = builtin_view(view);
    scene.width = subject.width;
    scene.height = subject.height;
    scene.backend = subject.backend;
    scene.devices = subject.devices;
    scene.method = row.method;
    scene.precision = row.precision;
    scene.cache = Cache::kOff;
    const Truth& truth =
        truths_.try_emplace({view, scene.width}, scene, kSamplesPerView, Reporter(control_))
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
        row.failure = fmt::format("{} wrong pixels in {}", verdict.wrong.size(), view);
    }
    ++row.views;
  }

  Control* control_;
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
