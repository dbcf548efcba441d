#include "service/reweight/weigher.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "service/reweight/parameter_points.h"

namespace feynjit::reweight {
namespace {

/// As in MadGraph, `rwgt_n` counts on from the highest n.
std::vector<std::string> choose_ids(const lhe::Header& header, const std::vector<Launch>& launches) {
  constexpr std::string_view prefix = "rwgt_";
  std::set<std::string> taken;
  std::uint64_t highest = 0;
  const auto take = [&](const std::string& id) {
    if (id.starts_with(prefix))
      highest = std::max(highest, parse_count(id.substr(prefix.size())).value_or(0));
    return taken.insert(id).second;
  };
  std::ranges::for_each(lhe::weight_ids(header), take);
  std::vector<std::string> ids;
  for (const Launch& launch : launches) {
    ids.push_back(launch.id.empty() ? fmt::format("{}{}", prefix, highest + 1) : launch.id);
    if (!take(ids.back()))
      throw UserError(launch.where, "there is already a weight '{}'; choose another --rwgt_name", ids.back());
  }
  return ids;
}

std::string describe(const ProcessChange& change) {
  std::string text = change.model.empty() ? "" : fmt::format("change model {}\n", change.model);
  for (const std::string& line : change.lines)
    text += fmt::format("change process {}{}\n", line, &line == change.lines.data() ? "" : " --add");
  return text;
}

void refuse_sum_for_polarised_beams(const lhe::Header& header) {
  for (const char* setting : {"polbeam1", "polbeam2"}) {
    if (parse_double(header.run_setting(setting)).value_or(0) == 0) continue;
    throw UserError({header.file},
                    "the run card's {} polarises a beam, so a plain sum over helicities would give wrong "
                    "weights; use --helicity event",
                    setting);
  }
}

std::set<int> moved_masses(const Parameters& before, const Parameters& after) {
  constexpr double card_precision = 1e-6;
  const auto mass = [](const std::vector<ParameterInfo>& values, const Particle& particle) {
    return particle.mass ? std::abs(values[*particle.mass].value.real()) : 0;
  };
  const std::vector<ParameterInfo> old_values = before.list(), new_values = after.list();
  std::set<int> moved;
  for (int index = 0; const Particle& particle : before.model().particles) {
    const double old_mass = mass(old_values, particle);
    const auto now = after.model().find_pdg(particle.pdg);
    if (now &&
        std::abs(mass(new_values, after.model().particles[*now]) - old_mass) > card_precision * old_mass)
      moved.insert(index);
    ++index;
  }
  return moved;
}

}  // namespace

/// Sorts the parameter points into as few evaluators as can serve them.
class Weigher::Planner {
 public:
  struct Theory {
    ProcessChange change;
    ProcessCard card;
    std::optional<Parameters> start;  ///< the events' own parameters, in this model
  };
  struct Group {
    const Theory* theory;
    Method method;
    MayLack may_lack;
    std::vector<bool> massless;
    std::vector<Parameters> points;
  };

  Planner(const lhe::Header& header, const Overrides& overrides)
      : origin_(header, overrides), old_parameters_(start_of(theory_for({}))) {}

  [[nodiscard]] const Parameters& old_parameters() const { return old_parameters_; }
  [[nodiscard]] std::vector<Group>& groups() { return groups_; }

  Parameters new_parameters(const Launch& launch) {
    Theory& theory = theory_for(launch.change);
    Parameters parameters = launch.param_card ? Parameters(theory.card.model) : start_of(theory);
    if (launch.param_card) parameters.read_card(*launch.param_card);
    for (const Setting& setting : launch.settings) apply_setting(setting, parameters);
    return parameters;
  }

  /// The old point is the first of its group.
  Point old_point(const Method& method) { return {group_for({.method = method}, old_parameters_), 0}; }

  Point new_point(const Launch& launch, const Parameters& parameters) {
    const std::size_t index = group_for(launch, parameters);
    groups_[index].points.push_back(parameters);
    return {index, groups_[index].points.size() - 1};
  }

 private:
  Theory& theory_for(const ProcessChange& change) {
    const auto known = std::ranges::find(theories_, change, &Theory::change);
    return known != theories_.end() ? *known : theories_.emplace_back(change, origin_.process(change));
  }

  const Parameters& start_of(Theory& theory) const {
    try {
      if (!theory.start) theory.start = origin_.parameters(theory.card);
    } catch (const UserError& error) {
      if (theory.change.model.empty()) throw;
      throw UserError(
          theory.change.where,
          "the events' parameters don't fit the new model, so name a param card after 'launch' ({})",
          error.what());
    }
    return *theory.start;
  }

