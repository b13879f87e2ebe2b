// The command's Control: stopped by Ctrl-C, and shown as a progress line when there is a terminal.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "hadal/render.hpp"

namespace hadal::cli {

// "250 ms", "12.3 s", "4 min 05 s" or "2 h 10 min".
std::string duration_text(double seconds);

// One at a time.
class Terminal {
 public:
  enum class Warnings { kShown, kHidden };
  enum class Progress { kShown, kHidden };

  explicit Terminal(Warnings warnings = Warnings::kShown, Progress progress = Progress::kShown);
  ~Terminal();

  static Control* control();

  // Prints a line on standard output without tangling it with the progress line.
  void print(const std::string& line);

 private:
  void show_progress(const std::stop_token& finished);
  void clear_line();

  std::mutex mutex_;
  bool line_shown_ = false;
  std::jthread painter_;
};

}  // namespace hadal::cli
