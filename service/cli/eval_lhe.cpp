// `eval` on a Les Houches event file.
#include <spdlog/spdlog.h>

#include "ir/model/slha.h"
#include "ir/support/text.h"
#include "service/cli/lhe_columns.h"
#include "service/cli/row_output.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"
#include "service/tools/reweight/evaluator.h"
#include "service/tools/reweight/origin.h"
#include "service/tools/reweight/shared_reader.h"

namespace feynjit::cli {
namespace {

/// `eval` starts from the model's values, which is easy to overlook where the file brings its own.
void warn_if_banner_differs(const lhe::Header& header, const Parameters& parameters) {
  constexpr double card_precision = 1e-6;
  const SlhaCard card(header.card("slha").value_or(""), header.file);
  const ParameterTable& table = parameters.model().parameters;
  const std::vector<ParameterInfo> used = parameters.list();
  for (int index = 0; index < std::ssize(used); ++index) {
    const Parameter& parameter = table.entries[index];
    const bool was_set = used[index].value != parameter.value;
    if (index == table.alpha_s || parameter.role != Parameter::Role::input || was_set) continue;
    for (const SlhaCard::Entry& entry : card.entries(parameter)) {
      const double given = parse_double(entry.text).value_or(parameter.value);
      if (std::abs(given - parameter.value) <= card_precision * std::abs(given)) continue;
      return spdlog::warn(
          "{}the banner has {} = {}, but the model's {} is used; for the banner's process and parameters, "
          "give the event file as CARD too",
          entry.where.prefix(), parameter.name, given, parameter.value);
    }
  }
}

std::pair<ProcessCard, Parameters> load_cards(const Request& request, const lhe::Header& header,
                                              Console& console, const ranks::Ranks& ranks) {
  if (ranks.from_first([&request] { return lhe::is_event_file(request.card); })) {
    if (request.model)
      throw UserError({}, "--model is for a process such as 'g g > t t~'; a banner names its own");
    check_model_path(request);
    const reweight::SharedReader banner(request.card, ranks);
    const reweight::Origin origin(banner.header(), {std::nullopt, request.param_card, request.model_path});
    const ProcessCard card = origin.process().card;
    Parameters parameters = origin.parameters(card);
    apply_settings(request, card, parameters);
    return {card, parameters};
  }
  const ProcessCard card = load_card(request, console);
  const Parameters parameters = load_parameters(request, card);
  if (!request.param_card) warn_if_banner_differs(header, parameters);
  return {card, parameters};
}

}  // namespace

bool has_lhe_events(const Request& request) {
  if (request.events && lhe::is_event_file(*request.events)) return true;
  if (request.helicity || request.frame)
    throw UserError({}, "--helicity and --frame need --events with a Les Houches event file");
  return false;
}

void run_eval_lhe(const Request& request, Console& console, const ranks::Ranks& ranks) {
  reweight::SharedReader reader(*request.events, ranks);
  const auto [card, parameters] = load_cards(request, reader.header(), console, ranks);
  const Options options = options_with_steps(request, console);
  const reweight::RunSettings run(reader.header(), given_bwcutoff(request));
  const auto write_rows = [&, alpha_s = parameters.alpha_s()](const auto& make_rows) {
    RowOutput output(request, console, ranks);
    // A row may have thousands of numbers.
    const std::size_t numbers = request.columns == std::vector{Column::values} ? 1 : 512;
    reader.for_each_chunk<std::string>(options, numbers, alpha_s, make_rows,
                                       [&](const std::string& rows) { output.write(rows); });
    output.commit();
  };
  if (request.subprocess || request.numbering || request.columns != std::vector{Column::values}) {
    LheColumns columns(request, card, parameters, options, run);
    return write_rows([&](const lhe::Chunk& chunk, std::span<const lhe::Event> events, std::string& rows) {
      rows = columns.text(chunk, events);
    });
  }
  // This adds up the ways in which an event fits, and knows --helicity.
  reweight::Evaluator evaluator(card, {parameters}, options, run,
                                {request.helicity.value_or(reweight::Helicity::sum), request.frame},
                                reweight::MayLack::nothing);
  std::vector<double> values;
  write_rows([&](const lhe::Chunk& chunk, std::span<const lhe::Event> events, std::string& rows) {
    evaluator.load(chunk, events);
    evaluator.evaluate(0, reweight::Quantity::value, values);
    rows = values.empty() ? "" : fmt::format("{:.16e}\n", fmt::join(values, "\n"));
  });
}

}  // namespace feynjit::cli
