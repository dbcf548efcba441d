#include "ir/diagrams/conserved_numbers.h"

#include <algorithm>
#include <utility>

#include "ir/algebra/hash.h"

namespace feynjit {
namespace {

/// Arithmetic modulo a prime is exact, and cannot overflow.
constexpr std::uint64_t prime_of_sums = (std::uint64_t{1} << 31) - 1;

/// A particle's value of each number that is conserved so far.
using QuantumNumbers = std::vector<std::uint32_t>;

std::uint32_t plus_product(std::uint64_t sum, std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint32_t>((sum + a * b) % prime_of_sums);
}

std::uint32_t modular_inverse(std::uint32_t value) {
  std::uint32_t result = 1;
  for (std::uint64_t power = prime_of_sums - 2; power > 0; power /= 2) {
    if (power % 2 == 1) result = plus_product(0, result, value);
    value = plus_product(0, value, value);
  }
  return result;
}

/// Without vertices, each particle's number less its antiparticle's is conserved.
std::vector<QuantumNumbers> numbers_of_free_particles(const Model& model) {
  std::vector<int> charged;
  for (int particle = 0; std::cmp_less(particle, model.particles.size()); ++particle)
    if (particle < model.particles[particle].anti) charged.push_back(particle);
  std::vector numbers(model.particles.size(), QuantumNumbers(charged.size()));
  for (std::size_t k = 0; k < charged.size(); ++k) {
    numbers[charged[k]][k] = 1;
    numbers[model.particles[charged[k]].anti][k] = prime_of_sums - 1;
  }
  return numbers;
}

/// One step of Gaussian elimination: keeps the combinations that the vertex conserves.
void keep_conserved(std::vector<QuantumNumbers>& numbers, const Vertex& vertex) {
  QuantumNumbers change(numbers[0].size());
  for (const int particle : vertex.particles)
    for (std::size_t k = 0; k < change.size(); ++k)
      change[k] = plus_product(change[k], numbers[particle][k], 1);
  const auto broken = std::ranges::find_if(change, [](std::uint32_t value) { return value != 0; });
  if (broken == change.end()) return;
  const std::size_t lost = broken - change.begin();
  const std::uint64_t scale = prime_of_sums - modular_inverse(*broken);
  for (QuantumNumbers& own : numbers) {
    if (const std::uint32_t factor = plus_product(0, own[lost], scale); factor != 0)
      for (std::size_t k = 0; k < own.size(); ++k) own[k] = plus_product(own[k], factor, change[k]);
    own[lost] = own.back();
    own.pop_back();
  }
}

}  // namespace

ConservedNumbers::ConservedNumbers(const Model& model) {
  std::vector<QuantumNumbers> numbers = numbers_of_free_particles(model);
  for (const Vertex& vertex : model.vertices)
    if (!vertex.particles.empty()) keep_conserved(numbers, vertex);
  for (const QuantumNumbers& own : numbers) {
    Sum& sum = of_particles_.emplace_back(0);
    for (std::size_t k = 0; k < own.size(); ++k)
      sum = plus_product(sum, own[k], mix(mix(1, k), k) % prime_of_sums);
  }
}

ConservedNumbers::Sum ConservedNumbers::add(Sum sum, int particle) const {
  return plus_product(sum, of_particles_[particle], 1);
}

}  // namespace feynjit
