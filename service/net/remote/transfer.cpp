#include "service/net/remote/transfer.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "ir/support/error.h"

namespace feynjit::remote {
namespace {

using protocol::Array;
using protocol::body_bytes;
using Arrays = std::vector<Array>;

/// A larger one would be no faster, and would take more of the server's memory.
constexpr std::size_t largest_piece = 8 << 20;

Arrays those_given(Arrays arrays) {
  std::erase_if(arrays, [](const Array& array) { return array.data == nullptr; });
  return arrays;
}

std::string names_of(std::span<const Array> arrays) {
  std::string names;
  for (const Array& array : arrays) names += fmt::format("{}{}", names.empty() ? "" : ",", array.name);
  return names;
}

http::Bytes pack(const Events& events, const Arrays& inputs, std::size_t first, std::size_t count) {
  http::Bytes body;
  body.resize(body_bytes(inputs, count));
  Arrays packed = inputs;
  protocol::lay_out(packed, count, body.data());
  const std::size_t width = inputs[0].width, stride = events.event_stride != 0 ? events.event_stride : width;
  auto* momenta = reinterpret_cast<double*>(packed[0].data);
  for (std::size_t event = first; event < first + count; ++event) {
    for (std::size_t k = 0; k < width; ++k)
      *momenta++ = events.momenta[event * stride + k * events.component_stride];
  }
  for (std::size_t k = 1; k < inputs.size(); ++k) {
    std::fill(packed[k].row(count), packed[k].data + body_bytes({&packed[k], 1}, count), 0);
    std::memcpy(packed[k].data, inputs[k].row(first), count * inputs[k].row_bytes());
  }
  return body;
}

void unpack(const http::Bytes& body, const Results& results, const Arrays& outputs, std::size_t first,
            std::size_t count) {
  if (const std::size_t bytes = body_bytes(outputs, count); body.size() != bytes)
    throw SystemError("the server's answer has {} bytes, and not {}", body.size(), bytes);
  Arrays packed = outputs;
  protocol::lay_out(packed, count, body.data());
  for (const Array& array : packed) {
    const AnyRows rows = rows_of(results, protocol::output_named(array.name).id);
    for (std::size_t event = 0; event < count; ++event)
      scatter_row(array.row(event), rows, first + event, array.entry, array.width);
  }
}

/// Process::evaluate explains bad momenta, as it does for any back end.
void refuse_bad_wishes(const std::vector<EventStatus>& status, std::int32_t first_number) {
  const auto bad = std::ranges::find_if(status, [](EventStatus each) {
    return each >= EventStatus::bad_channel && each <= EventStatus::bad_helicity;
  });
  if (bad == status.end()) return;
  const char* fault = "there is no such helicity combination";
  if (*bad == EventStatus::bad_channel) fault = "its diagram is not a channel";
  if (*bad == EventStatus::bad_random_number) fault = "a random number lies outside [0, 1]";
  throw UserError({}, "event {}: {}", bad - status.begin() + first_number, fault);
}

}  // namespace

void transfer(const Events& events, const Results& results, const Extents& extents,
              std::size_t most_body_bytes, const std::function<http::Response(http::Request)>& send) {
  std::vector<EventStatus> status(results.status == nullptr ? events.count : 0);
  Results with_status = results;
  if (results.status == nullptr) with_status.status = status.data();
  const Arrays inputs = those_given(protocol::inputs_of(events, extents));
  const Arrays outputs = those_given(protocol::outputs_of(with_status, extents));
  const std::size_t row_bytes = std::max(body_bytes(inputs, 1), body_bytes(outputs, 1));
  const std::size_t piece = std::max<std::size_t>(1, std::min(most_body_bytes, largest_piece) / row_bytes);
  for (std::size_t first = 0; first < events.count; first += piece) {
    const std::size_t count = std::min(piece, events.count - first);
    http::Request request{.method = "POST",
                          .target = fmt::format("/evaluate?events={}&first_number={}&inputs={}&outputs={}",
                                                count, events.first_number,
                                                names_of(std::span(inputs).subspan(1)), names_of(outputs))};
    if (!events.parameter_names.empty())
      request.target += fmt::format("&parameters={}", fmt::join(events.parameter_names, ","));
    request.fields["Content-Type"] = protocol::binary_type;
    request.body = pack(events, inputs, first, count);
    unpack(send(std::move(request)).body, with_status, outputs, first, count);
  }
  refuse_bad_wishes(status, events.first_number);
}

}  // namespace feynjit::remote
