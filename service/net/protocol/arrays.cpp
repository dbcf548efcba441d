#include "service/net/protocol/arrays.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/support/error.h"

namespace feynjit::protocol {
namespace {

/// Each visitor gets a name and a pointer, and the width if the array has rows.
void for_each_input(Events& events, const Extents& extents, const auto& visit) {
  visit("momenta", events.momenta, 4 * extents.legs);
  visit("alpha_s", events.alpha_s);
  visit("channel", events.channel);
  visit("colour_channel", events.colour_channel);
  visit("helicity", events.helicity);
  visit("random_helicity", events.random_helicity);
  visit("random_colour", events.random_colour);
  visit("random_diagram", events.random_diagram);
}

void for_each_output(Results& results, const Extents& extents, const auto& visit) {
  visit("values", results.values);
  visit("status", results.status);
  visit("orders", results.orders, extents.orders);
  visit("errors", results.errors);
  visit("weighted", results.weighted);
  visit("at_helicity", results.at_helicity);
  visit("helicity", results.helicity);
  visit("colour", results.colour);
  visit("diagram", results.diagram);
  visit("shares", results.shares.data, extents.diagrams);
  visit("helicity_values", results.helicity_values.data, extents.helicities);
  visit("amplitudes", results.amplitudes.data, 2 * extents.helicities * extents.flows);
}

auto collector(std::vector<Array>& arrays) {
  return [&arrays]<class T>(std::string_view name, T* data, auto... width) {
    arrays.push_back({name, static_cast<Entry>(sizeof(T)), (width * ... * std::size_t{1}),
                      sizeof...(width) > 0,
                      reinterpret_cast<char*>(const_cast<std::remove_const_t<T>*>(data))});
  };
}

auto binder(const std::vector<Array>& arrays, std::size_t first) {
  return [&arrays, first]<class T>(std::string_view name, T*& data, auto...) {
    const auto found = std::ranges::find(arrays, name, &Array::name);
    if (found != arrays.end()) data = reinterpret_cast<T*>(found->row(first));
  };
}

std::size_t padded_bytes(const Array& array, std::size_t count) {
  return (count * array.row_bytes() + 7) / 8 * 8;
}

}  // namespace

Events Batch::events(std::size_t first, std::size_t number) const {
  Events made{.count = number, .first_number = first_number};
  for_each_input(made, {}, binder(inputs, first));
  return made;
}

Results Batch::results(std::size_t first) const {
  Results made;
  for_each_output(made, {}, binder(outputs, first));
  return made;
}

std::vector<Array> inputs_of(Events events, const Extents& extents) {
  std::vector<Array> arrays;
  for_each_input(events, extents, collector(arrays));
  return arrays;
}

std::vector<Array> outputs_of(Results results, const Extents& extents) {
  std::vector<Array> arrays;
  for_each_output(results, extents, collector(arrays));
  return arrays;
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

ResultRows rows_of(const Results& results, const Array& output) {
  ResultRows found;
  for (const ResultRows& rows : {results.shares, results.helicity_values, results.amplitudes}) {
    if (reinterpret_cast<char*>(rows.data) == output.data) found = rows;
  }
  if (found.event_stride == 0) found.event_stride = output.width;
  return found;
}

}  // namespace feynjit::protocol
