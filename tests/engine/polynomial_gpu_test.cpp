// Polynomials on an NVIDIA card.
#include "jit/gpu/device.h"
#include "tests/engine/polynomial.h"

namespace feynjit::testing {

TEST_CASE("a card gives the polynomial, also for a batch in its memory that mixes subprocesses") {
  if (jit::gpu::device_count(jit::gpu::Vendor::cuda) == 0) return skip("polynomials on a GPU: no card");
  check_each(polynomial_trials(Backend::cuda), check_polynomial);

  Process process = load_polynomial(
      {"u u~ > t t~ NP<=1\nadd process g g > t t~ NP<=1", {.backend = Backend::cuda, .wrt = {"c*"}}});
  Sample sample = random_sample(process, 2);
  Values expected = polynomial_of(process, sample.slice(0, 1), 1);
  for (const double term : polynomial_of(process, sample.slice(1, 1), 0)) expected.push_back(term);
  const auto on_device = [&process]<class T>(const std::vector<T>& numbers) {
    auto memory = std::static_pointer_cast<T>(process.allocate_on_device(numbers.size() * sizeof(T)));
    process.copy_to_device(memory.get(), numbers.data(), numbers.size() * sizeof(T));
    return memory;
  };
  Values found(expected.size());
  const auto momenta = on_device(sample.momenta), alpha_s = on_device(sample.alpha_s),
             values = on_device(Values(2)), terms = on_device(found);
  const auto subprocesses = on_device(std::vector<std::uint32_t>{1, 0});
  process.evaluate({subprocesses.get(), 2},
                   {.count = 2, .momenta = momenta.get(), .alpha_s = alpha_s.get(), .memory = Memory::device},
                   {.values = values.get(), .polynomial = {terms.get()}});
  process.copy_to_host(found.data(), terms.get(), found.size() * sizeof(double));
  CHECK(same_bits(found, expected));
}

}  // namespace feynjit::testing
