#include "ir/model/fortran_functions.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "ir/model/evaluator.h"
#include "ir/model/fortran_syntax.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

enum class FortranType : std::uint8_t { integer, real, complex };

struct FortranUnit {
  std::string name_as_written;
  std::optional<FortranType> type;
  bool is_function = false;
  std::vector<std::string> arguments;
  std::span<const CompactStatement> body;
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// What stands between the parenthesis that begins `text` and its partner.
std::string_view take_parenthesised(std::string_view& text) {
  if (!take_prefix(text, "(")) return {};
  const std::string_view inside = text.substr(0, find_outside_parentheses(text, ')'));
  text.remove_prefix(std::min(text.size(), inside.size() + 1));
  return inside;
}

std::optional<FortranType> take_fortran_type(std::string_view& text) {
  std::optional<FortranType> type;
  if (take_prefix(text, "doubleprecision") || take_prefix(text, "real")) {
    type = FortranType::real;
  } else if (take_prefix(text, "doublecomplex") || take_prefix(text, "complex")) {
    type = FortranType::complex;
  } else if (take_prefix(text, "integer") || take_prefix(text, "logical")) {
    type = FortranType::integer;
  }
  if (type && take_prefix(text, "*"))
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789")));
  if (type) take_parenthesised(text);
  return type;
}

std::map<std::string, FortranUnit> find_fortran_units(std::span<const CompactStatement> statements) {
  const auto is_end = [](const CompactStatement& each) {
    return each.text == "end" || each.text.starts_with("endfunction") ||
           each.text.starts_with("endsubroutine");
  };
  std::map<std::string, FortranUnit> units;
  for (auto head = statements.begin(); head != statements.end();) {
    const auto end = std::find_if(head + 1, statements.end(), is_end);
    std::string_view text = head->text;
    FortranUnit unit{.type = take_fortran_type(text),
                     .is_function = take_prefix(text, "function"),
                     .body = {head + 1, end}};
    if (unit.is_function || take_prefix(text, "subroutine")) {
      const std::string name(text.substr(0, text.find('(')));
      unit.name_as_written = head->as_written.substr(head->text.size() - text.size(), name.size());
      text.remove_prefix(name.size());
      for (const std::string_view argument : split_fortran_list(take_parenthesised(text)))
        unit.arguments.emplace_back(argument);
      units.emplace(name, std::move(unit));
    }
    head = end == statements.end() ? end : end + 1;
  }
  return units;
}

/// The name in cmath of one of Fortran's functions, whatever its prefix for the type.
std::optional<std::string> intrinsic_name(std::string_view name) {
  static const std::map<std::string_view, std::string_view> renamed = {
      {"ble", "real"}, {"conjg", "conjugate"}, {"cmplx", "complex"}, {"min1", "min"}, {"max1", "max"}};
  constexpr std::string_view same =
      "sqrt exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh abs real float "
      "imag complex min max sign";
  for (const std::string_view prefix : {"", "d", "cd", "z", "c", "a"}) {
    std::string_view rest = name;
    if (!take_prefix(rest, prefix)) continue;
    if (renamed.contains(rest)) return std::string(renamed.at(rest));
    if (std::ranges::count(split_words(same), rest) > 0) return std::string(rest);
  }
  return std::nullopt;
}

class FortranFollower {
 public:
  FortranFollower(const std::map<std::string, FortranUnit>& units, const ParameterTable& table)
      : units_(units), table_(table) {}

  Function function(const std::string& name) {
    Function function;
    std::vector<Known> arguments;
    for (const std::string& argument : units_.at(name).arguments)
      arguments.push_back({{Kind::name, function.arguments.emplace_back("_" + argument), {}}});
    common_.clear();
    depth_ = 0;
    try {
      function.body = call(name, arguments).formula;
    } catch (const UserError& error) {
      function.refusal = error.what();
    }
    return function;
  }

 private:
  using Kind = Expression::Kind;
  using Statements = std::span<const CompactStatement>;
  struct Known {
    Expression formula;
    bool is_integer = false;
    int height = 1;
    std::size_t size = 1;
    std::size_t version = 0;  // of the assignment that made it
  };
  using Variables = std::map<std::string, Known>;
  struct Frame {
    std::map<std::string, FortranType> types;
    std::map<std::string, std::string> places;  // in common blocks
    /// With `returned`, which is not zero once the unit has.
    Variables variables;
  };
  static constexpr const char* returned = "<returned>";

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) const {
    throw UserError(where_, cause, std::forward<Args>(args)...);
  }

