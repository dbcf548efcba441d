// The records of ir/program/correlation_plan.h. Kernels include this file too.
#pragma once

namespace feynjit {

/// Nine sums and their six operands fit the registers of any CPU.
constexpr int gram_tile = 3;

struct alignas(8) IndexPair {
  unsigned first, second;
};

struct TensorLeg {
  int leg;    ///< of the program
  int sum;    ///< -1 unless it is a massless vector boson
  int twist;  ///< -1 if it comes in, and else 1
};

enum class SpinBasis : unsigned char { helicity, knr, knr_signed };

/// Those of spin 2.
constexpr int most_spin_states = 5;

/// What the k, n, r basis needs to know of the two legs of the density matrix, and of the beam.
struct PairAxes {
  SpinBasis basis;
  int beam, legs[2];  ///< of the program
  int twice_spin[2], states[2];
};

}  // namespace feynjit
