// Small models drawn at random, as data and as UFO files. They are neither unitary nor gauge invariant, so
// that no symmetry can hide a mistake.
#pragma once

#include <random>

#include "tests/engine/properties/tensor.h"

namespace feynjit::testing::plain {

/// The same numbers with every standard library, which the distributions of <random> don't give.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

struct Field {
  std::string name;
  int spin = 1, colour = 1;  ///< 2s + 1; 1, 3, -3 or 8
  int anti = 0;
  double mass = 0, width = 0;
};

/// Such as Gamma(3,2,-1). Legs count from 1, and negative indices are summed.
struct Factor {
  std::string name;
  std::vector<int> indices;
};
using Product = std::vector<Factor>;

struct Term {
  Complex coupling;
  int strong_power = 0;
  Product colour, lorentz;
};

struct Interaction {
  std::vector<int> fields;  ///< all outgoing; two fermions come first, if there are any
  std::vector<Term> terms;
};

struct RandomModel {
  std::vector<Field> fields;
  std::vector<Interaction> interactions;
};

RandomModel random_model(Dice& dice);
/// The text of each file, by its name.
std::map<std::string, std::string> ufo_files(const RandomModel& model);

}  // namespace feynjit::testing::plain
