#include "service/tools/reweight/reweight_file.h"

#include "ir/support/output_file.h"
#include "service/tools/reweight/shared_reader.h"
#include "service/tools/reweight/weigher.h"

namespace feynjit::reweight {
namespace {

struct WeighedChunk {
  std::string text;
  std::vector<double> old_weights, new_weights;
};
auto fields_of(WeighedChunk& chunk) { return std::tie(chunk.text, chunk.old_weights, chunk.new_weights); }

/// Event by event, so that the sums depend neither on the chunks nor on the ranks.
void add_to(Totals& totals, const WeighedChunk& chunk) {
  auto value = chunk.new_weights.begin();
  for (const double old_weight : chunk.old_weights) {
    totals.old_weight.add(old_weight);
    for (WeightSums& sums : totals.new_weights) sums.add(*value++);
  }
}

}  // namespace

Totals reweight_file(const std::filesystem::path& input, const std::filesystem::path& output,
                     const Overrides& overrides, const std::vector<Launch>& launches, const Options& options,
                     const ranks::Ranks& ranks) {
  SharedReader reader(input, ranks);
  std::optional<OutputFile> file;
  if (ranks.is_first()) file.emplace(output, options.threads);
  Weigher weigher(reader.header(), overrides, launches, options);
  const std::vector<lhe::WeightInfo>& weights = weigher.weights();
  if (file) file->write(lhe::declare_weights(reader.header(), weights));

  Totals totals;
  for (const lhe::WeightInfo& weight : weights) totals.new_weights.push_back({weight.id});
  const auto weigh = [&](const lhe::Chunk& chunk, std::span<const lhe::Event> events, WeighedChunk& weighed) {
    weigher.weigh(chunk, events, weighed.new_weights);
    lhe::insert_weights(chunk, weights, weighed.new_weights, reader.header().line_end(), weighed.text);
    weighed.old_weights.clear();
    for (const lhe::Event& event : events) weighed.old_weights.push_back(event.weight);
  };
  reader.for_each_chunk<WeighedChunk>(options, weights.size(), weigher.usual_alpha_s(), weigh,
                                      [&](const WeighedChunk& weighed) {
                                        file->write(weighed.text);
                                        add_to(totals, weighed);
                                      });
  if (file) file->commit();
  return totals;
}

}  // namespace feynjit::reweight
