feynjit_add_library(feynjit_numbering
  SOURCES flat_numbering.cpp fortran_source.cpp madevent_directory.cpp numbering_files.cpp propagator_calls.cpp read_numbering.cpp
  LIBRARIES feynjit_support)

find_package(nlohmann_json REQUIRED)
target_sources(feynjit_numbering PRIVATE madgraph7_folder.cpp)
target_link_libraries(feynjit_numbering PRIVATE nlohmann_json::nlohmann_json)
