#include "service/reweight/evaluator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "service/frontend/phase_space.h"
#include "service/reweight/parameter_points.h"

namespace feynjit::reweight {
namespace {

/// The run card has "1, 2 = me_frame" or "[3, 4] = me_frame", with legs counted from 1.
std::vector<int> frame_legs(const lhe::Header& header) {
  std::string list = header.run_setting("me_frame");
  std::ranges::replace_if(list, [](char c) { return !is_digit(c); }, ' ');
  std::vector<int> legs;
  for (const std::string_view word : split_words(list)) legs.push_back(parse_int(word).value_or(0) - 1);
  std::ranges::sort(legs);
  return legs == std::vector{0, 1} ? std::vector<int>() : legs;
}

}  // namespace

Evaluator::Evaluator(const ProcessCard& card, std::vector<Parameters> points, const Options& options,
                     const lhe::Header& header, const Method& method, MayLack may_lack)
    : process_(card, options),
      matcher_(card, process_, method),
      points_(std::move(points)),
      generic_point_(generic_point(points_)),
      helicity_(method.helicity),
      boosts_(method.frame ? method.frame == Frame::partonic
                           : method.helicity == Helicity::event || is_polarised(card)),
      may_lack_(may_lack),
      frame_legs_(frame_legs(header)) {}

Evaluator::Batch& Evaluator::batch_for(const BatchKey& key) {
  if (const auto known = batches_.find(key); known != batches_.end()) return known->second;
  const auto [subprocess, detail] = key;
  process_.set_parameters(generic_point_);
  process_.compile(subprocess, detail);

  process_.set_parameters(points_[0]);
  Batch batch{.legs = external_masses(process_, subprocess)};
  const SubprocessInfo& info = process_.subprocesses()[subprocess];
  external_particles_.insert(info.incoming.begin(), info.incoming.end());
  external_particles_.insert(info.outgoing.begin(), info.outgoing.end());
  if (detail == Detail::helicities) {
    std::int32_t number = 0;
    for (const std::vector<int>& row : process_.numbering(subprocess).helicities)
      batch.helicity_numbers.emplace(row, ++number);
  }
  return batches_.emplace(key, std::move(batch)).first->second;
}

void Evaluator::load(const lhe::Chunk& chunk, std::span<const lhe::Event> events) {
  for (auto& [key, batch] : batches_) {
    batch.momenta.clear();
    batch.alpha_s.clear();
    batch.helicity.clear();
    batch.event_and_labellings.clear();
  }
  for (std::size_t index = 0; index < events.size(); ++index)
    add_event(events[index], index, chunk.place(index));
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
  if (event.alpha_s <= 0 && !std::exchange(warned_of_alpha_s_, true)) {
    spdlog::warn("{}event {}: alpha_s is {}, so the param card's serves for this and later such events",
                 place.location().prefix(), place.number, event.alpha_s);
  }

  momenta_.clear();
  helicities_.clear();
  for (const int external : matching.externals) {
    momenta_.push_back(event.entries[external].momentum);
    helicities_.push_back(event.entries[external].helicity);
  }
  const bool sums =
      helicity_ == Helicity::sum || std::ranges::count(helicities_, lhe::Entry::unknown_helicity) > 0;
  const Detail detail = sums ? Detail::value : Detail::helicities;
  if (may_lack_ == MayLack::nothing) inspect(matching.matches[0], detail, place);
  if (boosts_) boost(matching, place);

  const double alpha_s = event.alpha_s > 0 ? event.alpha_s : points_[0].alpha_s();
  bool has_helicities = false;
  for (const Match& match : matching.matches) has_helicities |= add_match(match, detail, alpha_s, index);
  if (has_helicities || may_lack_ != MayLack::nothing) return;
  throw UserError(place.location(),
                  "event {}: {} can't have the helicities {}; --helicity sum does without them", place.number,
                  describe(event, process_.model()), fmt::join(helicities_, " "));
}

void Evaluator::inspect(const Match& match, Detail detail, const EventPlace& place) {
  const ExternalMasses& legs = batch_for({match.subprocess, detail}).legs;
  // In the file's order, so that a message counts the particles as the user does.
  legs_in_file_.incoming = legs.incoming;
  legs_in_file_.masses.resize(legs.masses.size());
  for (std::size_t leg = 0; leg < legs.masses.size(); ++leg)
    legs_in_file_.masses[match.places[leg]] = legs.masses[leg];
  components_.clear();
  for (const Momentum& p : momenta_) components_.insert(components_.end(), p.begin(), p.end());
  kinematics_.inspect(components_, legs_in_file_, place);
}

void Evaluator::boost(const Matching& matching, const EventPlace& place) {
  constexpr std::array beams = {0, 1};
  if (!boost_to_rest(momenta_, std::span(beams).first(matching.incoming)))
    throw UserError(place.location(), "event {}: its incoming particles have no rest frame", place.number);
  if (frame_legs_.empty()) return;
  if (frame_legs_.front() < 0 || frame_legs_.back() >= std::ssize(momenta_) ||
      !boost_to_rest(momenta_, frame_legs_)) {
    throw UserError(place.location(), "event {}: it lacks the rest frame that the run card's me_frame names",
                    place.number);
  }
}

bool Evaluator::add_match(const Match& match, Detail detail, double alpha_s, std::size_t index) {
  Batch& batch = batch_for({match.subprocess, detail});
  if (detail == Detail::helicities) {
    row_.clear();
    for (const int place : match.places) row_.push_back(helicities_[place]);
    const auto number = batch.helicity_numbers.find(row_);
    if (number == batch.helicity_numbers.end()) return false;
    batch.helicity.push_back(number->second);
  }
  for (const int place : match.places)
    batch.momenta.insert(batch.momenta.end(), momenta_[place].begin(), momenta_[place].end());
  batch.alpha_s.push_back(alpha_s);
  batch.event_and_labellings.emplace_back(index, match.labellings);
  return true;
}

void Evaluator::evaluate(const lhe::Chunk& chunk, std::size_t point, Quantity quantity,
                         std::vector<double>& values) {
  process_.set_parameters(points_.at(point));
  values.assign(chunk.events.size(), 0);
  std::vector<double> sums, parts;
  for (const auto& [key, batch] : batches_) {
    const std::size_t count = batch.alpha_s.size();
    Events events{.count = count, .momenta = batch.momenta.data(), .alpha_s = batch.alpha_s.data()};
    sums.resize(count);
    Results results{sums.data()};
    if (key.second == Detail::helicities) {
      parts.resize(count);
      events.helicity = batch.helicity.data();
      results.at_helicity = parts.data();
    }
    process_.evaluate(key.first, events, results);
    const std::vector<double>& found = key.second == Detail::helicities ? parts : sums;
    for (std::size_t row = 0; row < count; ++row) {
      const auto [event, labellings] = batch.event_and_labellings[row];
      values[event] += quantity == Quantity::density ? labellings * found[row] : found[row];
    }
  }
  const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  const EventPlace place = chunk.place(static_cast<std::size_t>(bad - values.begin()));
  throw UserError(place.location(),
                  "event {}: the value is not finite, as on the pole of a propagator without a width",
                  place.number);
}

}  // namespace feynjit::reweight
