#include <algorithm>

#include "ir/support/files.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"
#include "service/tools/reweight/reweight_file.h"

namespace feynjit::cli {
namespace {

std::vector<reweight::Launch> launches_of(const Request& request) {
  std::vector<reweight::Launch> launches;
  if (const auto& card = request.reweight_card)
    launches = reweight::parse_reweight_card(read_text_file(*card), *card);
  for (const std::filesystem::path& card : request.new_param_cards)
    launches.push_back({.param_card = card, .where = {card.string()}});
  if (launches.empty()) throw UserError({}, "reweight needs --new-param-card FILE or --reweight-card FILE");
  for (reweight::Launch& launch : launches) {
    launch.method.helicity = request.helicity.value_or(launch.method.helicity);
    launch.method.frame = request.frame;
  }
  return launches;
}

std::string summary_of(const reweight::Totals& totals) {
  std::size_t width = 8;
  for (const reweight::WeightSums& sums : totals.new_weights) width = std::max(width, sums.id.size());
  std::string text =
      fmt::format("{:{}}  {:>14}  {:>16}\n", "weight", width, "sum / old sum", "effective events");
  const auto quotient = [](double a, double b) { return b == 0 ? "-" : fmt::format("{:.8g}", a / b); };
  for (const reweight::WeightSums& sums : totals.new_weights) {
    text += fmt::format("{:{}}  {:>14}  {:>16}\n", sums.id, width, quotient(sums.sum, totals.old_weight.sum),
                        quotient(sums.sum * sums.sum, sums.sum_of_squares));
  }
  return text;
}

}  // namespace

void run_reweight(const Request& request, Console& console, const ranks::Ranks& ranks) {
  if (request.output == "-")
    throw UserError({}, "-o needs a file, since standard output could be left with half the events");
  check_model_path(request);
  console.step("reading " + request.events->string());
  const reweight::Totals totals = reweight::reweight_file(
      *request.events, request.output, {request.process_card, request.param_card, request.model_path},
      launches_of(request), options_with_steps(request, console), ranks);
  if (ranks.is_first()) console.print(summary_of(totals));
}

}  // namespace feynjit::cli
