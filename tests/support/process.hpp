// Runs the hadal command, or another program, so that a test can watch it and send it POSIX
// signals.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

#if defined(__APPLE__)
extern char** environ;
#endif

namespace hadal::test {

// Its first word is found on the PATH.
struct CommandLine {
  std::vector<std::string> words;
};

// The hadal command with these words, started by `launcher` if there is one.
inline CommandLine hadal_line(const std::vector<std::string>& words,
                              std::vector<std::string> launcher = {}) {
  launcher.emplace_back(HADAL_COMMAND);
  launcher.insert(launcher.end(), words.begin(), words.end());
  return {launcher};
}

class Process {
 public:
  // Standard error goes to `terminal` if that names one.
  explicit Process(CommandLine line, const std::string& terminal = "") {
    std::vector<std::string>& words = line.words;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (logs_ / "out").c_str(),
                                     O_WRONLY | O_CREAT, S_IRWXU);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO,
                                     (terminal.empty() ? logs_ / "err" : terminal).c_str(),
                                     O_WRONLY | O_CREAT | O_NOCTTY, S_IRWXU);
    const int failure =
        posix_spawnp(&id_, arguments.front(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::runtime_error("cannot start " + words.front());
  }
  ~Process() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }

  Outcome wait(int after_signal = 0) {
    if (after_signal != 0) kill(id_, after_signal);
    int status = 0;
    waitpid(id_, &status, 0);
    id_ = 0;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(logs_ / "out"),
            read_file(logs_ / "err")};
  }

 private:
  TempFolder logs_;
  pid_t id_ = 0;
};

// What ffprobe says of a video.
inline std::string probed(const std::string& file, const std::string& entries,
                          const std::string& format = "csv=p=0") {
  return Process({{"ffprobe", "-v", "error", "-show_entries", entries, "-of", format, file}})
      .wait()
      .out;
}

// For up to half a minute. Returns whether it came true.
template <class Condition>
bool wait_until(Condition condition) {
  for (int wait = 0; wait < 30'000 && !condition(); ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return condition();
}

}  // namespace hadal::test
