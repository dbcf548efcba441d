// Gradients and parameters for each event on a GPU. Without a card, their kernels are only compiled.
#include <fmt/format.h>

#include "jit/gpu/compiler.h"
#include "jit/gpu/device.h"
#include "kernels/emit/entry.h"
#include "service/engine/runner.h"
#include "tests/engine/variation.h"

namespace feynjit::testing {
namespace {

void compile_varied_kernels(jit::gpu::Vendor vendor, Backend backend, const std::string& architecture) {
  if (!jit::gpu::has_compiler(vendor))
    return skip(fmt::format("compiling for {}: no {} compiler", architecture, jit::gpu::vendor_name(vendor)));
  const SubprocessList list(read_card("generate u u~ > t t~"), false);
  const Parameters parameters(list.card().model);
  const std::vector<int> inputs = {parameters.model().parameters.find("MT").value(),
                                   parameters.model().parameters.alpha_s.value()};
  for (const Switch unroll : {Switch::on, Switch::off}) {
    const Options options{.backend = backend,
                          .unroll = unroll,
                          .gpu_arch = architecture,
                          .rest_frame = Switch::on,
                          .wrt = {"MT", "aS"}};
    for (const Needs needs : {Needs{}, Needs{.d_momenta = true, .d_parameters = true}}) {
      const Plan plan =
          make_plan(list.all().at(0), parameters, options, {.needs = needs, .event_inputs = inputs});
      const jit::Source source = kernel_source(plan.scheduler->source(plan.program, plan.shape));
      CHECK(jit::gpu::compile(vendor, source, architecture).find(entry_name) != std::string::npos);
    }
  }
}

TEST_CASE("kernels with a gradient or with parameters for each event compile for CUDA") {
  compile_varied_kernels(jit::gpu::Vendor::cuda, Backend::cuda, "sm_90");
}

TEST_CASE("kernels with a gradient or with parameters for each event compile for HIP") {
  compile_varied_kernels(jit::gpu::Vendor::hip, Backend::hip, "gfx90a");
}

TEST_CASE("a card gives gradients, and takes parameters for each event") {
  if (jit::gpu::device_count(jit::gpu::Vendor::cuda) == 0) return skip("gradients on a GPU: no card");
  const std::vector<Trial> list = trials(
      cases_of_every_kind(), {{.backend = Backend::cuda}, {.backend = Backend::cuda, .unroll = Switch::off}});
  check_each(list, fault_in_gradient);
  check_each(list, fault_in_varied_case);

  // More events than the card works on at once.
  Process process =
      load("generate g g > t t~", {.backend = Backend::cuda, .unroll = Switch::off, .wrt = {"WT"}});
  const Sample sample = random_sample(process, 700'001);
  const std::vector<std::string> names = {"WT"};
  const Gradient all = gradient_of(process, sample, names, sample.alpha_s);
  const Gradient last = gradient_of(process, sample.slice(700'000, 1), names, {sample.alpha_s.back()});
  CHECK(same_bits(std::span(all.by_momenta).last(12), last.by_momenta));
  CHECK(same_bits(std::span(all.by_inputs).last(1), last.by_inputs));
}

}  // namespace
}  // namespace feynjit::testing
