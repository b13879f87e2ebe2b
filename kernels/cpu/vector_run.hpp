// A picture kernel's run on SIMD lanes. shade/run.hpp is the model.
#pragma once

#include "kernels/cpu/batch.hpp"
#include "kernels/shade/run.hpp"

namespace hadal::kernels::HWY_NAMESPACE {

template <class Number>
struct VectorRun {
  static constexpr int kParts = 2;
  using Real = Batch<Number, kParts>;
  using Int = typename Real::Int;
  using Mask = typename Real::Mask;
  static constexpr int kLanes = Real::kLanes;
  static constexpr bool kInFloat = std::is_same_v<Number, float>;

  int32_t row;
  // Of the first lane.
  int32_t column;
  // The lanes that are not idle: one at least.
  int32_t count;

  template <class Lanes = Real, class ValueAt, class... Values>
  HADAL_FN Lanes each(ValueAt value_at, const Values&... values) const {
    if (count < 1) __builtin_unreachable();
    decltype(Lanes().lanes()) results;
    using Result = typename decltype(results)::value_type;
    for_lanes(
        [&](int lane, auto... own) {
          results[lane] = static_cast<Result>(value_at(column + lane, own...));
        },
        values.lanes()...);
    for (int lane = count; lane < kLanes; ++lane) results[lane] = results[0];
    return Lanes::load(results.data());
  }

  template <class Visit, class... Values>
  HADAL_FN void for_each(Visit visit, const Values&... values) const {
    for_lanes([&](int lane, auto... own) { visit(column + lane, own...); }, values.lanes()...);
  }

  HADAL_FN Real load(const float* values) const {
    if constexpr (kInFloat) {
      if (count == kLanes) return Real::load(values + column);
    }
    return each([&](int32_t own) { return values[own]; });
  }

  HADAL_FN Colour<Real> load(const Rgb* colours) const {
    if constexpr (kInFloat) {
      if (count == kLanes) {
        Colour<Real> colour;
        for_parts<kParts>([&](int k) {
          hn::LoadInterleaved3(Tag<float>(), colours[column + k * kPartLanes<float>].data(),
                               colour.r.part[k], colour.g.part[k], colour.b.part[k]);
        });
        return colour;
      }
    }
    return gather(colours, each<Int>([](int32_t own) { return own; }));
  }

  HADAL_FN void store(Rgb* colours, const Colour<Real>& colour) const {
    if constexpr (kInFloat) {
      if (count == kLanes) {
        return for_parts<kParts>([&](int k) {
          hn::StoreInterleaved3(colour.r.part[k], colour.g.part[k], colour.b.part[k], Tag<float>(),
                                colours[column + k * kPartLanes<float>].data());
        });
      }
    }
    for_each([&](int32_t own, auto... parts) { colours[own] = {static_cast<float>(parts)...}; },
             colour.r, colour.g, colour.b);
  }

  HADAL_FN static Colour<Real> gather(const Rgb* table, const Int& index) {
    const Int first_part = index + index + index;
    const auto part = [&](int k) {
      const float* parts = reinterpret_cast<const float*>(table) + k;
      if constexpr (kInFloat) {
        return each_part<Real>([&](auto at) { return hn::GatherIndex(Tag<float>(), parts, at); },
                               first_part);
      } else {
        return VectorRun{0, 0, kLanes}.each([&](int32_t /*lane*/, int32_t at) { return parts[at]; },
                                            first_part);
      }
    };
    return {part(0), part(1), part(2)};
  }

  HADAL_FN void pick(const Picked& picked, const Mask& where, const Int& item) const {
    if (!any(where)) return;
    std::array<int32_t, kLanes> items;
    int32_t found = 0;
    for_each(
        [&](int32_t /*column*/, int32_t own) {
          items[found] = own;
          found += own >= 0 ? 1 : 0;
        },
        select(where, item, Int(-1)));
    memcpy(picked.items + add_atomically(picked.count, found), items.data(),
           found * sizeof(int32_t));
  }

  HADAL_FN Pair<Int> load_pairs(const uint32_t* words) const {
    if (count == kLanes) {
      const auto* own = reinterpret_cast<const int32_t*>(words) + 2 * column;
      return split_pairs([&](int k, bool upper) {
        return hn::LoadU(Tag<int32_t>(), own + (2 * k + (upper ? 1 : 0)) * kPartLanes<int32_t>);
      });
    }
    return {each<Int>([&](int32_t own) { return words[2 * own]; }),
            each<Int>([&](int32_t own) { return words[2 * own + 1]; })};
  }

