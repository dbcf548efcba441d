// One function for each verb. Each throws on failure.
#pragma once

#include "service/cli/console.h"
#include "service/cli/request.h"
#include "service/tools/ranks/ranks.h"

namespace feynjit::cli {

void run_eval(const Request& request, Console& console, const ranks::Ranks& ranks = {});
void run_eval_lhe(const Request& request, Console& console, const ranks::Ranks& ranks);
void run_reweight(const Request& request, Console& console, const ranks::Ranks& ranks = {});
void run_generate(const Request& request);
void run_info(const Request& request, Console& console);
void run_check(const Request& request, Console& console);
void run_widths(const Request& request, Console& console);
void run_numbering(const Request& request, Console& console);
void run_madevent(const Request& request, Console& console);
void run_draw(const Request& request, Console& console);
void run_serve(const Request& request);
void run_umami(const Request& request, Console& console);
void run_emit(const Request& request, Console& console);
void run_bench(const Request& request, Console& console, const ranks::Ranks& ranks = {});
void run_tune(const Request& request, Console& console);
void run_cache(const Request& request, Console& console);
void run_compile(const Request& request, Console& console);

/// Whether an `eval` is for run_eval_lhe.
bool has_lhe_events(const Request& request);

}  // namespace feynjit::cli
