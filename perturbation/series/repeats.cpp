#include "perturbation/series/repeats.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "perturbation/number/wide_math.hpp"

namespace hadal::perturbation {
namespace {

// Measured, in terms of a series. A jump looks up each lane's own rung, and regroups the lanes. A
// run regroups them too, and then takes all its jumps, whether or not a lane still follows.
constexpr int kJumpCost = 40;
constexpr int kRegroupingCost = 14;
constexpr int kRepeatCost = 2;
// The stage must save this share of the cost of all moves, to pay for the test of who enters it.
constexpr double kLeastRepeatSaving = 0.04;
// The rungs of the few commonest jumps are all that could.
constexpr int kCandidateRungs = 4;
// Of a double's range, these leave room for a derivative, and for a landing's norm.
constexpr int64_t kMostRepeatPowerBits = 800;
constexpr int32_t kMostRepeatLevels = 440;
// A whole run then cannot overflow a count that has reached the highest limit.
constexpr int64_t kLongestRepeat = int64_t{1} << 58;

// The levels from `first` up to `end`.
struct LevelRange {
  int32_t first;
  int32_t end;

  [[nodiscard]] bool holds(int32_t level) const { return level >= first && level < end; }
};

// The copies of a rung differ in scale, and in which terms are negligible. The shallowest has every
// power of w that is needed, and the deepest has the tilt.
std::optional<kernels::Repeat> repeat_over(const kernels::Ladder<double>& ladder,
                                           LevelRange levels) {
  const auto rung_at = [&](int32_t level) -> const kernels::Rung<double>& {
    return ladder.rungs[ladder.rung_of_level[level]];
  };
  const kernels::Rung<double>& shallow = rung_at(levels.first);
  const kernels::Rung<double>& deep = rung_at(levels.end - 1);
  for (const kernels::Rung<double>* copy = &shallow; copy <= &deep; ++copy) {
    if (copy->length != deep.length || kernels::shape_degree(copy->shape, 2) > 0) return {};
  }
  const int degree = kernels::shape_degree(shallow.shape, 0);
  const int64_t unit = int64_t{ladder.power} * deep.exponent;
  const int64_t bits = std::max(std::abs(unit + levels.first), std::abs(unit + levels.end));
  if (degree > kernels::kMostRepeatDegree || deep.length > kLongestRepeat ||
      bits * std::max(degree, 1) > kMostRepeatPowerBits ||
      levels.end - levels.first > kMostRepeatLevels)
    return {};

  kernels::Repeat repeat = {deep.length, deep.exponent, degree, 0, 0, 0, 0, {}, {}};
  // The last level but one serves all deeper ones too, until w is lost beside the offset.
  const bool is_deepest = levels.end == ladder.rung_of_level.size - 1;
  const int32_t end = levels.end + (is_deepest ? std::numeric_limits<double>::digits : 0);
  repeat.first_binade = static_cast<int32_t>(std::ceil(-2.0 * end / ladder.power));
  repeat.end_binade = static_cast<int32_t>(std::floor(-2.0 * levels.first / ladder.power));
  repeat.tilt = shifted(deep.tilt, static_cast<int32_t>(-unit - deep.level));
  repeat.terms[0] = deep.terms[0];
  for (int i = 1; i <= degree; ++i) {
    const int64_t shift = i * (unit + shallow.level) + shallow.exponent - deep.exponent;
    repeat.terms[i] = shifted(shallow.terms[i], static_cast<int32_t>(shift));
  }
  // A landing that the glitch test would flag must end its run.
  const double cancelled = norm(repeat.terms[0]) * kernels::kCancelledNorm<double>;
  repeat.least_norm = std::max(cancelled, std::ldexp(1.0, repeat.first_binade - 2 * deep.exponent));
  repeat.end_norm = std::ldexp(1.0, repeat.end_binade - 2 * deep.exponent);
  return repeat;
}

int64_t repeat_saving(const std::vector<int32_t>& moves, LevelRange levels, int degree) {
  int64_t saving = 0;
  int run = 0;
  for (const int32_t level : moves) {
    run = levels.holds(level) ? run % kernels::kRepeatsPerRun + 1 : 0;
    if (run > 0) saving += kJumpCost;
    if (run == 1) saving -= kRegroupingCost + kernels::kRepeatsPerRun * (kRepeatCost + degree);
  }
  return saving;
}

// For each of the commonest rungs, the ranges that begin at one of its copies and end with the last
// that is in use.
std::vector<LevelRange> candidate_ranges(const kernels::Ladder<double>& ladder,
                                         const std::vector<int32_t>& moves) {
  struct Use {
    int64_t jumps = 0;
    std::map<int32_t, LevelRange> copies;
  };
  std::map<int64_t, Use> use_of_length;
  const int32_t* const rung_of = ladder.rung_of_level.rows;
  for (const int32_t level : moves) {
    // The last level is for a Julia set's first jump.
    if (level < 0 || level == ladder.rung_of_level.size - 1) continue;
    Use& use = use_of_length[ladder.rungs[rung_of[level]].length];
    ++use.jumps;
    if (use.copies.contains(rung_of[level])) continue;
    const auto [first, end] =
        std::equal_range(rung_of, rung_of + ladder.rung_of_level.size - 1, rung_of[level]);
    use.copies[rung_of[level]] = {static_cast<int32_t>(first - rung_of),
                                  static_cast<int32_t>(end - rung_of)};
  }
  std::vector<const Use*> uses;
  uses.reserve(use_of_length.size());
  for (const auto& [length, use] : use_of_length) uses.push_back(&use);
  std::ranges::stable_sort(uses, std::greater(), &Use::jumps);

  std::vector<LevelRange> ranges;
  for (const Use* use : std::span(uses).first(std::min<size_t>(uses.size(), kCandidateRungs))) {
    for (const auto& [rung, levels] : use->copies)
      ranges.push_back({levels.first, use->copies.rbegin()->second.end});
  }
  return ranges;
}

}  // namespace

std::vector<kernels::Repeat> choose_repeats(const kernels::Ladder<double>& ladder,
                                            std::vector<int32_t> moves) {
  const std::vector<LevelRange> candidates = candidate_ranges(ladder, moves);
  std::vector<kernels::Repeat> repeats;
  while (repeats.size() < kernels::kMostRepeats) {
    std::optional<kernels::Repeat> best;
    LevelRange best_levels = {};
    auto most =
        static_cast<int64_t>(kLeastRepeatSaving * kJumpCost * static_cast<double>(moves.size()));
    for (const LevelRange& levels : candidates) {
      const std::optional<kernels::Repeat> repeat = repeat_over(ladder, levels);
      const int64_t saving = repeat ? repeat_saving(moves, levels, repeat->degree) : 0;
      if (saving > most) std::tie(most, best, best_levels) = std::tie(saving, repeat, levels);
    }
    if (!best) break;
    repeats.push_back(*best);
    std::ranges::replace_if(
        moves, [&](int32_t level) { return best_levels.holds(level); }, -1);
  }
  return repeats;
}

}  // namespace hadal::perturbation