  static Known number(double value, bool is_integer = true) {
    return {{Kind::number, fmt::to_string(value), {}}, is_integer};
  }
  static std::optional<double> number_of(const Known& known) {
    return known.formula.kind == Kind::number ? parse_double(known.formula.text) : std::nullopt;
  }

  /// Every copy of a formula counts, since each use of a variable repeats it.
  Known counted(const Known& known) {
    constexpr std::size_t most_nodes = 5'000'000;
    constexpr int most_height = 200;
    nodes_ += known.size;
    if (nodes_ > most_nodes || known.height > most_height) refuse("written as one formula, it is too large");
    return known;
  }

  /// Real constants are worked out at once.
  Known node(Kind kind, const std::string& text, std::vector<Known> operands) {
    Known made{{kind, text, {}}, kind != Kind::call || text == "abs" || text == "min" || text == "max"};
    bool is_constant = true;
    for (Known& operand : operands) {
      is_constant = is_constant && number_of(operand);
      made.is_integer = made.is_integer && operand.is_integer;
      made.height = std::max(made.height, operand.height + 1);
      made.size += operand.size;
      made.formula.operands.push_back(std::move(operand.formula));
    }
    const Series value = is_constant ? evaluate_formula(made.formula, {}, {}) : Series::refused("it varies");
    const double real = value.coefficient(0).real();
    if (value.is_constant() && value.coefficient(0).imag() == 0 && std::isfinite(real))
      return number(made.is_integer ? std::trunc(real) : real, made.is_integer);
    if (made.is_integer && kind == Kind::quotient) refuse("it divides integers that are not constant");
    return made;
  }

  Known choice(const Known& condition, const Known& then, const Known& otherwise) {
    if (const std::optional<double> holds = number_of(condition)) return *holds != 0 ? then : otherwise;
    Known made = node(Kind::conditional, "", {counted(condition), counted(then), counted(otherwise)});
    made.is_integer = then.is_integer && otherwise.is_integer;
    made.version = ++versions_;
    return made;
  }

  Known converted(Known value, const Frame& frame, const std::string& name) {
    const bool is_implicit_integer = name[0] >= 'i' && name[0] <= 'n';
    const FortranType type = frame.types.contains(name) ? frame.types.at(name)
                             : is_implicit_integer      ? FortranType::integer
                                                        : FortranType::real;
    const std::optional<double> constant = number_of(value);
    const bool is_truth = value.formula.kind == Kind::comparison,
               is_argument = value.formula.kind == Kind::name;
    if (type == FortranType::integer && constant) return number(std::trunc(*constant));
    if (type == FortranType::integer && !value.is_integer && !is_truth && !is_argument)
      refuse("it rounds a number to the integer '{}'", name);
    if (type == FortranType::real && value.formula.text != "real")
      value = node(Kind::call, "real", {std::move(value)});
    value.is_integer = type == FortranType::integer;
    return value;
  }

  /// A name that nothing has set is one of the model's parameters, which MadGraph's include files declare.
  Known read(const Frame& frame, const std::string& name) {
    const bool is_common = frame.places.contains(name);
    const Variables& variables = is_common ? common_ : frame.variables;
    if (const auto found = variables.find(is_common ? frame.places.at(name) : name); found != variables.end())
      return converted(counted(found->second), frame, name);
    std::string_view plain = name;
    take_prefix(plain, "mdl_");
    const std::optional<int> parameter = table_.find_in_any_case(plain);
    if (!parameter || frame.types.contains(name)) refuse("'{}' has no value here", name);
    return {{Kind::name, table_.entries[*parameter].name, {}}};
  }

  void assign(Frame& frame, const std::string& name, Known value) {
    if (name.empty() || name.find('(') != std::string::npos)
      refuse("arrays and statement functions are not supported");
    const bool is_common = frame.places.contains(name);
    Variables& variables = is_common ? common_ : frame.variables;
    value = converted(std::move(value), frame, name);
    value.version = ++versions_;
    const auto [entry, is_new] = variables.try_emplace(is_common ? frame.places.at(name) : name, value);
    if (!is_new) entry->second = choice(frame.variables.at(returned), entry->second, value);
  }

