#include "ir/program/constants.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace feynjit {
namespace {

bool same(const Expression& a, const Expression& b) {
  return a.kind == b.kind && a.text == b.text && std::ranges::equal(a.operands, b.operands, same);
}

void scale(Polynomial& polynomial, const Number& factor) {
  for (auto& [atoms, weight] : polynomial) weight = weight * factor;
}

}  // namespace

void add_product(Polynomial& sum, const Polynomial& a, const Polynomial& b) {
  for (const auto& [left, left_weight] : a) {
    for (const auto& [right, right_weight] : b) {
      std::vector<Atom> atoms;
      std::ranges::merge(left, right, std::back_inserter(atoms));
      Number& weight = sum[atoms];
      weight = weight + left_weight * right_weight;
    }
  }
}

Constants::Constants(Parameters parameters, WidthRules widths)
    : planned_(std::make_shared<const Parameters>(std::move(parameters))), widths_(widths) {
  add({{{}, 1}});
}

Atom Constants::formula(const Expression& expression, const Location& where) {
  const auto known =
      std::ranges::find_if(formulas_, [&](const auto& entry) { return same(entry.first, expression); });
  const auto id = static_cast<int>(known - formulas_.begin());
  if (known == formulas_.end()) formulas_.emplace_back(expression, where);
  return {Atom::Kind::formula, id};
}

Coefficient Constants::add(Polynomial polynomial) {
  std::erase_if(polynomial, [](const auto& term) { return term.second.is_zero(); });
  if (polynomial.empty()) return {one, 0};
  Number factor = polynomial.begin()->second;
  scale(polynomial, 1 / factor);
  if (parts_of(polynomial, *planned_, planned_writer_.get()) == Parts{false, true}) {
    factor = factor * Number::i();
    scale(polynomial, -Number::i());
  }
  const auto [entry, fresh] = ids_.try_emplace(polynomial, polynomials_.size());
  if (fresh) {
    parts_.push_back(parts_of(polynomial, *planned_, planned_writer_.get()));
    polynomials_.push_back(std::move(polynomial));
  }
  return {entry->second, parts_[entry->second].any() ? factor : 0};
}

bool Constants::is_massless(int particle) {
  return massless_[particle] = lacks_mass(particle, *planned_, planned_writer_.get());
}

Polynomial Constants::polynomial(const Coefficient& coefficient) const {
  Polynomial scaled = polynomials_[coefficient.constant];
  scale(scaled, coefficient.factor);
  return scaled;
}

Parts Constants::parts(const Coefficient& coefficient) const {
  return parts_[coefficient.constant].times(Parts::of(coefficient.factor.value()));
}

bool Constants::holds_for(const Parameters& parameters, Zeros zeros) const try {
  const std::shared_ptr<FormulaWriter> writer = writer_for(parameters);
  for (const auto& [particle, massless] : massless_) {
    if (lacks_mass(particle, parameters, writer.get()) != massless) return false;
  }
  for (std::size_t id = 0; id < polynomials_.size(); ++id) {
    const Parts now = parts_of(polynomials_[id], parameters, writer.get());
    if ((now.re && !parts_[id].re) || (now.im && !parts_[id].im)) return false;
    if (zeros == Zeros::the_same && now != parts_[id]) return false;
  }
  return true;
} catch (const UserError&) {
  // A constant has no value. Planning again says so, if its subprocess is ever used.
  return false;
}

std::vector<PreciseComplex> Constants::evaluate(const Parameters& parameters, const Model& model) const {
  std::vector<PreciseComplex> values;
  for (const Polynomial& polynomial : polynomials_) {
    values.push_back(value(polynomial, parameters));
    if (!std::isfinite(std::abs(values.back().rounded()))) {
      throw UserError({}, "{} is not finite with these parameters; check the param card",
                      to_text(polynomial, model));
    }
  }
  return values;
}

PreciseComplex Constants::value(const Polynomial& polynomial, const Parameters& parameters) const {
  PreciseComplex sum;
  std::complex<double> sizes;
  for (const auto& [atoms, weight] : polynomial) {
    PreciseComplex product = PreciseComplex::of(weight);
    for (const Atom& atom : atoms) product = product * value(atom, parameters);
    sum = sum + product;
    sizes += std::complex(std::abs(product.re.high), std::abs(product.im.high));
  }
  // What is left of a cancellation, below the rounding of the atoms, means nothing.
  constexpr double rounding = 0x1p-54;
  if (std::abs(sum.re.high) < rounding * sizes.real()) sum.re = 0;
  if (std::abs(sum.im.high) < rounding * sizes.imag()) sum.im = 0;
  return sum;
}

PreciseComplex Constants::value(const Atom& atom, const Parameters& parameters) const {
  if (atom.kind == Atom::Kind::coupling) return PreciseComplex::of(parameters.coupling(atom.id, atom.part));
  if (atom.kind == Atom::Kind::formula)
    return PreciseComplex::of(parameters.evaluate(formulas_[atom.id].first, formulas_[atom.id].second));
  const double pole = parameters.mass(atom.id);
  if (atom.kind == Atom::Kind::pole_mass) return {pole};
  // An external particle's width may be open.
  const bool is_real_mass =
      atom.kind != Atom::Kind::width && atom.kind != Atom::Kind::window && atom.part == 0;
  const double width = is_real_mass ? 0 : parameters.width(atom.id);
  // As in MadEvent, a complex mass keeps the width that it was given.
  const double least = std::abs(pole) * widths_.least_share;
  const double raised = width != 0 && std::abs(width) < least ? std::copysign(least, width) : width;
  if (atom.kind == Atom::Kind::width) return {raised};
  if (atom.kind == Atom::Kind::window) return {widths_.bwcutoff * raised};
  const bool is_complex = atom.part != 0 && pole != 0;
  const PreciseComplex mass =
      PreciseComplex::of(is_complex ? pole * std::sqrt(std::complex(1., -width / pole)) : pole);
  return atom.kind == Atom::Kind::mass ? mass : (mass * mass).inverse();
}

std::string Constants::to_text(const Coefficient& coefficient) const {
  return coefficient.factor.text() +
         (coefficient.constant == one ? "" : fmt::format(" c{}", coefficient.constant));
}

std::string Constants::to_text(const Polynomial& polynomial, const Model& model) const {
  constexpr std::array<std::string_view, 7> names = {"",       "",     "pole_mass", "width",
                                                     "window", "mass", "1/mass^2"};
  std::vector<std::string> terms;
  for (const auto& [atoms, weight] : polynomial) {
    std::string& term = terms.emplace_back(weight.text());
    for (const Atom& atom : atoms) {
      if (atom.kind == Atom::Kind::coupling) {
        term += " " + model.couplings[atom.id].name;
      } else if (atom.kind == Atom::Kind::formula) {
        term +=
            fmt::format(" formula({}:{})", formulas_[atom.id].second.file, formulas_[atom.id].second.line);
      } else {
        term +=
            fmt::format(" {}({})", names[static_cast<std::size_t>(atom.kind)], model.particles[atom.id].name);
      }
    }
  }
  return fmt::format("{}", fmt::join(terms, " + "));
}

std::string Constants::to_text(const Model& model) const {
  std::string text;
  for (std::size_t id = 1; id < polynomials_.size(); ++id) {
    const std::string_view zero_or_real = parts_[id].re ? "real" : "zero";
    text += fmt::format("c{} = {}, {}\n", id, to_text(polynomials_[id], model),
                        parts_[id].im ? "complex" : zero_or_real);
  }
  return text;
}

}  // namespace feynjit
