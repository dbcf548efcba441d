// The arrays of a batch by name, and how they lie in a binary body.
#pragma once

#include <bit>
#include <span>
#include <string_view>
#include <vector>

#include "service/engine/arrays.h"

namespace feynjit::protocol {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view binary_type = "application/octet-stream", json_type = "application/json";

/// Its rows, one for each event, lie end to end.
struct Array {
  std::string_view name;
  Entry entry = Entry::float64;
  std::size_t width = 1;
  bool has_rows = false;  ///< even if they happen to have one entry
  char* data = nullptr;

  [[nodiscard]] std::size_t row_bytes() const { return width * static_cast<std::size_t>(entry); }
  [[nodiscard]] char* row(std::size_t event) const { return data + event * row_bytes(); }
};

struct Batch {
  std::size_t count = 0;
  std::int32_t first_number = 1;
  std::vector<Array> inputs, outputs;
  std::vector<std::string> parameter_names = {};  ///< the columns of the input `parameters`

  [[nodiscard]] bool has_input(std::string_view name) const;
  [[nodiscard]] OutputSet output_set() const;
  /// From the event `first` on.
  [[nodiscard]] Events events(std::size_t first, std::size_t number) const;
  [[nodiscard]] Results results(std::size_t first) const;
};

/// Every array, with these pointers. The momenta come first, and the parameters, if any are named, last.
std::vector<Array> inputs_of(Events events, const Extents& extents);
std::vector<Array> outputs_of(const Results& results, const Extents& extents);

const OutputInfo& output_named(std::string_view name);

/// Throws UserError for a name that is unknown or repeated.
std::vector<Array> pick(const std::vector<Array>& all, std::span<const std::string_view> names);

/// The size of a body with these arrays.
std::size_t body_bytes(std::span<const Array> arrays, std::size_t count);
/// Points them into such a body.
void lay_out(std::span<Array> arrays, std::size_t count, char* body);

}  // namespace feynjit::protocol
