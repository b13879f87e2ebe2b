#include "engine/formats/load_scene.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "engine/formats/exr_reader.hpp"
#include "engine/formats/png_reader.hpp"
#include "engine/formats/scene_file.hpp"
#include "hadal/scene.hpp"

namespace hadal::engine {
namespace {

// Three times the two coordinates of the deepest zoom allowed.
constexpr size_t kLargestSceneFile = size_t{64} << 20;

std::string first_bytes(const std::filesystem::path& path, size_t most) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 4096> block = {};
  while (file && bytes.size() < most)
    bytes.append(block.data(), file.read(block.data(), block.size()).gcount());
  if (!file && !file.eof())
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  return bytes;
}

FileKind kind_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return FileKind::kPng;
  return bytes.starts_with("\x76\x2f\x31\x01") ? FileKind::kExr : FileKind::kText;
}

}  // namespace

FileKind kind_of_file(const std::filesystem::path& path) {
  // Looking into a pipe would use it up, and images cannot be read from one anyway.
  if (std::filesystem::is_fifo(path)) return FileKind::kText;
  return kind_of(first_bytes(path, 1));
}

}  // namespace hadal::engine

hadal::Scene hadal::load_scene(const std::filesystem::path& path) {
  using namespace engine;
  const FileKind kind = kind_of_file(path);
  std::string text = kind == FileKind::kText ? first_bytes(path, kLargestSceneFile) : "";
  try {
    if (text.size() >= kLargestSceneFile)
      throw InputError("it is too large for a scene file: the limit is 64 MiB");
    if (kind != FileKind::kText) {
      text = kind == FileKind::kPng ? png_scene_text(path) : ExrReader(path).scene_text();
      if (text.empty()) throw InputError("this picture has no Hadal scene embedded in it");
    }
    return parse_scene(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}
