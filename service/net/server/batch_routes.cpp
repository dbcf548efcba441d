// The routes that carry events.
#include <algorithm>

#include "kernels/runtime/inspection.h"
#include "service/engine/frontend/phase_space.h"
#include "service/engine/frontend/words.h"
#include "service/engine/input_faults.h"
#include "service/net/protocol/batch_forms.h"
#include "service/net/protocol/target.h"
#include "service/net/server/answers.h"
#include "service/net/server/log.h"

namespace feynjit::server {
namespace {

using namespace protocol;
using Names = std::vector<std::string_view>;

std::size_t legs_of(const Call& call) {
  const SubprocessInfo& info = call.loaded.handle->card->process.subprocesses()[call.subprocess];
  return info.incoming.size() + info.outgoing.size();
}

/// Those asked for, and those that they can't do without.
OutputSet outputs_for(const Batch& batch, const Options& options) {
  OutputSet outputs = batch.output_set().completed();
  outputs.add(Output::status);
  if (outputs.has(Output::orders) && !options.split_orders)
    throw UserError({}, "the output `orders` needs a process that was loaded with the option `orders`");
  check_outputs(outputs, batch.has_input("helicity"), batch.has_input("random_helicity"));
  return outputs;
}

/// Each part goes to its own kernel.
void evaluate_parts(Call& call, const Batch& batch, OutputSet outputs, const Use& main) {
  for (const OutputSet part : outputs.parts()) {
    if (part.is_empty()) continue;
    Batch own = batch;
    std::erase_if(own.outputs, [&](const Array& array) { return !part.has(output_named(array.name).id); });
    const Use use =
        part.has(outputs.main()) ? main : kernel_for(call, part.needs(batch.has_input("channel")));
    use.kernel->evaluate(own, use.caller);
  }
}

/// A process that never runs, with these masses and the handle's idea of good momenta.
Process with_masses(const Handle& handle, const Parameters& parameters) {
  Options options = handle.card->process.options();
  options.allow_off_shell = handle.options.allow_off_shell;
  options.allow_large_alpha_s = handle.options.allow_large_alpha_s;
  Process process(handle.card->process, options);
  process.set_parameters(parameters);
  return process;
}

/// Names the first event with bad momenta, bad parameters or too large an alpha_s, and the cause.
std::optional<std::string> first_mistake(const Call& call, const Batch& batch, const Parameters& parameters) {
  const Events events = batch.events(0, batch.count);
  const EventStatus* status = batch.results(0).status;
  std::optional<Process> process;
  for (std::size_t event = 0; event < batch.count; ++event) {
    const bool may_have_cause =
        events.parameters != nullptr ||
        (events.alpha_s != nullptr && events.alpha_s[event] > runtime::largest_alpha_s);
    const bool is_suspect = status[event] == EventStatus::bad_momenta ||
                            (status[event] == EventStatus::bad_input && may_have_cause);
    if (!is_suspect) continue;
    if (!process) process = with_masses(*call.loaded.handle, parameters);
    if (const auto cause = mistaken_input(*process, call.subprocess, events, event))
      return fmt::format("event {}: {}", event + batch.first_number, *cause);
  }
  return std::nullopt;
}

/// Gives the batch's outputs their widths and values. Returns their memory, which is a binary body.
http::Bytes run(Call& call, Batch& batch, bool is_json, Warnings& warnings) {
  const OutputSet all = outputs_for(batch, call.loaded.handle->options);
  const Use use = kernel_for(call, all.needs(batch.has_input("channel")));
  const std::size_t asked = batch.outputs.size();
  Names outputs;
  for (const Array& array : batch.outputs) outputs.push_back(array.name);
  const bool asks_status = std::ranges::count(outputs, "status") > 0;
  for (const OutputInfo& info : output_table()) {
    if (all.has(info.id) && std::ranges::count(outputs, info.name) == 0) outputs.push_back(info.name);
  }
  batch.outputs = pick(outputs_of({}, use.kernel->extents(use.caller)), outputs);
  const std::span answer(batch.outputs.data(), asked);
  reserve_answer(call, is_json ? json_bytes(answer, batch.count) : body_bytes(answer, batch.count));

  http::Bytes body;
  body.resize(body_bytes(batch.outputs, batch.count));
  std::fill_n(body.data(), body.size(), 0);
  lay_out(batch.outputs, batch.count, body.data());
  evaluate_parts(call, batch, all, use);
  if (const auto mistake = first_mistake(call, batch, *use.parameters)) {
    // As in the library. The turn is over, so the requests that shared it are not touched.
    if (!asks_status) throw UserError({}, "{}", *mistake);
    warnings.lines.insert(warnings.lines.begin(), *mistake);
  }
  body.resize(body_bytes(answer, batch.count));
  batch.outputs.resize(asked);
  return body;
}

http::Response evaluate_binary(Call& call, Warnings& warnings) {
  Batch batch = read_binary_batch(call.exchange.request, legs_of(call));
  http::Response response(200, binary_type, run(call, batch, false, warnings));
  std::string& widths = response.fields["Feynjit-Widths"];
  for (const Array& array : batch.outputs)
    widths += (widths.empty() ? "" : ",") + std::to_string(array.width);
  return response;
}

http::Response evaluate_json(Call& call, Warnings& warnings) {
  if (!call.exchange.request.query().empty()) throw UserError({}, "only a binary batch has a query");
  http::Bytes inputs;
  Batch batch = read_json_batch(json_body(call), legs_of(call), inputs);
  const http::Bytes outputs = run(call, batch, true, warnings);
  return {200, json_type, http::Bytes(json_text(batch.outputs, batch.count))};
}

}  // namespace

http::Response evaluate(Call& call) {
  Warnings warnings;
  http::Response response = call.exchange.request.content_type() == binary_type
                                ? evaluate_binary(call, warnings)
                                : evaluate_json(call, warnings);
  if (!warnings.lines.empty()) response.fields["Feynjit-Warning"] = escaped(warnings.lines.front());
  return response;
}

http::Response random_events(Call& call) {
  const http::Fields query = call.exchange.request.query();
  const std::size_t count = count_in(query, "events", 1, 0, most_events);
  std::vector<Array> arrays = pick(inputs_of({}, {.legs = legs_of(call)}), Names{"momenta", "alpha_s"});
  reserve_answer(call, json_bytes(arrays, count));
  std::vector<double> numbers(body_bytes(arrays, count) / sizeof(double));
  lay_out(arrays, count, reinterpret_cast<char*>(numbers.data()));

  Handle& handle = *call.loaded.handle;
  Process process = with_masses(handle, *handle.parameters(call.asker));
  const double energy = query.contains("energy") ? parse_positive("energy", query.at("energy"))
                                                 : usual_energy(process, call.subprocess);
  process.random_events(call.subprocess,
                        {count, count_in(query, "first", 0), count_in(query, "seed", 1), energy},
                        Memory::host, numbers.data(), reinterpret_cast<double*>(arrays[1].data));
  return {200, json_type, http::Bytes(json_text(arrays, count))};
}

}  // namespace feynjit::server
