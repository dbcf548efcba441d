// What the names in a process stand for: the model's particles, PDG codes, and the card's `define`s.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/cards/process_tokens.h"
#include "ir/model/model.h"

namespace feynjit {

/// Lists of particles, of which one is to be taken. There are several only where a card writes `|`.
using Alternatives = std::vector<std::vector<int>>;

void add_once(std::vector<int>& list, int particle);

class Multiparticles {
 public:
  /// What becomes of a particle that two words of one alternative hold.
  enum class Repeats : std::uint8_t { merged, refused };

  /// Keeps the definitions that the new model can express, and adds MadGraph's defaults.
  void use_model(std::shared_ptr<const Model> model);
  [[nodiscard]] const Model& model() const { return *model_; }

  /// The arguments of `define`.
  void define(std::string_view text, const Location& where);

  [[nodiscard]] std::optional<Alternatives> find(std::string_view word) const;
  /// Throws UserError for an unknown word, and for one that stands for alternatives.
  [[nodiscard]] std::vector<int> particles(std::string_view word, const Location& where) const;
  /// The particles of `a b | c d`, given as its words and bars.
  [[nodiscard]] Alternatives combine(const std::vector<std::string_view>& words, Repeats repeats,
                                     const Location& where) const;

 private:
  [[nodiscard]] Alternatives get(std::string_view word, const Location& where) const;
  [[nodiscard]] std::string key(std::string_view name) const;
  void carry_over(const Model& previous);
  void add_defaults();
  void fit_partons(std::vector<int>& partons) const;
  void sort(std::vector<int>& particles) const;

  std::shared_ptr<const Model> model_;
  std::map<std::string, Alternatives> definitions_;
};

}  // namespace feynjit