  std::size_t group_for(const Launch& launch, const Parameters& parameters) {
    Group wanted{&theory_for(launch.change), launch.method, MayLack::nothing, massless_particles(parameters)};
    if (!launch.change.is_empty()) {
      wanted.may_lack = launch.allows_missing_subprocesses ? MayLack::subprocesses : MayLack::helicities;
    } else if (wanted.massless != massless_particles(old_parameters_)) {
      wanted.may_lack = MayLack::helicities;
    } else {
      wanted.points.push_back(old_parameters_);
    }
    const auto key = [](const Group& group) {
      return std::tie(group.theory, group.method, group.may_lack, group.massless);
    };
    const auto index =
        static_cast<std::size_t>(std::ranges::find(groups_, key(wanted), key) - groups_.begin());
    if (index == groups_.size()) groups_.push_back(std::move(wanted));
    return index;
  }

  Origin origin_;
  std::deque<Theory> theories_;
  Parameters old_parameters_;
  std::vector<Group> groups_;
};

Weigher::Weigher(const lhe::Header& header, const Overrides& overrides, const std::vector<Launch>& launches,
                 const Options& options) {
  const std::vector<std::string> ids = choose_ids(header, launches);
  Planner planner(header, overrides);
  if (std::ranges::any_of(launches,
                          [](const Launch& launch) { return launch.method.helicity == Helicity::sum; }))
    refuse_sum_for_polarised_beams(header);
  for (const Launch& launch : launches) {
    const std::string& id = ids[infos_.size()];
    const Parameters parameters = planner.new_parameters(launch);
    const std::string changes =
        describe(launch.change) + describe_changes(planner.old_parameters(), parameters);
    if (parameters.model().parameters.alpha_s && planner.old_parameters().model().parameters.alpha_s &&
        parameters.alpha_s() != planner.old_parameters().alpha_s()) {
      spdlog::warn("{}a new aS has no effect, since each event has its own alpha_s", launch.where.prefix());
    }
    if (changes.empty()) spdlog::info("{}{} changes no parameter", launch.where.prefix(), id);
    infos_.push_back({id, launch.description.empty() ? changes : launch.description});
    const Point old_point = planner.old_point(launch.method);
    ratios_.push_back({old_point, planner.new_point(launch, parameters),
                       moved_masses(planner.old_parameters(), parameters)});
  }
  for (Planner::Group& group : planner.groups())
    evaluators_.emplace_back(group.theory->card, std::move(group.points), options, header, group.method,
                             group.may_lack);
}

void Weigher::warn_of_moved_masses() {
  std::map<std::string, std::vector<std::string_view>> ids_by_particle;
  for (std::size_t column = 0; column < ratios_.size(); ++column) {
    Ratio& ratio = ratios_[column];
    const Evaluator& evaluator = evaluators_[ratio.old_point.evaluator];
    for (const int particle : evaluator.external_particles()) {
      if (!ratio.moved_masses.contains(particle)) continue;
      ids_by_particle[evaluator.model().particles[particle].name].push_back(infos_[column].id);
      ratio.moved_masses.clear();
    }
  }
  for (const auto& [particle, ids] : ids_by_particle) {
    spdlog::warn(
        "{} is external, and its momenta keep the old mass. So the weights that change its mass can't give "
        "the events of the new one: {}",
        particle, fmt::join(ids, ", "));
  }
}

void Weigher::weigh(const lhe::Chunk& chunk, std::span<const lhe::Event> events,
                    std::vector<double>& values) {
  for (Evaluator& evaluator : evaluators_) evaluator.load(chunk, events);
  warn_of_moved_masses();
  const auto evaluate = [&](const Point& point, std::vector<double>& densities) {
    evaluators_[point.evaluator].evaluate(chunk, point.index, Quantity::density, densities);
  };
  values.resize(events.size() * ratios_.size());
  std::map<std::size_t, std::vector<double>> old_by_evaluator;
  std::vector<double> now;
  for (std::size_t column = 0; column < ratios_.size(); ++column) {
    const Ratio& ratio = ratios_[column];
    std::vector<double>& old = old_by_evaluator[ratio.old_point.evaluator];
    if (old.empty()) evaluate(ratio.old_point, old);
    evaluate(ratio.new_point, now);
    for (std::size_t row = 0; row < events.size(); ++row) {
      const double weight = events[row].weight * (now[row] / old[row]);
      values[row * ratios_.size() + column] = weight;
      if (std::isfinite(weight)) continue;
      const EventPlace place = chunk.place(row);
      throw UserError(
          place.location(),
          "event {}: its old value is {}, so it has no new weight; check that the process and the "
          "old parameters are those of the events",
          place.number, old[row]);
    }
  }
}

}  // namespace feynjit::reweight
