// The same events at many parameter points.
#include <cmath>
#include <cstring>
#include <set>

#include <spdlog/spdlog.h>

#include "kernels/runtime/inspection.h"
#include "service/engine/generic_point.h"
#include "service/engine/input_faults.h"
#include "service/engine/quiet_arithmetic.h"
#include "service/hosts/capi/batches.h"

namespace feynjit::capi {
namespace {

using Point = std::span<const double>;

bool is_a_mass(const Model& model, std::string_view name) {
  const std::optional<int> parameter = model.parameters.find_in_any_case(name);
  return parameter &&
         std::ranges::any_of(model.particles, [&](const Particle& each) { return each.mass == parameter; });
}

double mass_squared(const fj_events& events, std::size_t legs_of_an_event, std::size_t event,
                    std::size_t leg) {
  const std::size_t step = events.component_stride != 0 ? events.component_stride : 1;
  const double* p = events.momenta +
                    event * (events.event_stride != 0 ? events.event_stride : 4 * legs_of_an_event) +
                    leg * (events.leg_stride != 0 ? events.leg_stride : 4 * step);
  return p[0] * p[0] - p[step] * p[step] - p[2 * step] * p[2 * step] - p[3 * step] * p[3 * step];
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

  std::size_t orders() {
    return session_.process().extents(session_.checked(subprocess_), {Output::orders}).orders;
  }

  struct MovedMass {
    std::size_t leg;
    double before, now;
  };

  std::vector<MovedMass> moved_masses(std::size_t subprocess) {
    const Process& process = session_.process();
    const std::vector<double> before = external_masses(process.subprocesses()[subprocess], original_).masses,
                              now = external_masses(process, subprocess).masses;
    std::vector<MovedMass> moved;
    for (std::size_t leg = 0; leg < now.size(); ++leg) {
      if (std::abs(now[leg] * now[leg] - before[leg] * before[leg]) > runtime::light_mass_squared)
        moved.push_back({leg, before[leg], now[leg]});
    }
    return moved;
  }

  /// At high energies the kernel takes a new mass for rounding. Here the old one is known too.
  void reject_events_with_old_masses(const fj_events& events, const fj_results& results) {
    if (session_.process().options().allow_off_shell || (events.flags & FJ_DEVICE_MEMORY) != 0) return;
    const QuietArithmetic quiet;
    std::map<std::size_t, std::vector<MovedMass>> moved;
    std::size_t legs = 0;
    for (std::size_t each = 0; each < session_.process().subprocesses().size(); ++each) {
      if (subprocess_ != FJ_ALL && std::cmp_not_equal(each, subprocess_)) continue;
      legs = std::max(legs, session_.legs(each));
      if (std::vector<MovedMass> masses = moved_masses(each); !masses.empty())
        moved[each] = std::move(masses);
    }
    for (std::size_t event = 0; !moved.empty() && event < events.count; ++event) {
      const auto found = moved.find(subprocess_ == FJ_ALL ? events.subprocess[event] : subprocess_);
      if (found == moved.end() || std::isnan(results.values[event])) continue;
      for (const MovedMass& mass : found->second) {
        const double square = mass_squared(events, legs, event, mass.leg);
        if (std::abs(square - mass.before * mass.before) < std::abs(square - mass.now * mass.now))
          reject(mass, event, events, results);
      }
    }
  }

  void reject(const MovedMass& mass, std::size_t event, const fj_events& events, const fj_results& results) {
    results.values[event] = NAN;
    if (results.orders != nullptr) std::fill_n(results.orders + event * orders(), orders(), NAN);
    if (results.status == nullptr) {
      throw UserError(
          {},
          "event {}: particle {} is off shell: its momentum fits the mass {:.6g}, and the point gives it "
          "{:.6g}; make events for each mass, or set the option allow-off-shell if you mean it",
          event + ((events.flags & FJ_COUNT_FROM_ZERO) != 0 ? 0 : 1), mass.leg + 1, mass.before, mass.now);
    }
    results.status[event] = FJ_EVENT_BAD_MOMENTA;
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
    if (results.orders != nullptr) results.orders += skipped * orders();
    try {
      evaluate(session_, subprocess_, events, results);
      reject_events_with_old_masses(events, results);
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
