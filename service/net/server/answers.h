// What the routes below /v1/processes do. openapi.json describes each.
#pragma once

#include "service/net/server/call.h"

namespace feynjit::server {

// process_routes.cpp
http::Response load(Call& call);
http::Response list_processes(Call& call);
http::Response get_process(Call& call);
http::Response unload(Call& call);
http::Response get_parameters(Call& call);
http::Response set_parameters(Call& call);

// subprocess_routes.cpp
http::Response get_subprocess(Call& call);
http::Response compile(Call& call);
http::Response draw_diagrams(Call& call);
http::Response emit(Call& call);
http::Response get_numbering(Call& call);
http::Response set_numbering(Call& call);
http::Response get_colour_matrix(Call& call);
http::Response get_schedule(Call& call);
http::Response set_schedule(Call& call);
http::Response get_tuning(Call& call);
http::Response start_tuning(Call& call);
http::Response stop_tuning(Call& call);

// batch_routes.cpp
http::Response evaluate(Call& call);
http::Response random_events(Call& call);

}  // namespace feynjit::server
