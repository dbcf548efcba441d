#include "service/tools/reweight/reweight_file.h"

#include "ir/model/input_products.h"
#include "ir/support/output_file.h"
#include "ir/support/text.h"
#include "service/tools/reweight/npz_file.h"
#include "service/tools/reweight/shared_reader.h"
#include "service/tools/reweight/weigher.h"

namespace feynjit::reweight {
namespace {

struct WeighedChunk {
  std::string text;
  std::vector<double> old_weights, new_weights;
};

/// Event by event, so that the sums depend neither on the chunks nor on the ranks.
void add_to(Totals& totals, const WeighedChunk& chunk) {
  auto value = chunk.new_weights.begin();
  for (const double old_weight : chunk.old_weights) {
    totals.old_weight.add(old_weight);
    for (WeightSums& sums : totals.new_weights) sums.add(*value++);
  }
}

/// The new weights without their events.
class WeightTable {
 public:
  explicit WeightTable(const std::filesystem::path& file) : file_(file) {}

  void begin(const Weigher& weigher) {
    std::vector<std::string> names;
    for (const lhe::WeightInfo& weight : weigher.weights()) names.push_back(weight.id);
    if (!weigher.inputs().empty()) {
      file_.add("inputs", weigher.inputs());
      names = names_of_terms(weigher.inputs());
    }
    file_.add("names", names);
    file_.begin_table("weights", names.size());
  }

  void add(const WeighedChunk& chunk) {
    file_.append(chunk.new_weights);
    old_weights_.insert(old_weights_.end(), chunk.old_weights.begin(), chunk.old_weights.end());
  }

  void commit() {
    file_.add("old_weights", old_weights_);
    file_.commit();
  }

 private:
  NpzFile file_;
  std::vector<double> old_weights_;
};

bool names_a_table(const std::filesystem::path& output) {
  const std::string name = lower_case(output.filename().string());
  if (name.ends_with(".parquet") || name.ends_with(".npz.gz") || name.ends_with(".npy"))
    throw UserError({output.string()}, "a table of weights can only be written as .npz");
  return name.ends_with(".npz");
}

}  // namespace

Totals reweight_file(const std::filesystem::path& input, const std::filesystem::path& output,
                     const Overrides& overrides, const std::vector<Launch>& launches, const Options& options,
                     const ranks::Ranks& ranks) {
  SharedReader reader(input, ranks);
  std::optional<OutputFile> file;
  std::optional<WeightTable> table;
  const bool is_table = names_a_table(output);
  if (ranks.is_first() && is_table) table.emplace(output);
  if (ranks.is_first() && !is_table) file.emplace(output, options.threads);
  Weigher weigher(reader.header(), overrides, launches, options);
  const std::vector<lhe::WeightInfo>& weights = weigher.weights();
  if (!is_table && weights.size() > most_weights) {
    throw UserError({output.string()},
                    "there are {} terms, and an event file takes {}; write a .npz, or name fewer inputs",
                    weights.size(), most_weights);
  }
  if (file) file->write(lhe::declare_weights(reader.header(), weights));
  if (table) table->begin(weigher);

  Totals totals;
  for (const lhe::WeightInfo& weight : weights) totals.new_weights.push_back({weight.id});
  const auto weigh = [&](const lhe::Chunk& chunk, std::span<const lhe::Event> events, WeighedChunk& weighed) {
    weigher.weigh(chunk, events, weighed.new_weights);
    if (!is_table)
      lhe::insert_weights(chunk, weights, weighed.new_weights, reader.header().line_end(), weighed.text);
    weighed.old_weights.clear();
    for (const lhe::Event& event : events) weighed.old_weights.push_back(event.weight);
  };
  reader.for_each_chunk<WeighedChunk>(options, weights.size(), weigher.usual_alpha_s(), weigh,
                                      [&](const WeighedChunk& weighed) {
                                        if (file) file->write(weighed.text);
                                        if (table) table->add(weighed);
                                        add_to(totals, weighed);
                                      });
  if (file) file->commit();
  if (table) table->commit();
  return totals;
}

}  // namespace feynjit::reweight
