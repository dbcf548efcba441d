#include "ir/algebra/wiring.h"

#include "ir/support/error.h"

namespace feynjit {

int Wiring::add_ends(int count) {
  if (ends_ + count > capacity) {
    throw UserError({}, "a colour structure needs over {} indices, which is not supported", capacity);
  }
  ends_ += count;
  return ends_ - count;
}

int Wiring::add_epsilon(bool bar) {
  if (epsilon_count_ == max_epsilons) {
    throw UserError({}, "a colour structure needs over {} epsilon tensors, which is not supported",
                    max_epsilons);
  }
  const int first = add_ends(3);
  Epsilon& epsilon = epsilons_[epsilon_count_++];
  epsilon.bar = bar;
  for (int k = 0; k < 3; ++k) epsilon.ends[k] = first + k;
  return first;
}

Wiring Wiring::with_epsilons_glued(int other, int permutation) const {
  Wiring result = *this;
  const int step = permutation < 3 ? 1 : 2;
  for (int k = 0; k < 3; ++k)
    result.glue(epsilons_[0].ends[k], epsilons_[other].ends[(permutation + k * step) % 3]);
  result.epsilons_[other] = result.epsilons_[--result.epsilon_count_];
  result.epsilons_[0] = result.epsilons_[--result.epsilon_count_];
  return result;
}

}  // namespace feynjit
