feynjit_add_library(feynjit_madevent
  SOURCES bridge_library.cpp folder_process.cpp switch_over.cpp
  LIBRARIES feynjit_numbering feynjit_stamp)

add_library(feynjit_bridge_common OBJECT bridge.cpp)
target_link_libraries(feynjit_bridge_common PRIVATE feynjit_stamped)

# The two signatures have the same symbols, so each needs a library of its own.
feynjit_add_template(feynjit_bridge EXPORTS "fbridge*"
  SOURCES sequence_without_igraph.cpp $<TARGET_OBJECTS:feynjit_bridge_common>)
feynjit_add_template(feynjit_bridge_igraph EXPORTS "fbridge*"
  SOURCES sequence_with_igraph.cpp $<TARGET_OBJECTS:feynjit_bridge_common>)