  Known evaluate(const Expression& formula, const Frame& frame) {
    if (formula.kind == Kind::number) return {formula, std::ranges::all_of(formula.text, is_digit)};
    if (formula.kind == Kind::string) refuse("text is not supported");
    if (formula.kind == Kind::name) return read(frame, formula.text.substr(1));
    std::vector<Known> operands;
    for (const Expression& operand : formula.operands) operands.push_back(evaluate(operand, frame));
    if (formula.kind != Kind::call) return node(formula.kind, formula.text, std::move(operands));
    const std::string name = formula.text.substr(1);
    if (units_.contains(name) && units_.at(name).is_function) return call(name, operands);
    const std::optional<std::string> own = intrinsic_name(name);
    if (!own) refuse("'{}' is an array or an unknown function", name);
    if (own == "sign" && operands.size() == 2) {
      const Known size = node(Kind::call, "abs", {operands[0]});
      return choice(node(Kind::comparison, "<", {operands[1], number(0)}), node(Kind::negate, "", {size}),
                    size);
    }
    // The second argument of `real` and the third of `cmplx` are kinds.
    if (own == "real" || own == "complex")
      operands.resize(std::min<std::size_t>(operands.size(), own == "real" ? 1 : 2));
    for (; operands.size() > 2; operands.pop_back())
      operands[0] = node(Kind::call, *own, {operands[0], operands.back()});
    return node(Kind::call, *own, std::move(operands));
  }

  Known evaluate(std::string_view text, const Frame& frame) {
    return evaluate(parse_fortran_expression(text, where_), frame);
  }

  /// A subroutine leaves its results in `arguments`.
  Known call(const std::string& name, std::vector<Known>& arguments) {
    constexpr int most_calls = 20;
    const FortranUnit& unit = units_.at(name);
    if (arguments.size() != unit.arguments.size())
      refuse("'{}' takes {} argument(s)", name, unit.arguments.size());
    if (++depth_ > most_calls) refuse("its calls or conditions are nested more than {} deep", most_calls);
    const Location caller = where_;
    Frame frame{.variables = {{returned, number(0)}}};
    if (unit.type) frame.types[name] = *unit.type;
    for (std::size_t k = 0; k < arguments.size(); ++k) frame.variables[unit.arguments[k]] = arguments[k];
    Statements rest = unit.body;
    run_block(rest, frame, true);
    if (!rest.empty()) refuse("no 'if' belongs to this statement");
    for (std::size_t k = 0; k < arguments.size(); ++k) arguments[k] = frame.variables[unit.arguments[k]];
    Known result = unit.is_function ? read(frame, name) : Known();
    --depth_;
    where_ = caller;
    return result;
  }

  /// Up to the `else` or `end if` that ends it.
  void run_block(Statements& rest, Frame& frame, bool is_taken) {
    while (!rest.empty()) {
      std::string_view text = rest[0].text;
      where_ = rest[0].where;
      if (text == "else" || text == "endif" || text.starts_with("elseif(")) return;
      rest = rest.subspan(1);
      if (!text.starts_with("if(")) {
        if (is_taken) run(text, frame);
        continue;
      }
      text.remove_prefix(2);
      const std::string_view condition = take_parenthesised(text);
      if (text == "then") {
        run_if(condition, rest, frame, is_taken);
      } else {
        branch(
            condition, frame, is_taken, [&](bool holds) { holds ? run(text, frame) : void(); }, [](bool) {});
      }
    }
  }

  void run_if(std::string_view condition, Statements& rest, Frame& frame, bool is_taken) {
    constexpr int most_conditions = 60;
    if (++depth_ > most_conditions)
      refuse("its calls or conditions are nested more than {} deep", most_conditions);
    const auto take_end = [&]() -> std::string_view {
      if (rest.empty()) refuse("an 'if' has no end");
      return std::exchange(rest, rest.subspan(1))[0].text;
    };
    const auto otherwise = [&](bool holds) {
      std::string_view text = take_end();
      if (take_prefix(text, "elseif")) return run_if(take_parenthesised(text), rest, frame, holds);
      if (text != "else") return;
      run_block(rest, frame, holds);
      if (take_end() != "endif") refuse("an 'if' has two 'else'");
    };
    branch(condition, frame, is_taken, [&](bool holds) { run_block(rest, frame, holds); }, otherwise);
    --depth_;
  }

  /// Follows both ways, unless the condition is constant. Each is told whether it can be taken.
  void branch(std::string_view text, Frame& frame, bool is_taken, const auto& then, const auto& otherwise) {
    const Known condition = is_taken ? evaluate(text, frame) : number(0);
    if (const std::optional<double> holds = number_of(condition)) {
      then(*holds != 0);
      return otherwise(is_taken && *holds == 0);
    }
    for (const Variables* variables : {&frame.variables, &common_})
      for (const auto& [name, value] : *variables) counted(value);
    Variables own = frame.variables, common = common_;
    then(true);
    std::swap(own, frame.variables);
    std::swap(common, common_);
    otherwise(true);
    for (const auto& [first, second] : {std::pair(&own, &frame.variables), std::pair(&common, &common_)}) {
      for (const auto& [name, value] : *first) {
        Known& other = second->try_emplace(name, value).first->second;
        if (other.version != value.version) other = choice(condition, value, other);
      }
    }
  }

