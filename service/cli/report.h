// A verb builds its report once, as JSON; the text form is made from that.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "service/engine/process.h"

namespace feynjit::cli {

using Report = nlohmann::ordered_json;

/// What does not apply is null.
void add_shape(Report& report, const LaunchShape& shape, bool with_gpu_knobs = true);
void add_summary(Report& report, const Summary& summary);

/// As JSON, or as a line for each key and a table for each list of objects.
std::string render(const Report& report, bool as_json);

}  // namespace feynjit::cli
