// Compiled kernels on the CPU.
#include "jit/cpu/cpu.h"

#include <fmt/core.h>

#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

TEST_CASE("every kind of spin, colour and vertex compiles to the right values") {
  check(trials(cases_of_every_kind(), {{.unroll = Switch::on}, {.unroll = Switch::off}}));
}

TEST_CASE("the value depends neither on the groups nor on the fusion") {
  std::vector<Options> choices;
  for (const std::uint64_t size : {1, 5, 100}) {
    for (const Fusion fusion : {Fusion::split, Fusion::fused}) {
      choices.push_back({.diagrams_per_group = size, .fusion = fusion});
    }
  }
  check(trials({"gg_ttgg", "uu_ttuu"}, choices));
}

TEST_CASE("mixed and single precision keep their tolerances") {
  for (const Precision precision : {Precision::mixed, Precision::fp32}) {
    check({{"gg_ttg", {.precision = precision, .unroll = Switch::off}},
           {"cms_top", {.precision = precision, .unroll = Switch::on}},
           {"majorana_octet_exchange", {.precision = precision, .unroll = Switch::on}},
           {"tensor_incoming", {.precision = precision, .unroll = Switch::off}}});
  }
}

TEST_CASE("a Higgs resonance of 4 MeV keeps its tolerance in mixed and single precision") {
  check_narrow_resonance(Backend::cpu);
}

TEST_CASE("each kind of vector unit gives the right values, or at least compiles") {
  const std::vector<Options> kernels = {{.unroll = Switch::on},
                                        {.precision = Precision::fp32, .unroll = Switch::off}};
  for (const char* architecture : {"sse4", "avx2", "avx512", "neon"}) {
    std::vector<Trial> list = trials({"gg_tt"}, kernels);
    for (Trial& trial : list) trial.options.cpu_arch = architecture;
    if (jit::cpu_target(architecture).runs_here) {
      check(list);
      continue;
    }
    skip(fmt::format("running {} code: this CPU lacks it, so it is only compiled", architecture));
    check_each(list, [](const Trial& trial) {
      return load(read_case(trial.name), trial.options).compile(0).runs_here ? "it claims to run here" : "";
    });
  }
}

TEST_CASE("a process of over a thousand diagrams") {
  check(trials({"gg_ttggg"}, {{}, {.precision = Precision::fp32}}));
}

TEST_CASE("a colour sum over the orders of a set of gluons agrees with one over swaps") {
  // The per-event outputs take swaps alone.
  const auto values = [](Precision precision, bool by_swaps) {
    Process process = load("generate u u~ > g g g g g g", {.precision = precision});
    const Sample sample = random_sample(process, 3);
    Values found(sample.size()), weighted(sample.size());
    process.evaluate(0, sample.events(),
                     {.values = found.data(), .weighted = by_swaps ? weighted.data() : nullptr});
    return found;
  };
  const Values expected = values(Precision::fp64, true);
  CHECK(distance(values(Precision::mixed, false), expected) < tolerance_of(Precision::mixed));
}

}  // namespace
}  // namespace feynjit::testing
