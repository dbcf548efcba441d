#include "kernels/schedules/staging.h"

#include <algorithm>
#include <deque>

#include "ir/algebra/hash.h"
#include "kernels/schedules/target.h"

namespace feynjit {
namespace {

using runtime::line_bytes;
using runtime::no_line;

struct Range {
  unsigned first_cell = 0, lines = 0;

  bool operator==(const Range&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(first_cell, lines); }
};

struct WaitingCall {
  std::span<const Quad> quads;
  std::vector<int> ranges;  ///< the number of the one that each operand reads
};

/// A warp's worth of the states of one task.
struct Share {
  const Task* task = nullptr;
  unsigned first_state = 0;
  std::vector<WaitingCall> calls;
};

struct Warp {
  std::optional<Share> share;
  std::vector<Quad> script;        ///< its part, in this phase
  std::optional<std::size_t> run;  ///< where that of the share begins there
};

/// Adds the phases of one step.
class StepStager {
 public:
  StepStager(const Program& program, const KernelShape& shape, const Step& step, Staging& staging)
      : program_(program),
        step_(step),
        routines_(step.kind == StepKind::currents ? program.terms : program.products),
        staging_(staging),
        script_quads_(shape.threads),
        states_(warp_size / shape.cell),
        line_cells_(line_bytes / real_bytes(program.precision) / shape.cell),
        warps_(shape.threads / warp_size) {
    for (const Routine& routine : routines_) {
      std::vector<unsigned>& cells = cells_read_.emplace_back();
      for (int k = 0; k < routine.mapped + routine.fixed; ++k) cells.push_back(routine.code.cells_read(k));
    }
  }

  /// False if the phases would be so short that their barriers cost more than they gain.
  bool run() && {
    constexpr int least_rounds = 3;
    for (const Task& task : std::span(program_.tasks).subspan(step_.first_task, step_.tasks)) {
      for (unsigned state = 0; state < step_.states; state += states_)
        shares_.push_back(share_of(task, state));
    }
    while (has_work()) {
      places_.assign(ranges_.size(), no_line);
      free_lines_ = staging_.lines_of_a_phase;
      free_quads_ = script_quads_ - warps_.size();
      // The warps take calls in turn, so that they all have about as many.
      int rounds = 0;
      for (bool has_room = true; has_room && has_work(); rounds += has_room ? 1 : 0) {
        for (Warp& warp : warps_) has_room = advance(warp) && has_room;
      }
      if (rounds < least_rounds && has_work()) return false;
      end_phase();
    }
    return true;
  }

 private:
  [[nodiscard]] bool has_work() const {
    return !shares_.empty() ||
           std::ranges::any_of(warps_, [](const Warp& warp) { return warp.share.has_value(); });
  }

  Share share_of(const Task& task, unsigned first_state) {
    Share share{&task, first_state};
    for (unsigned quad = task.first_quad; quad < task.end_quad; quad += share.calls.back().quads.size()) {
      const auto word = [&](int k) { return program_.calls[quad + k / 4].word[k % 4]; };
      const Routine& routine = routines_[routine_of(word(0))];
      WaitingCall& call =
          share.calls.emplace_back(WaitingCall{std::span(program_.calls).subspan(quad, routine.quads())});
      for (int k = 0; const unsigned cells : cells_read_[routine_of(word(0))]) {
        unsigned least = k < routine.mapped ? UINT32_MAX : 0, most = 0;
        for (unsigned state = first_state; k < routine.mapped && state < first_state + states_; ++state) {
          const unsigned entry = program_.maps[word(1) + routine.map_entry(static_cast<int>(state), k)];
          least = std::min(least, entry);
          most = std::max(most, entry);
        }
        const unsigned address = word(2 + k++), first = (address + least) / line_cells_;
        call.ranges.push_back(
            ranges_.intern({first * line_cells_, (address + most + cells - 1) / line_cells_ + 1 - first}));
      }
    }
    return share;
  }

  [[nodiscard]] unsigned new_lines(const WaitingCall& call) const {
    unsigned count = 0;
    for (auto range = call.ranges.begin(); range != call.ranges.end(); ++range) {
      if (places_[*range] == no_line && std::find(call.ranges.begin(), range, *range) == range)
        count += ranges_[*range].lines;
    }
    return count;
  }

