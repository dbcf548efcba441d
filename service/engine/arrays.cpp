#include "service/engine/arrays.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace feynjit {
namespace {

namespace needs_of {
constexpr Needs nothing{}, errors{.errors = true}, helicities{.helicities = true};
constexpr Needs diagrams{.helicities = true, .diagrams = true};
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

std::size_t OutputInfo::width(const Extents& sizes) const {
  const std::array<std::size_t, 5> lengths = {sizes.orders, sizes.diagrams, sizes.helicities, sizes.flows, 2};
  std::size_t entries = 1;
  for (const Extent extent : extents) entries *= lengths[static_cast<std::size_t>(extent)];
  return entries;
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

Needs OutputSet::needs(bool events_have_channels) const {
  Needs all;
  for (const OutputInfo& info : output_table()) {
    if (!has(info.id)) continue;
    all = all | (info.id == Output::weighted && !events_have_channels ? needs_of::helicities : info.needs);
  }
  return all;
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
