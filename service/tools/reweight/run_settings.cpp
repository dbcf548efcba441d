#include "service/tools/reweight/run_settings.h"

#include <algorithm>

#include "ir/cards/run_card.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

std::vector<int> frame_legs_of(const RunCard& card) {
  std::vector<int> legs = card.integers("me_frame").value_or(std::vector<int>());
  for (int& leg : legs) {
    if (leg < 1)
      throw UserError(card.where("me_frame"), "the run card's me_frame must count legs from 1, as in [3, 4]");
    --leg;
  }
  std::ranges::sort(legs);
  return legs == std::vector{0, 1} ? std::vector<int>() : legs;
}

std::optional<RunSettings::Entry> polarisation_of(const RunCard& card) {
  for (const char* name : {"polbeam1", "polbeam2"}) {
    if (card.number(name).value_or(0) != 0) return RunSettings::Entry{name, card.where(name)};
  }
  // The effective vector boson approximation has a parton density for each helicity.
  for (const char* name : {"pdlabel", "pdlabel1", "pdlabel2"}) {
    if (lower_case(card.text(name).value_or("")).find("eva") != std::string::npos)
      return RunSettings::Entry{name, card.where(name)};
  }
  return std::nullopt;
}

}  // namespace

RunSettings::RunSettings(const lhe::Header& header, std::optional<double> given_bwcutoff)
    : bwcutoff(given_bwcutoff) {
  const auto text = header.card("mgruncard");
  if (!text) return;
  check_text_size(*text, header.file, largest_param_card);
  const RunCard card(*text, {header.file});
  if (!bwcutoff) bwcutoff = card.number("bwcutoff");
  // A banner leaves this entry out while it has its default.
  small_width_treatment = card.number("small_width_treatment").value_or(1e-6);
  frame_legs = frame_legs_of(card);
  polarisation = polarisation_of(card);
}

}  // namespace feynjit::reweight