  /// By the call that needs the least room. False if there is not enough.
  bool advance(Warp& warp) {
    if (!warp.share && shares_.empty()) return true;
    if (!warp.share) {
      warp.share = std::move(shares_.front());
      shares_.pop_front();
    }
    const Task& task = *warp.share->task;
    std::vector<WaitingCall>& calls = warp.share->calls;
    const auto call =
        std::ranges::min_element(calls, {}, [this](const auto& each) { return new_lines(each); });
    const std::size_t quads =
        (warp.run ? 0 : runtime::quads_before_calls(step_.kind)) + (calls.empty() ? 0 : call->quads.size());
    if (quads > free_quads_ || (!calls.empty() && new_lines(*call) > free_lines_)) return false;
    free_quads_ -= quads;
    if (!warp.run) {
      warp.run = warp.script.size();
      warp.script.push_back({{0, warp.share->first_state, task.out, 0}});
      if (step_.kind == StepKind::currents)
        warp.script.push_back({{task.head, task.fixed[0], task.fixed[1], 0}});
    }
    if (!calls.empty()) {
      write_call(*call, warp.script);
      calls.erase(call);
    }
    Quad& head = warp.script[*warp.run];
    head.word[runtime::run_length] = warp.script.size() - *warp.run;
    head.word[runtime::run_completes] = calls.empty() ? 1 : 0;
    if (calls.empty()) std::tie(warp.share, warp.run) = std::tuple(std::nullopt, std::nullopt);
    return true;
  }

  void write_call(const WaitingCall& call, std::vector<Quad>& script) {
    const std::size_t first = script.size();
    script.insert(script.end(), call.quads.begin(), call.quads.end());
    for (int k = 2; const int range : call.ranges) {
      const auto [cell, lines] = ranges_[range];
      if (places_[range] == no_line) {
        places_[range] = staging_.lines_of_a_phase - free_lines_;
        free_lines_ -= lines;
        for (unsigned line = 0; line < lines; ++line) staging_.lines.push_back(cell + line * line_cells_);
      }
      // The entries of the map make up for what goes below zero.
      script[first + k / 4].word[k % 4] += places_[range] * line_cells_ - cell;
      ++k;
    }
  }

  void end_phase() {
    std::vector<Quad> script(warps_.size());
    for (std::size_t k = 0; Warp & warp : warps_) {
      const auto first = static_cast<unsigned>(script.size());
      script.insert(script.end(), warp.script.begin(), warp.script.end());
      script[k++] = {{first, static_cast<unsigned>(script.size()), 0, 0}};
      warp.script.clear();
      warp.run.reset();
    }
    script.resize(script_quads_);
    staging_.scripts.insert(staging_.scripts.end(), script.begin(), script.end());
    staging_.lines.insert(staging_.lines.end(), free_lines_, no_line);
  }

  const Program& program_;
  const Step& step_;
  const std::vector<Routine>& routines_;
  Staging& staging_;
  std::size_t script_quads_;
  unsigned states_, line_cells_;
  std::vector<std::vector<unsigned>> cells_read_;  // by routine and operand
  Interner<Range> ranges_;
  std::deque<Share> shares_;  // that no warp has taken
  std::vector<Warp> warps_;
  // Of this phase.
  std::vector<unsigned> places_;  // of each range: its first line in the half
  unsigned free_lines_ = 0;
  std::size_t free_quads_ = 0;
};

/// A warp must keep to one task, and have several.
bool is_worth_trying(const Program& program, const KernelShape& shape, const Step& step) {
  // Every warp has a copy of its task's calls.
  constexpr std::size_t least_tasks_of_a_warp = 4, most_quads = 1U << 21U;
  // The kernel has the terms twice then, which takes long to compile.
  constexpr std::size_t most_terms = 40;
  if (step.kind == StepKind::seeds || step.states * shape.cell % warp_size != 0) return false;
  const std::span tasks = std::span(program.tasks).subspan(step.first_task, step.tasks);
  const std::size_t warps = step.states * shape.cell / warp_size;
  return warps * tasks.size() >= least_tasks_of_a_warp * shape.threads / warp_size &&
         warps * (tasks.back().end_quad - tasks.front().first_quad) <= most_quads &&
         (step.kind == StepKind::currents
              ? program.terms.size() <= most_terms
              : program.amplitudes.slices == 1 &&
                    std::ranges::count(program.steps, step.kind, &Step::kind) == 1);
}

}  // namespace

std::optional<Staging> plan_staging(const Program& program, const KernelShape& shape, std::size_t bytes) {
  const std::size_t script_bytes = shape.threads * sizeof(Quad);
  if (program.event_parameters() > 0 || shape.cell * real_bytes(program.precision) > line_bytes ||
      bytes / 2 <= script_bytes)
    return std::nullopt;
  Staging staging{.lines_of_a_phase = static_cast<unsigned>((bytes / 2 - script_bytes) / line_bytes),
                  .first_phases = {0}};
  for (const Step& step : program.steps) {
    std::size_t phases = staging.first_phases.back();
    if (is_worth_trying(program, shape, step) && StepStager(program, shape, step, staging).run()) {
      phases = staging.scripts.size() / shape.threads;
      (step.kind == StepKind::currents ? staging.has_currents : staging.has_amplitudes) = true;
    }
    staging.first_phases.push_back(phases);
    staging.scripts.resize(phases * shape.threads);
    staging.lines.resize(phases * staging.lines_of_a_phase);
  }
  if (staging.scripts.empty()) return std::nullopt;
  return staging;
}

}  // namespace feynjit
