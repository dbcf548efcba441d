// The batches of the C interface, as the engine takes them.
#pragma once

#include "service/hosts/capi/handles.h"

namespace feynjit::capi {

/// The text of the query "outputs".
std::string describe_outputs();

/// The structs' sizes have been checked.
void evaluate(Session& session, std::int32_t subprocess, const fj_events& events, const fj_results& results);

}  // namespace feynjit::capi
