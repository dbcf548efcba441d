#include "service/tools/reweight/weigher.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/model/input_names.h"
#include "ir/model/input_products.h"
#include "ir/support/files.h"
#include "ir/support/text.h"
#include "service/tools/reweight/launch_points.h"
#include "service/tools/reweight/parameter_points.h"

namespace feynjit::reweight {
namespace {

std::string describe(const ProcessChange& change) {
  std::string text = change.model.empty() ? "" : fmt::format("change model {}\n", change.model);
  for (const std::string& line : change.lines)
    text += fmt::format("change process {}{}\n", line, &line == change.lines.data() ? "" : " --add");
  return text;
}

void check_writable(std::string_view text, std::string_view what, const Location& where) {
  if (const auto position = lhe::find_unwritable(text)) {
    throw UserError(
        where,
        "the weight's {} has the byte 0x{:02X} after '{}', which XML can't hold; save the card as "
        "UTF-8, without control characters",
        what, static_cast<unsigned char>(text[*position]), text.substr(0, *position));
  }
}

bool changes_alpha_s(const Parameters& before, const Parameters& after) {
  return before.model().parameters.alpha_s && after.model().parameters.alpha_s &&
         before.alpha_s() != after.alpha_s();
}

bool lacks_helicity(const lhe::Entry& entry) {
  return entry.is_external() && entry.helicity == lhe::Entry::unknown_helicity;
}

}  // namespace

class Weigher::WeightIds {
 public:
  explicit WeightIds(const lhe::Header& header) {
    for (const std::string& id : lhe::weight_ids(header)) take(id);
  }

  /// As in MadGraph, `rwgt_n` counts on from the highest n. `point` is its number in a scan.
  std::string choose(const Launch& launch, std::optional<std::size_t> point) {
    std::string id = launch.id.empty() ? fmt::format("{}{}", prefix, highest_ + 1) : launch.id;
    if (point && !launch.id.empty()) id += fmt::format("_{}", *point);
    if (!take(id))
      throw UserError(launch.where, "there is already a weight '{}'; choose another --rwgt_name", id);
    return id;
  }

 private:
  static constexpr std::string_view prefix = "rwgt_";

  bool take(const std::string& id) {
    if (id.starts_with(prefix))
      highest_ = std::max(highest_, parse_count(id.substr(prefix.size())).value_or(0));
    return taken_.insert(id).second;
  }

  std::set<std::string> taken_;
  std::uint64_t highest_ = 0;
};

/// Sorts the parameter points into as few evaluators as can serve them.
class Weigher::Planner {
 public:
  struct Theory {
    ProcessChange change;
    TreeProcess process;
    std::optional<Parameters> start;  ///< the events' own parameters, in this model
  };
  struct Group {
    const Theory* theory;
    Method method;
    MayLack may_lack;
    std::vector<bool> massless;
    bool expands;
    std::vector<Parameters> points;
  };

  Planner(const lhe::Header& header, const Overrides& overrides, bool accepts_nlo, bool expands)
      : expands_(expands),
        origin_(header, overrides, accepts_nlo),
        old_parameters_(start_of(theory_for({}))),
        old_card_(origin_.param_card().text, origin_.param_card().name) {}

  [[nodiscard]] const Parameters& old_parameters() const { return old_parameters_; }
  [[nodiscard]] bool expands() const { return expands_; }
  [[nodiscard]] std::vector<Group>& groups() { return groups_; }

  LaunchPoints points_of(const Launch& launch) {
    Theory& theory = theory_for(launch.change);
    if (!launch.param_card) return {launch, start_of(theory), old_card_};
    const std::string text = read_text_file(*launch.param_card, largest_param_card);
    const std::string name = launch.param_card->string();
    const SlhaCard card(text, name);
    const Parameters defaults(theory.process.card.model);
    Parameters parameters = defaults;
    parameters.parse_card(text, name);
    refuse_edited_results(old_card_, card, parameters, defaults);
    return {launch, parameters, card};
  }

  bool drops_loops(const Launch& launch) {
    return theory_for({}).process.is_nlo || theory_for(launch.change).process.is_nlo;
  }

