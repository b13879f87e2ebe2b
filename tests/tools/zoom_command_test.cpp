#include <fmt/core.h>

#include "engine/scene/words.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/process.hpp"

namespace hadal::test {
namespace {

std::vector<std::string> zoom_words(const std::string& output, const std::string& options) {
  std::vector<std::string> words =
      engine::split("zoom --re=0 --im=1 --zoom=1e6 --size=64x36 " + options, " ");
  words.insert(words.end(), {"-o", output});
  return words;
}

// Ten segments.
constexpr const char* kLongFilm = "--zoom=1e90 --duration=10";

bool has_a_segment(const TempFolder& folder) {
  return std::ranges::any_of(folder.names(), [&](const std::string& name) {
    return std::filesystem::exists(folder.path() / name / "00000000.mp4");
  });
}

std::string long_film_of_one_run() {
  const TempFolder folder;
  REQUIRE(run_hadal(zoom_words(folder / "a.mp4", kLongFilm)).status == 0);
  return read_file(folder / "a.mp4");
}

#ifdef HADAL_MPIEXEC
CommandLine on_three_ranks(const std::vector<std::string>& words) {
  // Open MPI keeps what it allocates.
  return hadal_line(
      words,
      engine::split("env ASAN_OPTIONS=detect_leaks=0 " HADAL_MPIEXEC
                    " -n 3 --allow-run-as-root --oversubscribe --bind-to none "
                    "--mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo",
                    " "));
}
#endif

}  // namespace

TEST_CASE("A video has the frames, the length and the colours asked for", "[films][slow]") {
  const auto [name, option, codec] = GENERATE(
      table<std::string, std::string, std::string>({{"-a $(b) 'c'.mp4", "--codec=h264", "h264"},
                                                    {"a.mkv", "--codec=h265", "hevc"},
                                                    {"a.webm", "--preset=veryfast", "vp9"}}));
  const TempFolder folder;
  const std::string options = "--zoom=1e12 --duration=2 --fps=10 --palette=ink ";
  const Outcome outcome = run_hadal(zoom_words(folder / name, options + "--crf=4 " + option));
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(folder.names() == std::set{name});
  CHECK(Process({{"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                  "stream=codec_name,width,height,nb_read_frames:format=duration", "-of", "csv=p=0",
                  folder / name}})
            .wait()
            .out == codec + ",64,36,20\n2.000000\n");

  REQUIRE(run_hadal(zoom_words(folder / "%d.png", options + "--ease=2")).status == 0);
  const std::string video = Process({{"ffmpeg", "-v", "error", "-i", folder / name, "-f",
                                      "rawvideo", "-pix_fmt", "rgb24", "-"}})
                                .wait()
                                .out;
  double error = 0;
  size_t at = 0;
  for (int frame = 0; frame < 20; ++frame) {
    for (const int value : decoded_png(folder / fmt::format("{}.png", frame)))
      error += std::abs(value - static_cast<uint8_t>(video.at(at++)));
  }
  CHECK(error / static_cast<double>(at) < 3);
}

TEST_CASE("A film that cannot be made is refused before any work", "[films]") {
  const auto [name, options, cause] = GENERATE(
      table<std::string, std::string, std::string>({{"a.gif", "--fps=30", "must end in"},
                                                    {"a.mp4", "--size=63x36", "must be even"},
                                                    {"a.mp4", "--start-zoom=1e7", "is deeper"},
                                                    {"a.mp4", "--fps=0", "fps"},
                                                    {"a.mp4", "--duration=1e9", "duration"},
                                                    {"a.webm", "--codec=h264", "cannot hold"},
                                                    {"a.mp4", "--keyframes", "numbered name"},
                                                    {"none/a.mp4", "--fps=30", "none"}}));
  const TempFolder folder;
  const Outcome outcome = run_hadal(zoom_words(folder / name, options));
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, mentions(cause));
  CHECK(folder.names().empty());
}

TEST_CASE("An ffmpeg that is missing or dies is named, and costs no older film", "[films]") {
  const TempFolder programs;
  std::string cause = "ffmpeg is not on the PATH";
  SECTION("Missing") {}
  SECTION("Dying") {
    std::filesystem::permissions(
        write_file(programs / "ffmpeg", "#!/bin/sh\necho no space left >&2\nexit 3\n"),
        std::filesystem::perms::owner_all);
    cause = "no space left";
  }
  const TempFolder folder;
  write_file(folder / "a.mp4", "precious");
  const Outcome outcome = Process(hadal_line(zoom_words(folder / "a.mp4", "--duration=1"),
                                             {"env", "PATH=" + programs / ""}))
                              .wait();
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, mentions(cause));
  CHECK(folder.names() == std::set<std::string>{"a.mp4"});
  CHECK(read_file(folder / "a.mp4") == "precious");
}

TEST_CASE("After kill -9, the same command finishes the same film", "[films][slow]") {
  const TempFolder folder;
  const std::vector<std::string> words = zoom_words(folder / "a.mp4", kLongFilm);
  Process process(hadal_line(words));
  REQUIRE(wait_until([&] { return has_a_segment(folder); }));
  process.wait(SIGKILL);
  CHECK_THAT(run_hadal(words).out, mentions("from an earlier run"));
  CHECK(folder.names() == std::set<std::string>{"a.mp4"});
  CHECK((read_file(folder / "a.mp4") == long_film_of_one_run()));
}

#ifdef HADAL_MPIEXEC
TEST_CASE("Three ranks draw the pixels that one process does", "[films][slow]") {
  const std::string options =
      GENERATE("--re=0 --im=1 --zoom=1e400 --size=700x500 --colouring=histogram",
               "--formula=burning-ship --re=-1.762 --im=-0.028 --zoom=40 --size=300x200 "
               "--iterations=300 --samples=4 --adaptive");
  const auto words_for = [&](const TempFolder& folder) {
    std::vector<std::string> words = engine::split("render " + options, " ");
    words.insert(words.end(), {"-o", folder / "a.png", "-o", folder / "a.exr"});
    return words;
  };
  const TempFolder alone;
  const TempFolder together;
  REQUIRE(run_hadal(words_for(alone)).status == 0);
  const Outcome outcome = Process(on_three_ranks(words_for(together))).wait();
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(together.names() == alone.names());
  CHECK((read_file(together / "a.exr") == read_file(alone / "a.exr")));
  CHECK((decoded_png(together / "a.png") == decoded_png(alone / "a.png")));
}

TEST_CASE("After a rank is killed, the same command finishes a single process's film",
          "[films][slow]") {
  const TempFolder folder;
  const CommandLine line = on_three_ranks(zoom_words(folder / "a.mp4", kLongFilm));
  Process launcher(line);
  REQUIRE(wait_until([&] { return has_a_segment(folder); }));
  const std::string newest_rank =
      Process({{"pgrep", "-n", "-x", "hadal", "-P", std::to_string(launcher.id())}}).wait().out;
  kill(std::stoi(newest_rank), SIGKILL);
  CHECK(launcher.wait().status != 0);
  CHECK_FALSE(std::filesystem::exists(folder / "a.mp4"));

  CHECK_THAT(Process(line).wait().out, mentions("from an earlier run"));
  CHECK(folder.names() == std::set<std::string>{"a.mp4"});
  CHECK((read_file(folder / "a.mp4") == long_film_of_one_run()));
}
#endif

}  // namespace hadal::test
