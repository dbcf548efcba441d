#include "ir/support/pending_file.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/verbs.h"
#include "service/draw/page.h"

namespace feynjit::cli {

void run_draw(const Request& request, Console& console) {
  Process process = load_process(request, console);
  draw::PageOptions options = request.page;
  options.channels = request.numbering.has_value();
  const std::string page = draw::diagram_page(process, choose_some(request, process), options);
  if (!request.output.empty() && request.output != "-") {
    replace_file(request.output, page);
  } else {
    console.print(page);
  }
}

}  // namespace feynjit::cli
