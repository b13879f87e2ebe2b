#include "tools/explorer/reply.hpp"

#include <future>
#include <memory>

namespace hadal::explorer {

void Reply::send(const Json& message, std::string_view bytes) {
  // An error may quote a file that is not UTF-8.
  const std::string text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string whole;
  for (const size_t length : {text.size(), bytes.size()}) {
    for (const int shift : {0, 8, 16, 24}) whole += static_cast<char>(length >> shift);
  }
  whole.append(text).append(bytes);
  const std::lock_guard lock(mutex_);
  if (!write_(whole)) control.stop = true;
}

void Reply::follow(const std::function<Json()>& work, const std::atomic<bool>& shutdown) {
  control.on_warning = [this](const std::string& warning) { send({{"warning", warning}}); };
  std::future<Json> result = std::async(std::launch::async, work);
  while (result.wait_for(kHeartbeat) != std::future_status::ready) {
    if (shutdown) control.stop = true;
    send({{"phase", control.phase.load()}, {"progress", control.progress.load()}});
  }
  try {
    send({{"done", result.get()}});
  } catch (const std::exception& error) {
    send({{"error", error.what()}});
  }
}

Json Lane::run(double serial, Control& control, const std::function<Json()>& work) {
  {
    const std::lock_guard lock(latest_mutex_);
    if (latest_ != nullptr && serial < latest_serial_) throw Cancelled();
    if (latest_ != nullptr) latest_->stop = true;
    latest_ = &control;
    latest_serial_ = serial;
  }
  const auto leave = [this](Control* leaving) {
    const std::lock_guard lock(latest_mutex_);
    if (latest_ == leaving) latest_ = nullptr;
  };
  const std::unique_ptr<Control, decltype(leave)> place(&control, leave);
  const std::lock_guard lock(turn_);
  if (control.stop) throw Cancelled();
  return work();
}

}  // namespace hadal::explorer
