#include "service/net/protocol/fingerprint.h"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "jit/cache.h"

namespace feynjit::protocol {
namespace {

/// Writes values so that different ones never give the same text.
class Writer {
 public:
  template <class... Values>
  void all(const Values&... values) {
    (one(values), ...);
  }

  std::string text;

 private:
  template <class Value>
  void one(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      one(static_cast<int>(value));
    } else {
      text += fmt::format("{} ", value);
    }
  }

  template <class Value>
  void one(const std::vector<Value>& values) {
    one(values.size());
    for (const Value& value : values) one(value);
  }

  template <class Value>
  void one(const std::optional<Value>& value) {
    value ? all(true, *value) : one(false);
  }

  void one(const std::string& value) { text += fmt::format("{}:{}", value.size(), value); }
  void one(const Expression& x) { all(x.kind, x.text, x.operands); }
  void one(const Particle& x) {
    all(x.pdg, x.name, x.anti, x.spin, x.colour, x.charge, x.mass, x.width, x.propagator, x.propagates);
  }
  void one(const Structure& x) { all(x.name, x.text); }
  void one(const CustomPropagator& x) { all(x.numerator, x.denominator); }
  void one(const CouplingOrder& x) { all(x.name, x.hierarchy, x.cap); }
  void one(const Coupling& x) { one(x.formula); }
  void one(const Vertex::Term& x) { all(x.colour, x.lorentz, x.coupling, x.sign); }
  void one(const Vertex& x) { all(x.particles, x.terms, x.orders); }
  /// A client sends the value of every input, so it only matters whether there is a default.
  void one(const Parameter& x) {
    all(x.name, x.role, x.real, x.role == Parameter::Role::frozen ? x.value : 0, std::isnan(x.value),
        x.merged_into, x.sign, x.formula);
  }
  void one(const ColourTags& x) { all(x.colour, x.anticolour); }
  void one(const Propagator& x) { all(x.legs, x.pdg); }
  void one(const Channel& x) { all(x.diagram, x.propagators, x.flows); }
  void one(const LegChoice& x) { all(x.particles, x.helicities); }
  void one(const OrderConstraint& x) { all(x.order, x.relation, x.value, x.squared); }
  void one(const ProcessLine& x) {
    all(x.text, x.incoming, x.outgoing, x.constraints, x.forbidden, x.forbidden_s_channels,
        x.required_s_channels, x.decays, x.tag);
    for (const auto& particle : x.off_shell_s_channels) one(particle);
  }
};

}  // namespace

std::string fingerprint(const ProcessCard& card) {
  const Model& model = *card.model;
  Writer writer;
  writer.all(model.complex_mass_scheme, model.particles, model.vertices, model.couplings, model.lorentz,
             model.colour, model.form_factors, model.propagators, model.orders, model.parameters.entries,
             model.parameters.alpha_s, card.lines);
  const auto& functions = model.parameters.functions;
  for (const auto& [name, function] : std::map(functions.begin(), functions.end()))
    writer.all(name, function.arguments, function.body);
  return jit::digest(writer.text);
}

std::string fingerprint(const Parameters& parameters) {
  Writer writer;
  for (const ParameterInfo& parameter : parameters.list()) {
    if (parameter.adjustable) writer.all(parameter.value.real(), parameter.automatic);
  }
  return jit::digest(writer.text);
}

std::string fingerprint(const Numbering& numbering) {
  Writer writer;
  writer.all(numbering.helicities, numbering.flows, numbering.channels);
  return jit::digest(writer.text);
}

}  // namespace feynjit::protocol
