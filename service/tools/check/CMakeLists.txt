feynjit_add_library(feynjit_check
  SOURCES check.cpp comparison.cpp sample.cpp stable_model.cpp symmetries.cpp
  LIBRARIES feynjit_engine)
