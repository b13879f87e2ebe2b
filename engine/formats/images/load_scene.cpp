// Reads a scene from a file of any kind.
#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "engine/formats/images/c_file.hpp"
#include "engine/formats/images/image_format.hpp"
#include "engine/formats/scenes/any_scene.hpp"
#include "engine/scene/words.hpp"

namespace hadal::engine {
namespace {

// Three times the two coordinates of the deepest zoom allowed.
constexpr size_t kLargestSceneFile = size_t{64} << 20;

// A stream would not do, as libc++'s take a failure to read for the file's end.
std::string first_bytes(const std::filesystem::path& path, size_t most) {
  const CFile file = open_c_file(path);
  std::string bytes;
  std::array<char, 4096> block = {};
  for (size_t got = block.size(); file && got == block.size() && bytes.size() < most;) {
    got = std::fread(block.data(), 1, block.size(), file.get());
    bytes.append(block.data(), got);
  }
  if (!file || std::ferror(file.get()) != 0)
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  return bytes;
}

SceneFile embedded_scene(std::span<const std::string> texts, Wanted wanted) {
  for (const std::string& text : texts) {
    if (std::optional<SceneFile> file = parse_embedded_scene(text, wanted)) return std::move(*file);
  }
  throw InputError(
      "this picture has no Hadal scene embedded in it, nor the parameters of Kalles Fraktaler or "
      "Fraktaler 3");
}

SceneFile read_any_file(const std::filesystem::path& path, Wanted wanted, std::string_view entry) {
  const ImageFormat* image = image_format_of(path);
  const std::string text = image == nullptr ? first_bytes(path, kLargestSceneFile) : "";
  return naming(path.string(), [&] {
    if (text.size() >= kLargestSceneFile)
      throw InputError("it is too large for a scene file: the limit is 64 MiB");
    SceneFile file = image == nullptr ? parse_any_scene(text, wanted, path, entry)
                                      : embedded_scene(image->texts(path), wanted);
    if (!entry.empty() && file.entries.empty()) refuse("entry: only a .par or a .ugr has entries");
    for (LookLayer& layer : file.scene.look.layers) {
      if (!layer.image.empty()) layer.image = (path.parent_path() / layer.image).string();
    }
    return file;
  });
}

}  // namespace

const ImageFormat* image_format_of(const std::filesystem::path& path) {
  // Looking into a pipe would use it up, and images cannot be read from one anyway.
  if (std::filesystem::is_fifo(path)) return nullptr;
  const std::string bytes = first_bytes(path, 1);
  for (const ImageFormat* format : kImageFormats) {
    for (const std::string& signature : split(format->signatures, " ")) {
      if (bytes.starts_with(signature)) return format;
    }
  }
  return nullptr;
}

}  // namespace hadal::engine

hadal::SceneFile hadal::read_scene_file(const std::filesystem::path& path) {
  return read_scene_entry(path, "");
}

hadal::SceneFile hadal::read_look_file(const std::filesystem::path& path) {
  return read_look_entry(path, "");
}

hadal::SceneFile hadal::read_scene_entry(const std::filesystem::path& path,
                                         std::string_view entry) {
  return engine::read_any_file(path, engine::Wanted::kScene, entry);
}

hadal::SceneFile hadal::read_look_entry(const std::filesystem::path& path, std::string_view entry) {
  return engine::read_any_file(path, engine::Wanted::kLook, entry);
}

hadal::Scene hadal::load_scene(const std::filesystem::path& path) {
  return read_scene_file(path).scene;
}
