#include "ir/support/text.h"
#include "service/engine/widths/widths.h"
#include "service/hosts/capi/handles.h"

using namespace feynjit;
using namespace feynjit::capi;

namespace {

template <class Change>
fj_status change_parameters(fj_process* handle, const Change& change) {
  return with_session(handle, [&](Session& session) {
    Parameters parameters = session.process().parameters();
    change(parameters);
    session.process().set_parameters(std::move(parameters));
  });
}

}  // namespace

fj_status fj_read_param_card(fj_process* process, const char* path) {
  return change_parameters(process,
                           [&](Parameters& parameters) { parameters.read_card(required(path, "the path")); });
}

fj_status fj_parse_param_card(fj_process* process, const char* text, const char* name) {
  return change_parameters(process, [&](Parameters& parameters) {
    parameters.parse_card(required(text, "the text"), name != nullptr ? name : "param card");
  });
}

fj_status fj_set_parameters(fj_process* process, size_t count, const char* const* names,
                            const double* values) {
  return change_parameters(process, [&](Parameters& parameters) {
    if (count > 0) parameters.set(names_of(names, count), {required(values, "the list of values"), count});
  });
}

fj_status fj_get_parameter(fj_process* process, const char* name, double* real, double* imaginary) {
  return with_session(process, [&](Session& session) {
    const Model& model = session.process().model();
    const auto index = model.parameters.find_in_any_case(required(name, "the name"));
    if (!index) {
      std::vector<std::string> names;
      for (const Parameter& parameter : model.parameters.entries) names.push_back(parameter.name);
      throw UserError({}, "the model {} has no parameter '{}'{}", model.name, name, suggestion(name, names));
    }
    const Parameters& parameters = session.process().parameters();
    std::complex<double> value = parameters.list()[*index].value;
    // The process computes only the widths that it needs.
    if (parameters.is_automatic(*index) && std::isnan(value.real()))
      value = session.process().widths().automatic_value(parameters, *index);
    *required(real, "the place for the value") = value.real();
    if (imaginary != nullptr) *imaginary = value.imag();
  });
}
