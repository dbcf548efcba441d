#include "tests/engine/polynomial.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace feynjit::testing {
namespace {

/// Of each column, in the documented order.
Values products_at(const Values& point) {
  Values products = {1};
  products.insert(products.end(), point.begin(), point.end());
  for (std::size_t i = 0; i < point.size(); ++i) {
    for (std::size_t j = i; j < point.size(); ++j) products.push_back(point[i] * point[j]);
  }
  return products;
}

double error_of_terms(const Values& terms, const Values& point, const Values& expected) {
  const Values products = products_at(point);
  double worst = 0;
  for (std::size_t event = 0; event < expected.size(); ++event) {
    double sum = 0, size = 0;
    for (std::size_t k = 0; k < products.size(); ++k) {
      sum += terms.at(event * products.size() + k) * products[k];
      size += std::abs(terms[event * products.size() + k] * products[k]);
    }
    const double error = sum == expected[event] ? 0 : std::abs(sum - expected[event]) / size;
    worst = std::max(worst, std::isnan(error) ? HUGE_VAL : error);
  }
  return worst;
}

}  // namespace

Values polynomial_of(Process& process, const Sample& sample, std::size_t subprocess) {
  const std::size_t width = process.extents(subprocess, {Output::polynomial}).length(Extent::terms);
  Values values(sample.size()), terms(sample.size() * width, NAN);
  process.evaluate(subprocess, sample.events(), {.values = values.data(), .polynomial = {terms.data()}});
  return terms;
}

double polynomial_error(Process& process) {
  const std::vector<std::string>& names = process.options().wrt;
  Process plain(process, interpreted);
  plain.set_parameters(process.parameters());
  double worst = 0;
  for (std::size_t subprocess = 0; subprocess < process.subprocesses().size(); ++subprocess) {
    const Sample sample = random_sample(plain, 3, subprocess);
    const Values terms = polynomial_of(process, sample, subprocess);
    for (const double phase : {1., 2.}) {
      Values point;
      for (std::size_t k = 0; k < names.size(); ++k)
        point.push_back(3 * std::sin(phase * static_cast<double>(k + 1)));
      Parameters moved = process.parameters();
      moved.set(std::vector<std::string_view>(names.begin(), names.end()), point);
      plain.set_parameters(moved);
      process.set_parameters(moved);
      Values own(sample.size()), again(terms.size());
      process.evaluate(subprocess, sample.events(), {.values = own.data(), .polynomial = {again.data()}});
      if (!same_bits(again, terms)) return HUGE_VAL;
      worst = std::max({worst, error_of_terms(terms, point, evaluate(plain, sample, subprocess)),
                        error_of_terms(terms, point, own)});
    }
  }
  return worst;
}

std::vector<Trial> polynomial_trials(Backend backend) {
  std::vector<Trial> list = {
      {"u u~ > t t~ NP<=1", {.unroll = Switch::on}},
      {"g g > t t~ NP<=2 NP^2<=2", {.precision = Precision::mixed, .unroll = Switch::off}},
      {"u u~ > t t~ g NP<=1", {.unroll = Switch::off}},
      {"u u~ > t t~ NP<=1", {.precision = Precision::fp32, .rescue = 1e-5, .unroll = Switch::off}},
      {"u u~ > t t~ NP<=1", {.precision = Precision::quad, .unroll = Switch::off}},
      {"g g > t t~ NP<=1", {.diagrams_per_group = 4, .fusion = Fusion::split}}};
  for (Trial& trial : list) {
    trial.options.backend = backend;
    trial.options.wrt = {"ctGIm", "block:smeft"};
  }
  return list;
}

Process load_polynomial(const Trial& trial) {
  return load("import model top_eft\ngenerate " + trial.name, trial.options);
}

std::string check_polynomial(const Trial& trial) {
  Process process = load_polynomial(trial);
  const double error = polynomial_error(process);
  return error <= tolerance_of(trial.options.precision) ? "" : fmt::format("off by {:.2g}", error);
}

}  // namespace feynjit::testing
