#include "service/engine/arrays.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "ir/support/error.h"

namespace feynjit {
namespace {

namespace needs_of {
constexpr Needs nothing{}, errors{.errors = true}, helicities{.helicities = true};
constexpr Needs diagrams{.helicities = true, .diagrams = true};
constexpr Needs one_helicity{.one_helicity = true};
constexpr Needs its_flows = one_helicity | helicities, its_diagrams = one_helicity | diagrams;
constexpr Needs polynomial{.polynomial = true}, its_terms = one_helicity | polynomial;
constexpr Needs d_momenta{.d_momenta = true}, d_parameters{.d_momenta = true, .d_parameters = true};
constexpr Needs colour_correlated{.colour_correlated = true}, density{.helicities = true, .density = true};
constexpr Needs spin_correlated{.helicities = true, .spin_correlated = true};
}  // namespace needs_of

AnyRows any_rows(const ResultRows& rows) {
  return {reinterpret_cast<char*>(rows.data), rows.event_stride, rows.entry_stride};
}
AnyRows any_rows(void* data) { return {static_cast<char*>(data)}; }

void assign(ResultRows& rows, void* data) { rows = {static_cast<double*>(data)}; }
template <class T>
void assign(T*& array, void* data) {
  array = static_cast<T*>(data);
}

}  // namespace

std::span<const InputInfo> input_table() {
#define FJ_ROW(name, Type, help) InputInfo{#name, help, Entry{sizeof(Type)}},
  static constexpr std::array table = {FJ_INPUTS(FJ_ROW)};
#undef FJ_ROW
  return table;
}

std::span<const OutputInfo> output_table() {
  using enum Extent;
#define FJ_ROW(name, Type, need, help, ...) \
  OutputInfo{Output::name, #name, help, Entry{sizeof(Type)}, needs_of::need, {__VA_ARGS__}},
  // Never destroyed, since a host may evaluate while it exits.
  static const auto* table = new std::array{FJ_OUTPUTS(FJ_ROW, FJ_ROW)};
#undef FJ_ROW
  return *table;
}

std::size_t Extents::length(Extent extent) const {
  const auto lengths = std::to_array<std::size_t>(
      {orders, diagrams, helicities, flows, 2, legs, 3, wrt, (wrt + 1) * (wrt + 2) / 2, 4, states});
  return lengths[static_cast<std::size_t>(extent)];
}

std::size_t OutputInfo::width(const Extents& sizes) const {
  std::size_t entries = 1;
  for (const Extent extent : extents) entries *= sizes.length(extent);
  return entries;
}

bool OutputInfo::differs_between_subprocesses() const {
  return std::ranges::any_of(extents, [](Extent extent) {
    return extent == Extent::orders || extent == Extent::diagrams || extent == Extent::helicities ||
           extent == Extent::flows;
  });
}

OutputSet::OutputSet(const Results& results) {
  for_each_output(results, [this](const OutputInfo& info, const auto& array) {
    if (any_rows(array).data != nullptr) add(info.id);
  });
}

bool OutputSet::runs_over(Extent extent) const {
  return std::ranges::any_of(output_table(), [&](const OutputInfo& info) {
    return has(info.id) && std::ranges::count(info.extents, extent) > 0;
  });
}

OutputSet OutputSet::of_bits(std::uint64_t bits) {
  OutputSet set;
  set.bits_ = bits;
  return set;
}

std::uint64_t OutputSet::of_one_helicity() const {
#define FJ_BIT(name, Type, need, ...) | (needs_of::need.one_helicity ? bit(Output::name) : 0)
  constexpr std::uint64_t all = 0 FJ_OUTPUTS(FJ_BIT, FJ_BIT);
#undef FJ_BIT
  return bits_ & all;
}

bool OutputSet::needs_sum() const {
  return of_one_helicity() == 0 || bits_ != (of_one_helicity() | of_any());
}

bool OutputSet::is_numbered() const { return of_one_helicity() != 0 || needs().helicities; }

OutputSet OutputSet::completed() const {
  OutputSet all = *this;
  if (needs_sum()) all.add(Output::values);
  if (has(Output::sampled_helicity)) all.add(Output::sampled);
  if (of_one_helicity() != 0 && !all.has(Output::sampled)) all.add(Output::at_helicity);
  return all;
}

std::array<OutputSet, 3> OutputSet::parts() const {
  constexpr std::uint64_t of_a_draw = bit(Output::sampled) | bit(Output::sampled_helicity);
  std::uint64_t own = has(Output::at_helicity) ? of_one_helicity() & ~of_a_draw : 0;
  std::uint64_t drawn = of_one_helicity() & ~own, summed = bits_ & ~(of_one_helicity() | of_any());
  if (own == bit(Output::at_helicity) && summed != 0) summed |= std::exchange(own, 0);
  std::uint64_t errors = bits_ & bit(Output::errors);
  for (std::uint64_t* part : {&summed, &own, &drawn}) {
    if (*part != 0) *part |= std::exchange(errors, 0) | (bits_ & bit(Output::status));
  }
  return {of_bits(drawn), of_bits(summed), of_bits(own)};
}

std::array<OutputSet, 2> OutputSet::polynomial_and_rest() const {
  constexpr std::uint64_t terms = bit(Output::polynomial) | bit(Output::polynomial_at_helicity);
  if ((bits_ & terms) == 0) return {OutputSet(), *this};
  const std::uint64_t own =
      bits_ & (terms | bit(main()) | bit(Output::sampled_helicity) | bit(Output::status));
  return {of_bits(own), of_bits(own == bits_ ? 0 : bits_ & ~terms)};
}

std::array<OutputSet, 2> OutputSet::gradient_and_rest(bool values_apart) const {
  constexpr std::uint64_t slopes =
      bit(Output::d_momenta) | bit(Output::d_four_momenta) | bit(Output::d_parameters);
  if ((bits_ & slopes) == 0) return {OutputSet(), *this};
  const std::uint64_t own =
      bits_ & (slopes | bit(Output::values) | bit(Output::status) | bit(Output::orders));
  return {of_bits(own), of_bits(own == bits_ && !values_apart ? 0 : bits_ & ~slopes)};
}

Output OutputSet::main() const {
  if (needs_sum()) return Output::values;
  return completed().has(Output::at_helicity) ? Output::at_helicity : Output::sampled;
}

Needs OutputSet::needs(bool events_have_channels) const {
  const auto [drawn, summed, own] = completed().parts();
  const OutputSet of_one = own.is_empty() ? drawn : own, part = summed.is_empty() ? of_one : summed;
  Needs all;
  for (const OutputInfo& info : output_table()) {
    if (!part.has(info.id)) continue;
    const bool lacks_channel = info.id == Output::weighted && !events_have_channels;
    const bool is_part_of_sum = info.id == Output::at_helicity && !summed.is_empty();
    all = all | (lacks_channel || is_part_of_sum ? needs_of::helicities : info.needs);
  }
  return all;
}

Needs of_first_kernel(Needs needs) {
  if (needs.has_gradient()) return {.d_momenta = true, .d_parameters = needs.d_parameters};
  if (!needs.polynomial) return needs;
  return {.one_helicity = needs.one_helicity, .polynomial = true};
}

void check_outputs(OutputSet outputs, bool has_helicity, bool has_random_helicity) {
  if (const OutputSet all = outputs.completed(); all != outputs) {
    if (outputs.needs_sum() && !outputs.has(Output::values))
      throw UserError({}, "a batch needs the output `values`, unless all its outputs are for one helicity");
    if (all.has(Output::sampled))
      throw UserError({}, "the output `sampled_helicity` needs the output `sampled`");
    throw UserError({}, "the outputs for one helicity need the output `at_helicity` or `sampled` too");
  }
  if (outputs.has(Output::at_helicity) && !has_helicity)
    throw UserError({}, "the output `at_helicity` needs the input `helicity`: a helicity for each event");
  if (outputs.has(Output::sampled) && !has_random_helicity)
    throw UserError({}, "the output `sampled` needs the input `random_helicity`");
}

Results only_these(Results results, OutputSet outputs) {
  for_each_output(results, [&](const OutputInfo& info, auto& array) {
    if (!outputs.has(info.id)) array = {};
  });
  return results;
}

AnyRows rows_of(const Results& results, Output output) {
  AnyRows found;
  for_each_output(results, [&](const OutputInfo& info, const auto& array) {
    if (info.id == output) found = any_rows(array);
  });
  return found;
}

void point_at(Results& results, Output output, void* data) {
  for_each_output(results, [&](const OutputInfo& info, auto& array) {
    if (info.id == output) assign(array, data);
  });
}

void scatter_row(const char* source, const AnyRows& rows, std::size_t event, Entry entry, std::size_t width) {
  const auto bytes = static_cast<std::size_t>(entry);
  char* target = rows.data + event * (rows.event_stride != 0 ? rows.event_stride : width) * bytes;
  if (rows.entry_stride == 1) return void(std::memcpy(target, source, width * bytes));
  for (std::size_t k = 0; k < width; ++k)
    std::memcpy(target + k * rows.entry_stride * bytes, source + k * bytes, bytes);
}

}  // namespace feynjit
