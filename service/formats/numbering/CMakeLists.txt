find_package(nlohmann_json REQUIRED)

feynjit_add_library(feynjit_numbering
  SOURCES
    flat_numbering.cpp
    fortran_source.cpp
    helicity_loop.cpp
    madevent_directory.cpp
    madgraph7_folder.cpp
    numbering_files.cpp
    propagator_calls.cpp
    read_numbering.cpp
  LIBRARIES feynjit_model)
target_link_libraries(feynjit_numbering PRIVATE nlohmann_json::nlohmann_json)
