feynjit_add_library(feynjit_reweight
  SOURCES
    arranger.cpp
    banner_commands.cpp
    card_commands.cpp
    evaluator.cpp
    frame.cpp
    kinematic_changes.cpp
    launch_points.cpp
    matcher.cpp
    nlo_lines.cpp
    npz_file.cpp
    origin.cpp
    parameter_points.cpp
    reweight_card.cpp
    reweight_file.cpp
    run_settings.cpp
    shared_reader.cpp
    weigher.cpp
  LIBRARIES feynjit_frontend feynjit_lhe feynjit_ranks)
target_compile_definitions(feynjit_reweight PRIVATE ZLIB_CONST)
