// The engine's side of a Control.
#pragma once

#include <string>
#include <vector>

#include "hadal/render.hpp"

namespace hadal::engine {

class Reporter {
 public:
  explicit Reporter(Control* control) : control_(control != nullptr ? *control : unwatched_) {}

  [[nodiscard]] const std::atomic<bool>& stop() const { return control_.stop; }

  void throw_if_stopped() const {
    if (control_.stop) throw Cancelled();
  }

  void progress(Phase phase, double share) const {
    control_.progress = share;
    control_.phase = phase;
  }

  void warn(const std::string& warning) {
    warnings_.push_back(warning);
    if (control_.on_warning) control_.on_warning(warning);
  }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  Control unwatched_;
  Control& control_;
  std::vector<std::string> warnings_;
};

}  // namespace hadal::engine
