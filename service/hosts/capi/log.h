// Leads the engine's logs to the caller's sink, and nowhere else.
#pragma once

namespace feynjit::capi {

/// Must come before any work of the engine. Throws UserError inside the sink, where a call could deadlock.
void prepare_log();

}  // namespace feynjit::capi
