#include "service/tools/reweight/shared_reader.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

namespace feynjit::reweight {

SharedReader::SharedReader(const std::filesystem::path& file, const ranks::Ranks& ranks)
    : ranks_(ranks), header_(ranks.from_first([&] { return reader_.emplace(file).header(); })) {}

std::size_t SharedReader::events_per_chunk(const Options& options, std::size_t weights) {
  constexpr std::size_t on_gpu = 65536, for_a_thread = 2048, least = 4096, most_weights = 1U << 21U;
  const std::size_t on_cpu =
      std::clamp(for_a_thread * static_cast<std::size_t>(options.threads), least, on_gpu);
  return std::min(is_gpu(options.backend) ? on_gpu : on_cpu, most_weights / weights + 1);
}

bool SharedReader::read(lhe::Chunk& chunk, std::size_t limit, const Options& options) {
  const std::optional<double> share = reader_->share_read();
  const bool has_text = reader_->read(chunk, limit);
  if (chunk.first > 0 && options.on_step) {
    options.on_step(
        fmt::format("{} events done{}", chunk.first, share ? fmt::format(" ({:.0f}%)", 100 * *share) : ""));
  }
  if (chunk.first == 0 && !has_text) spdlog::warn("{}: the file has no events", header_.file);
  return has_text;
}

void SharedReader::supply_alpha_s(const lhe::Chunk& chunk, std::span<lhe::Event> events, double alpha_s) {
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (events[index].alpha_s > 0) continue;
    if (!std::exchange(warned_of_alpha_s_, true)) {
      const EventPlace place = chunk.place(index);
      spdlog::warn("{}event {}: alpha_s is {}, so the param card's {} serves for this and later such events",
                   place.location().prefix(), place.number, events[index].alpha_s, alpha_s);
    }
    events[index].alpha_s = alpha_s;
  }
}

}  // namespace feynjit::reweight
