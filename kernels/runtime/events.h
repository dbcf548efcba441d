// Events in and values out. `K` is the generated description of a kernel, whose numbers have K::lanes lanes.
// K::Real is the type of the currents, K::Wide that of momenta, and K::Doubles that of inputs and results.
#pragma once

#include "ir/program/rounding.h"
#include "kernels/runtime/inspection.h"
#include "kernels/runtime/portability.h"
#include "kernels/runtime/rest_frame.h"
#include "kernels/runtime/terms.h"
#include "kernels/runtime/transpose.h"
#include "kernels/runtime/wishes.h"

namespace feynjit::runtime {

template <class To, class From>
FJ_INLINE To converted(const From& number) {
  if constexpr (sizeof(To) == sizeof(From)) {
    return number;
  } else {
    return FJ_CONVERT(To, number);
  }
}

template <class K>
FJ_INLINE const typename K::WideSlot* wide_slots_of(const Job& job) {
  return static_cast<const typename K::WideSlot*>(job.wide_slots);
}

/// At the param card's values, even if each event has slots of its own.
template <class K>
FJ_INLINE const typename K::TableSlot* table_slots_of(const Job& job) {
  return static_cast<const typename K::TableSlot*>(job.wide_slots);
}

template <class K>
FJ_INLINE double lane_of(const typename K::Doubles& numbers, [[maybe_unused]] int lane) {
  if constexpr (K::lanes == 1) {
    return numbers;
  } else {
    return numbers[lane];
  }
}

/// Lanes beyond the batch repeat its last event.
template <class K>
FJ_INLINE typename K::Doubles gather(const double* column, Count stride, Count first, Count count) {
  typename K::Doubles numbers{};
  FJ_UNROLL
  for (int lane = 0; lane < K::lanes; ++lane) {
    const double number = column[(first + lane < count ? first + lane : count - 1) * stride];
    if constexpr (K::lanes == 1) {
      numbers = number;
    } else {
      numbers[lane] = number;
    }
  }
  return numbers;
}

template <class K>
FJ_INLINE typename K::Doubles given_component(const Job& job, Count first, int leg, int mu) {
  return gather<K>(job.momenta + (4 * job.positions[leg] + mu) * job.component_stride, job.event_stride,
                   first, job.count);
}

/// The inputs of the model that the events bring.
template <class K>
struct OwnParameters {
  typename K::Wide numbers[K::parameters > 0 ? K::parameters : 1];

  FJ_INLINE OwnParameters(const Job& job, Count first) {
    FJ_UNROLL
    for (int k = 0; k < K::parameters; ++k)
      numbers[k] = gather<K>(job.parameters + k, K::parameters, first, job.count);
  }
};

/// Input 4 * leg + mu is a component of a momentum, and the one after those is the coupling.
template <class K>
FJ_INLINE typename K::Doubles load_input(const Job& job, Count first, int k) {
  using Doubles = typename K::Doubles;
  if (k < 4 * K::legs) {
    const auto given = [&](int leg, int mu) { return given_component<K>(job, first, leg, mu); };
    if constexpr (K::boosts) return in_rest_frame(job, K::legs, K::incoming, given, k / 4, k % 4);
    return given(k / 4, k % 4);
  }
  if constexpr (K::alpha_s_of_events >= 0)
    return four_pi * gather<K>(job.parameters + K::alpha_s_of_events, K::parameters, first, job.count);
  return four_pi * (job.in.alpha_s != nullptr ? gather<K>(job.in.alpha_s, 1, first, job.count)
                                              : Doubles(job.default_alpha_s));
}

/// Calls `visit(lane, helicity)`. Lanes beyond the batch repeat its last event.
template <class K, class Visit>
FJ_INLINE void for_each_helicity(const Job& job, Count first, Visit visit) {
  FJ_NO_UNROLL
  for (int lane = 0; lane < K::lanes; ++lane)
    visit(lane, OneHelicity(job, first + lane < job.count ? first + lane : job.count - 1));
}

template <class K>
FJ_INLINE void set_lane(typename K::Doubles& numbers, [[maybe_unused]] int lane, double number) {
  if constexpr (K::lanes == 1) {
    numbers = number;
  } else {
    numbers[lane] = number;
  }
}

/// The same for all momenta, in a loop, which keeps the code short.
FJ_INLINE void gather_columns(const Job& job, Count first, int legs, int lanes, double* columns) {
  FJ_NO_UNROLL
  for (int k = 0; k < 4 * legs; ++k) {
    const double* column = job.momenta + (4 * job.positions[k / 4] + k % 4) * job.component_stride;
    FJ_UNROLL
    for (int lane = 0; lane < lanes; ++lane)
      *columns++ = column[(first + lane < job.count ? first + lane : job.count - 1) * job.event_stride];
  }
}

/// The inputs of unrolled code, as ir/program/records.h numbers them.
template <class K>
struct Inputs {
  using Wide = typename K::Wide;
  Wide numbers[input_legs + (K::one_helicity ? 5 : 4) * K::legs];

