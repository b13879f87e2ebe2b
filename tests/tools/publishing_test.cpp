// What a film needs to be published: deep codecs, sound, text, any shape, and zoomasm's input.
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/format.h>

#include <complex>
#include <numbers>
#include <random>

#include "engine/formats/images/exr_reader.hpp"
#include "engine/jobs/film/overlay.hpp"
#include "engine/scene/words.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/process.hpp"

namespace hadal::test {
namespace {

// `more` are whole words, which may hold spaces.
Outcome publish(const std::string& output, const std::string& options,
                const std::vector<std::string>& more = {}) {
  std::vector<std::string> words = engine::words_of(
      "zoom --re=0 --im=1 --zoom=4 --iterations=40 --size=64x64 --fps=4 --ease=0 " + options);
  words.insert(words.end(), more.begin(), more.end());
  words.insert(words.end(), {"-o", output});
  return run_hadal(words);
}

std::string decoded_by_ffmpeg(const std::string& file, const std::string& options) {
  std::vector<std::string> words = engine::words_of(options);
  words.insert(words.begin(), {"ffmpeg", "-v", "error", "-i", file});
  words.emplace_back("-");
  return Process({words}).wait().out;
}

// In 8-bit steps, between a video as ffmpeg decodes it by its tags, and the pictures 0.png on.
double mean_error_of(const std::string& video, const TempFolder& pictures,
                     const std::array<double, 3>& weights) {
  const std::string bytes =
      decoded_by_ffmpeg(video,
                        "-fps_mode passthrough -sws_flags bicubic+accurate_rnd+full_chroma_int -f "
                        "rawvideo -pix_fmt rgb24");
  double error = 0;
  size_t at = 0;
  for (size_t frame = 0; frame < pictures.names().size(); ++frame) {
    const auto values = decoded_png(pictures / fmt::format("{}.png", frame));
    for (auto value = values.begin(); value != values.end();) {
      double difference = 0;
      for (const double weight : weights)
        difference += weight * (*value++ - static_cast<uint8_t>(bytes.at(at++)));
      error += std::abs(difference);
    }
  }
  CHECK(at == bytes.size());
  return 3 * error / static_cast<double>(at);
}

// 8-bit mono at 8 kHz: silence, and then a tone from half a second to a second and a half.
std::string write_tone(const std::string& path) {
  constexpr uint32_t kLength = 12000;
  const std::array<uint32_t, 11> header = {0x46464952, kLength + 36, 0x45564157, 0x20746d66,
                                           16,         0x10001,      8000,       8000,
                                           0x80001,    0x61746164,   kLength};
  std::string bytes(reinterpret_cast<const char*>(header.data()), sizeof header);
  for (uint32_t sample = 0; sample < kLength; ++sample)
    bytes +=
        static_cast<char>(128 + (sample < 4000 ? 0 : std::lround(100 * std::cos(sample * 0.4))));
  return write_file(path, bytes);
}

// When the sound starts and stops, and when its track ends, in seconds.
std::array<double, 3> sound_times(const std::string& video) {
  const std::string sound = decoded_by_ffmpeg(video, "-ac 1 -ar 8000 -f s8");
  std::array<double, 3> times = {-1, -1, static_cast<double>(sound.size()) / 8000};
  for (size_t sample = 0; sample < sound.size(); ++sample) {
    if (std::abs(static_cast<int8_t>(sound[sample])) < 30) continue;
    times[1] = static_cast<double>(sample) / 8000;
    if (times[0] < 0) times[0] = times[1];
  }
  return times;
}

// As another program reads it.
std::vector<float> stored_row(const std::string& path, const char* channel, int row) {
  Imf::InputFile file(path.c_str());
  std::vector<float> values(file.header().dataWindow().max.x + 1);
  Imf::FrameBuffer buffer;
  buffer.insert(channel, {Imf::FLOAT, reinterpret_cast<char*>(values.data()), sizeof(float), 0});
  file.setFrameBuffer(buffer);
  file.readPixels(row);
  return values;
}

// The white of a frame's captions, over black.
std::vector<Rgb> captions_alone(const std::vector<std::string>& texts, kernels::Extent frame,
                                engine::FrameFacts facts = {10, 1234}) {
  std::vector<Rgb> light(frame.items());
  lay_captions(engine::Overlay({texts}, frame).captions(facts),
               {0, frame.height, frame.width, {}, light.data()});
  return light;
}

}  // namespace

TEST_CASE("Ten-bit video has the codes of BT.709", "[films]") {
  const auto [across, down] = GENERATE(table<int32_t, int32_t>({{1, 1}, {2, 1}, {2, 2}}));
  const kernels::VideoLayout layout = {{70, 4}, 10, {across, down}};
  std::mt19937 random(5);
  std::vector<Rgb> light(layout.frame.items());
  for (Rgb& colour : light) {
    // Many are at the ends of the range.
    for (float& part : colour)
      part = std::clamp(static_cast<float>(random() % 1400) / 1000 - 0.2F, 0.0F, 1.0F);
  }
  std::vector<uint16_t> planes(layout.bytes() / 2);
  engine::HostProcessor().run(kernels::DeepVideo{layout, light.data(), planes.data()});

  const auto part_at = [&](int x, int y, size_t k) {
    return srgb_of(light[y * 70 + std::max(x, 0)][k]);
  };
  const auto luma_at = [&](int x, int y) {
    return 0.2126 * part_at(x, y, 0) + 0.7152 * part_at(x, y, 1) + 0.0722 * part_at(x, y, 2);
  };
  double worst = 0;
  size_t at = 0;
  for (int pixel = 0; pixel < layout.frame.items(); ++pixel)
    worst = std::max(worst, std::abs(planes[at++] - (64 + 876 * luma_at(pixel % 70, pixel / 70))));
  for (const auto& [part, span] : {std::pair(2, 1.8556), std::pair(0, 1.5748)}) {
    for (int block = 0; block < layout.chroma().items(); ++block) {
      const int x = block % layout.chroma().width * across;
      double chroma = 0;
      for (int y = block / layout.chroma().width * down, row = 0; row < down; ++row, ++y) {
        for (const int column : {x - across + 1, x, x, x + across - 1})
          chroma += (part_at(column, y, part) - luma_at(column, y)) / (4 * down * span);
      }
      worst = std::max(worst, std::abs(planes[at++] - (512 + 896 * chroma)));
    }
  }
  CHECK(worst < 0.7);
}

TEST_CASE("Each codec gives the film's colours, tagged, in any shape", "[films][ffmpeg][slow]") {
  const auto [name, size, options, stream] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"a.mp4", "64x96", "--codec=hevc --bits=10 --crf=4", "hevc,64,96,yuv420p10le"},
           {"a.webm", "64x64", "--codec=av1 --crf=4", "av1,64,64,yuv420p10le"},
           {"a.mov", "96x64", "--codec=prores", "prores,96,64,yuv422p10le"},
           {"a.mov", "64x64", "--codec=prores-4444", "prores,64,64,yuv444p12le"},
           {"a.mp4", "64x96", "--crf=4", "h264,64,96,yuv420p"}}));
  CAPTURE(options);
  const TempFolder folder;
  const TempFolder pictures;
  // Two segments, with text on them.
  const std::string film =
      "--zoom=1e12 --iterations=200 --duration=1 --overlay=zoom --size=" + size + " ";
  const Outcome outcome = publish(folder / name, film + options);
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  REQUIRE(publish(pictures / "%d.png", film).status == 0);
  CHECK_THAT(probed(folder / name, "stream=codec_name,width,height,pix_fmt"), mentions(stream));
  CHECK_THAT(probed(folder / name, "stream=color_space,color_transfer,color_primaries"),
             mentions("bt709,iec61966-2-1,bt709"));
  // A .mov has no tag for the range, so ffprobe 7 tells ProRes's only from a frame.
  CHECK_THAT(probed(folder / name, name == "a.mov" ? "frame=color_range" : "stream=color_range"),
             mentions("tv"));
  if (options == "--crf=4") CHECK(probed(folder / name, "stream=chroma_location") == "center\n");
  // BT.601's matrix would move this luma by over 5. Halved chroma blurs the filaments' colours.
  CHECK(mean_error_of(folder / name, pictures, {0.2126, 0.7152, 0.0722}) < 1.5);
  CHECK(mean_error_of(folder / name, pictures, {0.5, 0, 0.5}) <
        (options == "--codec=prores-4444" ? 1.5 : 5));
}

