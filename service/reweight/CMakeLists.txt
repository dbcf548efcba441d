feynjit_add_library(feynjit_reweight
  SOURCES
    evaluator.cpp
    frame.cpp
    matcher.cpp
    origin.cpp
    parameter_points.cpp
    reweight_card.cpp
    reweight_file.cpp
    shared_reader.cpp
    weigher.cpp
  LIBRARIES feynjit_frontend feynjit_lhe feynjit_ranks)
