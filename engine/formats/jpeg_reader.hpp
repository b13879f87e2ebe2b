#pragma once

#include <filesystem>
#include <string>

namespace hadal::engine {

// A JPEG's comment segments, joined. Throws an InputError if the file is damaged.
std::string jpeg_comment(const std::filesystem::path& path);

}  // namespace hadal::engine
