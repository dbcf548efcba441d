// The process and the parameters with which a file's events were generated.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ir/cards/process_card.h"
#include "ir/cards/statements.h"
#include "ir/model/parameters.h"
#include "ir/model/slha.h"
#include "service/formats/lhe/header.h"
#include "service/tools/reweight/reweight_card.h"

namespace feynjit::reweight {

/// Cards that take the place of the banner's.
struct Overrides {
  std::optional<std::filesystem::path> process_card, param_card;
  std::vector<std::filesystem::path> model_path;
  std::optional<double> bwcutoff;
};

class Origin {
 public:
  /// `header` must outlive it. Throws UserError if there is no process card.
  Origin(const lhe::Header& header, Overrides overrides);

  /// Each call loads a copy of the model.
  [[nodiscard]] ProcessCard process(const ProcessChange& change = {}) const;
  /// Throws UserError if there is no param card, or if it does not fit the model.
  [[nodiscard]] Parameters parameters(const ProcessCard& card, bool is_other_model = false) const;
  [[nodiscard]] SlhaCard param_card() const;

 private:
  [[nodiscard]] std::pair<std::string, std::string> param_text_and_name() const;
  [[nodiscard]] std::string changed_card(const ProcessChange& change) const;

  const lhe::Header& header_;
  Overrides overrides_;
  std::string card_name_;
  std::vector<Statement> statements_;
};

}  // namespace feynjit::reweight
