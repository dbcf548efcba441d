#include "ir/model/python_literals.h"

#include <cmath>
#include <numbers>

#include "ir/support/text.h"

namespace feynjit {
namespace {

using ValueKind = PythonValue::Kind;
using Token = PythonToken::Kind;

PythonValue python_number(double value) { return {.kind = ValueKind::number, .number = value}; }
PythonValue unknown(std::string_view cause) { return {.kind = ValueKind::unknown, .text = cause}; }

/// The classes of the UFO format, with their fields in the order of positional arguments.
const std::map<std::string_view, std::vector<std::string_view>>& ufo_classes() {
  static const std::map<std::string_view, std::vector<std::string_view>> classes = {
      {"Particle",
       {"pdg_code", "name", "antiname", "spin", "color", "mass", "width", "texname", "antitexname",
        "charge"}},
      {"Parameter", {"name", "nature", "type", "value", "texname", "lhablock", "lhacode"}},
      {"Vertex", {"name", "particles", "color", "lorentz", "couplings"}},
      {"Coupling", {"name", "value", "order"}},
      {"Lorentz", {"name", "spins", "structure"}},
      {"Function", {"name", "arguments", "expression"}},
      {"CouplingOrder", {"name", "expansion_order", "hierarchy", "perturbative_expansion"}},
      {"FormFactor", {"name", "type", "value"}},
      {"Propagator", {"name", "numerator", "denominator"}},
      {"Running", {"name", "run_objects", "value"}},
  };
  return classes;
}

UfoObject antiparticle(const UfoObject& particle) {
  UfoObject anti = particle;
  anti.set("pdg_code", python_number(-particle.integer("pdg_code")));
  anti.set("name", particle.get("antiname"));
  anti.set("antiname", particle.get("name"));
  return anti;
}

class ValueReader {
 public:
  ValueReader(PythonLexer& lexer, const UfoObjects::Scope& scope, UfoObjects& objects)
      : lexer_(lexer), scope_(scope), objects_(objects) {}

  PythonValue sum() {
    PythonValue value = product();
    while (lexer_.peek().is("+") || lexer_.peek().is("-")) {
      const std::string_view symbol = lexer_.take().text;
      value = combine(symbol, value, product());
    }
    return value;
  }

 private:
  void expect(std::string_view word) {
    if (!lexer_.accept(word)) refuse_python(lexer_);
  }

  /// The next item of a list, a dictionary or a call that has `count` so far.
  PythonValue item(std::size_t count) {
    constexpr std::size_t max_items = 1'000'000;
    if (count >= max_items)
      throw UserError(lexer_.where(), "a list is longer than the limit of {} items", max_items);
    return sum();
  }

  PythonValue combine(std::string_view symbol, const PythonValue& a, const PythonValue& b) {
    if (a.kind == ValueKind::unknown) return a;
    if (b.kind == ValueKind::unknown) return b;
    if (a.kind != b.kind) return unknown(symbol);
    if (symbol == "+" && a.kind == ValueKind::string) return string(fmt::format("{}{}", a.text, b.text));
    if (symbol == "+" && a.kind == ValueKind::list) {
      std::vector<PythonValue> items(a.items.begin(), a.items.end());
      items.insert(items.end(), b.items.begin(), b.items.end());
      return collection(ValueKind::list, std::move(items));
    }
    if (a.kind != ValueKind::number) return unknown(symbol);
    if (symbol == "+") return python_number(a.number + b.number);
    if (symbol == "-") return python_number(a.number - b.number);
    if (symbol == "*") return python_number(a.number * b.number);
    if (symbol == "/" && b.number != 0) return python_number(a.number / b.number);
    return symbol == "**" ? python_number(std::pow(a.number, b.number)) : unknown(symbol);
  }

  PythonValue string(std::string text) {
    return {.kind = ValueKind::string, .text = objects_.keep(std::move(text), lexer_.where())};
  }

  PythonValue collection(ValueKind kind, std::vector<PythonValue> items) {
    return {.kind = kind, .items = objects_.keep(std::move(items), lexer_.where())};
  }

  PythonValue product() {
    PythonValue value = signed_power();
    while (lexer_.peek().is("*") || lexer_.peek().is("/") || lexer_.peek().is("%")) {
      const std::string_view symbol = lexer_.take().text;
      value = combine(symbol, value, signed_power());
    }
    return value;
  }

