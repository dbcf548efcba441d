#include "ir/model/evolution.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "ir/model/evaluator.h"
#include "ir/model/renaming.h"
#include "ir/model/slha.h"

namespace feynjit {
namespace {

// A solution is a Taylor series, which is used only where the rest is below a double's rounding.
constexpr int taylor_orders = 32, taylor_reach = 4;
constexpr double scale_of_alpha_s = 91.188;

/// Of the derivative of `parameter` by the logarithm of the scale: `weight` times g_s to a power, times
/// `factors`.
struct EvolutionTerm {
  int parameter = 0, strong_power = 0;
  Expression weight{Expression::Kind::number, "1", {}};
  std::vector<int> factors = {};  // those that run
  bool is_regular = true;         // its weight depends on no scale
};

/// Inputs that run together.
struct RunningSystem {
  std::vector<int> members;
  std::vector<EvolutionTerm> terms;
};

class EvolutionSolver {
 public:
  explicit EvolutionSolver(Model& model) : model_(model) {
    for (const RunningTerm& term : table_.running) {
      const Series& value = values_[term.parameter];
      if (may_run(table_, term.parameter, !value.is_constant())) running_.insert(term.parameter);
    }
    for (const int parameter : running_) moving_.insert(name(parameter));
    for (std::size_t known = 0; known != moving_.size();) {
      known = moving_.size();
      for (const Parameter& each : table_.entries) {
        if (each.role == Parameter::Role::dependent && moves(each.formula)) moving_.insert(each.name);
      }
    }
  }

  void solve() && {
    const std::size_t own_parameters = table_.entries.size();
    Renaming renaming;
    for (const RunningSystem& system : systems()) {
      const bool is_series = std::ranges::all_of(
          system.terms, [](const EvolutionTerm& term) { return term.factors.size() < 2; });
      if (!is_regular(system) || !(is_series || is_pure_power(system))) continue;
      if (renaming.empty()) add_inputs();
      is_series ? solve_linear(system) : solve_power(system);
      for (const int member : system.members) renaming[name(member)] = evolved_name(name(member));
    }
    for (std::size_t k = 0; k < own_parameters; ++k) rename_in(table_.entries[k].formula, renaming);
    rename_in_tables(model_, renaming);
  }

 private:
  [[nodiscard]] std::string name(int parameter) const { return table_.entries[parameter].name; }

  [[nodiscard]] bool moves(const Expression& formula) const {
    return (formula.kind == Expression::Kind::name && moving_.contains(formula.text)) ||
           std::ranges::any_of(formula.operands, [this](const Expression& each) { return moves(each); });
  }

  /// False if the factor is zero for good.
  bool multiply(EvolutionTerm& term, Expression factor) const {
    const Series value = evaluate_formula(factor, table_, values_);
    if (value.is_fixed_zero()) return false;
    if (!value.is_constant() && value.terms.size() == 1 && value.is_fixed()) {
      const auto [power, number, is_fixed] = value.terms[0];
      term.strong_power += power;
      factor = parse_expression(fmt::format("complex({}, {})", number.real(), number.imag()), where_);
    } else if (!value.is_constant() || moves(factor)) {
      term.is_regular = false;
    }
    term.weight = {Expression::Kind::product, "", {std::move(term.weight), std::move(factor)}};
    return true;
  }

  [[nodiscard]] std::optional<EvolutionTerm> analysed(const RunningTerm& given) const {
    EvolutionTerm term{given.parameter};
    if (!running_.contains(given.parameter) || !multiply(term, given.rate)) return std::nullopt;
    for (const int factor : given.factors) {
      if (running_.contains(factor)) {
        term.factors.push_back(factor);
      } else if (!multiply(term, {Expression::Kind::name, name(factor), {}})) {
        return std::nullopt;
      }
    }
    return term;
  }

