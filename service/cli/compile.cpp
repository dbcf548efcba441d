#include "service/cli/report.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"

namespace feynjit::cli {

void run_compile(const Request& request, Console& console) {
  const Stopwatch stopwatch;
  Process process = load_process(request, console);
  const std::vector<std::size_t> chosen = choose_some(request, process);
  if (chosen.size() > 1) process.compile_all();
  const KernelInfo kernel = process.compile(chosen.front());
  const Report report = {{"subprocesses", chosen.size()},
                         {"device", kernel.device},
                         {"runs_here", kernel.runs_here},
                         {"compile_seconds", stopwatch.seconds()}};
  console.print(render(report, request.json));
}

}  // namespace feynjit::cli
