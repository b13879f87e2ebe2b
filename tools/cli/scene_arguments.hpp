// A scene from a command line: a file if there is one, and the options on top.
#pragma once

#include <CLI/CLI.hpp>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "hadal/scene.hpp"

namespace hadal::cli {

void print_warnings(const std::string& file, const std::vector<std::string>& warnings);

class SceneArguments {
 public:
  // Adds FILE, --look and the scene's options. This object must outlive the parsing.
  void add_to(CLI::App& command);
  void add_file(CLI::App& command, const std::string& help);
  void add_look_file(CLI::App& command);
  void add_only(CLI::App& command, std::initializer_list<std::string_view> keys);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }
  // These print the files' warnings.
  [[nodiscard]] Scene scene() const;
  [[nodiscard]] Scene applied_to(Scene scene) const;

 private:
  std::string file_;
  std::string look_file_;
  std::map<std::string, std::string> values_;
};

}  // namespace hadal::cli
