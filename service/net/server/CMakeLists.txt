feynjit_add_library(feynjit_server
  SOURCES
    batch_routes.cpp
    call.cpp
    cards.cpp
    context.cpp
    description.cpp
    gate.cpp
    handle.cpp
    kernel.cpp
    log.cpp
    merger.cpp
    metrics.cpp
    process_routes.cpp
    registry.cpp
    routes.cpp
    server.cpp
    subprocess_routes.cpp
    tuner.cpp
    workshop.cpp
  LIBRARIES feynjit_draw feynjit_events feynjit_protocol)
file(GLOB page CONFIGURE_DEPENDS page/*)
feynjit_embed(feynjit_server FUNCTION server_files BASE . FILES openapi.json ${page})
