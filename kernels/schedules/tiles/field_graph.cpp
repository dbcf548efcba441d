#include "kernels/schedules/tiles/field_graph.h"

#include <algorithm>
#include <map>

namespace feynjit::tiles {
namespace {

bool depends_on(const FieldOperand& operand, int weight) {
  for (std::size_t state = 0; state < operand.fields.size(); ++state) {
    if (state / weight % 2 == 0 && operand.fields[state] != operand.fields[state + weight]) return true;
  }
  return false;
}

/// A digit is binary if it belongs to one operand of each call.
void find_bits(FieldTask& task) {
  for (int weight = 1; weight < task.states;) {
    const int left = task.states / weight;
    const auto is_shared = [weight](const FieldCall& call) {
      return std::ranges::count_if(call.operands, [&](const auto& o) { return depends_on(o, weight); }) > 1;
    };
    int radix = 2;
    if (left % 2 == 0 && std::ranges::none_of(task.calls, is_shared)) {
      for (FieldCall& call : task.calls) {
        for (FieldOperand& operand : call.operands)
          operand.bits |= depends_on(operand, weight) ? 1U << task.bits.size() : 0;
      }
      task.bits.push_back(weight);
    } else {
      for (int odd = 3; radix == 2 && odd <= left; odd += 2) radix = left % odd == 0 ? odd : 2;
    }
    weight *= radix;
  }
}

class GraphReader {
 public:
  explicit GraphReader(const Program& program)
      : program_(program), local_(program.local_cells), stored_(program.stored_cells) {}

  std::optional<FieldGraph> read() && {
    const AmplitudeLayout& layout = program_.amplitudes;
    graph_.amplitude_states = layout.states;
    graph_.parts = layout.sums;
    graph_.sectors = layout.columns / (layout.states * layout.sums);
    for (const Step& step : program_.steps) {
      for (const Task& task : std::span(program_.tasks).subspan(step.first_task, step.tasks)) {
        if (step.kind == StepKind::amplitudes) {
          add_amplitude(task);
        } else {
          add_fields(step, task);
        }
      }
    }
    if (!is_whole_) return std::nullopt;
    for (auto& [place, task] : amplitudes_) graph_.tasks.push_back(std::move(task));
    for (FieldTask& task : graph_.tasks) {
      if (task.kind != StepKind::seeds) find_bits(task);
    }
    return std::move(graph_);
  }

 private:
  /// The field that starts at a cell.
  struct Start {
    int task = -1, field = 0;
  };

  Start& at(unsigned address) {
    return ((address & stored_bit) != 0 ? stored_ : local_)[address & ~stored_bit];
  }

  FieldOperand operand(const FieldTask& reader, const Routine& routine, int k, unsigned address,
                       unsigned map) {
    FieldOperand made;
    for (int state = 0; state < reader.states; ++state) {
      const Start start =
          at(address + (k < routine.mapped ? program_.maps[map + routine.map_entry(state, k)] : 0));
      is_whole_ = is_whole_ && start.task >= 0;
      made.task = std::max(start.task, 0);
      made.fields.push_back(start.field);
    }
    FieldTask& source = graph_.tasks[made.task];
    source.feeds_currents = source.feeds_currents || reader.kind == StepKind::currents;
    made.span = (routine.code.cells_read(k) + source.size - 1) / source.size;
    return made;
  }

  void add_calls(const Task& task, const std::vector<Routine>& family, FieldTask& made) {
    for (unsigned quad = task.first_quad; quad < task.end_quad;) {
      const auto word = [&](int k) { return program_.calls[quad + k / 4].word[k % 4]; };
      const Routine& routine = family[routine_of(word(0))];
      FieldCall call{static_cast<int>(routine_of(word(0))), word(0) >> routine_bits};
      for (int k = 0; k < routine.mapped + routine.fixed; ++k)
        call.operands.push_back(operand(made, routine, k, word(2 + k), word(1)));
      made.calls.push_back(std::move(call));
      quad += routine.quads();
    }
  }

  void add_amplitude(const Task& task) {
    const int stride = program_.amplitudes.row_stride, place = static_cast<int>(task.out);
    const FieldTask empty{.kind = StepKind::amplitudes,
                          .states = graph_.amplitude_states,
                          .size = graph_.parts,
                          .sums = graph_.parts,
                          .row = place / stride,
                          .sector = place % stride / (graph_.amplitude_states * graph_.parts)};
    add_calls(task, program_.products, amplitudes_.try_emplace(place, empty).first->second);
  }

  void add_fields(const Step& step, const Task& task) {
    const bool is_seed = step.kind == StepKind::seeds;
    const Routine& last = (is_seed ? program_.seeds : program_.finishes)[routine_of(task.head)];
    const bool is_result = (task.out & stored_bit) != 0 && (task.out & ~stored_bit) < program_.result_cells;
    FieldTask made{.kind = step.kind,
                   .states = is_seed ? static_cast<int>(last.code.results.size()) / last.size
                                     : static_cast<int>(step.states),
                   .first_field = graph_.fields,
                   .size = last.size,
                   .sums = last.sums,
                   .legs = task.legs,
                   .result = is_result ? static_cast<int>(task.out & ~stored_bit) : -1,
                   .last = {static_cast<int>(routine_of(task.head)), task.head >> routine_bits}};
    is_whole_ = is_whole_ && (!is_result || made.size == 1);
    add_calls(task, program_.terms, made);
    for (int k = 0; k < last.fixed; ++k)
      made.last.operands.push_back(operand(made, last, k, task.fixed[k], 0));
    const int id = static_cast<int>(graph_.tasks.size());
    for (int cell = 0; cell < made.states * made.size; ++cell)
      at(task.out + cell) = cell % made.size == 0 ? Start{id, graph_.fields++} : Start{};
    graph_.tasks.push_back(std::move(made));
  }

  const Program& program_;
  FieldGraph graph_;
  std::vector<Start> local_, stored_;
  std::map<int, FieldTask> amplitudes_;
  bool is_whole_ = true;
};

}  // namespace

std::optional<FieldGraph> field_graph(const Program& program) { return GraphReader(program).read(); }

}  // namespace feynjit::tiles
