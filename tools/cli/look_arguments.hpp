// The options that say how a scene becomes a picture, from a command line.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <span>
#include <string>

#include "engine/scene/options.hpp"

namespace hadal::cli {

class LookArguments {
 public:
  // Adds the look's options and the encoding's. This object must outlive the parsing.
  void add_to(CLI::App& command);
  // Adds more. One that takes true or false may be given bare.
  void add(CLI::App& command, std::span<const engine::Option> options, const std::string& group);

  [[nodiscard]] Scene applied_to(Scene scene) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace hadal::cli
