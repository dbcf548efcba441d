// The same events at many parameter points.
#include <cstring>
#include <set>

#include <spdlog/spdlog.h>

#include "service/engine/generic_point.h"
#include "service/hosts/capi/batches.h"

namespace feynjit::capi {
namespace {

using Point = std::span<const double>;

bool is_a_mass(const Model& model, std::string_view name) {
  const std::optional<int> parameter = model.parameters.find_in_any_case(name);
  return parameter &&
         std::ranges::any_of(model.particles, [&](const Particle& each) { return each.mass == parameter; });
}

class Scan {
 public:
  Scan(Session& session, std::int32_t subprocess, const fj_points& points)
      : session_(session),
        subprocess_(subprocess),
        points_(points),
        names_(names_of(points.names, points.name_count)),
        original_(session.process().parameters()) {
    if (points.count > 0 && !names_.empty()) required(points.values, "fj_points.values");
    if (points.end > points.count || points.begin > (points.end == 0 ? points.count : points.end)) {
      throw UserError({}, "fj_points.begin {} and end {} are not a range of the {} points", points.begin,
                      points.end, points.count);
    }
  }

  void run(const fj_events& events, const fj_results& results) {
    try {
      for (const auto& [massless, members] : by_massless_particles()) {
        const auto first = std::ranges::lower_bound(members, points_.begin);
        const auto last =
            points_.end == 0 ? members.end() : std::lower_bound(first, members.end(), points_.end);
        if (first != last) compile_for(members, events);
        for (const std::size_t number : std::span(first, last)) evaluate_at(number, events, results);
      }
    } catch (...) {
      session_.process().set_parameters(original_);
      throw;
    }
    session_.process().set_parameters(original_);
  }

 private:
  [[nodiscard]] Point point(std::size_t number) const {
    return {points_.values + number * names_.size(), names_.size()};
  }

  void move_to(Point values) {
    Parameters parameters = original_;
    parameters.set(names_, values);
    session_.process().set_parameters(std::move(parameters));
  }

  /// A massless particle has other states, and so another kernel.
  [[nodiscard]] std::map<std::vector<bool>, std::vector<std::size_t>> by_massless_particles() const {
    std::vector<std::size_t> masses;
    for (std::size_t k = 0; k < names_.size(); ++k) {
      if (is_a_mass(original_.model(), names_[k])) masses.push_back(k);
    }
    std::map<std::vector<bool>, std::vector<std::size_t>> sets;
    for (std::size_t number = 0; number < points_.count; ++number) {
      std::vector<bool> massless;
      for (const std::size_t k : masses) massless.push_back(point(number)[k] == 0);
      sets[massless].push_back(number);
    }
    return sets;
  }

  void compile_for(const std::vector<std::size_t>& members, const fj_events& events) {
    GenericPoint generic;
    for (const std::size_t number : members) generic.add(point(number));
    try {
      move_to(generic.values());
      if (subprocess_ != FJ_ALL) {
        session_.process().compile(session_.checked(subprocess_));
      } else if (events.subprocess != nullptr && (events.flags & FJ_DEVICE_MEMORY) == 0) {
        for (const std::int32_t each : std::set(events.subprocess, events.subprocess + events.count))
          session_.process().compile(session_.checked(each));
      }
    } catch (const UserError& error) {
      // The model may have no value between the points. If the fault is theirs too, they will report it.
      spdlog::debug("no kernel for a generic point: {}", error.what());
    }
  }

  void evaluate_at(std::size_t number, const fj_events& events, fj_results results) {
    try {
      move_to(point(number));
    } catch (const UserError& error) {
      throw UserError({}, "point {}, counted from 0: {}", number, error.what());
    }
    const std::size_t skipped = number * events.count;
    if (results.values != nullptr) results.values += skipped;
    if (results.status != nullptr) results.status += skipped;
    if (results.orders != nullptr)
      results.orders +=
          skipped * session_.process().extents(session_.checked(subprocess_), {Output::orders}).orders;
    try {
      evaluate(session_, subprocess_, events, results);
    } catch (const UserError& error) {
      // The events may fit one point and not the next, as when the mass of one of their particles changes.
      std::vector<std::string> values;
      for (std::size_t k = 0; k < names_.size(); ++k)
        values.push_back(fmt::format("{} = {}", names_[k], point(number)[k]));
      throw UserError({}, "point {}, counted from 0, with {}: {}", number, fmt::join(values, ", "),
                      error.what());
    }
  }

  Session& session_;
  std::int32_t subprocess_;
  const fj_points& points_;
  std::vector<std::string_view> names_;
  Parameters original_;
};

}  // namespace
}  // namespace feynjit::capi

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_scan(fj_process* process, int32_t subprocess, const fj_points* points, const fj_events* events,
                  const fj_results* results) {
  return with_session(process, [&](Session& session) {
    const fj_results& asked = sized(results, "fj_results");
    const fj_results allowed{asked.size, asked.values, asked.status, asked.orders};
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): pointers and sizes, with no padding
    if (std::memcmp(&asked, &allowed, sizeof allowed) != 0)
      throw UserError({}, "a scan gives only values, status and orders");
    if (subprocess == FJ_ALL && asked.orders != nullptr)
      throw UserError({}, "results by order need events of one subprocess");
    Scan(session, subprocess, sized(points, "fj_points")).run(sized(events, "fj_events"), asked);
  });
}
