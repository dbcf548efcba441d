#pragma once

#include "service/cli/console.h"
#include "service/cli/request.h"

namespace feynjit::cli {

/// `info` with --particles, --parameters or --write-param-card. These need the model, and no diagrams.
void report_on_model(const Request& request, Console& console);

}  // namespace feynjit::cli
