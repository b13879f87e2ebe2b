#include <fmt/format.h>

#include "engine/jobs/film/container.hpp"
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

// Options for a plain film of that length, or for one that turns back while its look changes.
std::string long_film(bool is_directed, const TempFolder& folder) {
  if (!is_directed) return kLongFilm;
  return "--zoom=1e90 --timeline=" + write_file(folder / "keys.toml", R"(
    film.key = [{time = 5, zoom = 1e45, palette-shift = 1}, {time = 7, zoom = 1e25, palette = "ink"},
                {time = 10, zoom = 1e50, rotate = 200}])");
}

std::string film_of_one_run(const std::string& options) {
  const TempFolder folder;
  REQUIRE(run_hadal(zoom_words(folder / "a.mp4", options)).status == 0);
  return read_file(folder / "a.mp4");
}

constexpr const char* kSrgbTags = "tv,bt709,iec61966-2-1,bt709\n";

std::string colour_tags_of(const std::string& video) {
  return probed(video, "stream=color_range,color_space,color_transfer,color_primaries");
}

// Two segments, each larger than any strip's colours.
constexpr const char* kTwoSegments = "--size=16x16 --zoom=100 --duration=12 --spin=40 --crf=2";

// As on a disk that is nearly full, a write past this size fails.
Outcome run_with_files_up_to(size_t bytes, const std::vector<std::string>& words) {
  return Process(hadal_line(words, {"prlimit", fmt::format("--fsize={}", bytes)})).wait();
}

std::filesystem::path only_entry_of(const TempFolder& folder) {
  REQUIRE(folder.names().size() == 1);
  return folder / *folder.names().begin();
}

