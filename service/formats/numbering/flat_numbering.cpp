#include "service/formats/numbering/flat_numbering.h"

namespace feynjit {

FlatNumbering flatten(const Numbering& numbering) {
  FlatNumbering flat;
  for (const auto& row : numbering.helicities)
    flat.helicities.insert(flat.helicities.end(), row.begin(), row.end());
  for (const auto& row : numbering.flows) {
    for (const ColourTags& tags : row) flat.flows.insert(flat.flows.end(), {tags.colour, tags.anticolour});
  }
  const auto put = [&flat](auto number) { flat.channels.push_back(static_cast<std::int32_t>(number)); };
  for (const Channel& channel : numbering.channels) {
    put(channel.diagram);
    put(channel.propagators.size());
    for (const Propagator& propagator : channel.propagators) {
      put(propagator.legs);
      put(propagator.pdg);
    }
    put(channel.flows.size());
    for (const std::uint32_t flow : channel.flows) put(flow);
  }
  return flat;
}

}  // namespace feynjit
