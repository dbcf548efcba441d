feynjit_add_library(feynjit_madevent
  SOURCES bridge_library.cpp folder_process.cpp switch_over.cpp
  LIBRARIES feynjit_numbering feynjit_stamp)

# The run card's reader comes by itself, since its library would bring all of the model's code along.
add_library(feynjit_bridge_common OBJECT
  bridge.cpp helicity_sum.cpp run_settings.cpp ${PROJECT_SOURCE_DIR}/ir/cards/run_card.cpp)
target_link_libraries(feynjit_bridge_common PUBLIC feynjit_stamped feynjit_support)

# The two signatures have the same symbols, so each needs a library of its own.
feynjit_add_template(feynjit_bridge EXPORTS "fbridge*" SOURCES sequence_without_igraph.cpp)
feynjit_add_template(feynjit_bridge_igraph EXPORTS "fbridge*" SOURCES sequence_with_igraph.cpp)
target_link_libraries(feynjit_bridge PRIVATE feynjit_bridge_common)
target_link_libraries(feynjit_bridge_igraph PRIVATE feynjit_bridge_common)
