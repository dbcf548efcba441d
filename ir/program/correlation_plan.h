// What a program makes the colour and the spin correlations from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/program/correlation_records.h"

namespace feynjit {

/// Which spin density matrix is wanted.
struct DensityChoice {
  std::vector<int> legs;  ///< positions in an event, the slowest first
  SpinBasis basis = SpinBasis::helicity;
};

/// The products of the flows' amplitudes, summed over the helicities, are a Gram matrix. Each <Ti.Tj> is a
/// weighted sum of its entries. They lie in square tiles: those up to the diagonal, row by row.
struct ColourCorrelations {
  std::vector<unsigned> rows;      ///< of each flow in the first order class, filled up to whole tiles
  std::vector<IndexPair> classes;  ///< that interfere, as the distances of their rows from those
  std::vector<int> pair_of_legs;  ///< for each two legs of an event; -1 if one is colourless, or they are one
  std::vector<double> weights;    ///< for each pair, of all entries
  unsigned pairs = 0;
  double factor = 1;  ///< of all weights, beside the program's normalisation

  [[nodiscard]] std::size_t entries() const {
    const std::size_t tiles = rows.size() / gram_tile;
    return tiles * (tiles + 1) / 2 * gram_tile * gram_tile;
  }
};

/// Each *sum* adds A(a) times the conjugate of (C A)(b) over the rows, for some pairs of columns (a, b). A
/// are the helicity amplitudes after the colour plan's transform, and C is the colour matrix between those.
struct SpinCorrelations {
  /// C, without its zeros.
  std::vector<unsigned> row_starts, other_rows;
  std::vector<double> matrix;

  /// The density matrix up to its diagonal, row by row; the value; and for each massless vector boson the
  /// entry (+, -) of its own density matrix.
  std::vector<unsigned> sum_starts;
  std::vector<IndexPair> columns;
  std::vector<TensorLeg> tensors;   ///< for each leg of an event
  unsigned states = 0;              ///< of the density matrix
  std::vector<PairAxes> pair_axes;  ///< one in the k, n, r basis, and else none

  [[nodiscard]] std::size_t sums() const { return sum_starts.size() - 1; }
};

std::string to_text(const ColourCorrelations& plan);
std::string to_text(const SpinCorrelations& plan);

}  // namespace feynjit
