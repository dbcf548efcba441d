#include "ir/model/ufo_tables.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "ir/support/text.h"

namespace feynjit {
namespace {

using ValueKind = PythonValue::Kind;

/// Particles are found by going through them, and each vertex has a power of each order.
constexpr std::size_t max_particles = 5000, max_orders = 1000;

/// A value is usually a formula in a string, and sometimes a bare number.
Expression read_formula(const UfoObject& object) {
  if (object.get("value").kind == ValueKind::number)
    return parse_expression(fmt::format("{}", object.number("value")), object.where);
  return parse_expression(object.text("value"), object.where);
}

Parameter read_parameter(const UfoObject& object) {
  Parameter parameter;
  parameter.name = object.text("name");
  parameter.where = object.where;
  parameter.real = lower_case(object.text("type")) == "real";
  const std::string nature = lower_case(trim(object.text("nature")));
  if (nature != "external" && nature != "internal")
    throw UserError(object.where, "the nature of {} is '{}', and must be 'external' or 'internal'",
                    parameter.name, nature);
  if (nature == "internal") {
    parameter.formula = read_formula(object);
    return parameter;
  }
  parameter.role = Parameter::Role::input;
  const PythonValue& value = object.get("value");
  const auto quoted = value.kind == ValueKind::string ? parse_double(trim(value.text)) : std::nullopt;
  parameter.value = quoted ? *quoted : object.number("value");
  parameter.block = lower_case(trim(object.text("lhablock")));
  for (const PythonValue& code : object.list("lhacode"))
    parameter.codes.push_back(object.integer("lhacode", code));
  return parameter;
}

Function read_function(const UfoObject& object) {
  Function function;
  for (const PythonValue& argument : object.list("arguments"))
    function.arguments.emplace_back(object.text("arguments", argument));
  try {
    function.body = parse_expression(object.text("expression"), object.where);
  } catch (const UserError& error) {
    function.refusal = error.what();  // Models for loops bring functions that no tree needs.
  }
  return function;
}

/// Each list of `run_objects` has the parameter that runs, and then the factors.
void read_running(const UfoObject& object, ParameterTable& table) {
  for (const PythonValue& list : object.list("run_objects")) {
    std::vector<int> parameters;
    for (const PythonValue& value : UfoObject::as_list(list))
      parameters.push_back(
          table.by_name.at(std::string(object.object("run_objects", value, "Parameter").text("name"))));
    if (parameters.empty()) continue;
    table.running.push_back(
        {parameters[0], {parameters.begin() + 1, parameters.end()}, read_formula(object), object.where});
  }
}

ParameterTable read_parameter_table(const UfoObjects& objects) {
  ParameterTable table;
  for (const UfoObject* object : objects.all("Parameter")) {
    const int index = table.add(read_parameter(*object));
    const Parameter& parameter = table.entries[index];
    const bool in_its_place = parameter.block == "sminputs" && parameter.codes == std::vector{3};
    if (parameter.role == Parameter::Role::input &&
        (parameter.name == "aS" || (in_its_place && !table.alpha_s)))
      table.alpha_s = index;
  }
  for (const UfoObject* object : objects.all("Function"))
    table.functions[std::string(object->text("name"))] = read_function(*object);
  for (const UfoObject* object : objects.all("Running")) read_running(*object, table);
  return table;
}

CouplingOrder read_order(const UfoObject& object) {
  constexpr int unlimited = 99;
  const auto optional_integer = [&](std::string_view field, int otherwise) {
    return object.find(field) != nullptr ? object.integer(field) : otherwise;
  };
  CouplingOrder order;
  order.name = object.text("name");
  order.hierarchy = optional_integer("hierarchy", 1);
  if (const int cap = optional_integer("expansion_order", unlimited); cap > 0 && cap < unlimited)
    order.cap = cap;
  order.has_loops = optional_integer("perturbative_expansion", 0) > 0;
  return order;
}

bool is_physical(const UfoObject& particle) {
  return particle.integer("spin") > 0 && !particle.flag("GoldstoneBoson", false) &&
         !particle.flag("goldstoneboson", false) && !particle.flag("goldstone", false);
}

/// The places of a colour structure and a Lorentz structure in a vertex's lists.
using StructureKey = std::pair<int, int>;

/// As in Python, a key that is repeated keeps its first place and its last value.
std::vector<std::pair<StructureKey, std::span<const PythonValue>>> couplings_by_key(const UfoObject& vertex) {
  std::vector<std::pair<StructureKey, std::span<const PythonValue>>> entries;
  std::map<StructureKey, std::size_t> places;
  const std::span<const PythonValue> items = vertex.dictionary("couplings");
  for (std::size_t i = 0; i < items.size(); i += 2) {
    const std::span<const PythonValue> indices = UfoObject::as_list(items[i]);
    if (indices.size() != 2)
      throw UserError(vertex.where, "a key of 'couplings' is not a pair such as (0,0)");
    const StructureKey key{vertex.integer("couplings", indices[0]), vertex.integer("couplings", indices[1])};
    const auto [place, is_new] = places.emplace(key, entries.size());
    if (is_new) entries.emplace_back();
    entries[place->second] = {key, UfoObject::as_list(items[i + 1])};
  }
  return entries;
}

class TableReader {
 public:
  explicit TableReader(const UfoObjects& objects) : objects_(objects) {}

