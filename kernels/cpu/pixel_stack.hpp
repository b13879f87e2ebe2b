// Pixels waiting for one stage, stored field by field so that they load straight into vectors.
#pragma once

#include <array>
#include <cstring>

#include "kernels/arithmetic/wide.hpp"
#include "kernels/cpu/batch.hpp"
#include "kernels/cpu/split_count.hpp"

namespace hadal::kernels::HWY_NAMESPACE {

// Calls `visit` on each batch within a pixel's fields, with its running number.
template <class Visit>
struct BatchVisitor {
  Visit visit;
  int number = 0;

  template <class T>
  HADAL_FN void operator()(Batch<T>& batch) {
    visit(batch, number++);
  }

  HADAL_FN void operator()(SplitCount& count) { (*this)(count.low), (*this)(count.high); }

  template <class Real>
  HADAL_FN void operator()(Complex<Real>& z) {
    (*this)(z.re), (*this)(z.im);
  }

  template <class Value, class Int>
  HADAL_FN void operator()(Wide<Value, Int>& x) {
    (*this)(x.mantissa), (*this)(x.exponent);
  }
};

// Moves the chosen lanes of a vector to its front, in order.
template <class Number>
class Packer {
 public:
  using Vector = hn::Vec<Tag<Number>>;

#if HWY_TARGET <= HWY_AVX3
  HADAL_FN explicit Packer(hn::Mask<Tag<Number>> chosen) : chosen_(chosen) {}
  HADAL_FN Vector operator()(Vector vector) const { return hn::Compress(vector, chosen_); }

 private:
  hn::Mask<Tag<Number>> chosen_;
#else
  // Without an instruction for it, one looked-up permutation serves all of a pixel's fields.
  HADAL_FN explicit Packer(hn::Mask<Tag<Number>> chosen) : order_(order_of(chosen)) {}
  HADAL_FN Vector operator()(Vector vector) const {
    return hn::BitCast(Tag<Number>(),
                       hn::TableLookupLanes(hn::BitCast(Tag<int32_t>(), vector), order_));
  }

 private:
  static constexpr int kLanes = kPartLanes<Number>;
  static constexpr int kWordsPerLane = sizeof(Number) / sizeof(int32_t);
  static constexpr auto kOrders = [] {
    std::array<std::array<int32_t, kPartLanes<int32_t>>, 1 << kLanes> orders = {};
    for (int bits = 0; bits < 1 << kLanes; ++bits) {
      int placed = 0;
      for (int word = 0; word < kPartLanes<int32_t>; ++word) {
        if ((bits >> (word / kWordsPerLane) & 1) != 0) orders[bits][placed++] = word;
      }
    }
    return orders;
  }();

  HADAL_FN static auto order_of(hn::Mask<Tag<Number>> chosen) {
    std::array<uint8_t, 8> bits = {};
    hn::StoreMaskBits(Tag<Number>(), chosen, bits.data());
    return hn::SetTableIndices(Tag<int32_t>(), kOrders[bits[0]].data());
  }

  decltype(hn::SetTableIndices(Tag<int32_t>(), kOrders[0].data())) order_;
#endif
};

// A vector of pixels, and where their values go.
template <class Kernel>
struct Packet {
  typename Kernel::Pixel pixel;
  typename Kernel::Lanes::Int index;

  template <class Visit>
  HADAL_FN void for_each_batch(int stage, Visit visit) {
    BatchVisitor<Visit> visitor = {visit};
    visitor(index);
    pixel.for_each_field(stage, visitor);
  }
};

template <class Kernel, int kCapacity>
class PixelStack {
  using Lanes = typename Kernel::Lanes;
  using Number = typename Lanes::Number;
  static constexpr int kWidth = Lanes::kWidth;
  static constexpr int kFields = sizeof(Packet<Kernel>) / sizeof(typename Lanes::Real);

 public:
  [[nodiscard]] int size() const { return size_; }

  template <int kStage>
  HADAL_FN void push(Packet<Kernel>& packet, const typename Lanes::Mask& chosen) {
    if (!any(chosen)) return;
    if (any(!chosen)) return push_parts<kStage>(packet, chosen, std::make_index_sequence<kParts>());
    push_whole<kStage>(packet, std::make_index_sequence<kParts>());
  }

  // Takes a whole packet from the top. If there are too few pixels, copies of one fill it, so that
  // idle lanes hold a valid state. Returns how many are real.
  template <int kStage>
  HADAL_FN int pop(Packet<Kernel>& packet) {
    const int taken = kernels::min_of(size_, kWidth);
    if (taken < kWidth) pad();
    size_ -= taken;
    const int first = size_;
    packet.for_each_batch(kStage, [&]<class T>(Batch<T>& batch, int field) {
      const auto stored = Batch<Number>::load(&fields_[field][first]);
      batch = each_part<Batch<T>>([](auto part) { return hn::BitCast(Tag<T>(), part); }, stored);
    });
    return taken;
  }

 private:
  template <int kStage, size_t... kPart>
  HADAL_FN void push_whole(Packet<Kernel>& packet, std::index_sequence<kPart...> /*parts*/) {
    const int first = size_;
    (store<kStage, kPart>(packet, first + kPart * kPartLanes<Number>,
                          [](auto part) { return part; }),
     ...);
    size_ = first + kWidth;
  }

  template <int kStage, size_t... kPart>
  HADAL_FN void push_parts(Packet<Kernel>& packet, const typename Lanes::Mask& chosen,
                           std::index_sequence<kPart...> /*parts*/) {
    int top = size_;
    ((store<kStage, kPart>(packet, top, Packer<Number>(chosen.part[kPart])),
      top += static_cast<int>(hn::CountTrue(Tag<Number>(), chosen.part[kPart]))),
     ...);
    size_ = top;
  }

  template <int kStage, size_t kPart, class Arrange>
  HADAL_FN void store(Packet<Kernel>& packet, int at, Arrange arrange) {
    packet.for_each_batch(kStage, [&](const auto& batch, int field) {
      hn::StoreU(arrange(hn::BitCast(Tag<Number>(), batch.part[kPart])), Tag<Number>(),
                 &fields_[field][at]);
    });
  }

  void pad() {
    for (auto& field : fields_) {
      for (int lane = size_; lane < kWidth; ++lane)
        memcpy(&field[lane], field.data(), sizeof(Number));
    }
  }

  // A push writes whole vectors, so it may run one packet past the last pixel.
  alignas(64) std::array<std::array<Number, kCapacity + kWidth>, kFields> fields_;
  int size_ = 0;
};

}  // namespace hadal::kernels::HWY_NAMESPACE
