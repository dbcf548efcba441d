// The meaning of a program, for any kind of number: doubles interpret it, and values in code unroll it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "ir/program/program.h"

namespace feynjit {

/// `Arithmetic` has a type `Scalar` with + - *, and
///   Scalar constant(Number), slot(index, wide), apply(instruction, a, b, c)
///   void begin_call(), begin_column()
template <class Arithmetic>
class Walk {
 public:
  using Scalar = typename Arithmetic::Scalar;

  Walk(const Program& program, Arithmetic& arithmetic) : program_(program), arithmetic_(arithmetic) {}

  /// `inputs` are those of unrolled code. The outputs are not normalised, and the result cells follow them.
  std::vector<Scalar> outputs(std::vector<Scalar> inputs) {
    inputs_ = std::move(inputs);
    std::vector<Scalar> outputs(program_.outputs + program_.result_cells);
    if (program_.unrolled) {
      run(*program_.unrolled, 0, outputs.data());
      return outputs;
    }
    local_.resize(program_.local_cells);
    stored_.resize(program_.stored_cells);
    amplitudes_.resize(program_.amplitude_cells());
    std::vector<std::vector<Scalar>> products;
    for (const ColourPlan::Block& block : program_.colour.blocks)
      products.emplace_back(block.triangle.size());
    for (slice_ = 0; slice_ < program_.amplitudes.slices; ++slice_) {
      for (const Step& step : program_.steps) {
        if (slice_ > 0 && step.kind != StepKind::amplitudes) continue;
        for (const Task& task : std::span(program_.tasks).subspan(step.first_task, step.tasks)) {
          for (unsigned state = 0; state < step.states; ++state) run_task(step.kind, task, state);
        }
      }
      multiply_rows(products);
    }
    weigh_products(products, outputs);
    std::copy_n(stored_.begin(), program_.result_cells, outputs.begin() + program_.outputs);
    return outputs;
  }

  /// What the last walk left.
  [[nodiscard]] const std::vector<Scalar>& stored() const { return stored_; }
  [[nodiscard]] const std::vector<Scalar>& amplitudes() const { return amplitudes_; }

  /// The first `count` results of any other code that has no more than these.
  std::vector<Scalar> results_of(const Code& code, std::size_t count, std::vector<Scalar> inputs,
                                 const Scalar* operand = nullptr) {
    std::vector<Scalar> results(count);
    operands_[0] = operand;
    std::swap(inputs, inputs_);
    run(code, 0, results.data());
    std::swap(inputs, inputs_);
    return results;
  }

  /// For the inputs last given.
  Scalar normalisation() {
    Scalar factor{};
    run(program_.normalisation, 0, &factor);
    return factor;
  }

 private:
  Scalar* cell(unsigned address) {
    return ((address & stored_bit) != 0 ? stored_ : local_).data() + (address & ~stored_bit);
  }

  Scalar load(const Instruction& instruction, unsigned first_slot) {
    const Source& source = instruction.source;
    if (source.kind == Source::Kind::input) return inputs_[source.index];
    if (source.kind == Source::Kind::slot)
      return arithmetic_.slot(first_slot + source.index, instruction.wide);
    return source.kind == Source::Kind::sum ? sums_[source.index] : operands_[source.operand][source.index];
  }

  void run(const Code& code, unsigned first_slot, Scalar* results) {
    values_.resize(code.instructions.size());
    const auto value = [this](Ref ref) {
      return ref.is_zero() ? Scalar{} : (ref.negated ? -values_[ref.id] : values_[ref.id]);
    };
    for (std::size_t id = 0; id < code.instructions.size(); ++id) {
      const Instruction& instruction = code.instructions[id];
      if (instruction.op == Instruction::Op::constant) {
        values_[id] = arithmetic_.constant(instruction.constant);
      } else if (instruction.op == Instruction::Op::load) {
        values_[id] = load(instruction, first_slot);
      } else {
        values_[id] =
            arithmetic_.apply(instruction, value(instruction.a), value(instruction.b), value(instruction.c));
      }
    }
    for (const Result& result : code.results) results[result.index] = value(result.value);
  }