  void run(std::string_view text, Frame& frame) {
    counted({});
    if (number_of(frame.variables.at(returned)).value_or(0) != 0) return;
    const std::size_t equals = find_outside_parentheses(text, '='), colons = text.find("::");
    const bool is_loop =
        equals != std::string_view::npos && find_outside_parentheses(text, ',') != std::string_view::npos;
    if (equals != std::string_view::npos && colons == std::string_view::npos && !is_loop)
      return assign(frame, std::string(text.substr(0, equals)), evaluate(text.substr(equals + 1), frame));
    const std::string_view whole = text;
    if (const std::optional<FortranType> type = take_fortran_type(text))
      return declare(colons == std::string_view::npos ? text : whole.substr(colons + 2), type, frame);
    if (take_prefix(text, "parameter")) return declare(take_parenthesised(text), std::nullopt, frame);
    if (take_prefix(text, "common/")) return share(text, frame);
    if (take_prefix(text, "data")) return initialise(text, frame);
    if (take_prefix(text, "call")) return run_call(text, frame);
    if (text == "return") {
      frame.variables[returned] = number(1);
      frame.variables[returned].version = ++versions_;
      return;
    }
    for (const std::string_view word :
         {"implicitnone", "external", "intrinsic", "include", "save", "continue"})
      if (text.starts_with(word)) return;
    refuse("only declarations, assignments, conditions and calls are supported");
  }

  void declare(std::string_view list, std::optional<FortranType> type, Frame& frame) {
    for (const std::string_view item : split_fortran_list(list)) {
      const std::size_t equals = find_outside_parentheses(item, '=');
      const std::string name(item.substr(0, equals));
      if (type) frame.types[name] = *type;
      if (equals != std::string_view::npos) assign(frame, name, evaluate(item.substr(equals + 1), frame));
    }
  }

  /// "block/a,b"
  void share(std::string_view text, Frame& frame) const {
    const std::vector<std::string_view> parts = split(text, '/');
    if (parts.size() != 2 || text.find('(') != std::string_view::npos)
      refuse("a 'common' may list one block, without arrays");
    for (int place = 0; const std::string_view name : split_fortran_list(parts[1]))
      frame.places[std::string(name)] = fmt::format("{}/{}", parts[0], place++);
  }

  /// "a,b/1,2/"
  void initialise(std::string_view text, Frame& frame) {
    const std::vector<std::string_view> parts = split(text, '/');
    for (std::size_t k = 0; k + 1 < parts.size(); k += 2) {
      const auto names = split_fortran_list(parts[k].substr(parts[k].starts_with(',') ? 1 : 0)),
                 values = split_fortran_list(parts[k + 1]);
      if (names.size() != values.size()) refuse("arrays are not supported");
      for (std::size_t n = 0; n < names.size(); ++n)
        assign(frame, std::string(names[n]), evaluate(values[n], frame));
    }
  }

  void run_call(std::string_view text, Frame& frame) {
    const std::string name(text.substr(0, text.find('(')));
    if (!units_.contains(name)) refuse("the subroutine '{}' is not in this file", name);
    text.remove_prefix(name.size());
    const std::vector<std::string_view> given = split_fortran_list(take_parenthesised(text));
    std::vector<Known> arguments;
    for (const std::string_view each : given) {
      // A variable that is to receive a result.
      const std::string variable(each);
      const bool is_unset = frame.types.contains(variable) && !frame.variables.contains(variable) &&
                            !frame.places.contains(variable);
      arguments.push_back(is_unset ? number(0) : evaluate(each, frame));
    }
    const std::size_t before = versions_;
    call(name, arguments);
    for (std::size_t k = 0; k < given.size(); ++k)
      if (arguments[k].version > before) assign(frame, std::string(given[k]), arguments[k]);
  }

  const std::map<std::string, FortranUnit>& units_;
  const ParameterTable& table_;
  Variables common_;
  Location where_;
  std::size_t nodes_ = 0, versions_ = 0;
  int depth_ = 0;
};

}  // namespace

void read_fortran_functions(std::string_view source, const std::string& file, ParameterTable& table) {
  const std::vector<CompactStatement> statements = split_fortran(source, file);
  const std::map<std::string, FortranUnit> units = find_fortran_units(statements);
  FortranFollower follower(units, table);
  for (const auto& [name, unit] : units) {
    if (!unit.is_function) continue;
    const Function function = follower.function(name);
    std::string capitals = name;
    for (char& c : capitals) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    for (const std::string& spelling : {unit.name_as_written, name, capitals})
      table.functions.try_emplace(spelling, function);
  }
}

}  // namespace feynjit
