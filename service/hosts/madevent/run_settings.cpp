#include "service/hosts/madevent/run_settings.h"

#include <cmath>

#include "ir/cards/run_card.h"
#include "ir/support/text.h"

namespace feynjit::madevent {
namespace {

constexpr std::string_view keep_fortran = "set cudacpp_backend to fortran";

void refuse_densities_of_one_helicity(const RunCard& card, int beam) {
  if (card.number(fmt::format("lpp{}", beam)) == 0) return;
  for (const std::string& name : {std::string("pdlabel"), fmt::format("pdlabel{}", beam)}) {
    if (lower_case(card.text(name).value_or("")) != "eva") continue;
    throw UserError(
        card.where(name),
        "{} = eva is not supported: its density is that of one helicity, and the bridge is not told "
        "which; {}",
        name, keep_fortran);
  }
}

void refuse_channel_cut(const RunCard& card) {
  if (std::abs(card.number("tmin_for_channel").value_or(-1)) == 1) return;
  throw UserError(card.where("tmin_for_channel"),
                  "tmin_for_channel is not supported for a process with several t-channel propagators in a "
                  "diagram; set it to -1, which keeps the cross section, or {}",
                  keep_fortran);
}

double polarisation_of(const RunCard& card, int beam) {
  const std::string name = fmt::format("polbeam{}", beam);
  const double percent = card.number(name).value_or(0);
  if (std::abs(percent) > 100)
    throw UserError(card.where(name), "{} is {}; give a percentage from -100 to 100", name, percent);
  return percent / 100;
}

}  // namespace

RunSettings read_run_settings(const std::filesystem::path& run_card, const Stamp& stamp) {
  const RunCard card = std::filesystem::exists(run_card) ? read_run_card(run_card) : RunCard();
  for (const int beam : {1, 2}) refuse_densities_of_one_helicity(card, beam);
  if (stamp.integer("longest-t-channel-chain") > 1) refuse_channel_cut(card);

  RunSettings settings;
  settings.small_width_treatment =
      std::abs(card.number("small_width_treatment").value_or(settings.small_width_treatment));
  settings.bwcutoff =
      stamp.integer("drops-poles") != 0 ? std::abs(card.number("bwcutoff").value_or(settings.bwcutoff)) : 0;
  for (const int beam : stamp.integers("polarised-beams"))
    settings.polarisation.at(beam - 1) = polarisation_of(card, beam);
  return settings;
}

}  // namespace feynjit::madevent
