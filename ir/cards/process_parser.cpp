#include "ir/cards/process_parser.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "ir/cards/polarisation.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

using Relation = OrderConstraint::Relation;

constexpr int max_nesting = 20;
constexpr std::size_t max_legs = 64, max_constraints = 500, max_decays = 100;

/// The constraint on the order that `name` stands for, with `value` counting the powers in one unit of it.
std::optional<OrderConstraint> find_order(std::string_view name, const Model& model) {
  OrderConstraint constraint{.order = std::nullopt, .value = 1, .squared = name.ends_with("^2")};
  if (constraint.squared) name.remove_suffix(2);
  const auto choose = [&](const auto& matches) {
    const auto& orders = model.orders;
    if (std::ranges::count_if(orders, matches, &CouplingOrder::name) != 1) return false;
    constraint.order =
        static_cast<int>(std::ranges::find_if(orders, matches, &CouplingOrder::name) - orders.begin());
    return true;
  };
  const auto choose_named = [&](std::string_view wanted) {
    return choose([&](const std::string& order) { return order == wanted; });
  };
  const std::string lower = lower_case(name);
  if (choose_named(name) || lower == "weighted" ||
      choose([&](const std::string& order) { return lower_case(order) == lower; }))
    return constraint;
  // MadGraph's aliases: EW and QED for each other, and aS and aEW for the squares.
  if (!constraint.squared && (lower == "as" || lower == "aew"))
    constraint = {std::nullopt, Relation::at_most, 2, true};
  const bool strong = lower == "as" && constraint.value == 2;
  const bool weak = lower == "ew" || lower == "qed" || (lower == "aew" && constraint.value == 2);
  if ((strong && choose_named("QCD")) || (weak && (choose_named("QED") || choose_named("EW"))))
    return constraint;
  return std::nullopt;
}

bool has_squared_orders(const ProcessLine& line) {
  return std::ranges::any_of(line.constraints, &OrderConstraint::squared) ||
         std::ranges::any_of(line.decays, has_squared_orders);
}

/// As in MadGraph, no part then looks for its lowest order.
void limit_each_part(ProcessLine& line, const std::vector<OrderConstraint>& constraints) {
  line.constraints.insert(line.constraints.end(), constraints.begin(), constraints.end());
  for (ProcessLine& decay : line.decays) limit_each_part(decay, constraints);
}

class ProcessParser {
 public:
  ProcessParser(std::string_view text, const Multiparticles& names, const Location& where)
      : tokens_(text, where), names_(names), model_(names.model()), where_(where) {}

  ProcessLine parse(int tag) {
    tag_ = tag;
    ProcessLine line = chain(0);
    if (!tokens_.peek().text.empty()) tokens_.unexpected("the end of the process");
    if (!line.decays.empty() && has_squared_orders(line))
      throw UserError(where_, "squared coupling orders cannot be used with decay chains");
    line.tag = tag_;
    limit_each_part(line, chain_constraints_);
    line.chain_constraints = std::move(chain_constraints_);
    return line;
  }

 private:
  ProcessLine chain(int depth) {
    if (depth > max_nesting) throw UserError(where_, "decays are nested more than {} deep", max_nesting);
    const char* start = tokens_.peek().text.data();
    ProcessLine line = process();
    while (tokens_.accept(",") && !tokens_.peek().text.empty()) {
      if (++decays_ > max_decays)
        throw UserError(where_, "the process lists more than {} decays, which is the limit", max_decays);
      attach(tokens_.peek().text == "(" ? bracket(depth + 1) : process(), line);
    }
    line.text = text_since(start);
    return line;
  }

  /// What follows the bracket of a single decay belongs to that decay. After any other, MadGraph drops it.
  ProcessLine bracket(int depth) {
    const char* start = tokens_.take().text.data();
    const std::size_t decays_before = decays_;
    ProcessLine decay = chain(depth);
    if (!tokens_.accept(")")) tokens_.unexpected("')'");
    const bool is_single = decays_ == decays_before;
    ProcessLine dropped;
    std::vector<std::string> extras;
    for (;;) {
      const bool is_tag = tokens_.peek().text == "@";
      const char* const extra = tokens_.peek().text.data();
      if (!read_qualifier(is_single ? decay : dropped)) break;
      if (!is_tag) extras.push_back(text_since(extra));
    }
    if (extras.empty()) return decay;
    if (is_single) {
      decay.text = text_since(start);
    } else {
      spdlog::warn(
          "{}'{}' after '({})' is ignored, as in MadGraph; write it inside the bracket, after the decay that "
          "it is meant for",
          where_.prefix(), fmt::join(extras, " "), decay.text);
    }
    return decay;
  }