  Model read() && {
    model_.parameters = read_parameter_table(objects_);
    for (const UfoObject* object : objects_.all("CouplingOrder"))
      add_order(read_order(*object), object->where);
    for (const UfoObject* object : objects_.all("FormFactor"))
      model_.form_factors.push_back(
          {std::string(object->text("name")), std::string(object->text("value")), object->where});
    read_particles();
    const bool orders_declared = !model_.orders.empty();
    for (const UfoObject* object : objects_.all("Vertex")) read_vertex(*object);
    for (Vertex& vertex : model_.vertices) vertex.orders.resize(model_.orders.size());
    if (!orders_declared) weigh_undeclared_orders();
    return std::move(model_);
  }

 private:
  /// Names and powers, in the order written.
  using Orders = std::vector<std::pair<std::string_view, int>>;

  /// The index of `object` in `table`, which gets the entry when it is first asked for.
  template <class Entry, class Make>
  int intern(const UfoObject& object, std::vector<Entry>& table, const Make& make) {
    const auto [place, is_new] = indices_.emplace(&object, static_cast<int>(table.size()));
    if (is_new) table.push_back(make());
    return place->second;
  }

  void add_order(CouplingOrder order, const Location& where) {
    if (model_.orders.size() == max_orders)
      throw UserError(where, "the model has more than {} coupling orders, which is the limit", max_orders);
    model_.orders.push_back(std::move(order));
  }

  [[nodiscard]] std::optional<int> find_pdg(int pdg) const {
    const auto found = by_pdg_.find(pdg);
    return found == by_pdg_.end() ? std::nullopt : std::optional(found->second);
  }

  void read_particles() {
    const std::vector<const UfoObject*> particles = objects_.all("Particle");
    std::set<std::string_view> names;
    std::set<std::string> lower_names;
    for (const UfoObject* object : particles) {
      for (const std::string_view name : {object->text("name"), object->text("antiname")}) {
        names.insert(name);
        lower_names.insert(lower_case(name));
      }
    }
    model_.case_sensitive = names.size() != lower_names.size();
    for (const UfoObject* object : particles)
      if (is_physical(*object)) read_particle(*object);
  }

  [[nodiscard]] std::string particle_name(const UfoObject& object, std::string_view field) const {
    return model_.case_sensitive ? std::string(object.text(field)) : lower_case(object.text(field));
  }

  void read_particle(const UfoObject& object) {
    Particle particle;
    particle.pdg = object.integer("pdg_code");
    particle.name = particle_name(object, "name");
    particle.where = object.where;
    // An antiparticle is entered together with its particle.
    if (const auto known = find_pdg(particle.pdg); known && model_.particles[*known].name == particle.name)
      return;
    particle.spin = static_cast<Spin>(object.integer("spin"));
    particle.colour = object.integer("color");
    particle.charge = object.find("charge") != nullptr ? object.number("charge") : 0;
    particle.mass = parameter(object, "mass");
    particle.width = parameter(object, "width");
    particle.propagator = propagator(object);
    particle.propagates = object.flag("propagating", true);
    const bool real_colour = particle.colour == 1 || particle.colour == 8;
    if (!real_colour && std::abs(particle.colour) != 3 && std::abs(particle.colour) != 6)
      throw UserError(object.where,
                      "'{}' has colour {}; only singlets, triplets, sextets and octets are supported",
                      particle.name, particle.colour);

    const int index = static_cast<int>(model_.particles.size());
    const std::string anti_name = particle_name(object, "antiname");
    particle.anti = anti_name == particle.name ? index : index + 1;
    add_particle(particle);
    if (particle.anti == index) return;
    particle.anti = index;
    particle.pdg = -particle.pdg;
    particle.name = anti_name;
    particle.charge = 0 - particle.charge;
    if (!real_colour) particle.colour = -particle.colour;
    add_particle(particle);
  }

  void add_particle(const Particle& particle) {
    if (find_pdg(particle.pdg) || model_.find_particle(particle.name))
      throw UserError(particle.where, "another particle has the code {} or the name '{}'", particle.pdg,
                      particle.name);
    if (model_.particles.size() == max_particles)
      throw UserError(particle.where, "the model has more than {} particles, which is the limit",
                      max_particles);
    by_pdg_.emplace(particle.pdg, static_cast<int>(model_.particles.size()));
    model_.particles.push_back(particle);
  }

  [[nodiscard]] std::optional<int> parameter(const UfoObject& particle, std::string_view field) const {
    const PythonValue& value = particle.get(field);
    const std::string name(value.kind == ValueKind::string
                               ? value.text
                               : particle.object(field, value, "Parameter").text("name"));
    const auto index = model_.parameters.find(name);
    if (!index && name != "ZERO")
      throw UserError(particle.where, "the {} '{}' is not a parameter", field, name);
    return index;
  }

