// The core's vocabulary (arithmetic/scalar.hpp) over several SIMD vectors at once. Each file that
// includes this is compiled for one instruction set, in a namespace of its own.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <type_traits>

#include "kernels/arithmetic/scalar.hpp"

namespace hadal::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A step of z^2 + c has a latency of about eight cycles and keeps the FMA units busy for two, so it
// takes four independent vectors to fill them.
constexpr int kParts = 4;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
constexpr int kPartLanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

// Applies `op` part by part. Constant indices let the compiler keep every part in a register.
template <class Result, class Op, class... Args>
HADAL_FN Result each_part(Op op, const Args&... args) {
  Result result;
  result.part[0] = op(args.part[0]...);
  result.part[1] = op(args.part[1]...);
  result.part[2] = op(args.part[2]...);
  result.part[3] = op(args.part[3]...);
  return result;
}

// Builds each part from its number.
template <class Result, class Make>
HADAL_FN Result make_parts(Make make) {
  Result result;
  result.part[0] = make(0);
  result.part[1] = make(1);
  result.part[2] = make(2);
  result.part[3] = make(3);
  return result;
}

#define HADAL_PARTWISE(Result, Op, ...) \
  each_part<Result>([](auto... parts) { return hn::Op(parts...); }, __VA_ARGS__)

// Integers and floats of one size share the floats' mask.
template <class Float>
struct BatchMask {
  std::array<hn::Mask<Tag<Float>>, kParts> part;

  BatchMask() = default;
  HADAL_FN explicit BatchMask(bool value) {
    part.fill(hn::FirstN(Tag<Float>(), value ? kPartLanes<Float> : 0));
  }

  using M = const BatchMask&;
  HADAL_FN friend BatchMask operator&&(M a, M b) { return HADAL_PARTWISE(BatchMask, And, a, b); }
  HADAL_FN friend BatchMask operator||(M a, M b) { return HADAL_PARTWISE(BatchMask, Or, a, b); }
  HADAL_FN friend BatchMask operator!(M a) { return HADAL_PARTWISE(BatchMask, Not, a); }

  HADAL_FN friend bool any(M a) {
    return !hn::AllFalse(Tag<Float>(),
                         hn::Or(hn::Or(a.part[0], a.part[1]), hn::Or(a.part[2], a.part[3])));
  }
};

template <class T>
struct Batch {
  using Float = hwy::MakeFloat<T>;
  using Mask = BatchMask<Float>;
  using Int = Batch<hwy::MakeSigned<T>>;
  using B = const Batch&;
  static constexpr int kLanes = kParts * kPartLanes<T>;
  static constexpr bool kIsFloat = std::is_floating_point_v<T>;

  std::array<hn::Vec<Tag<T>>, kParts> part;

  Batch() = default;

  template <Arithmetic Value>
  HADAL_FN explicit Batch(Value value) {
    *this = make_parts<Batch>([&](int) { return hn::Set(Tag<T>(), static_cast<T>(value)); });
  }

  template <std::integral From>
  HADAL_FN explicit Batch(const Batch<From>& whole) {
    *this = each_part<Batch>([](auto x) { return hn::ConvertTo(Tag<T>(), x); }, whole);
  }

  HADAL_FN static Batch load(const T* from) {
    return make_parts<Batch>([&](int k) { return hn::LoadU(Tag<T>(), from + k * kPartLanes<T>); });
  }

  template <class LaneValue>
  HADAL_FN static Batch from_lanes(LaneValue lane_value) {
    if constexpr (sizeof(T) == sizeof(double)) {
      return make_parts<Batch>(
          [&](int k) { return assemble(Tag<T>(), lane_value, k * kPartLanes<T>); });
    } else {
      // With twice the lanes, assembling them gains little and takes minutes to compile.
      std::array<T, kLanes> values;
      for (int lane = 0; lane < kLanes; ++lane) values[lane] = static_cast<T>(lane_value(lane));
      return load(values.data());
    }
  }

  [[nodiscard]] HADAL_FN std::array<T, kLanes> lanes() const {
    std::array<T, kLanes> values;
    hn::StoreU(part[0], Tag<T>(), &values[0 * kPartLanes<T>]);
    hn::StoreU(part[1], Tag<T>(), &values[1 * kPartLanes<T>]);
    hn::StoreU(part[2], Tag<T>(), &values[2 * kPartLanes<T>]);
    hn::StoreU(part[3], Tag<T>(), &values[3 * kPartLanes<T>]);
    return values;
  }