  [[nodiscard]] std::string text_since(const char* start) const {
    const char* const end = tokens_.peek().text.data();
    return std::string(trim({start, end}));
  }

  void attach(ProcessLine decay, ProcessLine& parent) const {
    if (decay.incoming.size() != 1)
      throw UserError(where_, "the decay '{}' must start from one particle", decay.text);
    const LegChoice& decaying = decay.incoming[0];
    if (!decaying.helicities.empty())
      throw UserError(where_, "write the polarisation in '{}' where that particle is produced", decay.text);
    const bool applies = std::ranges::any_of(parent.outgoing, [&](const LegChoice& leg) {
      return std::ranges::find_first_of(leg.particles, decaying.particles) != leg.particles.end();
    });
    if (applies) return parent.decays.push_back(std::move(decay));
    spdlog::warn(
        "{}the decay '{}' is ignored, as in MadGraph, because '{}' has no such outgoing particle; a decay of "
        "a decay product needs parentheses, as in '(t > w+ b, w+ > e+ ve)'",
        where_.prefix(), decay.text, parent.text);
  }

  ProcessLine process() {
    const char* start = tokens_.peek().text.data();
    ProcessLine line;
    line.where = where_;
    line.incoming = legs(take_list(false));
    if (!tokens_.accept(">")) tokens_.unexpected("'>'");
    std::vector<ProcessToken> list = take_list(true);
    if (tokens_.accept(">")) {
      line.required_s_channels = names_.combine(unpolarised(list), Multiparticles::Repeats::refused, where_);
      list = take_list(true);
    }
    line.outgoing = legs(list);
    while (read_qualifier(line)) {
    }
    line.text = text_since(start);
    if (line.incoming.size() > 2)
      throw UserError(where_, "'{}' has more than two incoming particles", line.text);
    if (line.incoming.size() + line.outgoing.size() < 3)
      throw UserError(where_, "the decay '{}' needs at least two products", line.text);
    check_polarisations(line, model_);
    return line;
  }

  /// Words and bars, up to the next sign or coupling order.
  std::vector<ProcessToken> take_list(bool after_arrow) {
    std::vector<ProcessToken> list;
    while ((tokens_.peek().is_word || tokens_.peek().text == "|") && !(after_arrow && at_constraint()))
      list.push_back(tokens_.take());
    if (list.empty()) tokens_.unexpected("a particle");
    return list;
  }

  [[nodiscard]] std::vector<std::string_view> unpolarised(const std::vector<ProcessToken>& list) const {
    std::vector<std::string_view> words;
    for (const ProcessToken& token : list) {
      if (token.polarisation)
        throw UserError(where_, "'{}' is in a filter, and cannot be polarised there", token.text);
      words.push_back(token.text);
    }
    return words;
  }

  /// `3j` is `j j j`.
  [[nodiscard]] std::pair<std::size_t, std::string_view> repetition(std::string_view word) const {
    constexpr std::size_t max_digits = 9;
    if (word[0] == '0' || parse_int(word) || names_.find(word)) return {1, word};
    for (std::size_t digits = 1; digits < std::min(word.size(), max_digits) && is_digit(word[digits - 1]);
         ++digits)
      if (names_.find(word.substr(digits)))
        return {parse_int(word.substr(0, digits)).value_or(1), word.substr(digits)};
    return {1, word};
  }

  [[nodiscard]] std::vector<LegChoice> legs(const std::vector<ProcessToken>& list) const {
    std::vector<LegChoice> result;
    for (const ProcessToken& token : list) {
      const auto [count, name] = repetition(token.text);
      LegChoice leg{names_.particles(name, where_), {}};
      if (token.polarisation)
        leg.helicities = parse_polarisation(*token.polarisation, leg.particles, model_, where_);
      if (count > max_legs - result.size())
        throw UserError(where_, "the process lists more than {} particles", max_legs);
      result.insert(result.end(), count, leg);
    }
    return result;
  }

  std::vector<int> filter_particles() {
    std::vector<int> particles;
    for (const std::string_view word : unpolarised(take_list(true)))
      for (const int particle : names_.particles(word, where_)) add_once(particles, particle);
    return particles;
  }