  [[nodiscard]] std::vector<RunningSystem> systems() const {
    std::vector<EvolutionTerm> terms;
    std::vector<int> leaders(table_.entries.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    for (const RunningTerm& given : table_.running) {
      const std::optional<EvolutionTerm> term = analysed(given);
      if (!term) continue;
      terms.push_back(*term);
      for (const int factor : term->factors) {
        const int joining = leaders[factor], leader = leaders[term->parameter];
        std::ranges::replace(leaders, joining, leader);
      }
    }
    std::map<int, RunningSystem> by_leader;
    for (const int parameter : running_) by_leader[leaders[parameter]].members.push_back(parameter);
    for (EvolutionTerm& term : terms) by_leader[leaders[term.parameter]].terms.push_back(std::move(term));
    std::vector<RunningSystem> all;
    for (auto& [leader, system] : by_leader) {
      if (!system.terms.empty()) all.push_back(std::move(system));
    }
    return all;
  }

  /// It starts from a card's numbers, and leaves the poles of propagators alone.
  [[nodiscard]] bool is_regular(const RunningSystem& system) const {
    const auto is_plain_input = [this](int member) {
      const auto is_its_pole = [member](const Particle& each) {
        return each.mass == member || each.width == member;
      };
      return table_.entries[member].role != Parameter::Role::dependent &&
             !table_.entries[member].block.empty() && std::ranges::none_of(model_.particles, is_its_pole);
    };
    return std::ranges::all_of(system.members, is_plain_input) &&
           std::ranges::all_of(system.terms, &EvolutionTerm::is_regular);
  }

  static bool is_pure_power(const RunningSystem& system) {
    return system.members.size() == 1 && std::ranges::all_of(system.terms, [&](const EvolutionTerm& term) {
             return term.strong_power == 0 && term.factors.size() == system.terms[0].factors.size();
           });
  }

  void add_input(const std::string& input, double value, const std::string& block, int code) {
    table_.add({.name = input,
                .role = Parameter::Role::input,
                .value = value,
                .block = block,
                .codes = {code},
                .where = where_});
  }

  /// A card may lack what is in the block LOOP.
  void add_inputs() {
    constexpr double usual_alpha_s = 0.118, usual_flavours = 5;
    constexpr int first_code = 101;
    add_input(running_scale, 0, "loop", first_code);
    add_input("running_alpha_s", table_.alpha_s ? table_.entries[*table_.alpha_s].value : usual_alpha_s,
              "loop", first_code + 1);
    add_input("running_flavours", usual_flavours, "loop", first_code + 2);
    define("_run_beta", "(11 - 2*running_flavours/3) / (16*cmath.acos(-1)**2)");
  }

  std::string define(const std::string& parameter, Expression formula, bool is_real = true) {
    table_.add({.name = parameter, .real = is_real, .formula = std::move(formula), .where = where_});
    return parameter;
  }
  std::string define(const std::string& parameter, const std::string& formula, bool is_real = true) {
    return define(parameter, parse_expression(formula, where_), is_real);
  }

  /// The `Q=` of each block that holds a member.
  std::vector<std::string> card_scales(const RunningSystem& system) {
    std::set<std::string> blocks;
    for (const int member : system.members) blocks.insert(table_.entries[member].block);
    std::vector<std::string> scales;
    for (const std::string& block : blocks) {
      if (!table_.find(scale_of_block(block))) add_input(scale_of_block(block), 0, block, block_scale_code);
      // A block's name need not be one that a formula can hold.
      scales.push_back(define(fmt::format("_run_{}_start{}", system.members[0], scales.size()),
                              Expression{Expression::Kind::name, scale_of_block(block), {}}));
    }
    return scales;
  }

  /// Zero until both scales are given, and not finite unless `condition` holds.
  std::string guarded_step(const RunningSystem& system, const std::vector<std::string>& scales,
                           const std::string& step, const std::string& condition) {
    std::string spread = "0";
    for (const std::string& scale : scales) spread += fmt::format(" + abs({} - {})", scale, scales[0]);
    return define(fmt::format("_run_{}_step", system.members[0]),
                  fmt::format("0 if {0} == 0 or ({1} == 0 and {2} == 0) else "
                              "{3} / (1 if {0} > 0 and {1} > 0 and {2} == 0 and {4} else 0)",
                              running_scale, scales[0], spread, step, condition));
  }

  /// dc/dt = w c^n.
  void solve_power(const RunningSystem& system) {
    const int member = system.members[0];
    const std::vector<std::string> scales = card_scales(system);
    Expression sum{Expression::Kind::sum, "", {{Expression::Kind::number, "0", {}}}};
    for (const EvolutionTerm& term : system.terms) sum.operands.push_back(term.weight);
    const std::size_t power = system.terms[0].factors.size() - 1;
    const std::string change =
        fmt::format("{0}*{1}*{2}**{0}*cmath.log({3}/{4})", power,
                    define(fmt::format("_run_{}_rate", member), sum), name(member), running_scale, scales[0]);
    define(evolved_name(name(member)),
           fmt::format("{} / (1 - {})**(1/{})", name(member),
                       guarded_step(system, scales, change, change + " < 1"), power));
  }

  /// 1 / g_s^2, at one loop.
  static std::string inverse_coupling(const std::string& scale) {
    return fmt::format("1/(4*cmath.acos(-1)*running_alpha_s) + 2*_run_beta*cmath.log({}/{})", scale,
                       scale_of_alpha_s);
  }

  [[nodiscard]] std::string taylor_coefficient(int member, int order) const {
    return order == 0 ? name(member) : fmt::format("_run_{}_order{}", member, order);
  }

  /// The variable is u = log(g_s(Q) / g_s(scale)) if g_s takes part, and else the logarithm of the scale. A
  /// term with g_s^n then has a factor exp((2 - n) u), and the series converges everywhere.
  void solve_linear(const RunningSystem& system) {
    const std::vector<std::string> scales = card_scales(system);
    const auto own = [&system](std::string_view part) {
      return fmt::format("_run_{}_{}", system.members[0], part);
    };
    const bool is_strong =
        std::ranges::any_of(system.terms, [](const EvolutionTerm& term) { return term.strong_power != 0; });
    const auto growth = [is_strong](const EvolutionTerm& term) {
      return is_strong ? 2 - term.strong_power : 0;
    };
    std::string step = fmt::format("cmath.log({}/{})", running_scale, scales[0]), condition = "1";
    if (is_strong) {
      define(own("first"),
             inverse_coupling(fmt::format("({0} if {0} > 0 else {1})", scales[0], scale_of_alpha_s)));
      define(own("last"), inverse_coupling(running_scale));
      step = fmt::format("cmath.log({}/{})/2", own("last"), own("first"));
      condition = fmt::format("{} > 0 and {} > 0", own("first"), own("last"));
    }
    std::vector<std::string> rates;
    std::map<int, std::string> row_sizes;
    int fastest = 0;
    for (const EvolutionTerm& term : system.terms) {
      const std::string unit =
          is_strong ? fmt::format("{}**({}/2)/_run_beta", own("first"), growth(term)) : "1";
      rates.push_back(define(
          own(fmt::format("rate{}", rates.size())),
          Expression{Expression::Kind::product, "", {term.weight, parse_expression(unit, where_)}}, false));
      if (!term.factors.empty()) row_sizes[term.parameter] += fmt::format(" + abs({})", rates.back());
      fastest = std::max(fastest, std::abs(growth(term)));
    }
    std::string size = "0";
    for (const auto& [member, row] : row_sizes)
      size = define(own(fmt::format("size{}", member)), fmt::format("max({}, {})", size, row));
    constexpr int weight_of_growth = 8;
    step = guarded_step(system, scales, step,
                        fmt::format("{} and abs({})*({} + {}) <= {}", condition, step, size,
                                    weight_of_growth * fastest, taylor_reach));
    for (int order = 0; order < taylor_orders; ++order) {
      std::map<int, std::string> sums;
      for (std::size_t k = 0; k < rates.size(); ++k)
        sums[system.terms[k].parameter] +=
            fmt::format(" + {}*({})", rates[k], source(system.terms[k], growth(system.terms[k]), order));
      for (const int member : system.members)
        define(taylor_coefficient(member, order + 1), fmt::format("(0{})/{}", sums[member], order + 1),
               table_.entries[member].real);
    }
    for (const int member : system.members) {
      std::string sum = taylor_coefficient(member, taylor_orders);
      for (int order = taylor_orders - 1; order >= 0; --order)
        sum = fmt::format("{} + {}*({})", taylor_coefficient(member, order), step, sum);
      define(evolved_name(name(member)), sum, table_.entries[member].real);
    }
  }

  /// One Taylor coefficient of exp(growth u) times the term's running factor, if it has one.
  [[nodiscard]] std::string source(const EvolutionTerm& term, int growth, int order) const {
    std::string sum = "0";
    double weight = 1;
    for (int taken = 0; taken <= order && (taken == 0 || growth != 0); ++taken) {
      if (taken > 0) weight *= growth / static_cast<double>(taken);
      if (!term.factors.empty())
        sum += fmt::format(" + {}*{}", weight, taylor_coefficient(term.factors[0], order - taken));
      if (term.factors.empty() && taken == order) sum = fmt::to_string(weight);
    }
    return sum;
  }

  Model& model_;
  ParameterTable& table_ = model_.parameters;
  const std::vector<Series> values_ = evaluate_parameters(table_, table_.defaults());
  const Location where_ = table_.running[0].where;
  std::set<int> running_;
  std::set<std::string> moving_;  // those, and what is computed from them
};

}  // namespace

bool may_run(const ParameterTable& table, int parameter, bool depends_on_alpha_s) {
  const Parameter& entry = table.entries[parameter];
  return !depends_on_alpha_s && (entry.role != Parameter::Role::frozen || entry.value != 0);
}

void solve_running(Model& model) {
  if (!model.parameters.running.empty()) EvolutionSolver(model).solve();
}

}  // namespace feynjit