  PythonValue signed_power() {
    constexpr int max_depth = 100;
    if (++depth_ > max_depth)
      throw UserError(lexer_.where(), "a value is nested more than {} deep", max_depth);
    PythonValue value;
    if (lexer_.peek().is("-") || lexer_.peek().is("+")) {
      const std::string_view sign = lexer_.take().text;
      value = combine(sign, python_number(0), signed_power());
    } else {
      value = attributes();
      if (lexer_.accept("**")) value = combine("**", value, signed_power());
    }
    --depth_;
    return value;
  }

  PythonValue attributes() {
    PythonValue value = atom();
    while (lexer_.accept(".")) {
      if (lexer_.peek().kind != Token::name) refuse_python(lexer_);
      const std::string_view name = lexer_.peek().text;
      if (lexer_.peek_second().is("(")) {
        value = call(&value);
      } else {
        value = attribute(value, name);
        lexer_.take();
      }
    }
    return value;
  }

  PythonValue attribute(const PythonValue& owner, std::string_view name) {
    if (owner.kind == ValueKind::object && owner.object->find(name) != nullptr)
      return owner.object->get(name);
    if (owner.kind != ValueKind::module) return unknown(name);
    if (owner.text.ends_with("math") && name == "pi") return python_number(std::numbers::pi);
    const UfoObjects::Scope* scope = objects_.module(owner.text);
    return scope != nullptr && scope->contains(name) ? scope->at(name) : unknown(name);
  }

  /// A function, or a method of `owner`.
  PythonValue call(const PythonValue* owner) {
    UfoObject made{.type = {}, .fields = {}, .where = lexer_.where()};
    made.type = lexer_.take().text;
    const auto known = ufo_classes().find(made.type);
    expect("(");
    for (std::size_t position = 0; !lexer_.accept(")"); ++position) {
      std::string_view field;
      if (lexer_.peek().kind == Token::name && lexer_.peek_second().is("=")) {
        field = lexer_.take().text;
        lexer_.take();
      } else if (known != ufo_classes().end() && position < known->second.size()) {
        field = known->second[position];
      }
      made.fields.emplace_back(field, item(position));
      if (!lexer_.peek().is(")")) expect(",");
    }
    if (made.type == "anti" && owner != nullptr && owner->kind == ValueKind::object) {
      made = antiparticle(*owner->object);
    } else if (known == ufo_classes().end()) {
      return unknown(made.type);
    }
    return {.kind = ValueKind::object, .object = &objects_.keep(std::move(made))};
  }

  PythonValue atom() {
    const PythonToken token = lexer_.peek();
    if (token.kind == Token::name)
      return lexer_.peek_second().is("(") ? call(nullptr) : variable(lexer_.take().text);
    if (token.kind == Token::number) {
      const auto value = parse_double(lexer_.take().text);
      return value ? python_number(*value) : unknown(token.text);
    }
    if (token.kind == Token::string) {
      std::string text;
      while (lexer_.peek().kind == Token::string) text += lexer_.take().unescaped();
      return string(std::move(text));
    }
    if (lexer_.accept("[")) return sequence("]");
    if (lexer_.accept("(")) return sequence(")");
    expect("{");
    return dictionary();
  }

  [[nodiscard]] PythonValue variable(std::string_view name) const {
    if (const auto found = scope_.find(name); found != scope_.end()) return found->second;
    if (name == "True" || name == "False") return python_number(name == "True" ? 1 : 0);
    return name == "None" ? PythonValue() : unknown(name);
  }

  PythonValue sequence(std::string_view closer) {
    std::vector<PythonValue> items;
    while (!lexer_.accept(closer)) {
      items.push_back(item(items.size()));
      if (items.size() == 1 && closer == ")" && lexer_.accept(closer)) return items[0];
      if (!lexer_.peek().is(closer)) expect(",");
    }
    return collection(ValueKind::list, std::move(items));
  }

  PythonValue dictionary() {
    std::vector<PythonValue> items;
    while (!lexer_.accept("}")) {
      items.push_back(item(items.size()));
      expect(":");
      items.push_back(item(items.size()));
      if (!lexer_.peek().is("}")) expect(",");
    }
    return collection(ValueKind::dictionary, std::move(items));
  }

  PythonLexer& lexer_;
  const UfoObjects::Scope& scope_;
  UfoObjects& objects_;
  int depth_ = 0;
};

}  // namespace

PythonValue read_python_value(PythonLexer& lexer, const UfoObjects::Scope& scope, UfoObjects& objects) {
  return ValueReader(lexer, scope, objects).sum();
}

void refuse_python(const PythonLexer& lexer) {
  throw UserError(lexer.where(),
                  "cannot read {} here; a model's code is never run, so its tables must be plain assignments",
                  lexer.peek().describe());
}

}  // namespace feynjit
