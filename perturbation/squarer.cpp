#include "perturbation/squarer.hpp"

#include <algorithm>

#include "perturbation/limbs.hpp"

namespace hadal::perturbation {
namespace {

// A square this long takes two microseconds, which is about what passing it between cores costs.
constexpr mp_size_t kShortestShared = 96;

// Spins, but gives way now and then in case the other thread is waiting for this core.
void idle(int& spins) {
  constexpr int kSpinsPerYield = 1024;
  spins = (spins + 1) % kSpinsPerYield;
  if (spins == 0) std::this_thread::yield();
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

}  // namespace

void Squarer::square(const std::array<Task, kTasks>& tasks, mp_size_t size) {
  if (threads_ < 2 || size < kShortestShared) {
    for (const Task& task : tasks) square_high(task.square, task.value, size);
    return;
  }
  while (std::ssize(helpers_) < std::min(threads_, kTasks) - 1) {
    helpers_.emplace_back([this](const std::stop_token& done) {
      for (int spins = 0; !done.stop_requested();) {
        if (!work_on_one()) idle(spins);
      }
    });
  }
  tasks_ = tasks;
  size_ = size;
  finished_.store(0, std::memory_order_relaxed);
  unclaimed_.store(kTasks, std::memory_order_release);
  for (int spins = 0; finished_.load(std::memory_order_acquire) < kTasks;) {
    if (!work_on_one()) idle(spins);
  }
}

bool Squarer::work_on_one() {
  int left = unclaimed_.load(std::memory_order_relaxed);
  if (left == 0 || !unclaimed_.compare_exchange_strong(left, left - 1, std::memory_order_acquire))
    return false;
  square_high(tasks_[left - 1].square, tasks_[left - 1].value, size_);
  finished_.fetch_add(1, std::memory_order_release);
  return true;
}

}  // namespace hadal::perturbation
