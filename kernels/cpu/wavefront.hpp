// Schedules a kernel on SIMD lanes. Neighbouring pixels soon need different stages, so after every
// stage they are regrouped by the next one, and vectors stay full however the orbits part.
#pragma once

#include <atomic>
#include <utility>

#include "kernels/core/measure.hpp"
#include "kernels/cpu/pixel_stack.hpp"
#include "kernels/cpu/vector_lanes.hpp"

namespace hadal::kernels::HWY_NAMESPACE {

template <class Kernel>
class Wavefront {
  using Lanes = typename Kernel::Lanes;
  using Real = typename Lanes::Real;
  using Int = typename Lanes::Int;
  using Mask = typename Lanes::Mask;
  static constexpr int kWidth = Lanes::kWidth;
  static constexpr int kWorkingStages = Kernel::kStages - kFirstWorkingStage;
  using Working = std::make_integer_sequence<int, kWorkingStages>;
  // Enough that some stage always has a full packet, and few enough to stay in the L1 cache.
  static constexpr int kInFlight = 12 * kWidth;
  static_assert(kInFlight > (kWorkingStages + 2) * kWidth);

 public:
  Wavefront(const Kernel& kernel, const Pixels& pixels, const Samples& samples,
            const std::atomic<bool>& stop)
      : kernel_(kernel), pixels_(pixels), samples_(samples), stop_(stop) {}

  void run() {
    while ((started_ < pixels_.count || in_flight(Working()) > 0) && !stopped()) {
      start_pixels();
      // Partial packets run only when nothing else can.
      if (!serve_stages(kWidth, Working()) && started_ == pixels_.count) serve_stages(1, Working());
      while (escaped_.size() >= kWidth) report_escaped();
    }
    if (escaped_.size() > 0) report_escaped();
  }

 private:
  [[nodiscard]] bool stopped() const { return stop_.load(std::memory_order_relaxed); }

  template <int... kOffset>
  [[nodiscard]] int in_flight(std::integer_sequence<int, kOffset...> /*stages*/) const {
    return (waiting_[kOffset].size() + ...);
  }

  HADAL_FN static Int lane_numbers() {
    return make_parts<Int>([](int k) {
      using Whole = hwy::MakeSigned<typename Lanes::Number>;
      return hn::Iota(Tag<Whole>(), k * kPartLanes<Whole>);
    });
  }

  [[nodiscard]] HADAL_FN Complex<Real> points_from(int32_t first, int count) const {
    const Point head = pixels_.at(first);
    if (pixels_.list == nullptr && pixels_.at(first + count - 1).im == head.im) {
      return {Real(head.re) + Real(min_of(lane_numbers(), Int(count - 1))), Real(head.im)};
    }
    const auto point = [&](int lane) {
      return pixels_.at(first + kernels::min_of(lane, count - 1));
    };
    return {Real::from_lanes([&](int lane) { return point(lane).re; }),
            Real::from_lanes([&](int lane) { return point(lane).im; })};
  }

  HADAL_KERNEL void start_pixels() {
    while (started_ < pixels_.count &&
           in_flight(Working()) + escaped_.size() + kWidth <= kInFlight) {
      const int count = kernels::min_of(kWidth, pixels_.count - started_);
      Packet<Kernel> packet;
      packet.index = Int(started_) + lane_numbers();
      const Int stage = kernel_.start(packet.pixel, points_from(started_, count));
      route(packet, stage, count, Working());
      started_ += count;
    }
  }

  template <int... kOffset>
  bool serve_stages(int fewest, std::integer_sequence<int, kOffset...> /*stages*/) {
    bool served = false;
    ((served |= serve<kFirstWorkingStage + kOffset>(fewest)), ...);
    return served;
  }

  template <int kStage>
  HADAL_KERNEL bool serve(int fewest) {
    auto& stack = waiting_[kStage - kFirstWorkingStage];
    bool served = false;
    while (stack.size() >= fewest && !stopped()) {
      Packet<Kernel> packet;
      const int count = stack.template pop<kStage>(packet);
      Int stage;
      // A packet that is still of one mind need not leave the registers.
      do {
        stage = kernel_.template advance<kStage>(packet.pixel);
      } while (!any(!(stage == Int(kStage))) && !stopped());
      route(packet, stage, count, Working());
      served = true;
      fewest = kWidth;
    }
    return served;
  }

  template <int... kOffset>
  HADAL_FN void route(Packet<Kernel>& packet, Int stage, int count,
                      std::integer_sequence<int, kOffset...> /*stages*/) {
    if (count < kWidth) stage = select(lane_numbers() < Int(count), stage, Int(Kernel::kStages));
    (waiting_[kOffset].template push<kFirstWorkingStage + kOffset>(
         packet, stage == Int(kFirstWorkingStage + kOffset)),
     ...);
    escaped_.template push<kEscaped>(packet, stage == Int(kEscaped));
    if (!any(stage > Int(kEscaped) && stage < Int(kFirstWorkingStage))) return;
    const auto stages = stage.lanes();
    const auto indices = packet.index.lanes();
    for (int lane = 0; lane < count; ++lane) {
      if (stages[lane] == kEscaped || stages[lane] >= kFirstWorkingStage) continue;
      store(samples_, indices[lane], no_escape(static_cast<int>(stages[lane])));
    }
  }

  HADAL_KERNEL void report_escaped() {
    Packet<Kernel> packet;
    const int count = escaped_.template pop<kEscaped>(packet);
    const Samples samples = samples_;
    const int64_t limit = kernel_.job.view.limit;
    const auto sample = measure(kernel_, packet.pixel, samples.wants_phase());
    const auto indices = packet.index.lanes();
    const auto counts = sample.count.lanes();
    const auto fractions = sample.fraction.lanes();
    const auto phases = sample.phase.lanes();
    const auto xs = sample.distance.re.lanes();
    const auto ys = sample.distance.im.lanes();
    for (int lane = 0; lane < count; ++lane) {
      if (counts[lane] > limit) {
        store(samples, indices[lane], no_escape(kUnfinished));
      } else {
        store<typename Lanes::Number>(
            samples, indices[lane],
            {counts[lane], fractions[lane], phases[lane], {xs[lane], ys[lane]}});
      }
    }
  }

  std::array<PixelStack<Kernel, kInFlight>, kWorkingStages> waiting_;
  PixelStack<Kernel, kInFlight> escaped_;
  Kernel kernel_;
  Pixels pixels_;
  Samples samples_;
  const std::atomic<bool>& stop_;
  int32_t started_ = 0;
};

}  // namespace hadal::kernels::HWY_NAMESPACE