TEST_CASE("A soundtrack sets the length, and keeps time with any part", "[films][ffmpeg][slow]") {
  const auto [name, options, start, stop, length] =
      GENERATE(table<std::string, std::string, double, double, double>(
          {{"a.mp4", "", 0.5, 1.5, 1.5},
           {"a.mkv", "--duration=2", 0.5, 1.5, 2},
           {"a.mov", "--codec=prores --from=0.25 --to=1", 0.25, 0.75, 0.75},
           {"a.webm", "--speed=2", 0.5, 1, 1}}));
  CAPTURE(name);
  const TempFolder folder;
  const std::string tone = write_tone(folder / "-i http:$(a) 'b';%d.wav");
  const Outcome outcome = publish(folder / name, "--size=16x16 " + options, {"--audio=" + tone});
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(folder.names().size() == 2);
  CHECK_THAT(outcome.out, mentions(fmt::format(" {} frames", 4 * length)));
  const std::array<double, 3> times = sound_times(folder / name);
  CHECK(std::abs(times[0] - start) < 0.01);
  CHECK(std::abs(times[1] - stop) < 0.01);
  // AAC fills its last block of 1024 samples.
  CHECK(std::abs(times[2] - length) < (name == "a.mp4" ? 0.13 : 0.01));
}

TEST_CASE("What cannot be published is refused before any work", "[films][ffmpeg]") {
  const TempFolder inputs;
  const std::string text = write_file(inputs / "text.mp4", "not a sound");
  const TempFolder folder;
  for (const auto& [name, options, cause] : std::vector<std::array<std::string, 3>>{
           {"a.mp4", "--codec=prores", "cannot hold"},
           {"a.mov", "--codec=prores --crf=3", "crf"},
           {"a.mp4", "--codec=av1 --size=62x64", "av1 needs"},
           {"a.mp4", "--codec=h264-nvenc --bits=10", "bits"},
           {"a.mp4", "--audio=" + inputs / "none.wav", "cannot read"},
           {"a.mp4", "--audio=" + text, "no sound"},
           {"a.mp4", "--overlay=漢", "U+6F22"},
           {"a.mp4", "--overlay=שלום", "script"},
           {"a.mp4", "--overlay=\xff", "UTF-8"},
           {"a.mp4", "--overlay=" + std::string(201, 'a'), "200 characters"},
           {"a.mp4", "--overlay=a --font=" + text, "not a font"},
           {"%d.png", "--zoomasm", ".exr"},
           {"%d.exr", "--zoomasm --overlay=a", "keyframes"}}) {
    CAPTURE(options);
    const Outcome outcome = publish(folder / name, options);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions(cause));
    CHECK(folder.names().empty());
  }
  const std::string sound = write_tone(inputs / "sound.mp4");
  CHECK_THAT(publish(sound, "--audio=" + sound).err, mentions("overwrite"));
}

