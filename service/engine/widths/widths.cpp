#include "service/engine/widths/widths.h"

#include <algorithm>
#include <mutex>
#include <set>

#include <spdlog/spdlog.h>

#include "ir/algebra/memo.h"
#include "ir/support/text.h"
#include "service/engine/options.h"
#include "service/engine/quiet_arithmetic.h"
#include "service/engine/widths/width_calculator.h"

namespace feynjit {
namespace {

void note_parameters_in(const Expression& formula, const ParameterTable& table, std::set<int>& found) {
  if (formula.kind == Expression::Kind::name) {
    if (const std::optional<int> parameter = table.find(formula.text)) found.insert(*parameter);
  }
  for (const Expression& operand : formula.operands) note_parameters_in(operand, table, found);
}

/// It may have other parameters too.
std::set<int> widths_in_formulas(const Model& model) {
  const ParameterTable& table = model.parameters;
  std::set<int> found;
  for (const Parameter& parameter : table.entries) note_parameters_in(parameter.formula, table, found);
  for (const auto& [name, function] : table.functions) note_parameters_in(function.body, table, found);
  for (const Coupling& coupling : model.couplings) note_parameters_in(coupling.formula, table, found);
  std::string texts;
  for (const auto* structures : {&model.lorentz, &model.form_factors}) {
    for (const Structure& structure : *structures) texts += structure.text + ' ';
  }
  // A vertex may ask for the width of any of its legs.
  const bool has_any = texts.find("Width(") != std::string::npos;
  for (const CustomPropagator& line : model.propagators)
    texts += line.numerator + ' ' + line.denominator + ' ';
  for (int parameter = 0; parameter < std::ssize(table.entries); ++parameter) {
    const Parameter& entry = table.entries[parameter];
    if (entry.may_be_automatic() && (has_any || texts.find(entry.name) != std::string::npos))
      found.insert(parameter);
  }
  return found;
}

void note_widths_of_lines(const DiagramGraph& graph, const Model& model, std::set<int>& found) {
  std::vector<bool> is_used(graph.nodes.size());
  const auto use = [&](const Join& join) {
    for (const int branch : join.branches) {
      if (branch != Join::open) is_used[branch] = true;
    }
  };
  for (const ClosingTerm& term : graph.terms) use(term.join);
  for (std::size_t id = graph.nodes.size(); id-- > 0;) {
    const Node& node = graph.nodes[id];
    if (!is_used[id] || node.joins.empty()) continue;
    std::ranges::for_each(node.joins, use);
    if (const std::optional<int> width = model.particles[node.particle].width) found.insert(*width);
  }
}

std::set<int> widths_needed_by(const SubprocessList& list) {
  // Beyond this, the graphs take longer than all widths.
  constexpr std::size_t most_searched = 2000;
  const Model& model = *list.card().model;
  std::set<int> found = widths_in_formulas(model);
  if (list.all().size() > most_searched) {
    for (const Particle& particle : model.particles) {
      if (particle.width) found.insert(*particle.width);
    }
    return found;
  }
  for (const Subprocess& subprocess : list.all())
    note_widths_of_lines(subprocess.generator->generate(subprocess.chain), model, found);
  return found;
}

int particle_that_has(const Model& model, int width) {
  const std::optional<int> owner = widths::owner_of_width(model, width);
  if (!owner) throw UserError({}, "no particle has the width {}", model.parameters.entries[width].name);
  return *owner;
}

}  // namespace

struct Widths::Shared {
  widths::DecayModel& decay_model() { return decays ? *decays : decays.emplace(list->card().model); }

