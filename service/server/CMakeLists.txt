feynjit_add_library(feynjit_server
  SOURCES
    batch_routes.cpp
    cards.cpp
    gate.cpp
    handle.cpp
    kernel.cpp
    log.cpp
    merger.cpp
    metrics.cpp
    registry.cpp
    routes.cpp
    server.cpp
    tuner.cpp
    workshop.cpp
  LIBRARIES feynjit_draw feynjit_events feynjit_protocol)
file(GLOB page CONFIGURE_DEPENDS page/*)
feynjit_embed(feynjit_server FUNCTION server_files BASE . FILES openapi.json ${page})
