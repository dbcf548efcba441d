#include "service/cli/setup.h"
#include "service/cli/verbs.h"
#include "service/net/server/server.h"

namespace feynjit::cli {

void run_serve(const Request& request) {
  check_model_path(request);
  if (request.param_card && request.serve.cards.empty())
    throw UserError({}, "--param-card needs a CARD; clients bring their own parameters");
  server::serve({request.serve, request.model_path, request.options, request.param_card,
                 [](const std::string& url) { write_to_standard_output(url + '\n'); }});
}

}  // namespace feynjit::cli
