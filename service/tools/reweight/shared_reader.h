// An event file that the first rank reads, and whose events all ranks share.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "service/engine/options.h"
#include "service/formats/lhe/event.h"
#include "service/formats/lhe/reader.h"
#include "service/tools/ranks/ranks.h"

namespace feynjit::reweight {

class SharedReader {
 public:
  SharedReader(const std::filesystem::path& file, const ranks::Ranks& ranks);

  [[nodiscard]] const lhe::Header& header() const { return header_; }

  /// Some rank calls `work(chunk, events, result)` for each chunk, and the first calls `take(result)` in the
  /// file's order. A result has `weights` numbers for each event. Options::on_step hears of the progress.
  /// Events without an alpha_s get `alpha_s`.
  template <class Result, class Work, class Take>
  void for_each_chunk(const Options& options, std::size_t weights, double alpha_s, const Work& work,
                      const Take& take) {
    ThreadPool pool(options.threads);
    std::vector<lhe::Event> events;
    ranks_.share<lhe::Chunk, Result>(
        {events_per_chunk(options, weights),
         [&](lhe::Chunk& chunk, std::size_t limit) { return read(chunk, limit, options); },
         [&](const lhe::Chunk& chunk, Result& result) {
           lhe::parse_events(chunk, events, pool);
           supply_alpha_s(chunk, events, alpha_s);
           work(chunk, std::span<const lhe::Event>(events), result);
         },
         take});
  }

 private:
  /// Enough events to keep the hardware busy, and few enough for small memory.
  static std::size_t events_per_chunk(const Options& options, std::size_t weights);
  bool read(lhe::Chunk& chunk, std::size_t limit, const Options& options);
  void supply_alpha_s(const lhe::Chunk& chunk, std::span<lhe::Event> events, double alpha_s);

  const ranks::Ranks& ranks_;
  std::optional<lhe::Reader> reader_;  ///< on the first rank
  lhe::Header header_;
  bool warned_of_alpha_s_ = false;
};

}  // namespace feynjit::reweight
