#include "engine/render/reference_cache.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include "engine/formats/atomic_file.hpp"
#include "engine/render/archive.hpp"

namespace hadal::engine {
namespace {

namespace fs = std::filesystem;

// An entry is the builder's memory as it lies. Raise this with any change to what that means.
constexpr int kCacheVersion = 3;
constexpr std::string_view kExtension = ".ladder";

uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string ladder_key(const perturbation::Viewport& viewport, perturbation::Course course,
                       int32_t slack) {
  std::string key = fmt::format(
      "Hadal ladder {}\nlayout {} {}\npower {}\nre {}\nim {}\nreach {} {}\ntolerance {}\njulia "
      "{}\n",
      kCacheVersion, sizeof(perturbation::LadderBuilder), sizeof(perturbation::SavedRung),
      viewport.formula.pure_power, viewport.re, viewport.im, reach_of(viewport, course), slack,
      series_tolerance(viewport), !viewport.parameter_varies());
  if (course == perturbation::Course::kCritical) return key + "critical\n";
  for (const perturbation::Term& term : viewport.start)
    key += fmt::format("start {} {} {}\n", term.coefficient.re, term.coefficient.im,
                       term.with_parameter);
  return key + "opening\n";
}

}  // namespace

fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("HADAL_CACHE_DIR", ""), {"XDG_CACHE_HOME", "hadal"}, {"HOME", ".cache/hadal"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::path(folder) / below;
  }
  return {};
}

ReferenceCache::ReferenceCache(fs::path folder, const perturbation::Viewport& viewport,
                               perturbation::Course course, int32_t slack, uintmax_t most_bytes)
    : folder_(std::move(folder)),
      viewport_(viewport),
      course_(course),
      key_(ladder_key(viewport, course, slack)),
      path_(folder_ / fmt::format("{:016x}{}", std::hash<std::string>()(key_), kExtension)),
      most_bytes_(most_bytes) {}

std::optional<double> ReferenceCache::load(perturbation::LadderBuilder& builder,
                                           double least_seconds) const {
  std::ostringstream contents;
  contents << std::ifstream(path_, std::ios::binary).rdbuf();
  const std::string bytes = std::move(contents).str();
  if (!bytes.starts_with(key_)) return std::nullopt;

  ArchiveReader reader = {std::string_view(bytes).substr(key_.size())};
  uint32_t expected = 0;
  reader(expected);
  if (checksum(reader.bytes) != expected) return std::nullopt;
  double seconds = 0;
  reader(seconds);
  perturbation::LadderBuilder restored(viewport_, course_);
  restored.serialise(reader);
  if (!reader.whole || seconds < least_seconds) return std::nullopt;

  builder = std::move(restored);
  std::error_code read_only_is_fine;
  fs::last_write_time(path_, fs::file_time_type::clock::now(), read_only_is_fine);
  return seconds;
}

void ReferenceCache::save(perturbation::LadderBuilder& builder, double seconds) const {
  ArchiveWriter body;
  body(seconds);
  builder.serialise(body);
  ArchiveWriter head = {key_};
  head(checksum(body.bytes));

  fs::create_directories(folder_);
  AtomicFile file(path_);
  file.append(head.bytes);
  file.append(body.bytes);
  file.commit();
  evict();
}

void ReferenceCache::evict() const {
  // Another process may be evicting too, so a file can vanish at any point.
  std::error_code vanished;
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == kExtension)
      entries.emplace_back(entry.last_write_time(vanished), entry.path());
  }
  std::ranges::sort(entries, std::greater());
  uintmax_t total = 0;
  for (const auto& [time, path] : entries) {
    const uintmax_t size = fs::file_size(path, vanished);
    total += vanished ? 0 : size;
    if (total > most_bytes_) fs::remove(path, vanished);
  }
}

}  // namespace hadal::engine
