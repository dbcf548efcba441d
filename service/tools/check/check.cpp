#include "service/tools/check/check.h"

#include <algorithm>
#include <cmath>

#include "jit/cpu/cpu.h"
#include "service/engine/gpu_context.h"
#include "service/tools/check/stable_model.h"
#include "service/tools/check/symmetries.h"

namespace feynjit::check {
namespace {

constexpr int card_digits = 7;
/// To look for such a cause behind a larger deviation would only take time.
constexpr double most_from_card_digits = 1e-4;
/// More take long to plan, and show nothing new.
constexpr std::uint64_t most_groups = 128;

Process make_process(const ProcessCard& card, const Parameters& parameters, Options options) {
  Process process(card, std::move(options));
  process.set_parameters(parameters);
  return process;
}

Options for_interpreter(const Options& given) {
  return {.backend = Backend::interpreter,
          .diagrams_per_group = 0,
          .fusion = Fusion::automatic,
          .threads = given.threads,
          .zero_t_channel_widths = given.zero_t_channel_widths,
          .width_bodies = given.width_bodies,
          .width_alpha_s = given.width_alpha_s,
          .on_step = given.on_step};
}

ProcessCard with_model(ProcessCard card, std::shared_ptr<const Model> model) {
  card.model = std::move(model);
  return card;
}

Outcome not_applicable(std::string test, std::string reason) {
  return {.test = std::move(test), .note = std::move(reason)};
}

/// An exemption counts only if it is needed: many a filter leaves the symmetry whole.
Outcome judge(std::string test, const Comparison& comparison, std::string exemption = {}) {
  const std::optional<Difference> event = worst(comparison);
  if (!event)
    return not_applicable(std::move(test), "no event has a value that is finite and clear of rounding");
  if (event->excess() <= 1) return {std::move(test), Verdict::passed, event};
  return {std::move(test), exemption.empty() ? Verdict::failed : Verdict::not_applicable, event,
          std::move(exemption)};
}

/// Half a unit in the last digit of a param card.
double card_rounding(double value) {
  return 0.5 * std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - card_digits);
}

}  // namespace

std::string absence_of(Backend backend) {
  if (is_gpu(backend) && jit::gpu::device_count(vendor_of(backend)) == 0)
    return "this machine has no such card";
  try {
    if (backend == Backend::cpu) jit::cpu_target();
  } catch (const SystemError& error) {
    return error.what();
  }
  return {};
}

/// The tests of one subprocess.
class Checker::Run {
 public:
  Run(Checker& checker, std::size_t subprocess, const RandomEvents& events)
      : checker_(checker),
        subprocess_(subprocess),
        events_(events),
        chain_(checker.list_.all().at(subprocess).chain),
        model_(checker.reference_.model()) {}

  std::vector<Outcome> outcomes() && {
    const Sample sample = draw(checker_.reference_, subprocess_, events_);
    // At rest the spin axis is z, whichever way the event is turned.
    const Sample moving = boosted(sample);
    const Readings in_motion = read(checker_.reference_, moving);
    outcomes_.push_back(judge("rotation", compare(in_motion, read(checker_.reference_, rotated(moving)))));
    test_boost();
    test_gauge();
    test_swaps(moving, in_motion);
    test_calculations(sample);
    return std::move(outcomes_);
  }

 private:
  Readings read(Process& process, const Sample& sample) const {
    return measure(process, subprocess_, sample);
  }

  void test_boost() {
    test_without_widths("boost", boost_exemption(chain_, model_), [this](const Sample& sample) {
      return compare(read(checker_.stable(), sample), read(checker_.stable(), boosted(sample)));
    });
  }

  void test_gauge() {
    const std::vector<int> bosons = gauge_bosons(chain_, model_);
    if (bosons.empty()) outcomes_.push_back(not_applicable("gauge", "no leg is a massless vector or tensor"));
    for (const int boson : bosons) {
      test_without_widths("gauge of " + model_.particles[boson].name, gauge_exemption(chain_, boson, model_),
                          [&](const Sample& sample) {
                            const Sample moving = boosted(sample);
                            return compare(read(checker_.stable(), moving),
                                           read(checker_.stable(boson), moving));
                          });
    }
  }

  void test_without_widths(const std::string& test, const std::string& exemption,
                           const std::function<Comparison(const Sample&)>& trial) {
    const auto at_present_masses = [&] { return trial(draw(checker_.stable(), subprocess_, events_)); };
    Comparison comparison = at_present_masses();
    Outcome outcome = judge(test, comparison, exemption);
    if (outcome.verdict == Verdict::failed && std::abs(outcome.worst->deviation) < most_from_card_digits) {
      const std::string input = allow_for_card_digits(comparison, at_present_masses);
      outcome = judge(test, comparison);
      if (!input.empty())
        outcome.note =
            fmt::format("the tolerance allows for the {} digits of inputs such as {}", card_digits, input);
    }
    outcomes_.push_back(std::move(outcome));
  }

