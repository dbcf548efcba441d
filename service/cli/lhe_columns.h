// The columns of `eval` for the events of a Les Houches file, each of which finds its own subprocess.
#pragma once

#include <map>

#include "service/cli/event_choices.h"
#include "service/cli/result_table.h"
#include "service/tools/reweight/arranger.h"
#include "service/tools/reweight/run_settings.h"

namespace feynjit::cli {

class LheColumns {
 public:
  LheColumns(const Request& request, const ProcessCard& card, const Parameters& parameters, Options options,
             const reweight::RunSettings& run);

  /// A line for each event. Throws UserError for the first that has none.
  std::string text(const lhe::Chunk& chunk, std::span<const lhe::Event> events);

 private:
  using Batches = std::map<std::size_t, reweight::ArrangedEvents>;

  void require_one_way(const Batches& batches, const lhe::Chunk& chunk) const;
  void compile_what_is_new(const Batches& batches);
  /// It takes the batch's arrays, but for its events.
  EventChunk rows_for(std::size_t subprocess, reweight::ArrangedEvents& batch, std::uint64_t first);
  std::string fault(EventStatus status, std::size_t subprocess, const Events& events, std::size_t row) const;

  const Request& request_;
  Process process_;
  reweight::Arranger arranger_;
  EventChoices choices_;
  std::optional<std::size_t> only_subprocess_;
  std::map<std::size_t, ResultTable> tables_;
};

}  // namespace feynjit::cli
