#include <fmt/core.h>

#include <cstdlib>
#include <memory>

#include "engine/scene/words.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/look_arguments.hpp"
#include "tools/cli/scene_arguments.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/explorer/server.hpp"

namespace hadal::cli {
namespace {

struct ExploreArguments {
  SceneArguments scene;
  LookArguments look;
  std::optional<int> port;
};

void run_explore(const ExploreArguments& arguments) {
  const Scene scene = arguments.look.applied_to(arguments.scene.scene());
  Terminal terminal(Terminal::Warnings::kShown, Terminal::Progress::kHidden);
  explorer::serve(
      scene, arguments.port, Terminal::control()->stop, [&](const std::string& url, int port) {
        terminal.print(fmt::format("Open {} in a browser. Ctrl-C ends it.", url));
        if (std::getenv("SSH_CONNECTION") != nullptr)
          terminal.print(fmt::format(
              "From your own machine, first run: ssh -N -L {0}:127.0.0.1:{0} HOST", port));
      });
}

}  // namespace

void add_explore(CLI::App& app) {
  const auto arguments = std::make_shared<ExploreArguments>();
  CLI::App& command = *app.add_subcommand("explore", "Move through a fractal in your browser");
  command
      .add_option_function<std::string>(
          "--port",
          [arguments](const std::string& text) {
            constexpr int kHighestPort = 65535;
            arguments->port = engine::read_int("port", text, 0, kHighestPort);
          },
          "The port on 127.0.0.1, or 0 for any (8417, if it is free)")
      ->type_name("N");
  arguments->scene.add_to(command);
  arguments->look.add_to(command);
  command.callback([arguments] { run_explore(*arguments); });
}

}  // namespace hadal::cli