  /// The old point is the first of its group.
  Point old_point(const Method& method) { return {group_for({.method = method}, old_parameters_, false), 0}; }

  Point new_point(const Launch& launch, const Parameters& parameters) {
    const std::size_t index = group_for(launch, parameters, expands_);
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
      if (!theory.start) theory.start = origin_.parameters(theory.process.card, theory.change);
    } catch (const UserError& error) {
      if (theory.change.model.empty()) throw;
      throw UserError(
          theory.change.where,
          "the events' parameters don't fit the new model, so name a param card after 'launch' ({})",
          error.what());
    }
    return *theory.start;
  }

  std::size_t group_for(const Launch& launch, const Parameters& parameters, bool expands) {
    Group wanted{&theory_for(launch.change), launch.method, MayLack::nothing, massless_particles(parameters),
                 expands};
    if (!launch.change.is_empty()) {
      wanted.may_lack = launch.allows_missing_subprocesses ? MayLack::subprocesses : MayLack::helicities;
    } else if (wanted.massless != massless_particles(old_parameters_)) {
      wanted.may_lack = MayLack::helicities;
    } else if (!expands) {
      wanted.points.push_back(old_parameters_);
    }
    const auto key = [](const Group& group) {
      return std::tie(group.theory, group.method, group.may_lack, group.massless, group.expands);
    };
    const auto index =
        static_cast<std::size_t>(std::ranges::find(groups_, key(wanted), key) - groups_.begin());
    if (index == groups_.size()) groups_.push_back(std::move(wanted));
    return index;
  }

  bool expands_;
  Origin origin_;
  std::deque<Theory> theories_;
  Parameters old_parameters_;
  SlhaCard old_card_;
  std::vector<Group> groups_;
};

Weigher::Weigher(const lhe::Header& header, const Overrides& overrides, const std::vector<Launch>& launches,
                 const Options& options)
    : run_(header, overrides.bwcutoff) {
  Planner planner(header, overrides, std::ranges::all_of(launches, &Launch::is_leading_order),
                  !options.wrt.empty());
  usual_alpha_s_ = planner.old_parameters().alpha_s();
  WeightIds ids(header);
  for (const Launch& launch : launches) add_weights(launch, planner, ids);
  if (!options.wrt.empty()) {
    const Planner::Group& group = planner.groups()[ratios_.at(0).new_point.evaluator];
    expand(launches.back(), *group.theory->process.card.model, options.wrt, ids);
  }
  if (std::ranges::any_of(launches, [&](const Launch& launch) { return planner.drops_loops(launch); })) {
    spdlog::warn(
        "{}: the process is of next-to-leading order, but the new weights are of leading order: ratios "
        "of tree-level values",
        header.file);
  }
  for (Planner::Group& group : planner.groups()) {
    group.method.takes_first_subprocess = group.theory->process.is_nlo;
    Options own = options;
    if (!group.expands) own.wrt.clear();
    evaluators_.emplace_back(group.theory->process.card, std::move(group.points), own, run_, group.method,
                             group.may_lack, group.expands);
  }
}

void Weigher::expand(const Launch& launch, const Model& model, std::span<const std::string> words,
                     WeightIds& ids) {
  if (infos_.size() > 1) {
    throw UserError(
        launch.where,
        "--expand takes one set of parameters, and there are {}; give one launch without scans, one "
        "--new-param-card, or --set alone",
        infos_.size());
  }
  for (const int input : inputs_named(model, words, {"--expand"})) {
    const Parameter& parameter = model.parameters.entries[input];
    if (parameter.name.find_first_of("<>&'\"") != std::string::npos)
      throw UserError(parameter.where, "the parameter '{}' can't be part of a weight's name", parameter.name);
    check_writable(parameter.name, "name", parameter.where);
    inputs_.push_back(parameter.name);
  }
  // The first says which other parameters have changed.
  std::string changes = std::exchange(infos_, {})[0].description;
  if (!changes.empty() && !changes.ends_with('\n')) changes += '\n';
  for (const std::string& term : names_of_terms(inputs_)) {
    const Launch named{.id = fmt::format("{}_{}", launch.id.empty() ? "term" : launch.id, term),
                       .where = launch.where};
    infos_.push_back({ids.choose(named, std::nullopt),
                      fmt::format("{}the coefficient of {}\n", std::exchange(changes, {}), term)});
  }
}

