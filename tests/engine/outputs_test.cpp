#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfStringAttribute.h>
#include <png.h>

#include <algorithm>
#include <set>

#include "engine/colour/colouring.hpp"
#include "engine/formats/exr_reader.hpp"
#include "engine/formats/png_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"

namespace hadal::test {
namespace {

std::string channel_names(const Imf::Header& header) {
  std::string names;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
    names += std::string(channel.name()) + " ";
  return names;
}

std::vector<uint8_t> decoded_png(const std::string& path) {
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  REQUIRE(png_image_begin_read_from_file(&image, path.c_str()) != 0);
  image.format = PNG_FORMAT_RGB;
  std::vector<uint8_t> rgb(size_t{3} * image.width * image.height);
  REQUIRE(png_image_finish_read(&image, nullptr, rgb.data(), 0, nullptr) != 0);
  REQUIRE(image.warning_or_error == 0);
  return rgb;
}

}  // namespace

TEST_CASE("OpenEXR reads back every value of an EXR", "[engine]") {
  const TempFolder folder;
  const auto [width, height] = GENERATE(table<int, int>({{1, 1}, {3, 17}, {8200, 33}}));
  const Scene scene = scene_at("-0.2", "0.003", height == 33 ? "30" : "1",
                               GENERATE(int64_t{100}, int64_t{5'000'000'000}), width, height);
  render(scene, {folder / "out.exr"});
  const Field expected = iterate(scene);
  Field found;
  engine::ExrReader reader(folder / "out.exr");
  for (int row = 0; row < height; ++row) {
    const engine::SampleBuffer line = reader.read_row(row);
    for (const int64_t count : line.count)
      found.count.push_back(count == kernels::kCountUnfinished ? -1 : count);
    found.fraction.insert(found.fraction.end(), line.fraction.begin(), line.fraction.end());
    found.phase.insert(found.phase.end(), line.phase.begin(), line.phase.end());
    found.distance_x.insert(found.distance_x.end(), line.distance_x.begin(), line.distance_x.end());
    found.distance_y.insert(found.distance_y.end(), line.distance_y.begin(), line.distance_y.end());
  }
  CHECK(same_values(found, expected));
}

TEST_CASE("An EXR has Fraktaler 3's channels and attributes", "[engine]") {
  const TempFolder folder;
  Scene scene = scene_at("1", "0", "1", 100, 1, 1);
  render(scene, {folder / "small.exr"});
  const Imf::InputFile small((folder / "small.exr").c_str());
  CHECK(channel_names(small.header()) == "DEX DEY N NF T ");
  CHECK(small.header().channels()["N"].type == Imf::UINT);
  CHECK(small.header().typedAttribute<Imf::IntAttribute>("Iterations").value() == 100);
  CHECK(small.header().typedAttribute<Imf::IntAttribute>("IterationsBias").value() == 1024);
  CHECK(engine::ExrReader(folder / "small.exr").read_row(0).count[0] == 5);

  scene.iterations = 5'000'000'000;
  set_option(scene, "channels", "N,DEY");
  render(scene, {folder / "large.exr"});
  const Imf::InputFile large((folder / "large.exr").c_str());
  CHECK(channel_names(large.header()) == "DEY N0 N1 ");
  CHECK(large.header().typedAttribute<Imf::StringAttribute>("Iterations").value() == "5000000000");
}

TEST_CASE("libpng reads back every byte of a PNG made of strips", "[engine]") {
  const TempFolder folder;
  const int width = GENERATE(1, 37);
  std::vector<uint8_t> rgb(size_t{3} * width * 9);
  for (size_t byte = 0; byte < rgb.size(); ++byte)
    rgb[byte] = static_cast<uint8_t>(byte * byte / 7);
  engine::AtomicFile file(folder / "out.png");
  engine::PngWriter writer(file, width, 9, "");
  for (int row = 0; row < 9; row += 4)
    writer.append(engine::compress_png_strip(
        std::span(rgb).subspan(size_t{3} * width * row, size_t{3} * width * std::min(4, 9 - row)),
        width));
  writer.finish();
  file.commit();
  CHECK(decoded_png(folder / "out.png") == rgb);
  CHECK_THROWS_WITH(load_scene(folder / "out.png"), mentions("no Hadal scene"));
}

TEST_CASE("Pictures embed their scene, with the limit that was found", "[engine]") {
  const TempFolder folder;
  Scene scene = example("island-e42");
  scene.iterations.reset();
  scene.iterations = render(scene, {folder / "a.png", folder / "a.exr"}).iterations;
  for (const char* name : {"a.png", "a.exr"})
    CHECK(to_toml(load_scene(folder / name)) == to_toml(scene));
  render(load_scene(folder / "a.png"), {folder / "b.png", folder / "b.exr"});
  CHECK(read_file(folder / "b.png") == read_file(folder / "a.png"));
  CHECK(read_file(folder / "b.exr") == read_file(folder / "a.exr"));
}

TEST_CASE("A damaged picture is refused as input", "[engine]") {
  const TempFolder folder;
  const std::string path = folder / GENERATE("a.png", "a.exr");
  render(example("whole-set"), {path});
  write_file(path, read_file(path).substr(0, 70));
  CHECK_THROWS_AS(load_scene(path), InputError);
}

TEST_CASE("The default colours fill the picture at any depth", "[engine]") {
  const TempFolder folder;
  render(example(GENERATE("whole-set", "seahorse-valley", "island-e42", "star-e454"), 64, 36),
         {folder / "out.png"});
  const std::vector<uint8_t> rgb = decoded_png(folder / "out.png");
  std::set<int> colours;
  for (size_t byte = 0; byte < rgb.size(); byte += 3)
    colours.insert(rgb[byte] / 16 * 256 + rgb[byte + 1] / 16 * 16 + rgb[byte + 2] / 16);
  CHECK(colours.size() > 60);
}

TEST_CASE("Colour does not depend on how large the counts are", "[engine]") {
  const auto painted = [](int64_t first_count) {
    engine::SampleBuffer buffer(200, {false, true});
    std::vector<kernels::Sample<>> survey;
    for (int pixel = 0; pixel < 200; ++pixel) {
      survey.push_back({first_count + pixel / 50, static_cast<float>(pixel % 50) / 50, 0, {30, 0}});
      store(buffer.samples(), pixel, survey.back());
    }
    return engine::Colouring(survey, 100).paint({0, 1, 200, buffer.samples()});
  };
  CHECK(painted(10) == painted(1'000'000'000'000));
}

TEST_CASE("A stopped render leaves an older output as it was", "[engine]") {
  const TempFolder folder;
  write_file(folder / "out.png", "precious");
  Control control;
  control.stop = true;
  CHECK_THROWS_AS(render(example("whole-set"), {folder / "out.png", folder / "out.exr"}, &control),
                  Cancelled);
  CHECK(read_file(folder / "out.png") == "precious");
  CHECK(folder.names().size() == 1);
}

}  // namespace hadal::test