  std::shared_ptr<const SubprocessList> list;
  std::recursive_mutex mutex;
  std::optional<widths::DecayModel> decays;
  std::optional<std::set<int>> needed;
  std::map<std::pair<int, double>, Parameters> defaults;
};

Widths::Widths(std::shared_ptr<const SubprocessList> list, const Options& options)
    : shared_(std::make_shared<Shared>()), bodies_(options.width_bodies), alpha_s_(options.width_alpha_s) {
  shared_->list = std::move(list);
}

Widths::Widths(const Widths& other, const Options& options)
    : shared_(other.shared_), bodies_(options.width_bodies), alpha_s_(options.width_alpha_s) {}

void Widths::vet(const DecayTable& table) {
  constexpr double most = 0.5, noticeable = 0.01;
  const std::string& name = shared_->list->card().model->particles[table.particle].name;
  const double share = table.share_left_out();
  if (share > most && bodies_ != 2) {
    throw UserError(
        {},
        "the width of {} would be too small: its tree-level decays into up to three bodies give {:.4g} "
        "GeV, and leave out {}. Give it a number from elsewhere",
        name, table.width(), table.note());
  }
  double& warned = warned_shares_[table.particle];
  if (share < noticeable || (share < 2 * warned && (share > most) == (warned > most))) return;
  warned = share;
  spdlog::warn("the width of {}, {:.4g} GeV, leaves out {}", name, table.width(), table.note());
}

std::vector<DecayTable> Widths::tables(const Parameters& point, std::span<const int> particles) {
  const std::scoped_lock lock(shared_->mutex);
  const QuietArithmetic quiet;
  widths::WidthCalculator calculator(shared_->decay_model(), point, bodies_, alpha_s_);
  std::vector<DecayTable> found;
  for (const int particle : particles) vet(found.emplace_back(calculator.table(particle)));
  return found;
}

double Widths::automatic_value(const Parameters& point, int parameter) {
  return tables(point, std::array{particle_that_has(point.model(), parameter)})[0].width();
}

void Widths::fill(Parameters& point, const std::vector<int>& widths) {
  if (widths.empty()) return;
  const std::scoped_lock lock(shared_->mutex);
  const QuietArithmetic quiet;
  widths::WidthCalculator calculator(shared_->decay_model(), point, bodies_, alpha_s_);
  std::map<int, ComputedWidth> computed;
  for (const int width : widths) {
    try {
      const DecayTable table = calculator.table(particle_that_has(point.model(), width));
      vet(table);
      computed[width] = {.value = table.width()};
    } catch (const UserError& error) {
      computed[width] = {.fault = error.what()};
    }
  }
  point.fill_widths(computed);
}

void Widths::fill_needed(Parameters& point) {
  std::vector<int> open = point.open_widths();
  if (open.empty()) return;
  const std::scoped_lock lock(shared_->mutex);
  if (!shared_->needed) shared_->needed = widths_needed_by(*shared_->list);
  std::erase_if(open, [this](int width) { return !shared_->needed->contains(width); });
  fill(point, open);
}

void Widths::fill_all(Parameters& point) { fill(point, point.open_widths()); }

Parameters Widths::defaults() {
  Parameters point(shared_->list->card().model);
  if (point.open_widths().empty()) return point;
  const std::scoped_lock lock(shared_->mutex);
  return memoised(shared_->defaults, {bodies_, alpha_s_}, [&] {
    fill_needed(point);
    return point;
  });
}

int particle_called(const Model& model, std::string_view word) {
  const std::optional<int> code = parse_int(word);
  if (const std::optional<int> particle = code ? model.find_pdg(*code) : model.find_particle(word))
    return *particle;
  std::vector<std::string> names;
  for (const Particle& particle : model.particles) names.push_back(particle.name);
  throw UserError({}, "the model {} has no particle '{}'{}", model.name, word,
                  code ? "" : suggestion(word, names));
}

std::vector<int> particles_with_widths(const Model& model) {
  std::vector<int> found;
  for (int index = 0; index < std::ssize(model.particles); ++index) {
    const Particle& particle = model.particles[index];
    if (particle.width && particle.propagates && particle.pdg >= model.particles[particle.anti].pdg)
      found.push_back(index);
  }
  std::ranges::sort(found, {}, [&](int index) { return model.particles[index].pdg; });
  return found;
}

}  // namespace feynjit
