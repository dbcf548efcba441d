#include "ir/passes/differentiate.h"

#include "ir/program/reverse_sweep.h"

namespace feynjit {
namespace {

/// `writes_sums`: a current's last routine replaces its sums. The others add to them, which leaves their
/// slopes.
Code reverse_routine(const Routine& routine, bool writes_sums, bool with_slots) {
  using Kind = Source::Kind;
  const int count = routine.mapped + routine.fixed;
  const auto place_of = [count](const Source& source) {
    const int operand = source.kind == Kind::operand ? count + source.operand
                                                     : 2 * count + (source.kind == Kind::slot ? 1 : 2);
    return Source{Kind::operand, operand, source.index};
  };
  Builder builder;
  const auto slopes =
      ReverseSweep(builder, routine.code)
          .run([&](const Result& result) { return builder.load({Kind::operand, 2 * count, result.index}); },
               [&](const Source& source) {
                 return source.kind == Kind::sum ? Value() : builder.load(place_of(source));
               });
  std::vector<Result> results;
  std::vector<Ref> of_sums(writes_sums ? routine.sums : 0);
  for (const auto& [source, slope] : slopes) {
    if (source.kind == Kind::sum) {
      if (writes_sums) of_sums[source.index] = slope.ref;
    } else if (source.kind != Kind::slot || with_slots) {
      results.push_back({place_of(source).operand * GradientCode::operand_span + source.index, slope.ref});
    }
  }
  for (int k = 0; const Ref slope : of_sums)
    results.push_back({(2 * count + 2) * GradientCode::operand_span + k++, slope});
  return builder.finish(std::move(results));
}

Code reverse_unrolled(const Program& program, const Code& code, bool with_slots) {
  Builder builder;
  ReverseSweep sweep(builder, code);
  sweep.copy_all();
  const int first_slot = program.outputs + program.input_count();
  std::vector<Result> results(first_slot + (with_slots ? program.slots.size() : 0));
  for (int index = 0; Result & result : results) result.index = index++;
  for (const Result& result : code.results) results[result.index].value = sweep.value(result.value).ref;
  for (const auto& [source, slope] : sweep.run([&](const Result&) { return builder.constant(1); })) {
    if (source.kind == Source::Kind::input) results[program.outputs + source.index].value = slope.ref;
    if (source.kind == Source::Kind::slot && with_slots) results[first_slot + source.index].value = slope.ref;
  }
  return builder.finish(std::move(results));
}

Code slope_of_normalisation(const Code& code) {
  Builder builder;
  Ref by_coupling;
  for (const auto& [source, slope] :
       ReverseSweep(builder, code).run([&](const Result&) { return builder.constant(1); })) {
    if (source == Source{Source::Kind::input, 0, input_coupling}) by_coupling = slope.ref;
  }
  return builder.finish({{0, by_coupling}});
}

}  // namespace

GradientCode differentiate(const Program& program, bool with_slots) {
  FJ_CHECK(!has_single(program.precision) && program.result_cells == 0 && program.stored_cells == 0);
  GradientCode gradient{.normalisation = slope_of_normalisation(program.normalisation)};
  if (program.unrolled) {
    gradient.unrolled = reverse_unrolled(program, *program.unrolled, with_slots);
    return gradient;
  }
  const auto reverse = [&](const std::vector<Routine>& family, bool writes_sums) {
    std::vector<Code> codes;
    for (const Routine& routine : family) codes.push_back(reverse_routine(routine, writes_sums, with_slots));
    return codes;
  };
  gradient.seeds = reverse(program.seeds, false);
  gradient.terms = reverse(program.terms, false);
  gradient.finishes = reverse(program.finishes, true);
  gradient.products = reverse(program.products, false);
  return gradient;
}

}  // namespace feynjit
