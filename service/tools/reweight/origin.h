// The process and the parameters with which a file's events were generated.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ir/cards/process_card.h"
#include "ir/cards/statements.h"
#include "ir/model/parameters.h"
#include "service/formats/lhe/header.h"
#include "service/tools/reweight/reweight_card.h"

namespace feynjit::reweight {

struct CardText {
  std::string text, name;
};

/// What takes the place of the banner's.
struct Overrides {
  std::optional<CardText> process_card;
  std::optional<std::filesystem::path> param_card;
  std::vector<std::filesystem::path> model_path;
  std::optional<double> bwcutoff;
};

struct TreeProcess {
  ProcessCard card;
  bool is_nlo = false;  ///< `card` then has the Born processes and their real emissions
};

class Origin {
 public:
  /// `header` must outlive it. Throws UserError if there is no process card.
  Origin(const lhe::Header& header, Overrides overrides, bool accepts_nlo = false);

  [[nodiscard]] std::string process_card() const { return join_statements(statements_); }
  /// Each call loads a copy of the model.
  [[nodiscard]] TreeProcess process(const ProcessChange& change = {}) const;
  /// Throws UserError if there is none.
  [[nodiscard]] CardText param_card() const;
  /// In the model of `process(change)`. Throws UserError if the param card does not fit it.
  [[nodiscard]] Parameters parameters(const ProcessCard& card, const ProcessChange& change = {}) const;

 private:
  [[nodiscard]] std::vector<Statement> changed_statements(const ProcessChange& change) const;

  const lhe::Header& header_;
  Overrides overrides_;
  bool accepts_nlo_;
  std::string card_name_;
  std::vector<Statement> statements_;
};

}  // namespace feynjit::reweight
