#include "service/reweight/reweight_file.h"

#include <spdlog/spdlog.h>

#include "service/lhe/output_file.h"
#include "service/lhe/reader.h"
#include "service/reweight/weigher.h"

namespace feynjit::reweight {
namespace {

void add_to(Totals& totals, std::span<const lhe::Event> events, std::span<const double> values) {
  auto value = values.begin();
  for (const lhe::Event& event : events) {
    totals.old_weight.add(event.weight);
    for (WeightSums& sums : totals.new_weights) sums.add(*value++);
  }
  totals.events += events.size();
}

}  // namespace

std::string describe_progress(std::uint64_t events, std::optional<double> share) {
  return fmt::format("{} events done{}", events, share ? fmt::format(" ({:.0f}%)", 100 * *share) : "");
}

Totals reweight_file(const std::filesystem::path& input, const std::filesystem::path& output,
                     const Overrides& overrides, const std::vector<Launch>& launches,
                     const Options& options) {
  lhe::Reader reader(input);
  lhe::OutputFile file(output, options.threads);
  Weigher weigher(reader.header(), overrides, launches, options);
  const std::vector<lhe::WeightInfo>& weights = weigher.weights();
  file.write(lhe::declare_weights(reader.header(), weights));

  Totals totals;
  for (const lhe::WeightInfo& weight : weights) totals.new_weights.push_back({weight.id});
  ThreadPool pool(options.threads);
  lhe::Chunk chunk;
  std::vector<lhe::Event> events;
  std::vector<double> values;
  std::string text;
  while (reader.read(chunk, events_per_chunk(options, weights.size()))) {
    lhe::parse_events(chunk, events, pool);
    weigher.weigh(chunk, events, values);
    lhe::insert_weights(chunk, weights, values, reader.header().line_end(), text);
    file.write(text);
    add_to(totals, events, values);
    if (options.on_step) options.on_step(describe_progress(totals.events, reader.share_read()));
  }
  if (totals.events == 0) spdlog::warn("{}: the file has no events", reader.header().file);
  file.commit();
  return totals;
}

}  // namespace feynjit::reweight
