#include "service/net/protocol/arrays.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/support/error.h"

namespace feynjit::protocol {
namespace {

char* bytes_of(const void* data) { return static_cast<char*>(const_cast<void*>(data)); }

std::size_t padded_bytes(const Array& array, std::size_t count) {
  return (count * array.row_bytes() + 7) / 8 * 8;
}

}  // namespace

bool Batch::has_input(std::string_view name) const {
  return std::ranges::count(inputs, name, &Array::name) > 0;
}

OutputSet Batch::output_set() const {
  OutputSet set;
  for (const Array& array : outputs) set.add(output_named(array.name).id);
  return set;
}

Events Batch::events(std::size_t first, std::size_t number) const {
  Events made{.count = number, .first_number = first_number};
  const auto bind = [&]<class T>(std::string_view name, T*& data) {
    const auto found = std::ranges::find(inputs, name, &Array::name);
    if (found != inputs.end()) data = reinterpret_cast<T*>(found->row(first));
  };
  bind("momenta", made.momenta);
  bind("parameters", made.parameters);
  made.parameter_names = parameter_names;
  for_each_input(made, [&](const InputInfo& info, auto& data) { bind(info.name, data); });
  return made;
}

Results Batch::results(std::size_t first) const {
  Results made;
  for (const Array& array : outputs) point_at(made, output_named(array.name).id, array.row(first));
  return made;
}

std::vector<Array> inputs_of(Events events, const Extents& extents) {
  std::vector<Array> arrays = {{"momenta", Entry::float64, 4 * extents.legs, true, bytes_of(events.momenta)}};
  for_each_input(events, [&](const InputInfo& info, const void* data) {
    arrays.push_back({info.name, info.entry, 1, false, bytes_of(data)});
  });
  if (const std::size_t width = events.parameter_names.size(); width > 0)
    arrays.push_back({"parameters", Entry::float64, width, true, bytes_of(events.parameters)});
  return arrays;
}

std::vector<Array> outputs_of(const Results& results, const Extents& extents) {
  std::vector<Array> arrays;
  for (const OutputInfo& info : output_table())
    arrays.push_back(
        {info.name, info.entry, info.width(extents), !info.extents.empty(), rows_of(results, info.id).data});
  return arrays;
}

const OutputInfo& output_named(std::string_view name) {
  const auto found = std::ranges::find(output_table(), name, &OutputInfo::name);
  FJ_CHECK(found != output_table().end());
  return *found;
}

std::vector<Array> pick(const std::vector<Array>& all, std::span<const std::string_view> names) {
  std::vector<Array> picked;
  for (const std::string_view name : names) {
    if (std::ranges::count(picked, name, &Array::name) > 0) throw UserError({}, "'{}' is named twice", name);
    if (const auto found = std::ranges::find(all, name, &Array::name); found != all.end()) {
      picked.push_back(*found);
      continue;
    }
    std::vector<std::string_view> known;
    for (const Array& array : all) known.push_back(array.name);
    throw UserError({}, "'{}' is not one of {}", name, fmt::join(known, ", "));
  }
  return picked;
}

std::size_t body_bytes(std::span<const Array> arrays, std::size_t count) {
  std::size_t bytes = 0;
  for (const Array& array : arrays) bytes += padded_bytes(array, count);
  return bytes;
}

void lay_out(std::span<Array> arrays, std::size_t count, char* body) {
  for (Array& array : arrays) {
    array.data = body;
    body += padded_bytes(array, count);
  }
}

}  // namespace feynjit::protocol
