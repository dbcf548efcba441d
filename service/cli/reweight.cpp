#include <algorithm>

#include "ir/support/files.h"
#include "service/cli/outputs.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"
#include "service/tools/reweight/reweight_file.h"

namespace feynjit::cli {
namespace {

std::vector<reweight::Launch> launches_of(const Request& request) {
  std::vector<reweight::Launch> launches;
  if (const auto& card = request.reweight_card)
    launches = reweight::parse_reweight_card(read_text_file(*card), *card);
  const bool is_leading_order = !launches.empty() && launches.back().is_leading_order;
  for (const std::filesystem::path& card : request.new_param_cards)
    launches.push_back({.is_leading_order = is_leading_order, .param_card = card, .where = {card.string()}});
  if (!request.settings.empty()) {
    reweight::Launch launch{.is_leading_order = is_leading_order, .where = {"--set"}};
    for (const auto& [name, value] : request.settings)
      launch.settings.push_back({.target = {name}, .values = {value}, .where = launch.where});
    launches.push_back(std::move(launch));
  }
  if (launches.empty() && !request.options.wrt.empty()) launches.push_back({.where = {"--expand"}});
  if (launches.empty()) {
    throw UserError(
        {}, "reweight needs --new-param-card FILE, --reweight-card FILE, --set NAME=VALUE or --expand NAMES");
  }
  for (reweight::Launch& launch : launches) {
    launch.method.helicity = request.helicity.value_or(launch.method.helicity);
    launch.method.frame = request.frame;
  }
  return launches;
}

std::optional<reweight::CardText> process_card_of(const Request& request) {
  if (const auto& card = request.process_card) {
    const std::optional<std::string> text = inline_card(request, *card);
    return reweight::CardText{text ? *text : read_text_file(*card, largest_process_card), card_name(*card)};
  }
  if (request.model) {
    throw UserError({},
                    "--model is for a process that is given with --process-card; the banner names its own "
                    "model, and `change model` in a reweight card a new one");
  }
  return std::nullopt;
}

std::string summary_of(reweight::Totals totals, bool is_polynomial) {
  // With many inputs, most terms vanish.
  if (is_polynomial)
    std::erase_if(totals.new_weights,
                  [](const reweight::WeightSums& sums) { return sums.sum_of_squares == 0; });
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
  if (is_standard_output(request.output))
    throw UserError({}, "-o needs a file, since standard output could be left with half the events");
  check_model_path(request);
  console.step("reading " + request.events->string());
  const reweight::Totals totals = reweight::reweight_file(
      *request.events, request.output,
      {process_card_of(request), request.param_card, request.model_path, given_bwcutoff(request)},
      launches_of(request), options_with_steps(request, console), ranks);
  if (ranks.is_first()) console.print(summary_of(totals, !request.options.wrt.empty()));
}

}  // namespace feynjit::cli