  FJ_INLINE Inputs(const Job& job, Count first) {
    if constexpr (K::lanes > 1 && !K::boosts) {
      load_vectors(job, first);
    } else {
      FJ_UNROLL
      for (int k = 0; k < 4 * K::legs; ++k) numbers[input_legs + k] = load_input<K>(job, first, k);
    }
    complete(load_input<K>(job, first, 4 * K::legs));
    if constexpr (K::one_helicity) {
      typename K::Doubles states[K::legs] = {};
      for_each_helicity<K>(job, first, [&](int lane, const OneHelicity& helicity) {
        FJ_UNROLL
        for (int leg = 0; leg < K::legs; ++leg)
          set_lane<K>(states[leg], lane, helicity.state(job, K::legs, leg));
      });
      FJ_UNROLL
      for (int leg = 0; leg < K::legs; ++leg) numbers[input_legs + 4 * K::legs + leg] = states[leg];
    }
  }

  template <class Load>
  FJ_INLINE explicit Inputs(Load load) {
    FJ_UNROLL
    for (int k = 0; k < 4 * K::legs; ++k) numbers[input_legs + k] = load(k);
    complete(load(4 * K::legs));
  }

  FJ_INLINE void complete(const Wide& coupling) {
    FJ_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      numbers[input_total + mu] = numbers[input_legs + mu];
      if (K::incoming == 2) numbers[input_total + mu] += numbers[input_legs + 4 + mu];
    }
    numbers[input_coupling] = coupling;
  }

  /// Where a momentum's components are neighbours, two of them take one load and share their shuffles.
  FJ_INLINE void load_vectors(const Job& job, Count first) {
    if (job.component_stride != 1 || first + K::lanes > job.count) {
      double columns[4 * K::legs][K::lanes];
      gather_columns(job, first, K::legs, K::lanes, columns[0]);
      FJ_UNROLL
      for (int k = 0; k < 4 * K::legs; ++k) {
        typename K::Doubles column;
        __builtin_memcpy(&column, columns[k], sizeof column);
        numbers[input_legs + k] = column;
      }
      return;
    }
    FJ_UNROLL
    for (int k = 0; k < 4 * K::legs; k += 2) {
      const double* pairs = job.momenta + first * job.event_stride + 4 * job.positions[k / 4] + k % 4;
      typename K::Doubles even, odd;
      transpose_pairs<K::lanes>(pairs, job.event_stride, even, odd);
      numbers[input_legs + k] = even;
      numbers[input_legs + k + 1] = odd;
    }
  }

  [[nodiscard]] FJ_INLINE typename K::Doubles status(const Job& job, Count first) const {
    // A boost would magnify the rounding of the momenta as they were given.
    const auto component = [&](int leg, int mu) -> typename K::Doubles {
      if constexpr (K::boosts) return given_component<K>(job, first, leg, mu);
      return leading(numbers[input_legs + 4 * leg + mu]);
    };
    const typename K::Doubles coupling = leading(numbers[input_coupling]);
    if constexpr (K::parameters > 0) {
      const OwnParameters<K> own(job, first);
      Wide wide[K::legs + 1];
      K::conditions(wide, own.numbers, table_slots_of<K>(job));
      typename K::Doubles conditions[K::legs + 1], parameters[K::parameters];
      FJ_UNROLL
      for (int k = 0; k <= K::legs; ++k) conditions[k] = leading(wide[k]);
      FJ_UNROLL
      for (int k = 0; k < K::parameters; ++k) parameters[k] = leading(own.numbers[k]);
      return inspect_with_parameters(job, K::legs, K::incoming, component, coupling, conditions, parameters,
                                     K::parameters);
    } else {
      return inspect(job, K::legs, K::incoming, component, coupling);
    }
  }
};

/// What the results need to know of the inputs. It is worked out first, so that those need not be kept.
template <class K>
struct Normalisation {
  typename K::Doubles factor, status;

  FJ_INLINE Normalisation(const Job& job, Count first, const Inputs<K>& inputs)
      : status(inputs.status(job, first)) {
    typename K::Wide wide;
    K::normalisation(&wide, inputs.numbers, table_slots_of<K>(job));
    factor = leading(wide);
    if constexpr (K::one_helicity) {
      factor *= OneHelicity::weight(job);
      for_each_helicity<K>(job, first, [&](int lane, const OneHelicity& helicity) {
        if (lane_of<K>(status, lane) == 0) set_lane<K>(status, lane, as_number(helicity.status));
      });
    }
    factor = nan_unless_ok(status, factor);
  }
};

