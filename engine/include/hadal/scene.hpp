// What to draw, and how. Each field is an option of `hadal render` and a key of a scene file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#define HADAL_API __attribute__((visibility("default")))

namespace hadal {

// A scene, an input file or an output path that cannot be used. It is thrown before any output is
// touched, and its text names the cause.
class HADAL_API InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Backend { kAuto, kCpu, kCuda, kCudaOnHost };
enum class Precision { kAuto, kFloat, kFloatPair, kDouble };
enum class Method { kAuto, kDirect, kPerturbation, kSeries, kExact };

// Whether a reference orbit is kept on disk. kAuto keeps one that takes over 30 seconds.
enum class Cache { kAuto, kOn, kOff };

// Which values an EXR or a Field holds.
struct Channels {
  bool count = true;       // N
  bool fraction = true;    // NF
  bool phase = true;       // T
  bool distance_x = true;  // DEX
  bool distance_y = true;  // DEY
};

// Later versions may add fields, so set them by name.
struct Scene {
  // Decimals of any length. The picture is 4 / zoom high.
  std::string re = "-0.75";
  std::string im = "0";
  std::string zoom = "1.6";
  // Without a limit, Hadal finds one at which the picture has stopped changing.
  std::optional<int64_t> iterations;
  int32_t width = 1920;
  int32_t height = 1080;
  std::string formula = "mandelbrot";
  int power = 2;
  double escape_radius = 625;

  Channels channels;
  Backend backend = Backend::kAuto;
  Precision precision = Precision::kAuto;
  Method method = Method::kAuto;
  // 0 for every core.
  int threads = 0;
  // GPUs by number; none for all of them.
  std::vector<int> devices;
  Cache cache = Cache::kAuto;
};

// Sets one field as the command's option of that name would: set_option(scene, "size", "640x360").
HADAL_API void set_option(Scene& scene, std::string_view key, std::string_view value);

// Reads a scene file, or the scene embedded in a PNG or EXR that Hadal wrote.
HADAL_API Scene load_scene(const std::filesystem::path& path);

// A scene file for the picture, leaving out how it is computed.
HADAL_API std::string to_toml(const Scene& scene);

}  // namespace hadal