  /// A symmetry may rest on a relation among the inputs, such as a mixing matrix being unitary, which a card
  /// keeps only to its digits. So this adds to each tolerance what each input's last digit does to the
  /// deviation. It returns the input that does most, if any does more than rounding.
  std::string allow_for_card_digits(Comparison& comparison, const std::function<Comparison()>& trial) {
    const Comparison original = comparison;
    std::string foremost;
    double largest = 0;
    for (const ParameterInfo& input : checker_.stable_parameters_.list()) {
      const double value = input.value.real();
      if (!input.adjustable || !std::isnormal(value)) continue;
      Parameters moved = checker_.stable_parameters_;
      moved.set(input.name, value + card_rounding(value));
      set_stable_parameters(moved);
      const Comparison changed = trial();
      for (std::size_t event = 0; event < original.size(); ++event) {
        const double effect = std::abs(changed[event].deviation - original[event].deviation);
        if (!original[event].is_sharp || !std::isfinite(effect) || effect <= original[event].tolerance)
          continue;
        comparison[event].tolerance += effect;
        if (effect > largest) foremost = input.name;
        largest = std::max(largest, effect);
      }
    }
    set_stable_parameters(checker_.stable_parameters_);
    return foremost;
  }

  void set_stable_parameters(const Parameters& parameters) {
    for (auto& [boson, process] : checker_.stable_) process.set_parameters(parameters);
  }

  void test_swaps(const Sample& sample, const Readings& expected) {
    const std::vector<Swap> swaps = identical_swaps(chain_);
    if (swaps.empty()) outcomes_.push_back(not_applicable("swap", "no two particles are interchangeable"));
    for (const Swap& swap : swaps) {
      const auto legs = [&swap](int first) {
        return swap.count == 1 ? std::to_string(first + 1)
                               : fmt::format("{}-{}", first + 1, first + swap.count);
      };
      outcomes_.push_back(judge(fmt::format("swap of legs {} and {}", legs(swap.first), legs(swap.second)),
                                compare(expected, read(checker_.reference_, swapped(sample, swap)))));
    }
  }

  void test_calculations(const Sample& sample) {
    const Readings expected = read(checker_.reference_, sample);
    const auto test_groups = [&](const std::string& name, Process& process, std::uint64_t size,
                                 Fusion fusion) {
      const Schedule usual = process.schedule(subprocess_);
      process.set_schedule(subprocess_,
                           {.diagrams_per_group = size, .fusion = fusion, .unroll = Switch::off});
      outcomes_.push_back(
          judge(fmt::format("{}, groups of {}", name, size), compare(expected, read(process, sample))));
      process.set_schedule(subprocess_, usual);
    };
    const std::uint64_t small = (chain_.diagrams + most_groups - 1) / most_groups;
    const auto middle = static_cast<std::uint64_t>(std::ceil(std::sqrt(1. * small * chain_.diagrams)));
    test_groups("interpreter", checker_.reference_, small, Fusion::split);
    if (middle > small) test_groups("interpreter", checker_.reference_, middle, Fusion::fused);

    for (std::size_t k = 0; k < checker_.candidates_.size(); ++k) {
      const Candidate& candidate = checker_.candidates_[k];
      std::optional<Process>& process = checker_.candidate_processes_[k];
      if (!process) {
        outcomes_.push_back(not_applicable(candidate.name, candidate.absence));
        continue;
      }
      outcomes_.push_back(judge(candidate.name, compare(expected, read(*process, sample))));
      // A server chooses its own schedule.
      if (candidate.options.backend != Backend::remote)
        test_groups(candidate.name, *process, small, Fusion::split);
    }
  }

  Checker& checker_;
  std::size_t subprocess_;
  RandomEvents events_;
  const Chain& chain_;
  const Model& model_;
  std::vector<Outcome> outcomes_;
};

Checker::Checker(const ProcessCard& card, const Parameters& parameters, const Options& options,
                 std::vector<Candidate> candidates)
    : list_(card, false),
      reference_(make_process(card, parameters, for_interpreter(options))),
      stable_card_(with_model(card, without_widths(*card.model))),
      stable_parameters_(carried_over(reference_.parameters(), stable_card_.model)),
      candidates_(std::move(candidates)) {
  for (const Candidate& candidate : candidates_) {
    std::optional<Process>& process = candidate_processes_.emplace_back();
    if (candidate.absence.empty()) process = make_process(card, reference_.parameters(), candidate.options);
  }
}

Process& Checker::stable(std::optional<int> shifted_boson) {
  if (const auto known = stable_.find(shifted_boson); known != stable_.end()) return known->second;
  Options options = reference_.options();
  options.gauge_shifted = shifted_boson;
  return stable_.emplace(shifted_boson, make_process(stable_card_, stable_parameters_, options))
      .first->second;
}

std::vector<Outcome> Checker::run(std::size_t subprocess, const RandomEvents& events) {
  return Run(*this, subprocess, events).outcomes();
}

}  // namespace feynjit::check
