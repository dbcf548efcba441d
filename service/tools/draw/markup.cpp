#include "service/tools/draw/markup.h"

#include <algorithm>
#include <array>

namespace feynjit::draw {
namespace {

struct Symbol {
  int pdg;
  std::string_view letter, index;
};

/// Where the spelling of cards differs from that of print. Other particles keep the model's names.
constexpr std::array<Symbol, 9> symbols = {{{12, "ν", "e"},
                                            {13, "μ"},
                                            {14, "ν", "μ"},
                                            {15, "τ"},
                                            {16, "ν", "τ"},
                                            {22, "γ"},
                                            {23, "Z"},
                                            {24, "W"},
                                            {25, "H"}}};

}  // namespace

std::string escape(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      // XML has no way to write a control character.
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return safe;
}

Label particle_label(const Particle& particle) {
  std::string_view stem = particle.name, index;
  const bool has_bar = stem.size() > 1 && stem.ends_with('~');
  if (has_bar) stem.remove_suffix(1);
  std::string charge;
  int signs = 0;
  for (; stem.size() > 1 && (stem.ends_with('+') || stem.ends_with('-')); stem.remove_suffix(1), ++signs) {
    charge.insert(0, stem.ends_with('+') ? "+" : "−");
  }
  auto letters = static_cast<double>(stem.size());
  // A model with several Higgs bosons numbers them, and its name then says more than ours.
  const auto* symbol = std::ranges::find(symbols, std::abs(particle.pdg), &Symbol::pdg);
  if (symbol != symbols.end() && stem.find_first_of("0123456789") == std::string_view::npos) {
    stem = symbol->letter;
    index = symbol->index;
    letters = index.empty() ? 1.7 : 1.8;
  }

  Label label{escape(stem), 0.56 * label_size * (letters + 0.9 * signs)};
  if (has_bar) label.svg = fmt::format(R"(<tspan text-decoration="overline">{}</tspan>)", label.svg);
  if (!index.empty()) label.svg += fmt::format(R"(<tspan dy="3" font-size="10">{}</tspan>)", index);
  if (signs > 0) label.svg += fmt::format(R"(<tspan dx="1" dy="-6" font-size="10">{}</tspan>)", charge);
  return label;
}

}  // namespace feynjit::draw
