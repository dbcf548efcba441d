#include "tests/engine/variation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

namespace feynjit::testing {
namespace {

using Vector = std::array<double, 4>;

double minkowski(const Vector& a, const Vector& b) {
  return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
}

Vector shifted(Vector a, double factor, const Vector& b) {
  for (int mu = 0; mu < 4; ++mu) a[mu] += factor * b[mu];
  return a;
}

Vector leg_of(const Sample& event, std::size_t leg) {
  return {event.momenta[4 * leg], event.momenta[4 * leg + 1], event.momenta[4 * leg + 2],
          event.momenta[4 * leg + 3]};
}

/// A Lorentz transformation of some legs, in the plane of two orthogonal unit vectors.
struct Motion {
  std::vector<std::size_t> legs;
  Vector first, second;

  /// Two legs, in their rest frame.
  static Motion of_pair(const Sample& event, std::size_t a, std::size_t b) {
    std::array<Vector, 3> axes = {
        shifted(leg_of(event, a), 1, leg_of(event, b)), {0, 1, 2, 3}, {0, -2, 3, 1}};
    for (int k = 1; k < 3; ++k) {
      for (int j = 0; j < k; ++j)
        axes[k] = shifted(axes[k], -minkowski(axes[k], axes[j]) / minkowski(axes[j], axes[j]), axes[j]);
      axes[k] = shifted({}, 1 / std::sqrt(-minkowski(axes[k], axes[k])), axes[k]);
    }
    return {{a, b}, axes[1], axes[2]};
  }

