#include "service/cli/setup.h"
#include "service/cli/verbs.h"
#include "service/net/server/server.h"

namespace feynjit::cli {

void run_serve(const Request& request) {
  check_model_path(request);
  if ((gives_parameters(request) || request.model) && request.serve.cards.empty())
    throw UserError({},
                    "--model, --param-card, --apply-launch and --set need a CARD; clients bring their own");
  const auto set_parameters = [&request](const ProcessCard& card, Parameters& parameters) {
    if (request.param_card) parameters.read_card(*request.param_card);
    apply_settings(request, card, parameters);
  };
  server::serve({request.serve, request.model_path, request.options,
                 [&request](const std::string& word) { return load_card(request, word); }, set_parameters,
                 [](const std::string& url) { write_to_standard_output(url + '\n'); }});
}

}  // namespace feynjit::cli
