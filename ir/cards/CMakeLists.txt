target_sources(feynjit_model PRIVATE
  card_options.cpp
  launch_section.cpp
  multiparticles.cpp
  polarisation.cpp
  process_card.cpp
  process_parser.cpp
  process_tokens.cpp
  run_card.cpp
  set_lines.cpp
  statements.cpp)