TEST_CASE("A zoom is labelled to three digits at any depth", "[films]") {
  const auto label = [](double mantissa, double exponent) {
    return engine::zoom_label(std::log2(mantissa) + exponent * std::log2(10.0));
  };
  CHECK(label(1, 0) == "1.00×");
  CHECK(label(5, -1) == "0.500×");
  CHECK(label(1.234, 1) == "12.3×");
  CHECK(label(9.994, 2) == "999×");
  CHECK(label(9.996, 2) == "1.00 × 10³");
  CHECK(label(2.5, -30) == "2.50 × 10⁻³⁰");
  CHECK(label(1, 1e7) == "1.00 × 10¹⁰⁰⁰⁰⁰⁰⁰");
}

TEST_CASE("Text is drawn as typed, in its place and within the frame", "[films]") {
  constexpr kernels::Extent kFrame = {160, 90};
  CHECK(captions_alone({"zoom"}, kFrame) == captions_alone({"{zoom}"}, kFrame));
  CHECK(captions_alone({"{zoom} {iterations}"}, kFrame) ==
        captions_alone({"{zoom} 1,234"}, kFrame));
  CHECK(captions_alone({"zoom"}, kFrame) != captions_alone({"zoom"}, kFrame, {11, 1234}));
  CHECK(captions_alone({"{0} %{n} \\n"}, kFrame) != captions_alone({""}, kFrame));

  for (const kernels::Extent frame : {kFrame, {90, 160}, {2, 2}, {400, 8}}) {
    for (const std::string& text :
         {std::string("Ünï\nΩ"), std::string(200, 'W'), std::string("{zoom}")}) {
      const std::vector<Rgb> light = captions_alone({text}, frame);
      float brightest = 0;
      int strays = 0;
      for (int pixel = 0; pixel < frame.items() && frame.height >= 90; ++pixel) {
        const bool is_low = pixel / frame.width >= frame.height / 2;
        const bool on_edge = (pixel + 1) % frame.width < 2 || pixel < frame.width;
        brightest = std::max(brightest, light[pixel][0]);
        if (light[pixel][0] > 0 && (on_edge || is_low != (text == "{zoom}"))) ++strays;
      }
      CHECK(strays == 0);
      CHECK((brightest > 0) == (frame.height >= 90));
    }
  }
}

