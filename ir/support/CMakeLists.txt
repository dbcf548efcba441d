feynjit_add_library(feynjit_support SOURCES files.cpp text.cpp)
