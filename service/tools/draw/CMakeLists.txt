feynjit_add_library(feynjit_draw
  SOURCES layout.cpp markup.cpp page.cpp strokes.cpp svg.cpp
  LIBRARIES feynjit_engine)