  HADAL_FN friend Batch operator-(B a) { return HADAL_PARTWISE(Batch, Neg, a); }
  HADAL_FN friend Batch operator+(B a, B b) { return HADAL_PARTWISE(Batch, Add, a, b); }
  HADAL_FN friend Batch operator-(B a, B b) { return HADAL_PARTWISE(Batch, Sub, a, b); }
  HADAL_FN friend Batch operator*(B a, B b) { return HADAL_PARTWISE(Batch, Mul, a, b); }
  HADAL_FN friend Batch operator/(B a, B b) { return HADAL_PARTWISE(Batch, Div, a, b); }
  HADAL_FN friend Batch operator&(B a, B b) { return HADAL_PARTWISE(Batch, And, a, b); }
  HADAL_FN friend Batch operator^(B a, B b) { return HADAL_PARTWISE(Batch, Xor, a, b); }
  HADAL_FN friend Batch min_of(B a, B b) { return HADAL_PARTWISE(Batch, Min, a, b); }
  HADAL_FN friend Batch max_of(B a, B b) { return HADAL_PARTWISE(Batch, Max, a, b); }
  HADAL_FN friend Batch magnitude(B a) { return HADAL_PARTWISE(Batch, Abs, a); }
  HADAL_FN friend Batch square_root(B a) { return HADAL_PARTWISE(Batch, Sqrt, a); }
  HADAL_FN friend Batch mul_add(B a, B b, B c) { return HADAL_PARTWISE(Batch, MulAdd, a, b, c); }
  HADAL_FN friend Batch neg_mul_add(B a, B b, B c) {
    return HADAL_PARTWISE(Batch, NegMulAdd, a, b, c);
  }
  HADAL_FN friend Batch leading(B a) { return a; }

  HADAL_FN friend Mask operator==(B a, B b) {
    return compare([](auto x, auto y) { return hn::Eq(x, y); }, a, b);
  }
  HADAL_FN friend Mask operator<(B a, B b) {
    return compare([](auto x, auto y) { return hn::Lt(x, y); }, a, b);
  }
  HADAL_FN friend Mask operator>(B a, B b) { return b < a; }
  HADAL_FN friend Mask operator>=(B a, B b) { return b <= a; }
  HADAL_FN friend Mask operator<=(B a, B b) {
    if constexpr (kIsFloat) {
      return HADAL_PARTWISE(Mask, Le, a, b);
    } else {
      return !(b < a);
    }
  }

  HADAL_FN friend Batch select(const Mask& mask, B yes, B no) {
    return each_part<Batch>(
        [](auto m, auto y, auto n) { return hn::IfThenElse(hn::RebindMask(Tag<T>(), m), y, n); },
        mask, yes, no);
  }

 private:
  // In registers: a vector loaded from lanes just stored would wait for the stores to retire.
  template <class PieceTag, class LaneValue>
  HADAL_FN static hn::Vec<PieceTag> assemble(PieceTag tag, LaneValue lane_value, int first) {
    constexpr int kPieceLanes = static_cast<int>(hn::MaxLanes(PieceTag()));
    if constexpr (kPieceLanes == 1) {
      return hn::Set(tag, static_cast<T>(lane_value(first)));
    } else {
      const hn::Half<PieceTag> half;
      return hn::Combine(tag, assemble(half, lane_value, first + kPieceLanes / 2),
                         assemble(half, lane_value, first));
    }
  }

  template <class Op>
  HADAL_FN static Mask compare(Op op, B a, B b) {
    return each_part<Mask>([&](auto x, auto y) { return hn::RebindMask(Tag<Float>(), op(x, y)); },
                           a, b);
  }
};

#undef HADAL_PARTWISE

template <std::floating_point T>
HADAL_FN typename Batch<T>::Int exponent_of(const Batch<T>& x) {
  using Int = typename Batch<T>::Int;
  const auto biased = [](auto part) {
    const auto bits = hn::BitCast(Tag<hwy::MakeUnsigned<T>>(), part);
    return hn::BitCast(Tag<hwy::MakeSigned<T>>(),
                       hn::ShiftRight<NumberTraits<T>::kDigits - 1>(bits));
  };
  return each_part<Int>(biased, x) - Int(NumberTraits<T>::kBias);
}

template <std::floating_point T>
HADAL_FN Batch<T> shifted(const Batch<T>& x, const typename Batch<T>::Int& by) {
  constexpr int kBias = NumberTraits<T>::kBias;
  // Exponents fit 32 bits, whose minimum and maximum are single instructions on every target. What
  // they leave in the upper half of a 64-bit lane is shifted out.
  const auto factor = [](auto exponent) {
    const Tag<int32_t> narrow;
    const auto biased = hn::Add(hn::BitCast(narrow, exponent), hn::Set(narrow, kBias));
    const auto bounded = hn::Min(hn::Max(biased, hn::Zero(narrow)), hn::Set(narrow, 2 * kBias));
    const auto bits = hn::BitCast(Tag<hwy::MakeSigned<T>>(), bounded);
    return hn::BitCast(Tag<T>(), hn::ShiftLeft<NumberTraits<T>::kDigits - 1>(bits));
  };
  return x * each_part<Batch<T>>(factor, by);
}

}  // namespace hadal::kernels::HWY_NAMESPACE