TEST_CASE("An overlay shows each frame's own zoom", "[films][slow]") {
  const TempFolder folder;
  const auto frame_with = [&](const std::string& time, const std::string& zoom) {
    REQUIRE(publish(folder / "a.png", "--duration=1.25 --at=" + time,
                    {"--overlay={iterations} " + zoom})
                .status == 0);
    return decoded_png(folder / "a.png");
  };
  CHECK(frame_with("0.5", "{zoom}") == frame_with("0.5", "2.00×"));
  CHECK(frame_with("1", "{zoom}") != frame_with("1", "2.00×"));
}

TEST_CASE("An overlay's text never reaches ffmpeg", "[films]") {
  const TempFolder programs;
  std::filesystem::permissions(
      write_file(programs / "ffmpeg",
                 "#!/bin/sh\necho \"$*\" >>\"$0.words\"\nPATH=$REAL_PATH exec ffmpeg \"$@\"\n"),
      std::filesystem::perms::owner_all);
  const TempFolder folder;
  const Outcome outcome =
      Process(
          hadal_line({"zoom", "--size=16x16", "--duration=0.1", "--overlay=Secret's: $(a),[b];%{n}",
                      "--audio=" + write_tone(programs / "Secret.wav"), "-o", folder / "a.mp4"},
                     {"sh", "-c", "REAL_PATH=$PATH PATH=$0 exec \"$@\"", programs / ""}))
          .wait();
  REQUIRE(outcome.status == 0);
  CHECK_THAT(read_file(programs / "ffmpeg.words"), mentions("libx264") && !mentions("Secret"));
}

// It takes the outermost map first, with its outer ring on top. With +i up, columns go clockwise.
TEST_CASE("zoomasm's maps join into one spiral of the right counts", "[films]") {
  const TempFolder folder;
  REQUIRE(publish(folder / "%05d.exr", "--zoomasm --size=16x10 --re=-0.1 --im=0.9").status == 0);
  const Scene first = load_scene(folder / "00000.exr");
  const double outer_radius =
      2 * std::hypot(first.width, first.height) / first.height / std::stod(first.zoom);
  const auto maps = std::ssize(folder.names());
  // From the corners of the first frame, to within half a pixel of the last one's centre.
  CHECK(outer_radius > 0.999 * 2 * std::hypot(16, 10) / 10);
  CHECK(std::ldexp(outer_radius, -static_cast<int>(maps)) <= 0.05);
  int wrong = 0;
  for (int map = 0; map < maps; ++map) {
    engine::ExrReader reader(folder / fmt::format("{:05}.exr", map));
    REQUIRE((reader.width() == 9 * first.height && reader.height() == first.height));
    CHECK((reader.channels().phase && reader.channels().distance_y));
    for (const int row : {0, first.height - 1}) {
      const std::vector<int64_t> counts = reader.read_row(row).count;
      const std::vector<float> across =
          stored_row(folder / fmt::format("{:05}.exr", map), "DEX", row);
      const std::vector<float> up = stored_row(folder / fmt::format("{:05}.exr", map), "DEY", row);
      for (int column = 0; column < first.width; ++column) {
        const std::complex<double> c =
            std::complex(-0.1, 0.9) +
            std::polar(outer_radius * std::exp2(-map - 1.0 * row / first.height),
                       -2 * std::numbers::pi * column / first.width);
        int count = 0;
        std::complex<double> z = 0;
        std::complex<double> slope = 0;
        for (; count <= 40 && std::abs(z) <= 625; ++count) {
          slope = 2.0 * z * slope + 1.0;
          z = z * z + c;
        }
        wrong += std::max<int64_t>(counts[column], -1) == (count > 40 ? -1 : count) ? 0 : 1;
        if (count > 40) continue;
        // A distance points along the plane's axes, and its unit is this share of the radius.
        const double unit =
            std::abs(c - std::complex(-0.1, 0.9)) * 2 / std::hypot(first.width, first.height);
        const std::complex<double> distance = z * std::log(std::abs(z)) / (slope * unit);
        wrong += std::abs(std::complex<double>(across[column], up[column]) / distance - 1.0) < 0.01
                     ? 0
                     : 1;
      }
    }
  }
  CHECK(wrong <= 2);
}

}  // namespace hadal::test
