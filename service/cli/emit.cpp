#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"

namespace feynjit::cli {

void run_emit(const Request& request, Console& console) {
  Process process = load_process(request, console);
  console.print(
      process.emit(choose_one(request, process), request.stage, outputs_for(request.columns).needs()));
}

}  // namespace feynjit::cli
