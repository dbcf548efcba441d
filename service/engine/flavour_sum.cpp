#include "service/engine/flavour_sum.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/ranges.h>

#include "service/engine/by_codes.h"
#include "service/engine/input_faults.h"
#include "service/engine/quiet_arithmetic.h"

namespace feynjit {
namespace {

/// Bounds the copies of the momenta, and still fills a GPU.
constexpr std::size_t events_in_a_piece = 65536;

std::size_t column_of(const Process& process, std::size_t subprocess, const Beam& beam, int side) {
  const SubprocessInfo& info = process.subprocesses()[subprocess];
  const int code = process.model().particles[info.incoming[side]].pdg;
  if (const auto count = std::ranges::count(beam.codes, code); count != 1) {
    throw UserError(
        {}, "{} needs one density for the code {} in beam {}, and there are {}; give zeros to leave it out",
        info.name, code, side + 1, count);
  }
  return std::ranges::find(beam.codes, code) - beam.codes.begin();
}

}  // namespace

/// Some consecutive events of a batch.
class FlavourSum::Piece {
 public:
  Piece(Process& process, const Events& events, const FlavourResults& results, std::size_t first)
      : process_(process),
        events_(events),
        results_(results),
        first_(first),
        values_(std::min(events_in_a_piece, events.count - first)),
        status_(values_.size()) {}

  void compute(const Class& equals) {
    const std::size_t width = 4 * equals.legs.size();
    const std::size_t stride = events_.event_stride != 0 ? events_.event_stride : width;
    momenta_.clear();
    for (std::size_t event = first_; event < first_ + values_.size(); ++event) {
      for (std::size_t k = 0; k < width; ++k)
        momenta_.push_back(
            events_.momenta[event * stride + (4 * equals.legs[k / 4] + k % 4) * events_.component_stride]);
    }
    Events own{.count = values_.size(), .momenta = momenta_.data()};
    own.alpha_s = events_.alpha_s != nullptr ? events_.alpha_s + first_ : nullptr;
    Results wanted;
    wanted.values = values_.data();
    wanted.status = status_.data();
    process_.evaluate(equals.computed, own, wanted);
    for (std::size_t k = 0; k < status_.size(); ++k) {
      if (status_[k] != EventStatus::ok) report(equals, own, k);
    }
  }

  void add(std::size_t subprocess, const std::array<Beam, 2>& beams) const {
    const std::size_t left = column_of(process_, subprocess, beams[0], 0),
                      right = column_of(process_, subprocess, beams[1], 1);
    const QuietArithmetic quiet;
    for (std::size_t event = first_; event < first_ + values_.size(); ++event) {
      const double luminosity = beams[0].densities[event * beams[0].codes.size() + left] *
                                beams[1].densities[event * beams[1].codes.size() + right];
      const double term = luminosity * values_[event - first_];
      results_.values[event] += term;
      if (results_.terms != nullptr)
        results_.terms[event * process_.subprocesses().size() + subprocess] = term;
      if (results_.status != nullptr && !std::isfinite(luminosity))
        results_.status[event] = EventStatus::bad_input;
    }
  }

 private:
  void report(const Class& equals, const Events& own, std::size_t k) const {
    if (results_.status != nullptr) {
      results_.status[first_ + k] = status_[k];
    } else if (const auto cause = mistaken_input(process_, equals.computed, own, k)) {
      throw UserError({}, "event {}: in the order of {}, {}", first_ + k + events_.first_number,
                      process_.subprocesses()[equals.computed].name, *cause);
    }
  }

  Process& process_;
  const Events& events_;
  const FlavourResults& results_;
  std::size_t first_;
  std::vector<double> momenta_, values_;
  std::vector<EventStatus> status_;
};

FlavourSum::FlavourSum(const Process& process, std::span<const int> outgoing) {
  std::map<std::pair<std::size_t, std::vector<int>>, std::vector<std::size_t>> members;
  for (std::size_t index = 0; index < process.subprocesses().size(); ++index) {
    const SubprocessInfo& info = process.subprocesses()[index];
    const auto places = places_among(outgoing, info.outgoing, process.model());
    if (info.incoming.size() != 2 || !places) continue;
    Equality equality = process.equality(index);
    for (int& leg : equality.legs) leg = leg < 2 ? leg : 2 + (*places)[leg - 2];
    members[{equality.first, equality.legs}].push_back(index);
  }
  for (auto& [key, list] : members) classes_.push_back({key.first, key.second, std::move(list)});
  if (!classes_.empty()) return;
  throw UserError(
      {},
      "no subprocess has two beams and the final state [{:.200}]; a code of 0 stands for any massless "
      "particle, and `feynjit info` lists the subprocesses",
      fmt::format("{}", fmt::join(outgoing, ", ")));
}

void FlavourSum::evaluate(Process& process, const Events& events, const std::array<Beam, 2>& beams,
                          const FlavourResults& results) const {
  if (events.memory != Memory::host)
    throw UserError({}, "a sum over flavours needs its batch in host memory");
  // Before anything is compiled or written.
  for (const Class& equals : classes_) {
    for (const std::size_t member : equals.members) {
      for (const int side : {0, 1}) column_of(process, member, beams[side], side);
    }
  }
  std::fill_n(results.values, events.count, 0);
  if (results.status != nullptr) std::fill_n(results.status, events.count, EventStatus::ok);
  if (results.terms != nullptr) std::fill_n(results.terms, events.count * process.subprocesses().size(), 0);
  for (std::size_t first = 0; first < events.count; first += events_in_a_piece) {
    Piece piece(process, events, results, first);
    for (const Class& equals : classes_) {
      piece.compute(equals);
      for (const std::size_t member : equals.members) piece.add(member, beams);
    }
  }
}

}  // namespace feynjit
