#include "service/tools/reweight/nlo_lines.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

/// `part` is what stood in the brackets: "QCD", "real=QCD QED" or "LOonly". Empty if it asks for trees.
std::vector<std::string> corrected_orders(std::string_view part, const Location& where) {
  const std::size_t sign = part.find('=');
  const std::string mode = lower_case(trim(part.substr(0, sign)));
  if (mode == "loonly" || mode == "tree") return {};
  if (sign != std::string_view::npos && mode != "all" && mode != "real") {
    throw UserError(where, "'[{}]' asks for values with loops, which are not supported, also in LO mode",
                    part);
  }
  const auto words = split_words(sign == std::string_view::npos ? part : part.substr(sign + 1));
  return {words.begin(), words.end()};
}

/// The massless particles of the vertices in which a massless boson of this order alone leaves a line.
std::set<int> soft_particles(const Model& model, int order) {
  std::set<int> soft;
  for (const Vertex& vertex : model.vertices) {
    if (vertex.particles.size() != 3 || vertex.orders[order] != 1 ||
        std::accumulate(vertex.orders.begin(), vertex.orders.end(), 0) != 1)
      continue;
    const auto at = [&](int place) -> const Particle& {
      return model.particles[vertex.particles[place % 3]];
    };
    for (int boson = 0; boson < 3; ++boson) {
      if (at(boson).mass || at(boson).is_fermion() || at(boson + 1).mass != at(boson + 2).mass) continue;
      for (const int particle : vertex.particles) {
        if (!model.particles[particle].mass) soft.insert({particle, model.particles[particle].anti});
      }
    }
  }
  return soft;
}

void allow_one_more_vertex(ProcessLine& line, const Model& model, int order) {
  for (OrderConstraint& constraint : line.constraints) {
    if (constraint.value < 0 || constraint.order.value_or(order) != order) continue;
    constraint.value += (constraint.squared ? 2 : 1) * (constraint.order ? 1 : model.orders[order].hierarchy);
  }
}

/// Writes processes as commands, since a server gets a card as text.
class LineWriter {
 public:
  explicit LineWriter(const Model& model) : model_(model) {}

  void add(const ProcessLine& line) {
    std::string text = "process" + legs(line.incoming) + " >";
    for (const std::vector<int>& channels : line.required_s_channels)
      text += names(channels) + (&channels == &line.required_s_channels.back() ? " >" : " |");
    text += legs(line.outgoing);
    if (!line.forbidden.empty()) text += " /" + names(line.forbidden);
    if (!line.forbidden_s_channels.empty()) text += " $$" + names(line.forbidden_s_channels);
    if (!line.off_shell_s_channels.empty()) text += " $" + names(line.off_shell_s_channels);
    for (const OrderConstraint& constraint : line.constraints) text += spelling(constraint);
    statements_.push_back({"add", fmt::format("{} @{}", text, line.tag), line.where});
  }

  std::vector<Statement> statements() && { return std::move(statements_); }

 private:
  [[nodiscard]] std::string names(const std::vector<int>& particles) const {
    std::string text;
    for (const int particle : particles) text += " " + model_.particles[particle].name;
    return text;
  }

  std::string legs(const std::vector<LegChoice>& choices) {
    std::string text;
    for (const LegChoice& leg : choices) {
      text += leg.particles.size() == 1 ? names(leg.particles) : " " + multiparticle(leg.particles);
      if (!leg.helicities.empty()) text += fmt::format("{{{:+}}}", fmt::join(leg.helicities, ""));
    }
    return text;
  }

  const std::string& multiparticle(const std::vector<int>& particles) {
    const auto [entry, is_new] = defined_.try_emplace(particles, fmt::format("nlo_leg{}", defined_.size()));
    if (is_new) statements_.push_back({"define", entry->second + " =" + names(particles)});
    return entry->second;
  }

  [[nodiscard]] std::string spelling(const OrderConstraint& constraint) const {
    using Relation = OrderConstraint::Relation;
    const char* sign = constraint.relation == Relation::exactly ? "==" : "<=";
    return fmt::format(" {}{}{}{}", constraint.order ? model_.orders[*constraint.order].name : "WEIGHTED",
                       constraint.squared ? "^2" : "", constraint.relation == Relation::above ? ">" : sign,
                       constraint.value);
  }

  const Model& model_;
  std::map<std::vector<int>, std::string> defined_;
  std::vector<Statement> statements_;
};

void add_emissions(ProcessLine line, const Model& model, const std::string& order_name, LineWriter& writer) {
  const auto found = std::ranges::find(model.orders, lower_case(order_name),
                                       [](const CouplingOrder& order) { return lower_case(order.name); });
  if (found == model.orders.end())
    throw UserError(line.where, "the model {} has no coupling order '{}'", model.name, order_name);
  const int order = static_cast<int>(found - model.orders.begin());
  const std::set<int> soft = soft_particles(model, order);
  if (soft.empty()) return;
  allow_one_more_vertex(line, model, order);
  line.outgoing.push_back({{soft.begin(), soft.end()}});
  writer.add(line);

  // A splitting may change one leg's flavour: `b b~ > h` has the real emission `g b > h b`.
  for (std::vector<LegChoice>* side : {&line.incoming, &line.outgoing}) {
    for (LegChoice& leg : *side) {
      std::set<int> widened = soft;
      widened.insert(leg.particles.begin(), leg.particles.end());
      const bool can_split = widened.size() < soft.size() + leg.particles.size();
      if (!can_split || widened.size() == leg.particles.size() || !leg.helicities.empty()) continue;
      const LegChoice narrow = std::exchange(leg, {{widened.begin(), widened.end()}});
      writer.add(line);
      leg = narrow;
    }
  }
}

}  // namespace

std::vector<NloLine> remove_corrections(std::vector<Statement>& statements) {
  std::vector<NloLine> lines;
  for (Statement& statement : statements) {
    if (statement.command != "generate" && statement.command != "add") continue;
    if (statement.command == "generate") lines.clear();
    for (NloLine& line : lines) ++line.later_lines;
    std::string& text = statement.arguments;
    const std::size_t open = text.find('['), close = text.find(']', open);
    if (close == std::string::npos) continue;
    std::vector<std::string> orders =
        corrected_orders(std::string_view(text).substr(open + 1, close - open - 1), statement.where);
    if (!orders.empty()) lines.push_back({0, std::move(orders), statement.where});
    text.replace(open, close + 1 - open, " ");
  }
  return lines;
}

std::vector<Statement> real_emissions(const ProcessCard& born, const std::vector<NloLine>& lines) {
  LineWriter writer(*born.model);
  for (const NloLine& nlo : lines) {
    // A later `import` has discarded it.
    if (nlo.later_lines >= born.lines.size()) continue;
    const ProcessLine& line = born.lines[born.lines.size() - 1 - nlo.later_lines];
    if (!line.decays.empty()) throw UserError(nlo.where, "an NLO process can't have a decay chain");
    for (const std::string& order : nlo.orders) add_emissions(line, *born.model, order, writer);
  }
  return std::move(writer).statements();
}

}  // namespace feynjit::reweight
