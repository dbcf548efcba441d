// The tables of kernels/runtime/arrays.h as data, for code that treats all arrays alike.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "ir/request.h"
#include "service/engine/batch.h"

namespace feynjit {

/// The value is its size in bytes.
enum class Entry : std::uint8_t { uint8 = 1, int32 = 4, float64 = 8 };
/// As NumPy has it.
constexpr std::string_view type_name(Entry entry) {
  if (entry == Entry::uint8) return "uint8";
  return entry == Entry::int32 ? "int32" : "float64";
}

/// What a row runs over. `parts` are the real and the imaginary one, `axes` are x, y and z, `components` have
/// E before those, `wrt` are the inputs of that option, and `terms` are 1, each of those, and each product of
/// two.
/// `states` are those of the density matrix.
enum class Extent : std::uint8_t {
  orders,
  diagrams,
  helicities,
  flows,
  parts,
  legs,
  axes,
  wrt,
  terms,
  components,
  states
};

struct Extents {
  std::size_t legs = 0, orders = 0, diagrams = 0, helicities = 0, flows = 0, wrt = 0, states = 0;

  [[nodiscard]] std::size_t length(Extent extent) const;
};

enum class Output : std::uint8_t {
#define FJ_NAME(name, ...) name,
  FJ_OUTPUTS(FJ_NAME, FJ_NAME)
#undef FJ_NAME
};

struct InputInfo {
  std::string_view name, help;
  Entry entry;
};

struct OutputInfo {
  Output id;
  std::string_view name, help;
  Entry entry;
  Needs needs;
  std::vector<Extent> extents;  ///< the slowest first; none for one entry an event

  /// The entries of one event.
  [[nodiscard]] std::size_t width(const Extents& sizes) const;
  /// Whether its entries go by a list that each subprocess has of its own, so that a batch can't mix them.
  [[nodiscard]] bool differs_between_subprocesses() const;
};

std::span<const InputInfo> input_table();
std::span<const OutputInfo> output_table();
inline const OutputInfo& info_of(Output output) { return output_table()[static_cast<std::size_t>(output)]; }

class OutputSet {
 public:
  OutputSet() = default;
  OutputSet(std::initializer_list<Output> outputs) {
    for (const Output output : outputs) add(output);
  }
  explicit OutputSet(const Results& results);

  void add(Output output) { bits_ |= bit(output); }
  [[nodiscard]] bool has(Output output) const { return (bits_ & bit(output)) != 0; }
  [[nodiscard]] bool runs_over(Extent extent) const;
  [[nodiscard]] bool is_empty() const { return bits_ == 0; }
  /// False if it has outputs of one helicity, and none of the sum over all.
  [[nodiscard]] bool needs_sum() const;
  [[nodiscard]] bool is_numbered() const;
  /// With the outputs that these can't do without: `values` for the sum, `sampled` or `at_helicity` for one
  /// helicity.
  [[nodiscard]] OutputSet completed() const;
  /// What each kernel gives of a completed set: for a drawn helicity, for the sum, and for the event's own.
  /// Those not needed are empty. They run in this order, since each writes the status. Beside the sum,
  /// `at_helicity` alone is taken from that.
  [[nodiscard]] std::array<OutputSet, 3> parts() const;
  /// Of one of those parts: what a polynomial's kernel gives, and what is left for another. Either may be
  /// empty.
  [[nodiscard]] std::array<OutputSet, 2> polynomial_and_rest() const;
  /// The same for a gradient's kernel. With `values_apart`, another gives the values again.
  [[nodiscard]] std::array<OutputSet, 2> gradient_and_rest(bool values_apart) const;
  /// The output that the errors are about, and that the kernel of `needs` always writes.
  [[nodiscard]] Output main() const;
  /// Of the kernel for that output. Events without channels need no shares for their weighted values.
  [[nodiscard]] Needs needs(bool events_have_channels = true) const;
  bool operator==(const OutputSet&) const = default;

 private:
  static constexpr std::uint64_t bit(Output output) {
    return std::uint64_t{1} << static_cast<unsigned>(output);
  }
  static OutputSet of_bits(std::uint64_t bits);
  /// The outputs that only a kernel for one helicity gives, and `at_helicity`.
  [[nodiscard]] std::uint64_t of_one_helicity() const;
  /// The outputs that any kernel gives.
  [[nodiscard]] std::uint64_t of_any() const { return bits_ & (bit(Output::status) | bit(Output::errors)); }

  std::uint64_t bits_ = 0;
};

/// The kernel of a gradient or of a polynomial meets no other need.
Needs of_first_kernel(Needs needs);

/// Throws UserError unless the set is complete, and the batch has the inputs that choose its helicities.
void check_outputs(OutputSet outputs, bool has_helicity, bool has_random_helicity);

/// Any array of results. Entry k of an event is at event * event_stride + k * entry_stride.
struct AnyRows {
  char* data = nullptr;
  std::size_t event_stride = 0;  ///< zero for rows that lie end to end
  std::size_t entry_stride = 1;
};

AnyRows rows_of(const Results& results, Output output);
/// Its rows then lie end to end.
void point_at(Results& results, Output output, void* data);
/// The same arrays, but only for these outputs.
Results only_these(Results results, OutputSet outputs);
/// Copies one event's entries, which lie end to end at `source`, to their places.
void scatter_row(const char* source, const AnyRows& rows, std::size_t event, Entry entry, std::size_t width);

/// Calls `visit(info, pointer)` with each input but the momenta.
void for_each_input(auto& arrays, const auto& visit) {
  const InputInfo* info = input_table().data();
#define FJ_VISIT(name, ...) visit(*info++, arrays.name);
  FJ_INPUTS(FJ_VISIT)
#undef FJ_VISIT
}

/// Calls `visit(info, member)` with each output.
void for_each_output(auto& arrays, const auto& visit) {
#define FJ_VISIT(name, ...) visit(info_of(Output::name), arrays.name);
  FJ_OUTPUTS(FJ_VISIT, FJ_VISIT)
#undef FJ_VISIT
}

}  // namespace feynjit