  // A gather instruction has many cache misses in flight at once.
  HADAL_FN Pair<Pair<Int>> gather_squares(const LinkedRow* rows, int32_t stride, const Int& top,
                                          const Int& left, const Int& next) const {
    const int32_t first = hn::GetLane(top.part[0]);
    const LinkedRow& near = rows[first];
    const Tag<int64_t> wide;
    const auto widened = [&](const Int& value, int k, bool upper) {
      const hn::Half<Tag<int32_t>> half;
      return hn::PromoteTo(
          wide, upper ? hn::UpperHalf(half, value.part[k]) : hn::LowerHalf(half, value.part[k]));
    };
    // Offsets are in bytes from the first lane's row.
    const auto pairs_at = [&](auto offsets_of) {
      return split_pairs([&](int k, bool upper) {
        const auto* base = reinterpret_cast<const int64_t*>(near.words);
        return hn::BitCast(Tag<int32_t>(), hn::GatherOffset(wide, base, offsets_of(k, upper)));
      });
    };
    if (any(top < Int(near.first_adjoining) || top >= Int(near.last_adjoining))) {
      const auto tops = top.lanes();
      const auto soon = (left + next).lanes();
      for (int lane = 0; lane < kLanes; ++lane) prefetch(rows[tops[lane]].words, soon[lane]);
      const auto pairs_from = [&](const LinkedRow* from) {
        return pairs_at([&](int k, bool upper) {
          static_assert(sizeof(LinkedRow) == 1 << 4 && offsetof(LinkedRow, words) == 0);
          const auto starts = hn::GatherOffset(wide, reinterpret_cast<const int64_t*>(from),
                                               hn::ShiftLeft<4>(widened(top, k, upper)));
          return hn::Add(hn::Sub(starts, hn::Set(wide, reinterpret_cast<intptr_t>(near.words))),
                         hn::ShiftLeft<2>(widened(left, k, upper)));
        });
      };
      return {pairs_from(rows), pairs_from(rows + 1)};
    }
    const Int index = (top - Int(first)) * Int(stride) + left;
    const auto soon = (index + next).lanes();
    for (int lane = 0; lane < kLanes; ++lane) prefetch(near.words, soon[lane]);
    const auto pairs_from = [&](const Int& words) {
      return pairs_at(
          [&](int k, bool upper) { return hn::ShiftLeft<2>(widened(words, k, upper)); });
    };
    return {pairs_from(index), pairs_from(index + Int(stride))};
  }

 private:
  HADAL_FN static void prefetch(const uint32_t* words, int32_t index) {
    // It may lie outside the array, where no pointer may be formed.
    const uintptr_t address = reinterpret_cast<uintptr_t>(words) + sizeof(uint32_t) * index;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
  }

  // `pairs_of(k, upper)` gives the pairs for one half of a part.
  template <class PairsOf>
  HADAL_FN static Pair<Int> split_pairs(PairsOf pairs_of) {
    Pair<Int> pair;
    for_parts<kParts>([&](int k) {
      const auto lower = pairs_of(k, false);
      const auto upper = pairs_of(k, true);
      pair.first.part[k] = hn::ConcatEven(Tag<int32_t>(), upper, lower);
      pair.second.part[k] = hn::ConcatOdd(Tag<int32_t>(), upper, lower);
    });
    return pair;
  }

  // The compiler can put a loop of a known length on vectors.
  template <class Visit, class... Arrays>
  HADAL_FN void for_lanes(Visit visit, const Arrays&... arrays) const {
    if (count == kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) visit(lane, narrowed(arrays[lane])...);
    } else {
      for (int lane = 0; lane < count; ++lane) visit(lane, narrowed(arrays[lane])...);
    }
  }

  // Beside doubles, whole numbers have 64-bit lanes.
  template <class T>
  HADAL_FN static auto narrowed(T value) {
    return static_cast<std::conditional_t<std::is_integral_v<T>, int32_t, T>>(value);
  }
};

}  // namespace hadal::kernels::HWY_NAMESPACE
