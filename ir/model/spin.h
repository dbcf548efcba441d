// The spins of particles, and the fields that carry them.
#pragma once

namespace feynjit {

/// The value is UFO's 2s + 1. A model may list higher ones, which are refused when a diagram needs them.
enum class Spin : int { scalar = 1, spinor, vector, vector_spinor, tensor };

/// 2s + 1: the states of a massive particle.
constexpr int spin_states(Spin spin) { return static_cast<int>(spin); }
constexpr bool is_supported(Spin spin) { return spin >= Spin::scalar && spin <= Spin::tensor; }
/// Its field has a spinor index, which is the first.
constexpr bool is_fermion(Spin spin) { return spin_states(spin) % 2 == 0; }
constexpr int vector_indices(Spin spin) { return (spin_states(spin) - 1) / 2; }
/// Spin 1 or 2: the field is made of polarisation vectors alone.
constexpr bool is_vector_or_tensor(Spin spin) { return !is_fermion(spin) && vector_indices(spin) > 0; }
/// Each index runs over four values, the first one's fastest.
constexpr int component_count(Spin spin) {
  return 1 << 2 * (vector_indices(spin) + (is_fermion(spin) ? 1 : 0));
}
/// A fermion's helicities are counted in halves, as in MadGraph.
constexpr int highest_helicity(Spin spin) {
  return is_fermion(spin) ? spin_states(spin) - 1 : vector_indices(spin);
}

}  // namespace feynjit
