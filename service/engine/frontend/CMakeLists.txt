# What the command and the C interface share.
feynjit_add_library(feynjit_frontend
  SOURCES engine_options.cpp phase_space.cpp process_text.cpp subprocess_names.cpp words.cpp
  LIBRARIES feynjit_engine)