void Weigher::add_weights(const Launch& launch, Planner& planner, WeightIds& ids) {
  if (const auto& entry = run_.polarisation; entry && launch.method.helicity == Helicity::sum) {
    throw UserError(entry->where,
                    "the run card's {} polarises a beam, so a plain sum over helicities would give wrong "
                    "weights; use --helicity event",
                    entry->name);
  }
  const Parameters& old = planner.old_parameters();
  const LaunchPoints points = planner.points_of(launch);
  lines_ += points.size() * (launch.settings.size() + launch.change.lines.size());
  check_limits(infos_.size() + points.size(), lines_, launch.where);
  for (std::size_t point = 0; point < points.size(); ++point) {
    const Parameters parameters = points.at(point);
    lhe::WeightInfo info{ids.choose(launch, points.is_scan() ? std::optional(point) : std::nullopt),
                         describe(launch.change) + describe_changes(old, parameters)};
    if (changes_alpha_s(old, parameters) && !std::exchange(warned_of_alpha_s_, true)) {
      spdlog::warn("{}a new aS has no effect, here or in later weights, since each event keeps its alpha_s",
                   launch.where.prefix());
    }
    if (info.description.empty() && !planner.expands())
      spdlog::info("{}{} changes no parameter", launch.where.prefix(), info.id);
    if (!launch.description.empty()) info.description = launch.description;
    if (planner.drops_loops(launch)) {
      if (!info.description.ends_with('\n')) info.description += '\n';
      info.description += "change mode LO # this weight is of leading order\n";
    }
    check_writable(info.id, "name", launch.where);
    check_writable(info.description, "text", launch.where);
    infos_.push_back(std::move(info));
    const Point old_point = planner.old_point(launch.method);
    ratios_.push_back({old_point, planner.new_point(launch, parameters),
                       KinematicChanges(old, parameters, run_.small_width_treatment), launch.where});
  }
}

void Weigher::check(const lhe::Event& event, const EventPlace& place) const {
  if (run_.polarisation && std::ranges::any_of(event.entries, lacks_helicity)) {
    throw UserError(place.location(),
                    "event {}: it lacks a helicity, and the run card's {} polarises a beam, so a sum over "
                    "helicities would give a wrong weight; generate the events with their helicities",
                    place.number, run_.polarisation->name);
  }
  for (std::size_t column = 0; column < ratios_.size(); ++column) {
    if (const std::string* reason = ratios_[column].changes.obstacle(event))
      throw UserError(ratios_[column].where, "the weight {} {}", infos_[column].id, *reason);
  }
}

void Weigher::weigh(const lhe::Chunk& chunk, std::span<const lhe::Event> events,
                    std::vector<double>& values) {
  for (std::size_t row = 0; row < events.size(); ++row) check(events[row], chunk.place(row));
  for (Evaluator& evaluator : evaluators_) evaluator.load(chunk, events);
  const auto evaluate = [&](const Point& point, std::vector<double>& densities) {
    evaluators_[point.evaluator].evaluate(point.index, Quantity::density, densities);
  };
  values.resize(events.size() * infos_.size());
  const std::size_t terms = infos_.size() / ratios_.size();
  std::map<std::size_t, std::vector<double>> old_by_evaluator;
  std::vector<double> now;
  for (std::size_t column = 0; column < ratios_.size(); ++column) {
    const Ratio& ratio = ratios_[column];
    std::vector<double>& old = old_by_evaluator[ratio.old_point.evaluator];
    if (old.empty()) evaluate(ratio.old_point, old);
    evaluate(ratio.new_point, now);
    for (std::size_t k = 0; k < now.size(); ++k) {
      const std::size_t row = k / terms;
      const double weight = events[row].weight * (now[k] / old[row]);
      values[row * infos_.size() + column + k % terms] = weight;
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