  [[nodiscard]] Sample applied(Sample event, double angle) const {
    const bool is_boost = minkowski(first, first) > 0;
    const double even = (is_boost ? std::cosh(angle) : std::cos(angle)) - 1;
    const double odd = is_boost ? std::sinh(angle) : std::sin(angle), sign = is_boost ? 1 : -1;
    for (const std::size_t leg : legs) {
      const Vector p = leg_of(event, leg);
      const double x = sign * minkowski(p, first), y = -minkowski(p, second);
      std::ranges::copy(shifted(shifted(p, even * x + sign * odd * y, first), even * y + odd * x, second),
                        &event.momenta[4 * leg]);
    }
    return event;
  }
};

std::vector<Motion> motions_of(const Sample& event, std::size_t incoming) {
  Motion boost{{}, {1, 0, 0, 0}, {0, 0.48, 0.6, 0.64}};
  std::vector<Motion> all;
  for (std::size_t a = 0; a < event.width / 4; ++a) {
    boost.legs.push_back(a);
    for (std::size_t b = a < incoming ? 0 : incoming; b < a; ++b) all.push_back(Motion::of_pair(event, a, b));
  }
  all.push_back(boost);
  return all;
}

Process interpreted_twin(const Process& process) {
  const Options& own = process.options();
  Options options = interpreted;
  options.rest_frame = own.rest_frame;
  options.small_width_treatment = own.small_width_treatment;
  options.split_orders = own.split_orders;
  Process twin(process, options);
  twin.set_parameters(process.parameters());
  return twin;
}

double value_of_input(const Process& process, const std::string& name) {
  return process.parameters().list()[process.model().parameters.find(name).value()].value.real();
}

std::vector<std::string> inputs_in_use(const Process& process, bool with_masses) {
  std::vector<std::string> names;
  for (const ParameterInfo& info : process.parameters().list()) {
    const bool moves_masses = info.block == "mass" || info.block == "sminputs";
    if (info.adjustable && info.value != 0.0 && (with_masses || !moves_masses)) names.push_back(info.name);
  }
  return names;
}

}  // namespace

Gradient gradient_of(Process& process, const Sample& sample, std::span<const std::string> names,
                     const Values& own, std::size_t subprocess) {
  const std::size_t count = sample.size(), inputs = process.options().wrt.size();
  Gradient found{Values(count, NAN), Values(count * sample.width / 4 * 3, NAN),
                 Values(count * sample.width, NAN), Values(count * inputs, NAN)};
  Events events = sample.events();
  events.parameter_names = names;
  events.parameters = names.empty() ? nullptr : own.data();
  process.evaluate(subprocess, events,
                   {.values = found.values.data(),
                    .d_momenta = {found.by_momenta.data()},
                    .d_four_momenta = {found.by_four_momenta.data()},
                    .d_parameters = {inputs > 0 ? found.by_inputs.data() : nullptr}});
  return found;
}

std::string fault_in_momenta(Process& process, const Sample& sample, std::size_t subprocess) {
  constexpr double step = 2e-6;
  Process plain = interpreted_twin(process);
  const Gradient found = gradient_of(process, sample, {}, {}, subprocess);
  if (const double error = distance(found.values, evaluate(plain, sample, subprocess)); error > 1e-9)
    return fmt::format("the value is off by {:.2g}", error);
  for (std::size_t number = 0; number < sample.size(); ++number) {
    const Sample event = sample.slice(number, 1);
    for (const Motion& motion : motions_of(event, process.subprocesses()[subprocess].incoming.size())) {
      const Sample up = motion.applied(event, step), down = motion.applied(event, -step);
      const double wanted = evaluate(plain, up, subprocess)[0] - evaluate(plain, down, subprocess)[0];
      double on_shell = 0, free = 0;
      for (std::size_t k = 0; k < event.width; ++k) {
        const double change = up.momenta[k] - down.momenta[k];
        free += change * found.by_four_momenta[number * event.width + k];
        if (k % 4 > 0) on_shell += change * found.by_momenta[(number * event.width + k) / 4 * 3 + k % 4 - 1];
      }
      const double margin = 1e-5 * (std::abs(wanted) + step * std::abs(found.values[number]));
      if (std::abs(on_shell - wanted) <= margin && std::abs(free - wanted) <= margin) continue;
      return fmt::format("moving the legs {} changes the value by {}, not by {} or {}",
                         fmt::join(motion.legs, " "), wanted, on_shell, free);
    }
  }
  return {};
}

std::string fault_in_inputs(Process& process, const Sample& sample, std::size_t subprocess) {
  const std::vector<std::string>& names = process.options().wrt;
  const Gradient found = gradient_of(process, sample, {}, {}, subprocess);
  Process plain = interpreted_twin(process);
  for (std::size_t k = 0; k < names.size(); ++k) {
    const bool is_alpha_s = process.model().parameters.find(names[k]) == process.model().parameters.alpha_s;
    const double now = value_of_input(process, names[k]), size = now == 0 ? 1 : std::abs(now),
                 step = 2e-6 * size;
    // To one side, since a width must not be negative.
    std::array<Values, 3> values;
    for (int steps = 2; steps >= 0; --steps) {
      Sample moved = sample;
      for (double& alpha_s : moved.alpha_s) alpha_s += is_alpha_s ? steps * step : 0;
      set_parameter(plain, names[k], now + steps * step);
      values[steps] = evaluate(plain, moved, subprocess);
    }
    for (std::size_t event = 0; event < sample.size(); ++event) {
      const double wanted = (4 * values[1][event] - 3 * values[0][event] - values[2][event]) / (2 * step);
      const double slope = found.by_inputs[event * names.size() + k];
      if (std::abs(slope - wanted) <= 1e-5 * (std::abs(wanted) + std::abs(values[0][event]) / size)) continue;
      return fmt::format("the derivative by {} is {}, not {}", names[k], wanted, slope);
    }
  }
  return {};
}

std::string fault_in_own_parameters(Process& process, const Sample& sample,
                                    std::span<const std::string> names, const Values& rows,
                                    std::size_t subprocess) {
  Events events = sample.events();
  events.parameter_names = names;
  events.parameters = rows.data();
  Values found(sample.size(), NAN), wanted;
  process.evaluate(subprocess, events, {.values = found.data()});
  Process plain = interpreted_twin(process);
  const std::vector<std::string_view> views(names.begin(), names.end());
  for (std::size_t event = 0; event < sample.size(); ++event) {
    Parameters own = process.parameters();
    own.set(views, std::span(rows).subspan(event * names.size(), names.size()));
    plain.set_parameters(own);
    wanted.push_back(evaluate(plain, sample.slice(event, 1), subprocess)[0]);
  }
  const double error = distance(found, wanted);
  if (error <= tolerance_of(process.options().precision)) return {};
  return fmt::format("off by {:.2g}: {}, not {}", error, fmt::join(found, " "), fmt::join(wanted, " "));
}

std::string fault_in_gradient(const Trial& trial) {
  const Case reference = read_case(trial.name);
  Options options = trial.options;
  options.wrt = inputs_in_use(load(reference, interpreted), true);
  Process process = load(reference, options);
  const Sample event = reference.sample.slice(0, 1);
  const std::string fault = fault_in_momenta(process, event);
  return fault.empty() ? fault_in_inputs(process, event) : fault;
}

std::string fault_in_varied_case(const Trial& trial) {
  const Case reference = read_case(trial.name);
  Process process = load(reference, trial.options);
  const std::vector<std::string> names = inputs_in_use(process, false);
  const Sample sample = reference.sample.slice(0, std::min<std::size_t>(reference.sample.size(), 3));
  Values rows;
  for (std::size_t k = 0; k < sample.size() * names.size(); ++k)
    rows.push_back(value_of_input(process, names[k % names.size()]) * (1 + 0.3 * std::sin(k + 1)));
  return fault_in_own_parameters(process, sample, names, rows);
}

}  // namespace feynjit::testing
