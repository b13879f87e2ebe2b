// Computes a step's three squares on up to three threads. A step takes microseconds, far less than
// waking a thread does, so the helpers spin for as long as the squarer lives.
#pragma once

#include <gmp.h>

#include <array>
#include <atomic>
#include <thread>
#include <vector>

namespace hadal::perturbation {

class Squarer {
 public:
  struct Task {
    mp_limb_t* square;
    const mp_limb_t* value;
  };
  static constexpr int kTasks = 3;

  // No thread starts until a square is long enough to share.
  explicit Squarer(int threads) : threads_(threads) {}

  // As square_high. The results do not depend on the number of threads.
  void square(const std::array<Task, kTasks>& tasks, mp_size_t size);

 private:
  bool work_on_one();

  int threads_;
  std::array<Task, kTasks> tasks_ = {};
  mp_size_t size_ = 0;
  // The caller takes whatever no helper has, so a helper that has lost its core delays nothing.
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> finished_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace hadal::perturbation
