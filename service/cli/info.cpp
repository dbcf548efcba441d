#include <spdlog/spdlog.h>

#include "service/cli/model_report.h"
#include "service/cli/numbering_report.h"
#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"

namespace feynjit::cli {
namespace {

std::vector<int> pdg_codes(const Model& model, const std::vector<int>& particles) {
  std::vector<int> codes;
  codes.reserve(particles.size());
  for (const int particle : particles) codes.push_back(model.particles.at(particle).pdg);
  return codes;
}

Report full_entry(Process& process, std::size_t index) {
  const SubprocessInfo& info = process.subprocesses()[index];
  Report entry = {{"number", index + 1},
                  {"name", info.name},
                  {"incoming", pdg_codes(process.model(), info.incoming)},
                  {"outgoing", pdg_codes(process.model(), info.outgoing)},
                  {"tag", info.tag},
                  {"diagrams", info.diagrams}};
  const Equality equality = process.equality(index);
  entry["equal_to"] = equality.first + 1;
  entry["mirrored"] = equality.is_mirrored;
  for (const int leg : equality.legs) entry["permutation"].push_back(leg + 1);
  const Summary summary = process.summary(index);
  add_summary(entry, summary);
  if (process.options().split_orders) entry["squared_orders"] = summary.squared_orders;
  return entry;
}

/// Leaves what fits the width of a terminal.
void abridge(Report& entry) {
  for (const char* key : {"incoming", "outgoing", "tag", "equal_to", "mirrored", "permutation", "denominator",
                          "fusion", "unrolled", "currents", "operations"}) {
    entry.erase(key);
  }
  Report knobs;
  add_shape(knobs, {});
  for (const auto& knob : knobs.items()) entry.erase(knob.key());
  entry["groups"] = entry["groups"].size();
}

Report short_entry(const Process& process, std::size_t index) {
  const SubprocessInfo& info = process.subprocesses()[index];
  return {{"number", index + 1}, {"name", info.name}, {"diagrams", info.diagrams}};
}

Report subprocess_report(const Request& request, Console& console) {
  Process process = load_process(request, console);
  const std::vector<std::size_t> chosen = choose_some(request, process);
  // The plans take far longer than the search, and whoever reads a long list looks for a name or a number.
  constexpr std::size_t most_planned = 100;
  const bool plans =
      chosen.size() <= most_planned || request.plan || request.json || request.options.split_orders;
  if (!plans) spdlog::info("--plan or --subprocess adds the helicities, colour flows and groups");
  if (plans && chosen.size() > 1) process.plan_all();
  Report entries = Report::array();
  std::uint64_t diagrams = 0;
  for (const std::size_t index : chosen) {
    entries.push_back(plans ? full_entry(process, index) : short_entry(process, index));
    if (plans && !request.json) abridge(entries.back());
    diagrams += process.subprocesses()[index].diagrams;
  }
  return {{"model", process.model().name}, {"diagrams", diagrams}, {"subprocesses", entries}};
}

void report_on_numbering(const Request& request, Console& console) {
  Process process = load_process(request, console);
  const std::size_t index = choose_one(request, process);
  const Numbering& numbering = process.numbering(index);
  if (request.write_numbering) write_numbering(*request.write_numbering, numbering);
  if (!request.list_numbering) return;
  Report report = {{"name", process.subprocesses()[index].name}};
  add_numbering(report, numbering);
  console.print(render(report, request.json));
}

void print_colour_matrix(const Request& request, Console& console) {
  Process process = load_process(request, console);
  const std::size_t index = choose_one(request, process), flows = process.numbering(index).flows.size();
  const std::vector<double> matrix = process.colour_matrix(index);
  Report report = {{"name", process.subprocesses()[index].name}, {"colour_matrix", Report::array()}};
  for (std::size_t first = 0; first < matrix.size(); first += flows) {
    const std::span row = std::span(matrix).subspan(first, flows);
    if (request.json)
      report["colour_matrix"].push_back(std::vector(row.begin(), row.end()));
    else
      console.print(fmt::format("{}\n", fmt::join(row, " ")));
  }
  if (request.json) console.print(render(report, true));
}

}  // namespace

void run_info(const Request& request, Console& console) {
  const bool wants_model = request.particles || request.parameters || request.write_param_card;
  const bool wants_numbering = request.list_numbering || request.write_numbering;
  if (wants_model && wants_numbering) {
    throw UserError({},
                    "--list-numbering and --write-numbering do not go with --particles, --parameters or "
                    "--write-param-card; run `info` twice");
  }
  if (request.colour_matrix) {
    if (wants_model || wants_numbering)
      throw UserError({}, "--colour-matrix goes with no other list; run `info` twice");
    print_colour_matrix(request, console);
  } else if (wants_model) {
    report_on_model(request, console);
  } else if (wants_numbering) {
    report_on_numbering(request, console);
  } else {
    console.print(render(subprocess_report(request, console), request.json));
  }
}

}  // namespace feynjit::cli