/// From the event as it is, which has been inspected, to the crossing that the program is for.
template <class K>
FJ_INLINE void cross(const Job& job, Inputs<K>& inputs, Normalisation<K>& normalisation) {
  if constexpr (K::crosses) {
    using Doubles = typename K::Doubles;
    Doubles given[4 * K::legs];
    FJ_UNROLL
    for (int k = 0; k < 4 * K::legs; ++k) given[k] = leading(inputs.numbers[input_legs + k]);
    FJ_UNROLL
    for (int k = 0; k < 4 * K::legs; ++k) {
      const Doubles component = given[4 * job.crossing->legs[k / 4] + k % 4];
      inputs.numbers[input_legs + k] = Doubles(job.crossing->signs[k / 4] * component);
    }
    normalisation.factor *= job.crossing->factor;
  }
}

/// Writes the polynomial, and gives its value.
template <class K>
FJ_INLINE typename K::Doubles store_terms(const Job& job, Count first, int lanes,
                                          const typename K::Wide* outputs,
                                          const typename K::Doubles& factor) {
  const Terms<typename K::WideSlot> terms{wide_slots_of<K>(job) + K::first_term_slot, K::outputs};
  for (int lane = 0; job.out.polynomial.data != nullptr && lane < lanes; ++lane) {
    const double own = lane_of<K>(factor, lane);
    terms.write(job.out.polynomial, first + lane, 0 * own,
                [&](int k) { return lane_of<K>(leading(outputs[k]), lane) * own; });
  }
  return terms.template value<typename K::Doubles>([outputs](int k) { return leading(outputs[k]); }) * factor;
}

/// If the kernel estimates errors, the result cells follow the outputs.
template <class K>
FJ_INLINE void store_results(const Job& job, Count first, const typename K::Wide* outputs,
                             const Normalisation<K>& normalisation) {
  const auto [factor, status] = normalisation;
  typename K::Wide sum = outputs[0];
  FJ_UNROLL
  for (int output = 1; output < K::outputs; ++output) sum += outputs[output];
  typename K::Doubles value = leading(sum) * factor;
  const int lanes = job.count - first < K::lanes ? static_cast<int>(job.count - first) : K::lanes;
  if constexpr (K::has_terms) value = store_terms<K>(job, first, lanes, outputs, factor);
  if (K::lanes > 1 && lanes == K::lanes) {
    FJ_UNROLL
    for (int lane = 0; lane < K::lanes; ++lane) job.out.values.data[first + lane] = lane_of<K>(value, lane);
  } else {
    for (int lane = 0; lane < lanes; ++lane) job.out.values.data[first + lane] = lane_of<K>(value, lane);
  }
  for (int lane = 0; job.out.status.data != nullptr && lane < lanes; ++lane)
    job.out.status.data[first + lane] = status_of(lane_of<K>(status, lane), lane_of<K>(value, lane));
  for (int lane = 0; !K::has_terms && job.out.orders.data != nullptr && lane < lanes; ++lane) {
    FJ_UNROLL
    for (int output = 0; output < K::outputs; ++output) {
      put(job.out.orders, first + lane, output, lane_of<K>(leading(outputs[output]) * factor, lane));
    }
  }
  if constexpr (K::one_helicity) {
    for (int lane = 0; job.out.sampled_helicity.data != nullptr && lane < lanes; ++lane)
      write_sampled_helicity(job, first + lane, lane_of<K>(status, lane));
  }
  if constexpr (K::with_errors) {
    const typename K::Doubles error = nan_unless_ok(
        status, relative_error(K::rounding(), leading(sum), leading(outputs[K::outputs + noise_cell]),
                               leading(outputs[K::outputs + condition_cell])));
    for (int lane = 0; job.out.errors.data != nullptr && lane < lanes; ++lane)
      job.out.errors.data[first + lane] = lane_of<K>(error, lane);
  }
}

template <class K>
FJ_INLINE void run_unrolled_code(const Job& job, [[maybe_unused]] Count first, const Inputs<K>& inputs,
                                 typename K::Wide* results) {
  if constexpr (K::parameters > 0) {
    typename K::Wide slots[K::own_slots];
    K::slots_of_event(slots, OwnParameters<K>(job, first).numbers, table_slots_of<K>(job));
    K::unrolled(results, inputs.numbers, slots, slots);
  } else {
    K::unrolled(results, inputs.numbers, wide_slots_of<K>(job),
                static_cast<const typename K::Slot*>(job.slots));
  }
}

/// The whole calculation for K::lanes events, where it is one piece of code.
template <class K>
FJ_INLINE void run_unrolled(const Job& job, Count first) {
  Inputs<K> inputs(job, first);
  Normalisation<K> normalisation(job, first, inputs);
  cross<K>(job, inputs, normalisation);
  typename K::Wide outputs[K::outputs + rounding_cells];
  run_unrolled_code<K>(job, first, inputs, outputs);
  store_results<K>(job, first, outputs, normalisation);
}

}  // namespace feynjit::runtime
