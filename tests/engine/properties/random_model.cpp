#include "tests/engine/properties/random_model.h"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "ir/support/text.h"

namespace feynjit::testing::plain {
namespace {

constexpr int scalar = 1, fermion = 2, vector_boson = 3;

struct Shape {
  std::string text;
  /// Of a fermion line when it is read backwards. Zero if it turns into another shape.
  int sign = 1;
};

/// By the spins: fermions, then vectors, then scalars.
const std::map<std::vector<int>, std::vector<Shape>> lorentz_shapes = {
    {{1, 1, 1}, {{""}, {"P(-1,1)*P(-1,2)"}}},
    {{3, 1, 1}, {{"P(1,2)"}, {"P(1,3)"}}},
    {{3, 3, 1}, {{"Metric(1,2)"}, {"P(1,2)*P(2,3)"}}},
    {{3, 3, 3}, {{"Metric(1,2)*P(3,1)"}, {"Metric(2,3)*P(1,2)"}, {"Metric(1,3)*P(2,3)"}}},
    {{2, 2, 1},
     {{"Identity(2,1)"}, {"ProjM(2,1)"}, {"ProjP(2,1)"}, {"Gamma5(2,1)"}, {"P(-1,3)*Gamma(-1,2,1)", -1}}},
    {{2, 2, 3},
     {{"Gamma(3,2,1)", -1},
      {"Gamma(3,2,-1)*Gamma5(-1,1)"},
      {"Gamma(3,2,-1)*ProjM(-1,1)", 0},
      {"Gamma(3,2,-1)*ProjP(-1,1)", 0},
      {"P(-1,1)*Gamma(-1,2,-2)*Gamma(3,-2,-3)*ProjP(-3,1)", 0}}},
    {{1, 1, 1, 1}, {{""}}},
    {{3, 3, 1, 1}, {{"Metric(1,2)"}}},
    {{3, 3, 3, 3}, {{"Metric(1,2)*Metric(3,4)"}, {"Metric(1,4)*Metric(2,3)"}}},
    {{2, 2, 1, 1}, {{"ProjM(2,1)"}, {"Identity(2,1)"}}},
    {{2, 2, 3, 1}, {{"Gamma(3,2,1)", -1}, {"Gamma(3,2,-1)*ProjP(-1,1)", 0}}}};

/// By the representations of the coloured legs, in ascending order.
const std::map<std::vector<int>, std::vector<std::string>> colour_shapes = {
    {{}, {""}},
    {{-3, 3}, {"Identity(1,2)"}},
    {{8, 8}, {"Identity(1,2)"}},
    {{-3, 3, 8}, {"T(3,2,1)"}},
    {{8, 8, 8}, {"f(1,2,3)", "d(1,2,3)"}},
    {{3, 3, 3}, {"Epsilon(1,2,3)"}},
    {{-3, -3, -3}, {"EpsilonBar(1,2,3)"}},
    {{-3, 3, 8, 8}, {"T(3,2,-1)*T(4,-1,1)", "f(3,4,-1)*T(-1,2,1)", "Identity(1,2)*Identity(3,4)"}},
    {{-3, -3, 3, 3}, {"Identity(1,3)*Identity(2,4)", "T(-1,3,1)*T(-1,4,2)"}},
    {{8, 8, 8, 8}, {"f(1,2,-1)*f(3,4,-1)", "d(1,3,-1)*f(2,4,-1)"}}};

Product parse(const std::string& text) {
  Product product;
  if (text.empty()) return product;
  for (const std::string_view word : split(text, '*')) {
    const std::size_t open = word.find('(');
    Factor& factor = product.emplace_back(Factor{std::string(word.substr(0, open))});
    for (const std::string_view index : split(word.substr(open + 1), ','))
      factor.indices.push_back(std::stoi(std::string(index)));
  }
  return product;
}

std::string to_text(const Product& product) {
  std::vector<std::string> words;
  for (const Factor& factor : product)
    words.push_back(fmt::format("{}({})", factor.name, fmt::join(factor.indices, ",")));
  return words.empty() ? "1" : fmt::format("{}", fmt::join(words, "*"));
}

/// Leg k + 1 becomes legs[k] + 1.
Product on_legs(Product product, const std::vector<int>& legs) {
  for (Factor& factor : product) {
    for (int& index : factor.indices) index = index > 0 ? legs.at(index - 1) + 1 : index;
  }
  return product;
}

void add_field(RandomModel& model, int spin, Dice& dice) {
  const int index = static_cast<int>(model.fields.size());
  Field field{fmt::format("x{}", index), spin, dice.pick<int>({1, 1, 3, 3, 8}), index};
  if (dice.below(3) > 0) field.mass = 40 + dice.below(100);
  if (field.mass > 0 && dice.below(2) > 0) field.width = 1 + dice.below(9);
  const bool is_own_antiparticle = field.colour != 3 && dice.below(3) > 0;
  if (is_own_antiparticle && spin == fermion && field.mass > 0 && dice.below(2) > 0) field.mass = -field.mass;
  model.fields.push_back(field);
  if (is_own_antiparticle) return;
  ++model.fields.back().anti;
  field.name += "~";
  field.colour = field.colour == 3 ? -3 : field.colour;
  model.fields.push_back(field);
}

/// Adds the term once for each permutation of identical legs, as a Feynman rule has it.
void add_symmetrised(Interaction& interaction, const Term& term, int reversal_sign, bool has_fermions) {
  std::vector<int> legs(interaction.fields.size());
  std::iota(legs.begin(), legs.end(), 0);
  do {
    const auto field_of = [&](int leg) { return interaction.fields[leg]; };
    if (!std::ranges::equal(legs, interaction.fields, {}, field_of)) continue;
    std::vector<int> lorentz_legs = legs;
    const bool is_reversed = has_fermions && legs[0] == 1;
    if (is_reversed) std::swap(lorentz_legs[0], lorentz_legs[1]);
    interaction.terms.push_back({term.coupling * (is_reversed ? reversal_sign : 1.), term.strong_power,
                                 on_legs(term.colour, legs), on_legs(term.lorentz, lorentz_legs)});
  } while (std::ranges::next_permutation(legs).found);
}

/// It has no terms if the spins or the colours don't fit.
Interaction random_interaction(const RandomModel& model, std::vector<int> fields, Dice& dice) {
  std::ranges::sort(fields, {}, [&](int index) {
    const Field& field = model.fields[index];
    return std::tuple(field.spin != fermion, -field.spin, field.anti - index, index);
  });
  Interaction interaction{fields};
  std::vector<int> spins, colours, coloured_legs;
  for (const int field : fields) spins.push_back(model.fields[field].spin);
  for (const int colour : {-3, 3, 8}) {
    for (std::size_t leg = 0; leg < fields.size(); ++leg) {
      if (model.fields[fields[leg]].colour != colour) continue;
      colours.push_back(colour);
      coloured_legs.push_back(static_cast<int>(leg));
    }
  }
  if (!lorentz_shapes.contains(spins) || !colour_shapes.contains(colours)) return interaction;
  const bool has_fermions = spins[0] == fermion;
  for (int terms = 1 + dice.below(2); terms > 0; --terms) {
    const Shape shape = dice.pick(lorentz_shapes.at(spins));
    if (shape.sign == 0 && fields[0] == fields[1]) continue;
    Term term{dice.pick<Complex>({1, {0, 1}, {0.6, -0.8}}) * ((1 + dice.below(16)) / 8.), dice.below(3),
              on_legs(parse(dice.pick(colour_shapes.at(colours))), coloured_legs), parse(shape.text)};
    // All diagrams then have much the same size.
    const auto dimension =
        std::ssize(fields) + (has_fermions ? 1 : 0) + std::ranges::count(term.lorentz, "P", &Factor::name);
    term.coupling *= std::pow(256., 4 - dimension);
    add_symmetrised(interaction, term, shape.sign, has_fermions);
  }
  return interaction;
}

void write_fields(const RandomModel& model, std::string& parameters, std::string& particles) {
  for (int k = 0; k < std::ssize(model.fields); ++k) {
    const Field& field = model.fields[k];
    if (field.anti < k) {
      particles += fmt::format("x{} = x{}.anti()\n", k, field.anti);
      continue;
    }
    const auto parameter = [&](std::string_view block, double value) {
      if (value == 0) return std::string("ZERO");
      parameters += fmt::format(
          "{0}{1} = Parameter('{0}{1}', 'external', 'real', {2}, lhablock='{0}', lhacode=[{3}])\n", block, k,
          value, 9000 + k);
      return fmt::format("{}{}", block, k);
    };
    const std::string mass = parameter("MASS", field.mass), width = parameter("DECAY", field.width);
    particles += fmt::format(
        "x{} = Particle(pdg_code={}, name='{}', antiname='{}', spin={}, color={}, mass=Param.{}, "
        "width=Param.{}, "
        "charge=0)\n",
        k, 9000 + k, field.name, model.fields[field.anti].name, field.spin, field.colour, mass, width);
  }
}

}  // namespace

RandomModel random_model(Dice& dice) {
  RandomModel model;
  for (const int spin : {scalar, fermion, fermion, vector_boson, 1 + dice.below(3)})
    add_field(model, spin, dice);
  std::set<std::multiset<int>> taken;
  for (int attempt = 0; attempt < 1000 && model.interactions.size() < 16; ++attempt) {
    std::vector<int> fields(dice.pick<int>({3, 3, 3, 4}));
    for (int& field : fields) field = dice.below(model.fields.size());
    for (int side = 0; side < 2; ++side) {
      Interaction interaction = random_interaction(model, fields, dice);
      if (!interaction.terms.empty() && taken.emplace(fields.begin(), fields.end()).second)
        model.interactions.push_back(std::move(interaction));
      for (int& field : fields) field = model.fields[field].anti;
    }
  }
  return model;
}

std::map<std::string, std::string> ufo_files(const RandomModel& model) {
  std::string parameters =
      "ZERO = Parameter('ZERO', 'internal', 'real', '0')\n"
      "one = Parameter('one', 'external', 'real', 1, lhablock='NEW', lhacode=[1])\n"
      "aS = Parameter('aS', 'external', 'real', 0.118, lhablock='SMINPUTS', lhacode=[3])\n"
      "G = Parameter('G', 'internal', 'real', '2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)')\n";
  std::string particles = "import parameters as Param\n", lorentz, couplings;
  std::string vertices = "import particles as P\nimport lorentz as L\nimport couplings as C\n";
  write_fields(model, parameters, particles);
  int number = 0;
  for (const Interaction& interaction : model.interactions) {
    std::vector<int> spins;
    for (const int field : interaction.fields) spins.push_back(model.fields[field].spin);
    // Every other vertex has a literal coupling, which the engine may fold into its exact numbers.
    const char* const factor = number % 2 == 1 ? "" : "*one";
    std::string colours, structures, pairs;
    for (int k = 0; k < std::ssize(interaction.terms); ++k, ++number) {
      const Term& term = interaction.terms[k];
      lorentz += fmt::format("L{0} = Lorentz('L{0}', [{1}], '{2}')\n", number, fmt::join(spins, ","),
                             to_text(term.lorentz));
      couplings += fmt::format("C{0} = Coupling('C{0}', 'complex({1},{2})*G**{3}{4}', {{'NEW': {5}}})\n",
                               number, term.coupling.real(), term.coupling.imag(), term.strong_power, factor,
                               spins.size() - 2);
      colours += fmt::format("'{}',", to_text(term.colour));
      structures += fmt::format("L.L{},", number);
      pairs += fmt::format("({0},{0}): C.C{1},", k, number);
    }
    vertices += fmt::format("V{0} = Vertex('V{0}', [P.x{1}], [{2}], [{3}], {{{4}}})\n", number,
                            fmt::join(interaction.fields, ", P.x"), colours, structures, pairs);
  }
  return {{"parameters.py", parameters},
          {"particles.py", particles},
          {"lorentz.py", lorentz},
          {"couplings.py", couplings},
          {"vertices.py", vertices},
          {"coupling_orders.py", "NEW = CouplingOrder(name='NEW', expansion_order=99, hierarchy=1)\n"}};
}

}  // namespace feynjit::testing::plain
