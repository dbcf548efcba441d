#include "service/engine/widths/decay_table.h"

#include <algorithm>

#include <fmt/format.h>

namespace feynjit {
namespace {

template <class Row>
double column_total(const std::vector<Row>& rows, double Row::* column) {
  double sum = 0;
  for (const Row& row : rows) sum += row.*column;
  return sum;
}

/// A model's names may hold anything, and a line break would end the comment.
std::string slha_comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return "# " + text + '\n';
}

}  // namespace

double DecayTable::width() const { return column_total(channels, &Channel::width); }
double DecayTable::error() const { return column_total(channels, &Channel::error); }
double DecayTable::left_out() const { return column_total(omissions, &Omission::width); }

double DecayTable::share_left_out() const {
  if (omissions.empty()) return 0;
  return channels.empty() ? 1 : left_out() / (left_out() + width());
}

std::string DecayTable::note() const {
  std::vector<std::string> parts;
  for (const auto& [cause, estimate] : omissions)
    parts.push_back(estimate > 0 ? fmt::format("{} (roughly {:.1g} GeV)", cause, estimate) : cause);
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string particle_names(const Model& model, const std::vector<int>& particles) {
  std::string names;
  for (const int particle : particles) names += (names.empty() ? "" : " ") + model.particles[particle].name;
  return names;
}

std::string to_slha(const DecayTable& table, const Model& model) {
  const Particle& parent = model.particles[table.particle];
  const double total = table.width();
  const auto uncertainty = [](double error) { return error > 0 ? fmt::format(" +- {:.1e}", error) : ""; };
  std::string text = fmt::format("DECAY {:9} {:.16e} ", parent.pdg, total) +
                     slha_comment(parent.name + (table.error() > 0 ? "," : "") + uncertainty(table.error()));
  if (!table.omissions.empty()) text += slha_comment("Left out: " + table.note());
  for (const auto& [products, width, error] : table.channels) {
    std::string codes;
    for (const int product : products) codes += fmt::format(" {:8}", model.particles[product].pdg);
    text += fmt::format("   {:.8e}  {}{:27} ", width / total, products.size(), codes) +
            slha_comment(
                fmt::format("{}, {:.6e}{} GeV", particle_names(model, products), width, uncertainty(error)));
  }
  return text;
}

}  // namespace feynjit
