// Short ways to read a card and to spell what it holds.
#pragma once

#include <string>

#include "ir/cards/process_card.h"
#include "tests/support/testing.h"

namespace feynjit::testing {

inline ProcessCard card(std::string_view text) { return parse_process_card(text, "card"); }

inline void expect_refusal(std::string_view text, std::string_view message) {
  expect_user_error([&] { card(text); }, message);
}

/// "u|d"
inline std::string spell(const Model& model, const std::vector<int>& particles) {
  std::string text;
  for (const int particle : particles) text += (text.empty() ? "" : "|") + model.particles.at(particle).name;
  return text;
}

/// "u|d g > t (t > w+ b)"
inline std::string spell(const Model& model, const ProcessLine& line) {
  std::string text;
  for (const LegChoice& leg : line.incoming) text += spell(model, leg.particles) + " ";
  text += ">";
  for (const LegChoice& leg : line.outgoing) text += " " + spell(model, leg.particles);
  for (const ProcessLine& decay : line.decays) text += " (" + spell(model, decay) + ")";
  return text;
}

/// The card's last process.
inline std::string spell(std::string_view text) {
  const ProcessCard parsed = card(text);
  return spell(*parsed.model, parsed.lines.back());
}

}  // namespace feynjit::testing
