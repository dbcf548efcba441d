feynjit_add_template(feynjit_umami EXPORTS "umami_*" SOURCES batch.cpp umami.cpp)

# madspace loads it in a run of `feynjit generate`.
add_library(feynjit_relay MODULE relay.cpp)
target_include_directories(feynjit_relay PRIVATE ${PROJECT_SOURCE_DIR})
install(TARGETS feynjit_relay LIBRARY DESTINATION lib)
add_dependencies(feynjit_capi feynjit_relay)