  /// `field(address, size)` is where a target of a shared call has this state. The task's own is in the sums.
  void add_calls(const Task& task, unsigned state, const std::vector<Routine>& family, const auto& field) {
    for (unsigned quad = task.first_quad; quad < task.end_quad;) {
      const auto word = [&](int k) { return program_.calls[quad + k / 4].word[k % 4]; };
      const Routine& routine = family[routine_of(word(0))];
      for (int k = 0; k < routine.mapped + routine.fixed; ++k) {
        operands_[k] = cell(word(2 + k)) +
                       (k < routine.mapped ? program_.maps[word(1) + routine.map_entry(state, k)] : 0);
      }
      const unsigned first_slot = word(0) >> routine_bits;
      quad += routine.quads();
      if (routine.spreads == 0) {
        run(routine.code, first_slot, sums_.data());
        continue;
      }
      auto shared = std::exchange(sums_, {});
      run(routine.code, first_slot, sums_.data());
      std::swap(shared, sums_);
      const Targets targets{&program_.calls[quad]};
      for (unsigned k = 0; k < targets.count(); ++k) {
        const unsigned address = targets.addresses()[k];
        Scalar* sums = address == task.out ? sums_.data() : field(address, routine.spreads);
        for (int j = 0; j < routine.spreads; ++j)
          sums[j] = sums[j] + (k < targets.adding() ? shared[j] : -shared[j]);
      }
      quad += targets.quads();
    }
  }

  void run_seed(const Task& task) {
    for (int mu = 0; mu < 4; ++mu) {
      Scalar sum{};
      for (const int leg : members(task.legs)) {
        const Scalar component = inputs_[input_legs + 4 * leg + mu];
        sum = leg < program_.incoming ? sum - component : sum + component;
      }
      inputs_[input_momentum + mu] = sum;
    }
    if (program_.one_helicity && std::has_single_bit(task.legs))
      inputs_[input_state] = inputs_[input_legs + 4 * program_.legs + std::countr_zero(task.legs)];
    run(program_.seeds[routine_of(task.head)].code, task.head >> routine_bits, cell(task.out));
  }

  void run_task(StepKind kind, const Task& task, unsigned state) {
    arithmetic_.begin_call();
    if (kind == StepKind::seeds) return run_seed(task);
    sums_.fill({});
    if (kind == StepKind::currents) {
      add_calls(task, state, program_.terms,
                [&](unsigned address, int size) { return cell(address) + state * size; });
      const Routine& finish = program_.finishes[routine_of(task.head)];
      for (int k = 0; k < finish.fixed; ++k) operands_[k] = cell(task.fixed[k]);
      return run(finish.code, task.head >> routine_bits,
                 cell(task.out) + program_.layout.offset(finish.size, static_cast<int>(state)));
    }
    const AmplitudeLayout& layout = program_.amplitudes;
    const auto amplitude = [&](int k) -> Scalar& {
      return amplitudes_[task.out + state * layout.state_stride + k * layout.sum_stride];
    };
    for (int k = 0; task.head != 0 && k < layout.sums; ++k) sums_[k] = amplitude(k);
    add_calls(task, slice_ * layout.states + state, program_.products,
              [&](unsigned address, int size) { return &amplitudes_[address + state * size]; });
    for (int k = 0; k < layout.sums; ++k) amplitude(k) = sums_[k];
  }

  /// The products of rows are summed over the columns first, and weighted once at the end.
  void multiply_rows(std::vector<std::vector<Scalar>>& products) {
    const ColourPlan& plan = program_.colour;
    for (int column = 0; column < program_.amplitudes.columns; ++column) {
      arithmetic_.begin_column();
      const std::vector<Scalar> rows = plan.transformed<Scalar>(
          [&](std::size_t row) { return amplitudes_[row * program_.amplitudes.row_stride + column]; });
      for (std::size_t id = 0; id < plan.blocks.size(); ++id) {
        const ColourPlan::Block& block = plan.blocks[id];
        Scalar* sum = products[id].data();
        for (int i = 0; i < block.size; ++i) {
          for (int j = 0; j <= i; ++j, ++sum) {
            if (block.entry(i, j) != 0) *sum = *sum + rows[block.row(i)] * rows[block.row(j)];
          }
        }
      }
    }
  }

  void weigh_products(const std::vector<std::vector<Scalar>>& products, std::vector<Scalar>& outputs) {
    const ColourPlan& plan = program_.colour;
    arithmetic_.begin_column();
    for (std::size_t id = 0; id < plan.blocks.size(); ++id) {
      Scalar& output = outputs[plan.blocks[id].output];
      for (std::size_t k = 0; k < products[id].size(); ++k) {
        output =
            output + arithmetic_.constant(plan.entry_scale * plan.blocks[id].triangle[k]) * products[id][k];
      }
    }
  }

  const Program& program_;
  Arithmetic& arithmetic_;
  int slice_ = 0;
  std::vector<Scalar> inputs_, local_, stored_, amplitudes_, values_;
  std::array<Scalar, 32> sums_{};
  std::array<const Scalar*, 2 * max_legs> operands_{};
};

}  // namespace feynjit
