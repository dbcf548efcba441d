#include "service/formats/numbering/helicity_loop.h"

#include <algorithm>

namespace feynjit {

HelicityLoop inspect_helicity_loop(const FortranSource& matrix, int incoming) {
  const auto has = [&matrix](std::string_view start, std::string_view part = "") {
    return std::ranges::any_of(matrix.statements(), [&](const CompactStatement& statement) {
      return statement.text.starts_with(start) && statement.text.find(part) != std::string::npos;
    });
  };
  HelicityLoop loop{.is_signed = has("datachosen_so_configs/", ".false.")};
  for (int beam = 1; beam <= std::min(incoming, 2); ++beam) {
    if (has("t=", "pol(jj)") || has("t=", fmt::format("pol({})", beam))) loop.polarised_beams.push_back(beam);
  }
  return loop;
}

}  // namespace feynjit
