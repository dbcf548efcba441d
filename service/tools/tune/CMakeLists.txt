feynjit_add_library(feynjit_tune
  SOURCES bench.cpp plot.cpp search.cpp tune.cpp
  LIBRARIES feynjit_engine feynjit_draw)
