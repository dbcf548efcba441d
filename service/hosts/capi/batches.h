// The batches of the C interface, as the engine takes them.
#pragma once

#include "service/hosts/capi/handles.h"

namespace feynjit::capi {

Results results_from(const fj_results& given);
Events events_from(const fj_events& given, std::size_t legs);
/// An event stride of zero lays events end to end, where other strides would make them overlap.
void check_strides(const fj_events& events, const Results& results, std::size_t legs);

/// The text of the query "outputs".
std::string describe_outputs();

/// The structs' sizes have been checked.
void evaluate(Session& session, std::int32_t subprocess, const fj_events& events, const fj_results& results);

}  // namespace feynjit::capi
