#include "engine/jobs/film/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "engine/jobs/film/container.hpp"
#include "engine/jobs/film/ffmpeg.hpp"
#include "engine/jobs/film/soundtrack.hpp"
#include "engine/scene/words.hpp"
#include "engine/support/atomic_file.hpp"

namespace hadal::engine {
namespace {

// Up to ffmpeg 6 an encoder takes its colour tags from these options, and from 7 on from the
// frames.
constexpr std::string_view kStreamTags =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
constexpr std::string_view kFrameTags =
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv,setsar=1";

std::string tags_of(const kernels::VideoLayout& layout) {
  return fmt::format("{} -chroma_sample_location {}", kStreamTags,
                     layout.bits == 8 ? "center" : "left");
}

// ffmpeg has refused one of NVENC's codecs in these words.
std::string nvenc_problem(const std::string& codec, const std::string& said) {
  // It reads its options before it looks for the encoder.
  const bool is_missing = said.find("Unknown encoder") != std::string::npos ||
                          said.find("Unrecognized option") != std::string::npos;
  return fmt::format("codec: {} {}; --codec={} encodes on the CPU ({})", codec,
                     is_missing ? "needs an ffmpeg that was built with NVENC, and this one was not"
                                : "cannot run here, as no NVIDIA card would encode this film",
                     codec.substr(0, codec.find('-')), said);
}

// A video has no checksum, so all of it must be on the disk before its name says that it is whole.
void require_whole_on_disk(const std::filesystem::path& path) {
  try {
    platform::sync_file(path);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
  if (!is_whole_video(path)) {
    throw std::runtime_error(
        fmt::format("ffmpeg could not write all of a video in {}; is the disk full?",
                    path.parent_path().string()));
  }
}

// An ffmpeg that outlived a killed run may still be writing under any earlier name.
std::string fresh_name(std::string_view extension) {
  return fmt::format("partial-{:08x}{}", std::random_device()(), extension);
}

// x264 and x265 date each frame's decoding this many frames early, but not in a segment that has no
// more frames than that. Joined as they are, the dates would then skip or run backwards.
constexpr int64_t kDecodingLead = 2;

// The options that date the whole film afresh.
std::string even_decoding_times(double fps, std::string_view extension) {
  // ffmpeg 5 hands the filter Matroska's milliseconds, but calls them by the segments' unit.
  return fmt::format(R"(-bsf:v setts=pts=PTS:dts=min(PTS\,STARTPTS+(N-{})/{}/TB) {})",
                     kDecodingLead, fps, extension == ".mkv" ? "-time_base:v 1/1000 " : "");
}

}  // namespace

Encoder::Encoder(const Encoding& encoding, const std::string& extension, const Scene& frame,
                 double fps, std::filesystem::path audio)
    : extension_(as_word(extension)),
      format_(video_format_of(encoding, extension_, {frame.width, frame.height}, frame.bits)),
      fps_(fps),
      audio_(std::move(audio)) {
  const std::string input =
      fmt::format("-s {}x{} -framerate {} -i pipe:0", frame.width, frame.height, fps);
  // A work folder is named for this text. It has ffmpeg do the conversion that the kernels do,
  // since segments that were made either way can be joined.
  settings_ = fmt::format(
      "-f rawvideo -pix_fmt rgb24 {} "
      "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format={} {} -c:v {}",
      input, format_.pixel_format, kStreamTags, format_.video_arguments);
  // The input is tagged too, so that no ffmpeg finds anything to convert.
  arguments_ = split(
      fmt::format("-f rawvideo -pix_fmt {} {} {} -vf {} {} -c:v {}", format_.pixel_format,
                  tags_of(layout()), input, kFrameTags, tags_of(layout()), format_.video_arguments),
      " ");
}

void Encoder::probe(const std::filesystem::path& folder, const Reporter& reporter) const {
  std::vector<std::string> arguments = arguments_;
  arguments.insert(arguments.end(), {"-f", "null", "-"});
  Ffmpeg ffmpeg(folder, arguments, reporter);
  try {
    ffmpeg.write(std::vector<uint8_t>(layout().bytes()));
    ffmpeg.finish();
  } catch (const std::runtime_error& error) {
    reporter.throw_if_stopped();
    if (!format_.codec.ends_with("nvenc")) throw;
    throw std::runtime_error(nvenc_problem(std::string(format_.codec), error.what()));
  }
  constexpr Excerpt kMoment = {0, 0.1};
  if (!audio_.empty())
    encode_soundtrack(audio_, kMoment, fmt::format("-c:a {} -f null -", format_.audio_arguments),
                      folder, reporter);
}

void Encoder::encode(const std::filesystem::path& segment, const Reporter& reporter,
                     const std::function<void(const Write&)>& draw) const {
  std::vector<std::string> arguments = arguments_;
  const std::filesystem::path partial =
      segment.parent_path() / arguments.emplace_back(fresh_name(format_.segment_extension));
  Ffmpeg ffmpeg(segment.parent_path(), arguments, reporter);
  draw(std::bind_front(&Ffmpeg::write, &ffmpeg));
  ffmpeg.finish();
  require_whole_on_disk(partial);
  move_whole_file(partial, segment);
}

std::filesystem::path Encoder::join(const std::vector<Part>& parts,
                                    const Reporter& reporter) const {
  const std::filesystem::path folder = parts.front().segment.parent_path();
  AtomicFile list(folder / "segments.txt");
  const auto microseconds_to = [&](const Part& part) {
    return std::llround(1e6 * static_cast<double>(part.first_frame) / fps_);
  };
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    list.append(fmt::format("file {}\n", part->segment.filename().string()));
    // A segment's own length is rounded up to a millisecond.
    if (part + 1 != parts.end())
      list.append(
          fmt::format("duration {}us\n", microseconds_to(part[1]) - microseconds_to(*part)));
  }
  list.commit();
  // It is encoded apart, as -xerror would stop at a blemish that any player passes over.
  std::string sound;
  if (!audio_.empty()) {
    const std::string name = fresh_name(extension_);
    const auto frames = static_cast<double>(parts.back().first_frame + parts.back().frames -
                                            parts.front().first_frame);
    encode_soundtrack(audio_,
                      {static_cast<double>(parts.front().first_frame) / fps_, frames / fps_},
                      fmt::format("-c:a {} {}", format_.audio_arguments, name), folder, reporter);
    require_whole_on_disk(folder / name);
    sound = fmt::format("-i {} ", name);
  }
  const bool has_uneven_times =
      (format_.codec == "h264" || format_.codec == "h265") &&
      std::ranges::any_of(parts, [](const Part& part) { return part.frames <= kDecodingLead; });
  const std::string times = has_uneven_times ? even_decoding_times(fps_, extension_) : "";
  // An earlier run's segments may have no tags of their own.
  std::vector<std::string> arguments =
      split(fmt::format("-xerror -f concat -i segments.txt {}-c copy {}{}", sound, times,
                        tags_of(layout())),
            " ");
  // With the index first, a film plays while it downloads.
  if (extension_ == ".mp4" || extension_ == ".mov")
    arguments.insert(arguments.end(), {"-movflags", "+faststart"});
  std::filesystem::path film = folder / arguments.emplace_back(fresh_name(extension_));
  Ffmpeg(folder, arguments, reporter).finish();
  require_whole_on_disk(film);
  return film;
}

}  // namespace hadal::engine
