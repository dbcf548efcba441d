#include "service/engine/loaded_card.h"

#include <tuple>

#include "ir/algebra/overlaps.h"
#include "ir/model/input_names.h"
#include "ir/passes/correlate_spins.h"
#include "service/engine/gpu_context.h"

namespace feynjit {
namespace {

SubprocessInfo describe(const Chain& chain, const Model& model) {
  SubprocessInfo info{.outgoing = chain.final_state(), .diagrams = chain.diagrams, .tag = chain.line->tag};
  for (const ChainLeg& leg : chain.incoming) info.incoming.push_back(leg.particle);
  for (const int particle : info.incoming) info.name += model.particles[particle].name + " ";
  info.name += ">";
  for (const int particle : info.outgoing) info.name += " " + model.particles[particle].name;
  return info;
}

Options resolved(Options options, const ProcessCard& card) {
  if (!options.diagrams_per_group) options.diagrams_per_group = card.diagrams_per_group;
  if (!options.fusion) options.fusion = card.fusion;
  const std::vector<int> inputs = inputs_named(*card.model, options.wrt);
  options.wrt.clear();
  for (const int input : inputs) options.wrt.push_back(card.model->parameters.entries[input].name);
  if (is_gpu(options.backend)) options.devices = resolve_devices(options);
  if (is_gpu(options.backend) && options.gpu_arch.empty()) options.gpu_arch = architecture_at_hand(options);
  if (options.backend == Backend::remote) {
    if (options.server.empty()) throw UserError({}, "the remote back end needs the option `server`");
    options.threads = 1;  // the server does the work, and only it can check the options
  } else {
    check_options(options);
  }
  return options;
}

/// A subprocess without such legs has zeros, but a whole card without them is a mistake.
void require_correlated_legs(const std::vector<SubprocessInfo>& infos, const Parameters& parameters,
                             OutputSet outputs) {
  const auto any_leg = [&infos](const auto& suits) {
    return std::ranges::any_of(infos, [&](const SubprocessInfo& info) {
      return std::ranges::any_of(info.incoming, suits) || std::ranges::any_of(info.outgoing, suits);
    });
  };
  const std::vector<Particle>& particles = parameters.model().particles;
  if (outputs.has(Output::colour_correlated) && !any_leg([&](int id) { return particles[id].colour != 1; }))
    throw UserError({}, "`colour_correlated` needs coloured legs, and every leg is colourless");
  if (outputs.has(Output::spin_correlated) &&
      !any_leg([&](int id) { return particles[id].spin == Spin::vector && parameters.mass(id) == 0; })) {
    throw UserError({},
                    "`spin_correlated` is for gluons and photons, and no leg is a massless vector boson; "
                    "`density` takes any leg");
  }
}

}  // namespace

LoadedCard::LoadedCard(const ProcessCard& card, Options given, const LoadedCard* known)
    : names_architecture(!given.gpu_arch.empty()),
      options(resolved(std::move(given), card)),
      owned_list(known != nullptr ? known->owned_list
                                  : std::make_shared<SubprocessList>(card, options.split_orders)),
      kinds(known != nullptr ? known->kinds : std::make_shared<Kinds>(owned_list)),
      widths(known != nullptr ? Widths(known->widths, options) : Widths(owned_list, options)),
      parameters(widths.defaults()),
      pool(options.threads),
      facts_(list.all().size()) {
  for (const Subprocess& subprocess : list.all())
    infos.push_back(describe(subprocess.chain, parameters.model()));
}

std::size_t LoadedCard::checked(std::size_t subprocess) const {
  if (subprocess < infos.size()) return subprocess;
  throw UserError({}, "there is no subprocess {}: the card has {}, counted from 0", subprocess, infos.size());
}

DiagramGraph LoadedCard::graph(std::size_t subprocess) const {
  const Subprocess& chosen = list.all()[checked(subprocess)];
  return chosen.generator->generate(chosen.chain);
}

void LoadedCard::announce(std::string_view step, std::size_t subprocess) {
  const std::lock_guard lock(step_mutex_);
  if (!options.on_step) return;
  const std::string count =
      to_do_ > 1 ? fmt::format(" ({} of {} subprocesses done)", done_.load(), to_do_) : "";
  options.on_step(fmt::format("{} {}{}", step, infos[subprocess].name, count));
}

void LoadedCard::side_by_side(std::span<const std::size_t> subprocesses,
                              const std::function<void(std::size_t)>& work) {
  for (const std::size_t subprocess : subprocesses) std::ignore = checked(subprocess);
  if (subprocesses.size() == 1) return work(subprocesses[0]);
  const std::vector<std::size_t> order = kinds->most_different_first(subprocesses);
  done_ = 0;
  to_do_ = order.size();
  try {
    pool.for_each(order.size(), [&](std::size_t item, int /*thread*/) {
      work(order[item]);
      ++done_;
    });
  } catch (...) {
    to_do_ = 0;
    throw;
  }
  to_do_ = 0;
}

ListedGraph LoadedCard::listing(std::size_t subprocess, std::uint64_t diagrams_per_group) {
  announce("listing the diagrams of", checked(subprocess));
  return list_subprocess(list.all()[subprocess], parameters, with_schedule(options, {diagrams_per_group}));
}

const MatchedNumbering& LoadedCard::numbering(std::size_t subprocess) {
  std::unique_ptr<const MatchedNumbering>& matched = facts_[checked(subprocess)].numbering;
  if (matched) return *matched;
  const auto [graph, diagrams] = listing(subprocess);
  matched = std::make_unique<const MatchedNumbering>(own_numbering(graph, diagrams, parameters.model()));
  return *matched;
}

const MatchedNumbering& LoadedCard::numbered_helicities(std::size_t subprocess) {
  Facts& facts = facts_[checked(subprocess)];
  if (facts.numbering) return *facts.numbering;
  if (!facts.own_helicities)
    facts.own_helicities = std::make_unique<const MatchedNumbering>(own_helicities(graph(subprocess)));
  return *facts.own_helicities;
}

void LoadedCard::set_numbering(std::size_t subprocess, Numbering numbering) {
  const auto [graph, diagrams] = listing(subprocess);
  facts_[subprocess].numbering = std::make_unique<const MatchedNumbering>(
      match_numbering(std::move(numbering), graph, diagrams, parameters.model()));
}

std::vector<double> LoadedCard::colour_matrix(std::size_t subprocess) {
  constexpr std::size_t most_flows = 2000;
  const std::vector<ColourFlow>& flows = numbering(subprocess).flows;
  if (flows.size() > most_flows) {
    throw UserError({}, "{} has {} colour flows, and a colour matrix is given for at most {}",
                    infos[subprocess].name, flows.size(), most_flows);
  }
  std::vector<int> representations;
  const DiagramGraph whole = graph(subprocess);
  for (const Leg& leg : whole.legs)
    representations.push_back(parameters.model().particles[leg.particle].colour);
  const auto denominator = static_cast<double>(overlap_denominator(representations));
  Overlaps overlap_of(representations);
  std::vector<double> matrix;
  for (const ColourFlow& a : flows) {
    for (const ColourFlow& b : flows) matrix.push_back(static_cast<double>(overlap_of(a, b)) / denominator);
  }
  return matrix;
}

Extents LoadedCard::extents(std::size_t subprocess, OutputSet outputs) {
  const SubprocessInfo& info = infos[checked(subprocess)];
  Extents sizes{.legs = info.incoming.size() + info.outgoing.size(),
                .diagrams = info.diagrams,
                .wrt = options.wrt.size()};
  if (sizes.wrt == 0 && (outputs.runs_over(Extent::wrt) || outputs.runs_over(Extent::terms)))
    throw UserError({}, "a polynomial or a gradient in the parameters needs their names in the option `wrt`");
  require_correlated_legs(infos, parameters, outputs);
  if (outputs.has(Output::density)) {
    std::size_t& states = facts_[subprocess].states;
    if (states == 0)
      states = density_states(options.density, graph(subprocess).legs, parameters.model(), info.name);
    if (states == 0) throw UserError({}, "`density` needs its legs in the option `density-legs`, as in 3,4");
    sizes.states = states;
  }
  if (outputs.runs_over(Extent::orders)) {
    std::size_t& orders = facts_[subprocess].orders;
    if (orders == 0) orders = graph(subprocess).outputs.size();
    sizes.orders = orders;
  }
  if (outputs.runs_over(Extent::helicities) || outputs.runs_over(Extent::flows)) {
    sizes.helicities = numbering(subprocess).numbering.helicities.size();
    sizes.flows = numbering(subprocess).flows.size();
  }
  return sizes;
}

}  // namespace feynjit