std::map<std::string, std::string> files_in(const TempFolder& folder) {
  std::map<std::string, std::string> files;
  for (const std::string& name : folder.names()) files[name] = read_file(folder / name);
  return files;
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

TEST_CASE("A video has the frames, the length and the colours asked for", "[films][ffmpeg][slow]") {
  const auto [name, option, codec] = GENERATE(
      table<std::string, std::string, std::string>({{"-a $(b) 'c'.mp4", "--codec=h264", "h264"},
                                                    {"a.mkv", "--codec=h265", "hevc"},
                                                    {"a.mov", "--codec=h264", "h264"},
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
  CHECK(colour_tags_of(folder / name) == kSrgbTags);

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

TEST_CASE("Segments of a frame or two leave a video's times even", "[films][ffmpeg][slow]") {
  const auto [name, options] =
      GENERATE(table<std::string, std::string>({{"a.mp4", "--codec=h264"},
                                                {"a.mkv", "--codec=h264"},
                                                {"a.mov", "--codec=h265"},
                                                {"a.mp4", "--preset=ultrafast"}}));
  const TempFolder folder;
  // Each leap is more than a segment may span. That leaves segments of 10, 1, 8 and 1 frames.
  const std::string keys = write_file(folder / "keys.toml", R"(
    film.key = [{time = 0, zoom = 1}, {time = 0.9, zoom = 2}, {time = 1, zoom = 1e11},
                {time = 1.1, zoom = 1e22}, {time = 1.8, zoom = 2e22}, {time = 1.9, zoom = 1e33},
                {time = 2, zoom = 1e33}])");
  const Outcome outcome = run_hadal(
      zoom_words(folder / name, options + " --size=16x16 --zoom=1e33 --fps=10 --timeline=" + keys));
  CAPTURE(name, options, outcome.err);
  REQUIRE(outcome.status == 0);
  std::string times;
  for (int frame = 0; frame < 20; ++frame) times += fmt::format("{:.6f}\n", frame / 10.0);
  const std::string one_a_line = "default=nw=1:nk=1";
  CHECK(probed(folder / name, "frame=pts_time", one_a_line) == times);
  CHECK(probed(folder / name, "stream=avg_frame_rate:format=duration", one_a_line) ==
        "10/1\n2.000000\n");
}

TEST_CASE("A film that cannot be made is refused before any work", "[films]") {
  const auto [name, options, cause] = GENERATE(table<std::string, std::string, std::string>(
      {{"a.gif", "--fps=30", "must end in"},
       {"a.mp4", "--size=63x36", "must be even"},
       {"a.mp4", "--start-zoom=1e7", "is deeper"},
       {"a.mp4", "--fps=0", "fps"},
       {"a.mp4", "--duration=1e9", "duration"},
       {"a.webm", "--codec=h264", "cannot hold"},
       {"a.mp4", "--from=5 --to=4", "no frame between"},
       {"a.png", "--at=1:00", "at: it is not within the film"},
       {"a.mp4", "--at=1", "a.mp4"},
       {"a.mp4", "--exact-strips", "--strips"},
       {"a.mp4", "--timeline=absent.toml", "absent.toml"},
       {"%d.png", "--keyframes --preview", "keyframes have no times"},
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

TEST_CASE("NVENC is asked of ffmpeg, and a refusal is put plainly", "[films]") {
  const auto [options, said, asked, cause] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"--codec=h264-nvenc", "Unknown encoder", "h264_nvenc -preset p2 -rc vbr -b:v 0 -cq 18",
            "built with NVENC"},
           {"--codec=h264-nvenc --crf=9", "Unrecognized option", "-cq 9", "built with NVENC"},
           {"--codec=h265-nvenc --preset=slow", "No capable devices found",
            "hevc_nvenc -tag:v hvc1 -preset p5", "no NVIDIA card"}}));
  const TempFolder programs;
  std::filesystem::permissions(
      write_file(programs / "ffmpeg",
                 fmt::format("#!/bin/sh\necho \"$*\" >\"$0.words\"\necho {} >&2\nexit 1\n", said)),
      std::filesystem::perms::owner_all);
  const TempFolder folder;
  const Outcome outcome =
      Process(hadal_line(zoom_words(folder / "a.mp4", options), {"env", "PATH=" + programs / ""}))
          .wait();
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, mentions(cause));
  CHECK_THAT(outcome.err, mentions(said));
  CHECK_THAT(read_file(programs / "ffmpeg.words"), mentions(asked));
  CHECK(folder.names().empty());
}

TEST_CASE("After kill -9, the same command finishes the same film", "[films][ffmpeg][slow]") {
  const TempFolder folder;
  const TempFolder keys;
  const std::string options = long_film(GENERATE(false, true), keys);
  const std::vector<std::string> words = zoom_words(folder / "a.mp4", options);
  Process process(hadal_line(words));
  REQUIRE(wait_until([&] { return has_a_segment(folder); }));
  process.wait(SIGKILL);
  CHECK_THAT(run_hadal(words).out, mentions("from an earlier run"));
  CHECK(folder.names() == std::set<std::string>{"a.mp4"});
  CHECK((read_file(folder / "a.mp4") == film_of_one_run(options)));
}

TEST_CASE("A video that is cut anywhere is not taken as whole", "[films][ffmpeg]") {
  const auto [name, options] =
      GENERATE(table<std::string, std::string>({{"a.mp4", "-movflags 0"},
                                                {"a.mp4", "-movflags faststart"},
                                                {"a.mov", "-movflags 0"},
                                                {"a.mkv", "-c:v libx264"},
                                                {"a.webm", "-c:v libvpx-vp9"}}));
  const TempFolder folder;
  CHECK_FALSE(engine::is_whole_video(folder / name));
  CommandLine line = {
      engine::split("ffmpeg -f lavfi -i testsrc=s=16x16:r=2:d=1 -pix_fmt yuv420p " + options, " ")};
  line.words.push_back(folder / name);
  REQUIRE(Process(line).wait().status == 0);
  CHECK(engine::is_whole_video(folder / name));
  std::vector<uintmax_t> taken_as_whole;
  for (uintmax_t size = std::filesystem::file_size(folder / name); size-- > 0;) {
    std::filesystem::resize_file(folder / name, size);
    if (engine::is_whole_video(folder / name)) taken_as_whole.push_back(size);
  }
  CHECK(taken_as_whole.empty());
}

TEST_CASE("Wherever the disk fills, the film fails, and the same command then finishes it",
          "[films][ffmpeg][slow]") {
  const std::string name = GENERATE("a.mp4", "a.mkv");
  const TempFolder roomy;
  REQUIRE(run_hadal(zoom_words(roomy / name, kTwoSegments)).status == 0);
  const std::string film = read_file(roomy / name);
  const auto frames_of = [](const std::string& video) {
    return Process({{"ffmpeg", "-i", video, "-f", "framecrc", "-"}}).wait().out;
  };
  // Early in a segment, late in one, in the joined film and in its very last write.
  const TempFolder folder;
  for (const size_t room : {size_t{2000}, film.size() / 3, film.size() * 9 / 10, film.size() - 1}) {
    const Outcome outcome = run_with_files_up_to(room, zoom_words(folder / name, kTwoSegments));
    CAPTURE(room, outcome.err);
    CHECK(outcome.status == 1);
    CHECK_FALSE(std::filesystem::exists(folder / name));
  }
  CHECK_THAT(run_hadal(zoom_words(folder / name, kTwoSegments)).out,
             mentions("360 of them from an earlier run"));
  CHECK(folder.names() == std::set{name});
  CHECK(std::filesystem::file_size(folder / name) == film.size());
  CHECK((frames_of(folder / name) == frames_of(roomy / name)));
}

TEST_CASE("Segments are tagged, and one that is found cut short is made again",
          "[films][ffmpeg][slow]") {
  const TempFolder roomy;
  REQUIRE(run_hadal(zoom_words(roomy / "a.mp4", kTwoSegments)).status == 0);
  const std::string film = read_file(roomy / "a.mp4");
  const TempFolder folder;
  const std::vector<std::string> words = zoom_words(folder / "a.mp4", kTwoSegments);
  REQUIRE(run_with_files_up_to(film.size() - 1, words).status == 1);
  const std::filesystem::path segment = only_entry_of(folder) / "00000000.mp4";
  CHECK(colour_tags_of(segment) == kSrgbTags);
  std::filesystem::resize_file(segment, std::filesystem::file_size(segment) - 1);
  CHECK_THAT(run_hadal(words).out, mentions("120 of them from an earlier run"));
  CHECK((read_file(folder / "a.mp4") == film));
}

TEST_CASE("Kept strips and numbered pictures outlast a full disk", "[films][slow]") {
  const TempFolder keys;
  write_file(keys / "a.toml",
             "film.key = [{time = 0.4, zoom = 8}, {time = 1, zoom = 2, light = 0}]");
  const auto words_for = [&](const TempFolder& pictures, const TempFolder& strips) {
    std::vector<std::string> words =
        zoom_words(pictures / "%d.exr", "--zoom=8 --fps=3 --timeline=" + keys / "a.toml");
    words.insert(words.end(), {"--strips", strips.path()});
    return words;
  };
  const std::array<TempFolder, 4> folders;
  REQUIRE(run_hadal(words_for(folders[0], folders[1])).status == 0);
  for (const size_t room : {10, 200, 3000, 20'000})
    CHECK(run_with_files_up_to(room, words_for(folders[2], folders[3])).status == 1);
  REQUIRE(run_hadal(words_for(folders[2], folders[3])).status == 0);
  CHECK((files_in(folders[2]) == files_in(folders[0])));
  CHECK((files_in(folders[3]) == files_in(folders[1])));
}

TEST_CASE("Ctrl-C does not wait for ffmpeg", "[films]") {
  // The small frame fits in the socket, so the wait is for ffmpeg's end and not for its reading.
  const std::string size = GENERATE("--size=16x16", "--size=1920x1080");
  const TempFolder programs;
  std::filesystem::permissions(
      write_file(programs / "ffmpeg", "#!/bin/sh\n: >\"$0.started\"\nexec /bin/sleep 3600\n"),
      std::filesystem::perms::owner_all);
  const TempFolder folder;
  Process process(hadal_line(zoom_words(folder / "a.mp4", size), {"env", "PATH=" + programs / ""}));
  REQUIRE(wait_until([&] { return std::filesystem::exists(programs / "ffmpeg.started"); }));
  CHECK_THAT(process.wait(SIGINT).err, mentions("interrupted"));
  CHECK(folder.names().empty());
}

TEST_CASE("A film from kept strips moves as the first did, unless told otherwise", "[films]") {
  const TempFolder strips;
  const TempFolder first;
  std::vector<std::string> words = zoom_words(
      first / "%d.png",
      "--size=16x10 --zoom=16 --start-zoom=2 --duration=2 --fps=2 --ease=0.25 --spin=30");
  words.insert(words.end(), {"--strips", strips.path()});
  REQUIRE(run_hadal(words).status == 0);
  REQUIRE(first.names().size() == 4);

  const TempFolder again;
  REQUIRE(run_hadal({"zoom", strips.path(), "-o", again / "%d.png"}).status == 0);
  CHECK((files_in(again) == files_in(first)));

  // Three doublings take a second, and the eases a quarter more.
  const TempFolder faster;
  REQUIRE(
      run_hadal({"zoom", strips.path(), "--speed=3", "--fps=4", "-o", faster / "%d.png"}).status ==
      0);
  CHECK(faster.names().size() == 5);
  CHECK(load_scene(faster / "0.png").rotate == -30 * 0.75);

  // The motion may have a file of its own.
  write_file(strips / "film.toml", to_toml(load_scene(strips / "film.toml")));
  write_file(
      strips / "film.motion",
      "Hadal film motion 1\nfps = 2\nduration = 2\nstart-zoom = 2\nease = 0.25\nspin = 30\n");
  REQUIRE(run_hadal({"zoom", strips.path(), "-o", again / "%d.png"}).status == 0);
  CHECK((files_in(again) == files_in(first)));
  write_file(strips / "film.motion", "Hadal film motion 1\nspin = fast\n");
  const Outcome damaged = run_hadal({"zoom", strips.path(), "-o", again / "%d.png"});
  CHECK(damaged.status == 2);
  CHECK_THAT(damaged.err, mentions("film.motion: spin"));
  std::filesystem::remove(strips / "film.motion");
  CHECK(run_hadal({"zoom", strips.path(), "--fps=1", "-o", again / "%d.png"}).status == 0);
  CHECK(load_scene(again / "0.png").rotate == 0);
}

TEST_CASE("A scene's timeline directs its film, and a new one needs no iterating", "[films]") {
  const TempFolder folder;
  const std::string place = "re = 0\nim = 1\nzoom = 64\nsize = '16x10'\n";
  write_file(folder / "dusk.toml", place + "palette = 'ember'\n");
  write_file(folder / "a.toml", place + R"(
    [film]
    fps = 2
    [[film.key]]
    time = 1
    zoom = "scene"
    [[film.key]]
    time = 2
    zoom = 4
    look = "dusk.toml")");
  const Outcome first = run_hadal(
      {"zoom", folder / "a.toml", "--strips", folder / "strips", "-o", folder / "first/%d.png"});
  CHECK_THAT(first.out, mentions("the strips will take about"));
  CHECK_THAT(first.out, mentions("4 frames of 16x10"));
  CHECK(load_scene(folder / "first/2.png").zoom == "64");
  CHECK(load_scene(folder / "first/3.png").look.palette == "ember");
  CHECK_THAT(run_hadal({"zoom", folder / "strips", "--at=100%", "-o", folder / "last.png"}).out,
             mentions("(0 of"));
  CHECK((read_file(folder / "last.png") == read_file(folder / "first/3.png")));

  write_file(folder / "b.toml", "film.key = [{time = 0, zoom = 32}, {time = 0.1, zoom = 1}]");
  CHECK_THAT(run_hadal({"zoom", folder / "strips", "--timeline", folder / "b.toml", "-o",
                        folder / "second/%d.png"})
                 .out,
             mentions("3 frames of 16x10") && mentions("(0 of"));

  // Other commands draw the scene itself, and a copy keeps the keys.
  CHECK(run_hadal({"render", folder / "a.toml", "-o", folder / "a.png"}).status == 0);
  REQUIRE(run_hadal({"convert", folder / "a.toml", "-o", folder / "first/c.toml"}).status == 0);
  REQUIRE(run_hadal({"zoom", folder / "first/c.toml", "--at=2", "-o", folder / "c.png"}).status ==
          0);
  CHECK(load_scene(folder / "c.png").look.palette == "ember");
}

TEST_CASE("Strips that no disk could hold are refused before any work", "[films]") {
  const TempFolder folder;
  const Outcome outcome = run_hadal(
      zoom_words(folder / "%d.png",
                 "--zoom=1e200000 --size=7680x4320 --samples=6 --speed=100 --fps=1 --strips=" +
                     folder / "strips"));
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, mentions("strips: they will take about 1.") && mentions(" PB in "));
  CHECK(folder.names().empty());
}

TEST_CASE("A film takes its samples from the option, and not from a still", "[films]") {
  const auto [option, samples] =
      GENERATE(table<std::string, int>({{"--ease=0", 1}, {"--samples=2", 2}}));
  const TempFolder folder;
  write_file(folder / "still.toml", "re = 0\nim = 1\nsize = '16x10'\nsamples = 16\n");
  const Outcome outcome = run_hadal({"zoom", folder / "still.toml", option, "--fps=1", "--strips",
                                     folder / "strips", "-o", folder / "%d.png"});
  REQUIRE(outcome.status == 0);
  CHECK(load_scene(folder / "strips/film.toml").samples == samples);
  CHECK((outcome.err.find("a still's 16 are left out") != std::string::npos) == (samples == 1));
}

#ifdef HADAL_MPIEXEC
TEST_CASE("Ranks that another MPI's launcher started refuse the job", "[films][slow]") {
  // A process with the launcher's variables and no launcher is just as alone.
  const std::string variable =
      GENERATE("PMI_SIZE=2", "MPI_LOCALNRANKS=2", "OMPI_COMM_WORLD_SIZE=2");
  const TempFolder folder;
  const Outcome outcome =
      Process(hadal_line({"render", "--size=8x8", "-o", folder / "a.png"},
                         {"env", "ASAN_OPTIONS=detect_leaks=0", "OMPI_MCA_btl=self",
                          "OMPI_MCA_ess_singleton_isolated=1", variable}))
          .wait();
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, mentions("each would do the whole job"));
  CHECK(folder.names().empty());
}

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
  const TempFolder keys;
  const std::string options = long_film(GENERATE(false, true), keys);
  const CommandLine line = on_three_ranks(zoom_words(folder / "a.mp4", options));
  Process launcher(line);
  REQUIRE(wait_until([&] { return has_a_segment(folder); }));
  const std::string newest_rank =
      Process({{"pgrep", "-n", "-x", "hadal", "-P", std::to_string(launcher.id())}}).wait().out;
  kill(std::stoi(newest_rank), SIGKILL);
  CHECK(launcher.wait().status != 0);
  CHECK_FALSE(std::filesystem::exists(folder / "a.mp4"));

  CHECK_THAT(Process(line).wait().out, mentions("from an earlier run"));
  CHECK(folder.names() == std::set<std::string>{"a.mp4"});
  CHECK((read_file(folder / "a.mp4") == film_of_one_run(options)));
}
#endif

}  // namespace hadal::test