  std::optional<int> propagator(const UfoObject& particle) {
    const PythonValue* value = particle.find("propagator");
    if (value == nullptr || (value->kind == ValueKind::number && value->number == 0) ||
        (value->kind == ValueKind::string && value->text.empty()))
      return std::nullopt;
    // A list or a dictionary has one for each gauge, and unitary gauge has the index 0.
    const std::span<const PythonValue> choices = value->items;
    if (value->kind == ValueKind::list && !choices.empty()) value = choices.data();
    if (value->kind == ValueKind::dictionary)
      for (std::size_t i = 0; i < choices.size(); i += 2)
        if (particle.integer("propagator", choices[i]) == 0) value = &choices[i + 1];
    const UfoObject& object = particle.object("propagator", *value, "Propagator");
    return intern(object, model_.propagators, [&] {
      return CustomPropagator{
          std::string(object.text("name")), std::string(object.text("numerator")),
          object.find("denominator") != nullptr ? std::string(object.text("denominator")) : "", object.where};
    });
  }

  /// One vertex for each set of orders. MadGraph tells two sets apart even by their sequence, and its diagram
  /// counts follow.
  void read_vertex(const UfoObject& object) {
    Vertex blank{.name = std::string(object.text("name")), .where = object.where};
    for (const PythonValue& value : object.list("particles")) {
      const UfoObject& particle = object.object("particles", value, "Particle");
      if (!is_physical(particle)) return;
      const auto index = find_pdg(particle.integer("pdg_code"));
      if (!index) throw UserError(object.where, "'{}' is its own antiparticle", particle.text("name"));
      blank.particles.push_back(*index);
    }
    std::map<Orders, std::size_t> by_orders;
    for (const auto& [key, couplings] : couplings_by_key(object)) {
      Vertex::Term term = structures(object, key);
      for (const PythonValue& value : couplings) {
        const UfoObject& coupling = object.object("couplings", value, "Coupling");
        term.coupling = intern(coupling, model_.couplings, [&] {
          return Coupling{.name = std::string(coupling.text("name")),
                          .where = coupling.where,
                          .formula = read_formula(coupling)};
        });
        const auto [place, is_new] = by_orders.emplace(read_orders(coupling), model_.vertices.size());
        if (is_new) model_.vertices.emplace_back(blank).orders = powers(place->first, coupling.where);
        model_.vertices[place->second].terms.push_back(term);
      }
    }
  }

  Vertex::Term structures(const UfoObject& vertex, const StructureKey& key) {
    const auto pick = [&](std::string_view field, int index) -> const PythonValue& {
      if (index < 0 || std::cmp_greater_equal(index, vertex.list(field).size()))
        throw UserError(vertex.where, "a key of 'couplings' does not point into the vertex's '{}'", field);
      return vertex.list(field)[index];
    };
    const std::string colour(vertex.text("color", pick("color", key.first)));
    const auto [place, is_new] = colours_.emplace(colour, static_cast<int>(model_.colour.size()));
    if (is_new) model_.colour.push_back({colour, colour, vertex.where});
    const UfoObject& lorentz = vertex.object("lorentz", pick("lorentz", key.second), "Lorentz");
    return {.colour = place->second, .lorentz = intern(lorentz, model_.lorentz, [&] {
                                       return Structure{std::string(lorentz.text("name")),
                                                        std::string(lorentz.text("structure")),
                                                        lorentz.where};
                                     })};
  }

  static Orders read_orders(const UfoObject& coupling) {
    Orders orders;
    const std::span<const PythonValue> items = coupling.dictionary("order");
    for (std::size_t i = 0; i < items.size(); i += 2)
      orders.emplace_back(coupling.text("order", items[i]), coupling.integer("order", items[i + 1]));
    return orders;
  }

  std::vector<int> powers(const Orders& orders, const Location& where) {
    std::vector<int> result;
    for (const auto& [name, power] : orders) {
      const auto index = static_cast<std::size_t>(
          std::ranges::find(model_.orders, name, &CouplingOrder::name) - model_.orders.begin());
      if (index == model_.orders.size()) add_order({.name = std::string(name)}, where);
      result.resize(model_.orders.size());
      result[index] = power;
    }
    return result;
  }

  /// MadGraph's rule for a model without coupling_orders.py.
  void weigh_undeclared_orders() {
    std::vector<CouplingOrder>& orders = model_.orders;
    if (orders.size() != 2) return;
    for (int i = 0; i < 2; ++i)
      if (orders[i].name == "QED" && orders[1 - i].name == "QCD") orders[i].hierarchy = 2;
  }

  const UfoObjects& objects_;
  Model model_;
  std::unordered_map<const UfoObject*, int> indices_;
  std::unordered_map<std::string, int> colours_;
  std::unordered_map<int, int> by_pdg_;
};

}  // namespace

Model read_ufo_tables(const UfoObjects& objects) { return TableReader(objects).read(); }

}  // namespace feynjit
