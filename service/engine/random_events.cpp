#include "service/engine/random_events.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/emit/entry.h"
#include "kernels/runtime/rambo.h"
#include "service/engine/quiet_arithmetic.h"
#include "service/engine/runner.h"

namespace feynjit {
namespace {

void check_threshold(const SubprocessInfo& subprocess, const runtime::RamboJob& job) {
  const double incoming = std::accumulate(job.masses, job.masses + job.incoming, 0.0);
  const double outgoing = std::accumulate(job.masses + job.incoming, job.masses + job.legs, 0.0);
  const bool is_decay = job.incoming == 1, is_resonance = job.legs == job.incoming + 1;
  if (is_decay || is_resonance) {
    const double parent = is_decay ? incoming : outgoing, others = is_decay ? outgoing : incoming;
    if (parent > others) return;
    throw UserError({}, "{} has no phase space: a mass of {} GeV stands against {} GeV", subprocess.name,
                    parent, others);
  }
  const double threshold = std::max(incoming, outgoing);
  if (!(job.energy > threshold && std::isfinite(job.energy))) {
    throw UserError({}, "the energy, {} GeV, must lie above the threshold of {}, {} GeV", job.energy,
                    subprocess.name, threshold);
  }
}

}  // namespace

void make_random_events(const SubprocessInfo& subprocess, const Parameters& parameters,
                        const RandomEvents& request, double* momenta, double* alpha_s, ThreadPool& pool,
                        GpuContext* card) {
  constexpr unsigned block = 256;
  runtime::RamboJob job{momenta,
                        alpha_s,
                        request.first,
                        request.count,
                        request.seed,
                        request.energy,
                        static_cast<int>(subprocess.incoming.size())};
  for (const auto* side : {&subprocess.incoming, &subprocess.outgoing}) {
    for (const int particle : *side) job.masses[job.legs++] = std::abs(parameters.mass(particle));
  }
  check_threshold(subprocess, job);
  const std::size_t blocks = (job.count + block - 1) / block;
  if (card != nullptr) {
    const jit::gpu::Kernel kernel({card->device, kernel_source(emit_rambo_kernel())},
                                  std::string(entry_name));
    kernel.launch(card->default_stream, {{static_cast<unsigned>(blocks)}, {block}}, job);
    return card->default_stream.synchronise();
  }
  pool.for_each(blocks, [&job](std::size_t item, int /*thread*/) {
    const QuietArithmetic quiet;
    const std::size_t end = std::min<std::size_t>((item + 1) * block, job.count);
    for (std::size_t event = item * block; event < end; ++event) runtime::rambo_event(job, event);
  });
  if (alpha_s != nullptr && !parameters.model().parameters.alpha_s) std::fill_n(alpha_s, job.count, 0);
}

}  // namespace feynjit
