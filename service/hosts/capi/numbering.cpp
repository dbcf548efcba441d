// Numberings as flat arrays.
#include "service/formats/numbering/flat_numbering.h"
#include "service/formats/numbering/read_numbering.h"
#include "service/hosts/capi/handles.h"

namespace feynjit::capi {
namespace {

std::vector<Channel> read_channels(std::span<const std::int32_t> records) {
  std::vector<Channel> channels;
  std::size_t place = 0;
  const auto next = [&]() -> std::uint32_t {
    if (place < records.size() && records[place] >= 0) return records[place++];
    throw UserError({}, "record {} of fj_numbering.channels is cut short or has a negative number",
                    channels.size());
  };
  while (place < records.size()) {
    Channel& channel = channels.emplace_back();
    channel.diagram = next();
    for (auto left = next(); left > 0; --left)
      channel.propagators.push_back({next(), static_cast<int>(next())});
    for (auto left = next(); left > 0; --left) channel.flows.push_back(next());
  }
  return channels;
}

Numbering unflatten(const fj_numbering& flat, std::size_t legs) {
  Numbering numbering;
  for (std::size_t row = 0; row < flat.helicity_count; ++row) {
    const std::int32_t* first = required(flat.helicities, "fj_numbering.helicities") + row * legs;
    numbering.helicities.emplace_back(first, first + legs);
  }
  for (std::size_t row = 0; row < flat.flow_count; ++row) {
    const std::int32_t* first = required(flat.flows, "fj_numbering.flows") + 2 * row * legs;
    std::vector<ColourTags>& tags = numbering.flows.emplace_back();
    for (std::size_t leg = 0; leg < legs; ++leg) tags.push_back({first[2 * leg], first[2 * leg + 1]});
  }
  if (flat.channels_length > 0)
    numbering.channels =
        read_channels({required(flat.channels, "fj_numbering.channels"), flat.channels_length});
  return numbering;
}

void adopt(Session& session, std::size_t subprocess, Numbering numbering) {
  session.process().set_numbering(subprocess, numbering);
  session.recipe.numberings[subprocess] = std::move(numbering);
}

}  // namespace
}  // namespace feynjit::capi

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_get_numbering(fj_process* process, int32_t subprocess, fj_numbering* numbering) {
  return with_session(process, [&](Session& session) {
    const std::size_t size = sized(numbering, "fj_numbering").size;
    const Numbering& own = session.process().numbering(session.checked(subprocess));
    thread_local FlatNumbering flat;
    flat = flatten(own);
    const fj_numbering filled = {size,
                                 own.helicities.size(),
                                 flat.helicities.data(),
                                 own.flows.size(),
                                 flat.flows.data(),
                                 flat.channels.size(),
                                 flat.channels.data()};
    std::memcpy(numbering, &filled, std::min(size, sizeof filled));
  });
}

fj_status fj_set_numbering(fj_process* process, int32_t subprocess, const fj_numbering* numbering) {
  return with_session(process, [&](Session& session) {
    const std::size_t index = session.checked(subprocess);
    adopt(session, index, unflatten(sized(numbering, "fj_numbering"), session.legs(index)));
  });
}

fj_status fj_read_numbering(fj_process* process, int32_t subprocess, const char* folder) {
  return with_session(process, [&](Session& session) {
    const std::size_t index = session.checked(subprocess);
    std::vector<int> codes;
    for (const int particle : session.particles(index))
      codes.push_back(session.process().model().particles[particle].pdg);
    adopt(session, index, read_numbering(required(folder, "the folder"), codes));
  });
}
