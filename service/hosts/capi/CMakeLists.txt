# Built as libfeynjit.so, and known to other projects as feynjit::feynjit.
add_library(feynjit_capi SHARED
  batches.cpp
  flavours.cpp
  generator_facts.cpp
  guard.cpp
  handles.cpp
  leg_order.cpp
  lhe_batches.cpp
  lhe_files.cpp
  loading.cpp
  log.cpp
  numbering.cpp
  parameters.cpp
  queries.cpp
  scan.cpp
  session.cpp
  tuning.cpp
  widths.cpp)
add_library(feynjit::feynjit ALIAS feynjit_capi)
target_link_libraries(feynjit_capi PRIVATE feynjit_draw feynjit_events feynjit_frontend feynjit_numbering feynjit_remote
  feynjit_reweight)
target_include_directories(feynjit_capi PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/service/include>)
# The version script also hides the standard library's templates. Handles outlive a dlclose, so the code must too.
target_link_options(feynjit_capi PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(feynjit_capi PROPERTIES
  OUTPUT_NAME feynjit EXPORT_NAME feynjit SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
