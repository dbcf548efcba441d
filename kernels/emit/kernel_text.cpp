#include "kernels/emit/kernel_text.h"

#include "kernels/emit/entry.h"

namespace feynjit {
namespace {

std::string_view scalar_name(std::size_t bytes) { return bytes == 4 ? "float" : "double"; }

}  // namespace

/// The routines of one kind, which the runtime calls alike.
struct KernelText::Family {
  std::string_view type, name, parameters;
  const std::vector<Routine>& routines;
  CodeStyle style;
  const std::vector<Code>* reverse = nullptr;  ///< for a gradient
  std::string_view reverse_parameters = {};
};

KernelText::KernelText(const Program& program, const KernelShape& shape, std::string_view header)
    : program_(program), shape_(shape) {
  line("#include \"ir/program/elementary.h\"\n#include \"kernels/runtime/{}.h\"\n", header);
  line("using namespace feynjit;\nusing namespace feynjit::runtime;\n\nnamespace {{\n\nstruct Kernel {{");
  types();
  line("  static constexpr int lanes = {}, legs = {}, incoming = {}, outputs = {};", shape_.lanes,
       program_.legs, program_.incoming, program_.outputs);
  line("  static constexpr bool boosts = {}, one_helicity = {}, crosses = {};", program_.in_rest_frame,
       program_.one_helicity.has_value(), program_.is_crossable);
  line("  static constexpr bool has_terms = {};", program_.has_terms);
  if (program_.has_terms) line("  static constexpr int first_term_slot = {};", program_.slots.size());
  line("  static constexpr bool correlates_colours = {}, correlates_spins = {};",
       program_.colour_correlations.has_value(), program_.spin_correlations.has_value());
  rounding();
  parameters();
  function("normalisation", "Wide* out, const Wide* inputs, const TableSlot* wide_slots",
           program_.normalisation,
           {.wide_results = true, .precision = program_.precision, .has_narrow_slots = false});
}

void KernelText::types() {
  const std::string lanes = shape_.dialect != Dialect::cpp
                                ? ""
                                : fmt::format(" __attribute__((ext_vector_type({})))", shape_.lanes);
  line("  using Scalar = {};\n  using Doubles = double{};", scalar_name(scalar_bytes(program_.precision)),
       lanes);
  if (program_.precision == Precision::quad) {
    line("  using Real = Twofold<Doubles>;\n  using Wide = Real;");
    line("  using TableSlot = Twofold<double>;");
  } else {
    line("  using Real = Scalar{};\n  using Wide = Doubles;", lanes);
    line("  using TableSlot = double;");
  }
  const bool has_own = program_.event_parameters() > 0;
  line("  using WideSlot = {};\n  using Slot = {};", has_own ? "Real" : "TableSlot",
       program_.precision == Precision::fp32 ? "Scalar" : "WideSlot");
}

void KernelText::parameters() {
  const std::optional<ParameterCode>& code = program_.parameter_code;
  line("  static constexpr int parameters = {}, alpha_s_of_events = {};", program_.event_parameters(),
       code ? code->alpha_s_of_events : -1);
  constexpr std::string_view formulas = "Wide* out, const Wide* inputs, const TableSlot* wide_slots";
  const CodeStyle style{
      .operand_stride = shape_.cell, .precision = program_.precision, .has_narrow_slots = false};
  if (code && program_.event_parameters() > 0) {
    FJ_CHECK(program_.precision != Precision::fp32);
    line("  static constexpr int own_slots = {};", program_.slots.size());
    CodeStyle into_cells = style;
    into_cells.result_stride = shape_.cell;
    function("slots_of_event", formulas, code->slots, into_cells);
    function("conditions", formulas, code->conditions, style);
  }
  if (!program_.gradient) return;
  line("  static constexpr int wrt = {}, alpha_s_in_wrt = {}, slot_slopes = {};", program_.wrt(),
       code ? code->alpha_s_in_wrt : -1, program_.wrt() > 0 ? program_.slots.size() : 0);
  function("normalisation_slope", formulas, program_.gradient->normalisation, style);
  if (code)
    function("parameter_slopes", fmt::format("{}, const Wide* const* operands", formulas), code->slopes,
             style);
}

void KernelText::rounding() {
  line("  static constexpr bool with_errors = {};", program_.rounding.has_value());
  if (!program_.rounding) return;
  const auto [weight, currents, denominators, colour_sum, underflow, interferes] = *program_.rounding;
  line("  static FJ_INLINE RoundingModel rounding() {{ return {{{:e}, {:e}, {:e}, {:e}, {:e}, {}}}; }}",
       weight, currents, denominators, colour_sum, underflow, interferes);
}

void KernelText::function(std::string_view name, std::string_view parameters, const Code& code,
                          const CodeStyle& style) {
  line("  static FJ_INLINE void {}({}) {{\n{}  }}", name, parameters, print_code(code, style));
}

void KernelText::table_constants() {
  const AmplitudeLayout& amplitudes = program_.amplitudes;
  const ColourGroup& group = program_.colour.group;
  line("  using ColourScalar = {};\n  using ColourNumber = {};",
       scalar_name(colour_bytes(program_.precision, shape_.colour_method)),
       program_.precision == Precision::quad ? "TableSlot" : "ColourScalar");
  line("  static constexpr int first_orders = {}, second_orders = {};", group.orders[0], group.orders[1]);
  line("  static constexpr int cell = {}, interleave = {}, sum_size = {};", shape_.cell,
       program_.layout.interleave, program_.sum_size);
  line(
      "  static constexpr int amplitude_sums = {}, amplitude_states = {}, slices = {}, staged_columns = "
      "{};",
      amplitudes.sums, amplitudes.states, amplitudes.slices,
      shape_.staged_columns > 0 ? shape_.staged_columns : amplitudes.columns);
  line(
      "  static constexpr int columns = {}, row_stride = {}, symmetries = {}, panel_rows = {}, column_tile "
      "= {};",
      amplitudes.columns, amplitudes.row_stride, group.symmetries, shape_.panel_rows, shape_.column_tile);
  const bool has_groups = program_.group_starts.size() > 2;
  line("  static constexpr bool stores_currents = {}, stores_anything = {}, for_events = {};", has_groups,
       has_groups || program_.result_cells > 0, program_.events.has_value());
}

void KernelText::tables() {
  table_constants();
  constexpr std::string_view adds = "Real* sums, const Real* const* operands, const Slot* slots";
  const int cell = shape_.cell;
  CodeStyle adding{.results = "sums", .operand_stride = cell, .precision = program_.precision};
  CodeStyle writing{.result_stride = cell, .operand_stride = cell, .precision = program_.precision};
  if (program_.event_parameters() > 0) adding.slot_stride = writing.slot_stride = cell;
  const GradientCode* gradient = program_.gradient ? &*program_.gradient : nullptr;
  // Its terms add to sums in memory.
  if (gradient != nullptr) adding.sum_stride = adding.result_stride = cell;
  const auto reverse = [gradient](std::vector<Code> GradientCode::* family) {
    return gradient != nullptr ? &(gradient->*family) : nullptr;
  };
  constexpr std::string_view takes_back = "Real* const* operands, const Slot* slots";
  CodeStyle seeding = writing;
  seeding.has_narrow_slots = false;
  line("  static constexpr bool has_column_sum = {};", program_.column_sum.has_value());
  if (program_.column_sum) column_sum(*program_.column_sum, program_.amplitudes.columns);
  family({"Seed", "seed", "Real* out, const Wide* inputs, const WideSlot* wide_slots", program_.seeds,
          seeding, reverse(&GradientCode::seeds),
          "Real* const* operands, const Wide* inputs, const WideSlot* wide_slots"});
  family({"Term", "term", adds, program_.terms, adding, reverse(&GradientCode::terms), takes_back});
  family({"Finish", "finish", "Real* out, const Real* sums, const Real* const* operands, const Slot* slots",
          program_.finishes, writing, reverse(&GradientCode::finishes),
          "Real* const* operands, const Real* sums, const Slot* slots"});
  family(
      {"Product", "product", adds, program_.products, adding, reverse(&GradientCode::products), takes_back});
}

void KernelText::column_sum(const Code& code, int columns) {
  function(
      "column_sum", "Real* sums, const Real* const* operands", code,
      {.results = "sums", .operand_stride = shape_.tiles ? 1 : shape_.cell, .precision = program_.precision});
  if (shape_.dialect == Dialect::cpp) return;
  // A short sum waits for its loads, unless a thread has several on their way.
  constexpr int most_instructions = 300;
  const int of_a_thread = (columns * shape_.cell + shape_.threads - 1) / shape_.threads;
  line("  static constexpr int columns_together = {};",
       std::clamp(most_instructions / static_cast<int>(code.instructions.size()), 1, of_a_thread));
}

void KernelText::family(const Family& family) {
  std::string cases;
  for (std::size_t id = 0; id < family.routines.size(); ++id) {
    const Routine& routine = family.routines[id];
    line(
        "  struct {}{} {{\n  static constexpr int mapped = {}, fixed = {}, size = {}, sums = {}, split = "
        "{};",
        family.type, id, routine.mapped, routine.fixed, routine.size, routine.sums, routine.split);
    line("  static constexpr bool copies = {};", routine.copies_sums());
    if (shape_.dialect == Dialect::cpp) line("  static constexpr int spreads = {};", routine.spreads);
    function("run", family.parameters, routine.code, family.style);
    if (family.reverse != nullptr) {
      CodeStyle style = family.style;
      style.operand_span = GradientCode::operand_span;
      function("reverse", family.reverse_parameters, (*family.reverse)[id], style);
    }
    line("  }};");
    cases += fmt::format("      case {0}: return visit({1}{0}());\n", id, family.type);
  }
  line("  template <class Visit>\n  static FJ_INLINE void with_{}(unsigned routine, Visit visit) {{",
       family.name);
  if (!cases.empty())
    line("    switch (routine) {{\n{}      default: __builtin_unreachable();\n    }}", cases);
  line("  }}");
}

std::string KernelText::with_entry(std::string_view body) && {
  line("}};\n\n}}  // namespace\n");
  if (shape_.dialect == Dialect::cpp) {
    line("extern \"C\" void {}(const Job* job) {{", entry_name);
  } else {
    // HIP's second bound counts warps for each SIMD unit, whose number and size differ between cards.
    line("extern \"C\" __global__ void __launch_bounds__({}{}) {}(const FJ_IN_PLACE Job job) {{",
         shape_.threads,
         shape_.dialect == Dialect::cuda ? fmt::format(", {}", shape_.blocks_per_multiprocessor) : "",
         entry_name);
  }
  line("{}\n}}", body);
  return std::move(text_);
}

std::string emit_rambo_kernel() {
  return fmt::format(R"(#include "kernels/runtime/rambo.h"

extern "C" __global__ void {}(const feynjit::runtime::RamboJob job) {{
  const unsigned long long index = 1ULL * blockIdx.x * blockDim.x + threadIdx.x;
  if (index < job.count) feynjit::runtime::rambo_event(job, index);
}}
)",
                     entry_name);
}

}  // namespace feynjit