  /// One filter, coupling order or tag. They come in any order.
  bool read_qualifier(ProcessLine& line) {
    if (at_constraint()) {
      add_constraint(line.constraints);
    } else if (tokens_.accept("/")) {
      for (const int particle : filter_particles()) {
        add_once(line.forbidden, particle);
        add_once(line.forbidden, model_.particles[particle].anti);
      }
    } else if (tokens_.accept("$")) {
      std::vector<int>& list = tokens_.accept("$") ? line.forbidden_s_channels : line.off_shell_s_channels;
      for (const int particle : filter_particles()) add_once(list, particle);
    } else if (tokens_.peek().text == "@") {
      read_tag();
    } else {
      return false;
    }
    return true;
  }

  void read_tag() {
    tokens_.take();
    const auto tag = parse_int(tokens_.peek().text);
    if (!tag || *tag < 0) tokens_.unexpected("a process number after '@'");
    if (std::exchange(tagged_, true)) throw UserError(where_, "the process has more than one '@' number");
    tokens_.take();
    tag_ = *tag;
    if (decays_ > 0 && at_constraint() && !tokens_.has_ahead(",") && !tokens_.has_ahead(")"))
      read_chain_constraints();
  }

  /// MadGraph knows only upper limits here. With anything else it gives all of them to the last decay.
  void read_chain_constraints() {
    while (!tokens_.peek().text.empty()) {
      const std::string_view word = tokens_.peek().text;
      if (at_constraint()) {
        const OrderConstraint& added = add_constraint(chain_constraints_);
        if (added.order && !added.squared && added.relation == Relation::at_most) continue;
      }
      throw UserError(where_,
                      "only upper limits on the model's orders, such as QED<=2, can follow the '@{}' of a "
                      "decay chain; move what starts with '{}' to the part that it is meant for",
                      tag_, word);
    }
  }

  const OrderConstraint& add_constraint(std::vector<OrderConstraint>& constraints) {
    if (constraints.size() == max_constraints)
      throw UserError(where_, "the process has more than {} coupling orders, which is the limit",
                      max_constraints);
    return constraints.emplace_back(constraint());
  }

  /// `>` is also the arrow, so before it the word decides.
  [[nodiscard]] bool at_constraint() const {
    const std::string_view word = tokens_.peek().text;
    const std::string_view sign = tokens_.peek(1).text;
    if (!tokens_.peek().is_word) return false;
    if (sign == ">") return !names_.find(word) && parse_int(tokens_.peek(2).text);
    return sign.ends_with('=') || sign == "<";
  }

  OrderConstraint constraint() {
    const std::string_view name = tokens_.take().text;
    const std::string_view sign = tokens_.take().text;
    auto constraint = find_order(name, model_);
    if (!constraint) {
      std::vector<std::string> known = {"WEIGHTED"};
      for (const CouplingOrder& order : model_.orders) known.push_back(order.name);
      throw UserError(where_, "the model {} has no coupling order '{}'{}", model_.name, name,
                      suggestion(name.substr(0, name.find('^')), known));
    }
    if (sign != "=" && sign != "<=" && sign != "==" && sign != ">")
      throw UserError(where_, "'{}{}' is not a valid constraint; use =, <=, == or >", name, sign);
    constexpr int max_power = 1'000'000;
    const auto value = parse_int(tokens_.peek().text);
    if (!value || *value > max_power || *value < -max_power)
      tokens_.unexpected(fmt::format("a power after '{}{}'", name, sign));
    if (*value < 0 && !name.ends_with("^2"))
      throw UserError(where_, "the negative order in '{}{}{}' is not supported; write the power itself", name,
                      sign, *value);
    tokens_.take();
    constraint->value *= *value;
    if (sign == "==") constraint->relation = Relation::exactly;
    if (sign == ">") constraint->relation = Relation::above;
    return *constraint;
  }

  ProcessTokens tokens_;
  const Multiparticles& names_;
  const Model& model_;
  Location where_;
  int tag_ = 0;
  std::size_t decays_ = 0;
  bool tagged_ = false;
  std::vector<OrderConstraint> chain_constraints_;
};

}  // namespace

ProcessLine parse_process(std::string_view text, const Multiparticles& names, int tag,
                          const Location& where) {
  refuse_loops(text, where);
  return ProcessParser(text, names, where).parse(tag);
}

void refuse_loops(std::string_view text, const Location& where) {
  const std::size_t open = text.find('[');
  if (open == std::string_view::npos) return;
  text.remove_prefix(open);
  const std::size_t close = text.find(']');
  throw UserError(where, "'{}' asks for loops, which are not supported; remove it for the tree-level result",
                  close == std::string_view::npos ? text : text.substr(0, close + 1));
}

}  // namespace feynjit
