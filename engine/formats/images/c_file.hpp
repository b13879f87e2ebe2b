// A file read through C's stdio, as libpng and libjpeg need.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace hadal::engine {

using CFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Null if it cannot be opened, and errno then says why.
inline CFile open_c_file(const std::filesystem::path& path) {
  return {std::fopen(path.string().c_str(), "rb"), std::fclose};
}

}  // namespace hadal::engine
