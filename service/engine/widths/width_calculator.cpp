#include "service/engine/widths/width_calculator.h"

#include <algorithm>
#include <numbers>

#include "ir/algebra/memo.h"
#include "ir/model/complex_mass.h"
#include "service/engine/widths/running_alpha_s.h"

namespace feynjit::widths {
namespace {

/// With its `Auto` widths open, so that no result depends on those computed before.
Parameters point_for(const std::shared_ptr<const Model>& model, const Parameters& given) {
  if (model.get() == &given.model()) {
    Parameters point = given;
    point.reopen_widths();
    return point;
  }
  const std::vector<ParameterInfo> all = given.list();
  std::vector<std::string_view> names;
  std::vector<double> values;
  for (const ParameterInfo& parameter : all) {
    if (!parameter.adjustable) continue;
    names.emplace_back(parameter.name);
    values.push_back(parameter.automatic ? automatic_width : parameter.value.real());
  }
  Parameters point(model);
  point.set(names, values);
  return point;
}

SquaredDecay interpreted(const BoundDecay& decay, double denominator, double alpha_s) {
  const std::shared_ptr<Interpreter> interpreter = Interpreter::of(*decay.program, decay.slots);
  return [=](std::span<const double> momenta) {
    return interpreter->evaluate(momenta, alpha_s, nullptr).value / denominator;
  };
}

void add_channel(DecayTable& table, const Parameters& point, std::vector<int> products, Integral width) {
  const Model& model = point.model();
  std::ranges::sort(products, std::greater(), [&](int product) {
    const int pdg = model.particles[product].pdg;
    return std::tuple(std::abs(point.mass(product)), pdg > 0, -std::abs(pdg));
  });
  if (!std::isfinite(width.value)) {
    throw UserError({}, "the rate of {} > {} is not finite at these parameters",
                    model.particles[table.particle].name, particle_names(model, products));
  }
  if (width.value > 0) table.channels.push_back({std::move(products), width.value, width.error});
}

double two_body_part(const DecayTable& table, ParticlePair products) {
  const auto found = std::ranges::find_if(table.channels, [&](const DecayTable::Channel& channel) {
    return ParticlePair(std::minmax(channel.products[0], channel.products[1])) == products;
  });
  return found == table.channels.end() ? 0 : found->width;
}

double all_tails(const ThreeBodyOutlook& outlook) {
  double sum = 0;
  for (const auto& [pair, tail] : outlook.cascade_tails) sum += tail;
  return sum;
}

double rough_total(const auto& decays) {
  double sum = 0;
  for (const RoughDecay& decay : decays) sum += decay.width;
  return sum;
}

/// Equal flavours differ by rounding, which should not decide their order.
void sort_channels(DecayTable& table) {
  std::ranges::stable_sort(table.channels, std::greater(),
                           [total = table.width()](const DecayTable::Channel& channel) {
                             return static_cast<float>(channel.width / total);
                           });
}

}  // namespace

DecayModel::DecayModel(std::shared_ptr<const Model> given)
    : model(given->complex_mass_scheme ? std::make_shared<const Model>(with_real_masses(*given))
                                       : std::move(given)),
      splittings(find_splittings(*model)),
      amplitudes(*model) {}

std::optional<int> owner_of_width(const Model& model, int parameter) {
  const std::vector<int>& codes = model.parameters.entries[parameter].codes;
  const std::optional<int> named = codes.size() == 1 ? model.find_pdg(codes[0]) : std::nullopt;
  if (named && model.particles[*named].width == parameter) return named;
  const auto first = std::ranges::find(model.particles, std::optional(parameter), &Particle::width);
  return first == model.particles.end() ? named
                                        : std::optional(static_cast<int>(first - model.particles.begin()));
}

WidthCalculator::WidthCalculator(DecayModel& shared, const Parameters& point, int bodies, double alpha_s)
    : shared_(shared),
      point_(point_for(shared.model, point)),
      bodies_(bodies),
      alpha_s_(alpha_s > 0 && model_.parameters.alpha_s ? alpha_s : point.alpha_s()) {}

double WidthCalculator::partial_width(int parent, ParticlePair products, double alpha_s) {
  const auto [first, second] = products;
  if (!model_.particles[first].propagates || !model_.particles[second].propagates ||
      breakup_momentum(mass_of(parent), mass_of(first), mass_of(second)) == 0)
    return 0;
  const DecayDiagrams& diagrams = shared_.amplitudes.diagrams(parent, {first, second});
  if (diagrams.graph.terms.empty()) return 0;
  const BoundDecay decay = shared_.amplitudes.bind(diagrams, point_);
  return two_body_width(mass_of(parent), {mass_of(diagrams.products[0]), mass_of(diagrams.products[1])},
                        interpreted(decay, diagrams.denominator, alpha_s));
}

const DecayTable& WidthCalculator::two_bodies(int parent) {
  return memoised(two_bodies_, parent, [&] {
    DecayTable table{parent, mass_of(parent), running_alpha_s(alpha_s_, mass_of(parent))};
    for (const Splitting& splitting : shared_.splittings[parent]) {
      const std::vector<int>& pair = splitting.products;
      if (pair.size() != 2) continue;
      const double width = partial_width(parent, {pair[0], pair[1]}, table.alpha_s);
      if (width != 0) add_channel(table, point_, pair, {width});
    }
    return table;
  });
}

/// A line that is off its shell hardly feels its width, so the decays into two are enough for that.
void WidthCalculator::give_lines_their_widths() {
  std::map<int, ComputedWidth> widths;
  for (const int parameter : point_.open_widths()) {
    try {
      const std::optional<int> owner = owner_of_width(model_, parameter);
      widths[parameter] = {.value = owner ? two_bodies(*owner).width() : 0};
    } catch (const UserError& error) {
      widths[parameter] = {.fault = error.what()};
    }
  }
  point_.fill_widths(widths);
}

/// Only where the decays into two would be less than half of the truth. Elsewhere they stand as in MadGraph.
std::set<ParticlePair> WidthCalculator::cascades_to_unfold(const DecayTable& table,
                                                           const ThreeBodyOutlook& outlook) {
  constexpr double near_half = 0.8;
  std::set<ParticlePair> unfolded;
  if (bodies_ == 2 || all_tails(outlook) <= near_half * table.width()) return unfolded;
  for (const auto& [pair, tail] : outlook.cascade_tails) {
    const bool has_width = point_.has_width(pair.first) || point_.has_width(pair.second);
    if (has_width && tail > near_half * two_body_part(table, pair)) unfolded.insert(pair);
  }
  return unfolded;
}

Integral WidthCalculator::integrate(Threes& threes, const DecayDiagrams& rest, const DecayDiagrams& all) {
  const DecayTable& table = threes.table;
  const std::array masses = {mass_of(all.products[0]), mass_of(all.products[1]), mass_of(all.products[2])};
  std::vector<Pole> poles;
  for (const auto& [spectator, particle] : rest.lines)
    poles.push_back({spectator, mass_of(particle), std::abs(point_.width(particle))});
  const BoundDecay decay = shared_.amplitudes.bind(rest, point_);
  const SquaredDecay squared = interpreted(decay, rest.denominator, table.alpha_s);

  const auto is_longitudinal = [this](int particle) {
    return model_.particles[particle].mass && vector_indices(model_.particles[particle].spin) > 0;
  };
  if (&rest != &all && std::ranges::any_of(all.products, is_longitudinal)) {
    // The cascades' diagrams may be those that cancel the others' growth with the energy.
    const BoundDecay whole = shared_.amplitudes.bind(all, point_);
    const SquaredDecay bound = interpreted(whole, all.denominator, table.alpha_s);
    return three_body_width(
        table.mass, masses, poles, threes.negligible,
        [&](std::span<const double> momenta) { return std::min(squared(momenta), bound(momenta)); });
  }
  std::vector<double> numbers = decay.slots;
  numbers.insert(numbers.end(), {masses[0], masses[1], masses[2], rest.denominator});
  return memoised(threes.known, {decay.program, numbers},
                  [&] { return three_body_width(table.mass, masses, poles, threes.negligible, squared); });
}

double WidthCalculator::threshold_correction(Threes& threes, int spectator, int line, ParticlePair products,
                                             double rate) {
  // In widths from the threshold. Further away it is below 1%, and no larger than other effects of four
  // bodies.
  constexpr double full_within = 1, none_beyond = 3, resolved = 1e-10;
  const DecayTable& table = threes.table;
  if (!point_.has_width(spectator) || !point_.has_width(line) || !model_.particles[line].propagates) return 0;
  const auto width_of = [this](int particle) { return std::abs(point_.width(particle)); };
  const double sum = width_of(spectator) + width_of(line);
  const double distance = std::abs(table.mass - mass_of(spectator) - mass_of(line)) / sum;
  if (distance >= none_beyond || sum < resolved * table.mass) return 0;
  const double fading = std::min(1., (none_beyond - distance) / (none_beyond - full_within));
  const double open = std::min(1., two_bodies(spectator).width() / width_of(spectator));
  const double branching = partial_width(line, products, table.alpha_s) / width_of(line);
  if (open * branching == 0) return 0;

  const DecayDiagrams& diagrams = shared_.amplitudes.diagrams(table.particle, {spectator, line});
  const int first = diagrams.products[0], second = diagrams.products[1];
  const BoundDecay decay = shared_.amplitudes.bind(diagrams, point_);
  const double whole =
      both_off_shell(table.mass, {mass_of(first), mass_of(second)}, {width_of(first), width_of(second)},
                     interpreted(decay, diagrams.denominator, table.alpha_s));
  const double breadth = width_of(first) / mass_of(first) + width_of(second) / mass_of(second);
  threes.inexact_at_thresholds +=
      fading * open * rate * breadth / std::numbers::pi * std::min(1., width_of(spectator) / width_of(line));
  // The decays of the two lines share it by their widths.
  return fading * open * branching * (spectator == line ? 1 : width_of(line) / sum) * whole;
}

Integral WidthCalculator::three_bodies(Threes& threes, const std::vector<int>& products) {
  const DecayTable& table = threes.table;
  const DecayDiagrams& all = shared_.amplitudes.diagrams(table.particle, products);
  give_lines_their_widths();
  std::vector<DecayLine> dropped;
  // By spectator and line, so that identical products count once.
  std::map<std::pair<int, int>, double> peaks;
  std::map<std::pair<int, int>, ParticlePair> kept;
  for (const DecayLine& line : all.lines) {
    const int spectator = all.products[line.spectator], first = all.products[(line.spectator + 1) % 3],
              second = all.products[(line.spectator + 2) % 3];
    kept[{spectator, line.particle}] = {first, second};
    if (!model_.particles[line.particle].propagates ||
        !is_cascade(table.mass, mass_of(spectator), mass_of(line.particle), mass_of(first) + mass_of(second)))
      continue;
    const ParticlePair pair = std::minmax(spectator, line.particle);
    if (!threes.unfolded.contains(pair) || !point_.has_width(line.particle)) {
      dropped.push_back(line);
      kept.erase({spectator, line.particle});
      continue;
    }
    peaks[{spectator, line.particle}] =
        (spectator == line.particle ? 2 : 1) * two_body_part(two_bodies(table.particle), pair) *
        partial_width(line.particle, {first, second}, table.alpha_s) / std::abs(point_.width(line.particle));
  }
  const DecayDiagrams& rest = shared_.amplitudes.diagrams(table.particle, products, dropped);
  if (rest.graph.terms.empty()) return {};
  Integral width = integrate(threes, rest, all);
  const double rate = width.value;
  for (const auto& [line, counted] : peaks) width.value -= counted;
  for (const auto& [line, pair] : kept)
    width.value += threshold_correction(threes, line.first, line.second, pair, rate);
  return width;
}

double WidthCalculator::add_three_bodies(Threes& threes, const std::vector<ThreeBodyCandidate>& candidates) {
  // Shares of the total: from which these decays matter, and to which they are then followed.
  constexpr double matters = 1e-3, last_counted = 1e-4, rounding = 1e-15;
  DecayTable& table = threes.table;
  const double rough = rough_total(candidates);
  if (bodies_ == 2 || (bodies_ == 0 && rough <= matters * table.width())) return rough;
  threes.negligible = rounding * (table.width() + rough);
  double radiative = 0;
  for (auto next = candidates.begin(); next != candidates.end(); ++next) {
    const double rest = rough_total(std::span(next, candidates.end()));
    if (bodies_ == 0 && rest <= last_counted * table.width()) return radiative + rest;
    if (next->is_radiative) {
      radiative += next->width;
    } else if (const Integral width = three_bodies(threes, next->products);
               !(width.value <= threes.negligible)) {
      add_channel(table, point_, next->products, width);
    }
  }
  return radiative;
}

DecayTable WidthCalculator::table(int parent) {
  constexpr double promised_error = 0.01, worth_a_word = 1e-3;
  DecayTable table = two_bodies(parent);
  if (table.mass == 0) return table;
  const std::string& name = model_.particles[parent].name;
  const Spectrum spectrum(shared_.splittings, point_, table.alpha_s);
  const RoughRates rough(spectrum, point_);
  const auto exact = [&](ParticlePair pair) { return two_body_part(table, pair); };
  ThreeBodyOutlook outlook = rough.three_bodies(parent, exact);
  const std::set<ParticlePair> unfolded = cascades_to_unfold(table, outlook);
  if (!unfolded.empty()) outlook = rough.three_bodies(parent, exact, unfolded);
  Threes added{table, unfolded};
  const double other_threes = add_three_bodies(added, outlook.candidates);
  sort_channels(table);
  const double width = table.width();
  if (table.error() > promised_error * width) {
    throw UserError(
        {},
        "the three-body decays of {} do not converge, as where a line without a width is at its threshold",
        name);
  }

  const auto omit = [&](std::string cause, double estimate) {
    if (estimate > worth_a_word * width) table.omissions.push_back({std::move(cause), estimate});
  };
  omit("decays into three bodies", other_threes);
  omit("off-shell products near a threshold", all_tails(outlook));
  omit("the finer effects of two off-shell products", added.inexact_at_thresholds);
  // Where three bodies are most of the width, four mostly continue their diagrams, and share their rough
  // rate's bias.
  const double threes = width - two_bodies(parent).width();
  const double calibration =
      threes > width / 2 ? std::clamp(threes / rough_total(outlook.candidates), 0.2, 5.) : 1;
  // Four bodies take two more powers of a small coupling. That search is slow, so it is spared where the
  // width has its natural size.
  if (width + other_threes < (bodies_ == 2 ? 1e-6 : 1e-3) * table.mass)
    omit("decays into four bodies", rough.four_bodies(parent) * calibration);
  if (const std::vector<RoughDecay> loops = rough_loops(spectrum, parent); !loops.empty()) {
    omit(fmt::format("decays through a loop, such as {} > {}", name,
                     particle_names(model_, loops[0].products)),
         rough_total(loops));
  }
  if (table.channels.empty() && table.omissions.empty() && rough.can_decay(parent))
    table.omissions.push_back({"decays into five or more bodies"});
  std::ranges::stable_sort(table.omissions, std::greater(), &DecayTable::Omission::width);
  return table;
}

}  // namespace feynjit::widths
