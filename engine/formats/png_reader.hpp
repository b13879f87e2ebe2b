#pragma once

#include <filesystem>
#include <string>

namespace hadal::engine {

// The scene embedded in a PNG, or an empty string. Throws an InputError if the file is damaged.
std::string png_scene_text(const std::filesystem::path& path);

}  // namespace hadal::engine
