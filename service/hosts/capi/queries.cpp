// Facts by key.
#include <spdlog/spdlog.h>

#include "ir/model/input_products.h"
#include "ir/model/param_card.h"
#include "ir/model/ufo_folder.h"
#include "service/engine/frontend/words.h"
#include "service/engine/widths/widths.h"
#include "service/hosts/capi/batches.h"
#include "service/hosts/capi/generator_facts.h"
#include "service/tools/draw/svg.h"

namespace feynjit::capi {
namespace {

using Integers = std::vector<std::int64_t>;

template <class Number>
Integers one(Number number) {
  return {static_cast<std::int64_t>(number)};
}

Integers codes(const Model& model, const std::vector<int>& particles) {
  Integers list;
  for (const int particle : particles) list.push_back(model.particles[particle].pdg);
  return list;
}

Integers integers_for(Session& session, std::int32_t subprocess, std::string_view key) {
  Process& process = session.process();
  if (key == "subprocesses") return one(process.subprocesses().size());
  if (key == "unstable") return codes(process.model(), particles_with_widths(process.model()));
  const Extents of_card{.wrt = process.options().wrt.size()};
  if (key == "axes") return one(of_card.length(Extent::axes));
  if (key == "components") return one(of_card.length(Extent::components));
  if (key == "wrt") return one(of_card.length(Extent::wrt));
  if (key == "terms") return one(of_card.length(Extent::terms));
  const std::size_t index = session.checked(subprocess);
  const SubprocessInfo& info = process.subprocesses()[index];
  if (key == "incoming") return codes(process.model(), info.incoming);
  if (key == "outgoing") return codes(process.model(), info.outgoing);
  if (key == "legs") return one(session.legs(index));
  if (key == "density-states") return one(process.extents(index, {Output::density}).states);
  if (key == "diagrams") return one(info.diagrams);
  if (key == "lines") return diagram_lines(process, index);
  if (key == "tag") return one(info.tag);
  if (key == "equal-to") return one(process.equality(index).first);
  if (key == "permutation") {
    const std::vector<int> legs = process.equality(index).legs;
    return {legs.begin(), legs.end()};
  }
  if (key == "helicities") return one(process.summary(index).helicities);
  if (key == "colour-flows") return one(process.summary(index).colour_flows);
  if (key == "orders") return one(process.summary(index).squared_orders.size());
  if (key == "denominator") return one(process.summary(index).denominator);
  if (key != "groups") throw UserError({}, "no integers have the key '{}'", key);
  const std::vector<std::uint64_t> groups = process.summary(index).groups;
  return {groups.begin(), groups.end()};
}

std::vector<double> reals_for(Session& session, std::int32_t subprocess, std::string_view key) {
  if (key == "alpha-s") return {session.process().parameters().alpha_s()};
  if (key == "colour-matrix") return session.process().colour_matrix(session.checked(subprocess));
  if (key != "masses" && key != "widths") throw UserError({}, "no reals have the key '{}'", key);
  Parameters parameters = session.process().parameters();
  if (key == "widths") session.process().widths().fill_all(parameters);
  std::vector<double> list;
  for (const int particle : session.particles(session.checked(subprocess)))
    list.push_back(std::abs(key == "masses" ? parameters.mass(particle) : parameters.width(particle)));
  return list;
}

std::string pictures(Process& process, std::size_t subprocess) {
  constexpr std::size_t most = 1000;
  const std::vector<ListedDiagram> diagrams = process.diagrams(subprocess);
  if (diagrams.size() > most)
    spdlog::warn("only {} of {} diagrams are drawn; `feynjit draw` can show the rest", most, diagrams.size());
  std::string text;
  for (std::size_t k = 0; k < std::min(most, diagrams.size()); ++k)
    text +=
        draw::diagram_svg(diagrams[k].diagram, k + 1, process.subprocesses()[subprocess], process.model()) +
        '\f';
  return text;
}

std::string parameter_names(const Model& model, bool only_inputs) {
  std::string lines;
  for (const Parameter& parameter : model.parameters.entries) {
    if (!only_inputs || parameter.role == Parameter::Role::input) lines += parameter.name + '\n';
  }
  return lines;
}

std::string as_lines(const std::vector<std::string>& items) {
  std::string lines;
  for (const std::string& item : items) lines += item + '\n';
  return lines;
}

std::string text_for(Session& session, std::int32_t subprocess, std::string_view key) {
  Process& process = session.process();
  if (auto text = generator_text(session, key)) return std::move(*text);
  if (key == "outputs") return describe_outputs();
  if (key == "model") return process.model().name;
  if (key == "model-folder") return ufo_folder(process.model()).string();
  if (key == "param-card") return write_param_card(process.parameters());
  if (key == "parameters" || key == "inputs") return parameter_names(process.model(), key == "inputs");
  if (key == "wrt") return as_lines(process.options().wrt);
  if (key == "terms") return as_lines(names_of_terms(process.options().wrt));
  const std::size_t index = session.checked(subprocess);
  if (key == "name") return process.subprocesses()[index].name;
  if (key == "svg") return pictures(process, index);
  if (key == "device") return process.compile(index).device;
  for (const auto& [word, stage] : stage_words().known) {
    if (key == word) return process.emit(index, stage);
  }
  if (key != "orders") throw UserError({}, "no text has the key '{}'", key);
  return as_lines(process.summary(index).squared_orders);
}

template <class Number, class Find>
fj_status query_numbers(fj_process* handle, std::int32_t subprocess, const char* key, const Number** values,
                        std::size_t* count, const Find& find) {
  return with_session(handle, [&](Session& session) {
    thread_local std::vector<Number> answer;
    answer = find(session, subprocess, required(key, "the key"));
    *required(values, "the place for the values") = answer.data();
    *required(count, "the place for the count") = answer.size();
  });
}

}  // namespace
}  // namespace feynjit::capi

using namespace feynjit::capi;

fj_status fj_query_integers(fj_process* process, int32_t subprocess, const char* key, const int64_t** values,
                            size_t* count) {
  return query_numbers(process, subprocess, key, values, count, integers_for);
}

fj_status fj_query_reals(fj_process* process, int32_t subprocess, const char* key, const double** values,
                         size_t* count) {
  return query_numbers(process, subprocess, key, values, count, reals_for);
}

fj_status fj_query_text(fj_process* process, int32_t subprocess, const char* key, const char** text) {
  return with_session(process, [&](Session& session) {
    thread_local std::string answer;
    answer = text_for(session, subprocess, required(key, "the key"));
    *required(text, "the place for the text") = answer.c_str();
  });
}
