#include "service/formats/numbering/madgraph7_folder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ir/support/files.h"

namespace feynjit {
namespace {

using Json = nlohmann::json;
using Integers = std::vector<int>;

std::filesystem::path table_in(const std::filesystem::path& folder) {
  return folder / "SubProcesses" / "subprocesses.json";
}

/// The library would cast such a number unchecked. A null is an error if it is ever asked for.
void blank_all_numbers_but_ints(Json& table) {
  for (std::vector<Json*> open = {&table}; !open.empty();) {
    Json& value = *open.back();
    open.pop_back();
    if (value.is_structured()) {
      for (Json& element : value) open.push_back(&element);
    } else if (value.is_number() &&
               (value.is_number_float() || std::abs(value.get<double>()) > std::numeric_limits<int>::max())) {
      value = nullptr;
    }
  }
}

class SubprocessReader {
 public:
  SubprocessReader(const Json& entry, Location where)
      : entry_(entry), where_(std::move(where)), particles_(entry.at("incoming").get<Integers>()) {
    incoming_ = particles_.size();
    for (const Json& particle : entry.at("outgoing")) particles_.push_back(particle);
    if (particles_.size() > max_legs) fail("it has too many legs");
  }

  [[nodiscard]] MadGraph7Subprocess read() const {
    refuse_merged_flavours();
    Numbering numbering{.where = where_};
    for (const Json& row : entry_.at("helicities")) numbering.helicities.push_back(row.get<Integers>());
    for (const Json& flow : entry_.at("color_flows")) {
      std::vector<ColourTags>& tags = numbering.flows.emplace_back();
      for (const Json& leg : flow) tags.push_back({leg.at(0), leg.at(1)});
    }
    for (const Json& topology : entry_.at("channels")) {
      const std::vector<LegSet> lines = lines_of(topology.at("vertices"));
      for (const Json& diagram : topology.at("diagrams")) {
        const Json& codes =
            diagram.contains("propagator_pdgs") ? diagram["propagator_pdgs"] : topology.at("propagators");
        numbering.channels.push_back(channel(diagram, lines, codes));
      }
    }
    std::ranges::sort(numbering.channels, {}, &Channel::diagram);
    return {particles_, entry_.at("diagram_count"),
            std::filesystem::path(entry_.at("me_path").get<std::string>()).filename(), std::move(numbering)};
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw UserError(where_, "the subprocess {}: {}", fmt::join(particles_, " "), cause);
  }

  /// A merged particle has a code of its own, which none of the flavours has.
  void refuse_merged_flavours() const {
    bool is_a_flavour = false, has_several = false;
    for (const Json& flavour : entry_.at("flavors")) {
      has_several |= flavour.at("index").get<int>() != 0;
      for (const Json& option : flavour.at("options")) is_a_flavour |= option.get<Integers>() == particles_;
    }
    if (has_several || !is_a_flavour) {
      fail(
          "merged flavours are not supported; write the folder again after 'set apply_flavor_grouping "
          "False'");
    }
  }

  /// The legs behind each of p0, p1, ... A vertex joins its lines into the last, but for the closing one.
  [[nodiscard]] std::vector<LegSet> lines_of(const Json& vertices) const {
    std::map<std::string, LegSet> behind;
    for (std::size_t leg = 0; leg < particles_.size(); ++leg) {
      behind[leg < incoming_ ? fmt::format("i{}", leg) : fmt::format("o{}", leg - incoming_)] = only(leg);
    }
    std::vector<LegSet> lines;
    for (std::size_t vertex = 0; vertex + 1 < vertices.size(); ++vertex) {
      LegSet legs = 0;
      for (std::size_t k = 0; k + 1 < vertices.at(vertex).size(); ++k) {
        const std::string name = vertices.at(vertex).at(k);
        if (!behind.contains(name)) fail(fmt::format("a vertex has the unknown line '{}'", name));
        legs |= behind[name];
      }
      behind[fmt::format("p{}", lines.size())] = legs;
      lines.push_back(legs);
    }
    return lines;
  }

  [[nodiscard]] Channel channel(const Json& diagram, const std::vector<LegSet>& lines,
                                const Json& codes) const {
    // Leg k of this diagram stands where the topology has the leg places[k].
    const auto places = diagram.at("permutation").get<Integers>();
    Integers legs(particles_.size());
    std::iota(legs.begin(), legs.end(), 0);
    if (!std::ranges::is_permutation(places, legs)) fail("a diagram's permutation is not one of the legs");

    Channel channel{.diagram = diagram.at("diagram").get<std::uint32_t>() + 1, .where = where_};
    for (std::size_t k = 0; k < lines.size(); ++k) {
      LegSet side = 0;
      for (const int leg : legs) side |= contains(lines[k], places[leg]) ? only(leg) : 0;
      if (contains(side, 0)) side ^= first_legs(legs.size());
      channel.propagators.push_back({side, std::abs(codes.at(k).get<int>())});
    }
    std::ranges::sort(channel.propagators);
    for (const Json& flow : diagram.at("active_colors"))
      channel.flows.push_back(flow.get<std::uint32_t>() + 1);
    // A flow is listed for each of the diagram's colour structures that feeds it.
    std::ranges::sort(channel.flows);
    channel.flows.erase(std::ranges::unique(channel.flows).begin(), channel.flows.end());
    return channel;
  }

  const Json& entry_;
  Location where_;
  Integers particles_;
  std::size_t incoming_ = 0;
};

}  // namespace

bool is_madgraph7_folder(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(table_in(folder), unreadable);
}

std::vector<MadGraph7Subprocess> read_madgraph7_folder(const std::filesystem::path& folder) {
  const Location where{table_in(folder).string()};
  std::vector<MadGraph7Subprocess> subprocesses;
  try {
    Json table = Json::parse(read_text_file(where.file));
    blank_all_numbers_but_ints(table);
    for (const Json& entry : table) subprocesses.push_back(SubprocessReader(entry, where).read());
  } catch (const Json::exception& error) {
    throw UserError(where, "this is not a table of subprocesses as MadGraph7 writes it: {}", error.what());
  }
  if (subprocesses.empty()) throw UserError(where, "the table has no subprocess");
  return subprocesses;
}

}  // namespace feynjit
