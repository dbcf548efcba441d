#include "service/tools/reweight/evaluator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "service/engine/input_faults.h"
#include "service/engine/widths/widths.h"
#include "service/tools/reweight/parameter_points.h"

namespace feynjit::reweight {
namespace {

Options with_run_card(Options options, const RunSettings& run) {
  options.bwcutoff = run.bwcutoff.value_or(options.bwcutoff);
  return options;
}

/// Once, rather than for each chunk of events.
std::vector<Parameters> with_widths(std::vector<Parameters> points, const Process& process) {
  for (Parameters& point : points) process.widths().fill_needed(point);
  return points;
}

}  // namespace

Evaluator::Evaluator(const ProcessCard& card, std::vector<Parameters> points, const Options& options,
                     const RunSettings& run, const Method& method, MayLack may_lack, bool expands)
    : process_(card, with_run_card(options, run)),
      matcher_(card, process_, method),
      points_(with_widths(std::move(points), process_)),
      generic_point_(generic_point(points_)),
      helicity_(method.helicity),
      boosts_(method.frame ? method.frame == Frame::partonic
                           : method.helicity == Helicity::event || is_polarised(card)),
      may_lack_(may_lack),
      expands_(expands),
      frame_legs_(run.frame_legs) {
  if (points_.size() == 1) process_.set_parameters(points_[0]);
}

Evaluator::Batch& Evaluator::batch_for(const BatchKey& key) {
  if (const auto known = batches_.find(key); known != batches_.end()) return known->second;
  const auto [subprocess, needs] = key;
  uncompiled_[needs].push_back(subprocess);
  Batch batch;
  if (needs.one_helicity) {
    std::int32_t number = 0;
    for (const std::vector<int>& row : process_.helicities(subprocess))
      batch.helicity_numbers.emplace(row, ++number);
  }
  return batches_.emplace(key, std::move(batch)).first->second;
}

void Evaluator::load(const lhe::Chunk& chunk, std::span<const lhe::Event> events) {
  chunk_ = &chunk;
  events_ = events;
  // A plan for this point holds for all of them.
  if (points_.size() > 1) process_.set_parameters(generic_point_);
  for (auto& [key, batch] : batches_) {
    batch.momenta.clear();
    batch.alpha_s.clear();
    batch.helicity.clear();
    batch.event_and_match.clear();
  }
  for (std::size_t index = 0; index < events.size(); ++index)
    add_event(events[index], index, chunk.place(index));
  for (const auto& [needs, subprocesses] : std::exchange(uncompiled_, {}))
    process_.compile(subprocesses, needs);
}

void Evaluator::add_event(const lhe::Event& event, std::size_t index, const EventPlace& place) {
  const Matching& matching = matcher_.match(event);
  if (matching.matches.empty()) {
    if (may_lack_ == MayLack::subprocesses) return;
    throw UserError(
        place.location(), "event {}: {} matches no subprocess of {}", place.number,
        describe(event, process_.model()),
        may_lack_ == MayLack::nothing
            ? "the process card; `feynjit info` lists them"
            : "the changed process; `change allow_missing_finalstate True` gives it the weight 0");
  }
  if (matching.matches.size() > 1 && !std::exchange(warned_of_sum_, true)) {
    spdlog::warn(
        "{}event {}: {} fits the process in {} ways, which its process number and mothers don't tell apart; "
        "their values are added, and later such events are not reported",
        place.location().prefix(), place.number, describe(event, process_.model()), matching.matches.size());
  }

  momenta_.clear();
  helicities_.clear();
  for (const int external : matching.externals) {
    momenta_.push_back(event.entries[external].momentum);
    helicities_.push_back(event.entries[external].helicity);
  }
  const bool sums =
      helicity_ == Helicity::sum || std::ranges::count(helicities_, lhe::Entry::unknown_helicity) > 0;
  const Needs needs = {.one_helicity = !sums, .polynomial = expands_};
  if (boosts_) boost_to_partonic_frame(momenta_, matching.incoming, frame_legs_, place);

  bool has_helicities = false;
  for (const Match& match : matching.matches) has_helicities |= add_match(match, needs, event.alpha_s, index);
  if (has_helicities || may_lack_ != MayLack::nothing) return;
  throw UserError(place.location(),
                  "event {}: {} can't have the helicities {}; --helicity sum does without them", place.number,
                  describe(event, process_.model()), fmt::join(helicities_, " "));
}

bool Evaluator::add_match(const Match& match, Needs needs, double alpha_s, std::size_t index) {
  Batch& batch = batch_for({match.subprocess, needs});
  if (needs.one_helicity) {
    row_.clear();
    for (const int place : match.places) row_.push_back(helicities_[place]);
    const auto number = batch.helicity_numbers.find(row_);
    if (number == batch.helicity_numbers.end()) return false;
    batch.helicity.push_back(number->second);
  }
  for (const int place : match.places)
    batch.momenta.insert(batch.momenta.end(), momenta_[place].begin(), momenta_[place].end());
  batch.alpha_s.push_back(alpha_s);
  batch.event_and_match.emplace_back(index, &match);
  return true;
}

std::string Evaluator::explain(const BatchKey& key, std::size_t row) {
  const Batch& batch = batches_.at(key);
  const auto [index, match] = batch.event_and_match[row];
  const lhe::Event& event = events_[index];
  const ExternalMasses legs = external_masses(process_, key.first);
  // In the file's order, so that a message counts the particles as the user does.
  ExternalMasses in_order = legs;
  std::vector<double> written, evaluated(4 * legs.masses.size());
  for (std::size_t leg = 0; leg < legs.masses.size(); ++leg) {
    const std::size_t place = match->places[leg];
    in_order.masses[place] = legs.masses[leg];
    std::copy_n(&batch.momenta[row * evaluated.size() + 4 * leg], 4, &evaluated[4 * place]);
  }
  for (const int external : matcher_.match(event).externals) {
    const Momentum& p = event.entries[external].momentum;
    written.insert(written.end(), p.begin(), p.end());
  }
  const std::string name = describe(event, process_.model());
  const bool allows_off_shell = process_.options().allow_off_shell;
  if (const auto cause = explain_momenta(written, in_order, allows_off_shell))
    return fmt::format("in {}, {}", name, *cause);
  return fmt::format("in the rest frame of {}, {}", name,
                     explain_momenta(evaluated, in_order, allows_off_shell)
                         .value_or("the momenta are too imprecise; write them with more digits"));
}

void Evaluator::evaluate(std::size_t point, Quantity quantity, std::vector<double>& values) {
  if (points_.size() > 1) process_.set_parameters(points_.at(point));
  const std::size_t width = expands_ ? process_.extents(0, {Output::polynomial}).length(Extent::terms) : 1;
  values.assign(events_.size() * width, 0);
  std::vector<double> found, terms;
  std::vector<EventStatus> statuses;
  std::size_t first_bad = events_.size();
  std::string cause;
  for (const auto& [key, batch] : batches_) {
    const std::size_t count = batch.alpha_s.size();
    Events events{.count = count, .momenta = batch.momenta.data(), .alpha_s = batch.alpha_s.data()};
    found.resize(count);
    statuses.resize(count);
    Results results{.status = statuses.data()};
    if (key.second.one_helicity) events.helicity = batch.helicity.data();
    (key.second.one_helicity ? results.at_helicity : results.values) = found.data();
    if (expands_) {
      terms.resize(count * width);
      (key.second.one_helicity ? results.polynomial_at_helicity : results.polynomial).data = terms.data();
    }
    process_.evaluate(key.first, events, results);
    for (std::size_t row = 0; row < count; ++row) {
      const auto [event, match] = batch.event_and_match[row];
      const double factor = quantity == Quantity::density ? match->labellings : 1;
      const std::span sums = std::span(values).subspan(event * width, width);
      for (std::size_t k = 0; k < width; ++k) sums[k] += factor * (expands_ ? terms : found)[row * width + k];
      if (event >= first_bad || std::ranges::all_of(sums, [](double sum) { return std::isfinite(sum); }))
        continue;
      first_bad = event;
      cause = statuses[row] == EventStatus::bad_momenta
                  ? explain(key, row)
                  : "the value is not finite, as on the pole of a propagator without a width";
    }
  }
  if (cause.empty()) return;
  const EventPlace place = chunk_->place(first_bad);
  throw UserError(place.location(), "event {}: {}", place.number, cause);
}

}  // namespace feynjit::reweight
