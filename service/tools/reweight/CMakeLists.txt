feynjit_add_library(feynjit_reweight
  SOURCES
    banner_commands.cpp
    card_commands.cpp
    evaluator.cpp
    frame.cpp
    kinematic_changes.cpp
    launch_points.cpp
    matcher.cpp
    nlo_lines.cpp
    origin.cpp
    parameter_points.cpp
    reweight_card.cpp
    reweight_file.cpp
    run_settings.cpp
    shared_reader.cpp
    weigher.cpp
  LIBRARIES feynjit_frontend feynjit_lhe feynjit_ranks)
