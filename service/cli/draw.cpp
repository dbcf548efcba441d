#include "service/cli/outputs.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/tools/draw/page.h"

namespace feynjit::cli {

void run_draw(const Request& request, Console& console) {
  Process process = load_process(request, console);
  draw::PageOptions options = request.page;
  options.channels = request.numbering.has_value();
  write_output(request.output, draw::diagram_page(process, choose_some(request, process), options), console);
}

}  // namespace feynjit::cli
