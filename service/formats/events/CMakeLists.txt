feynjit_add_library(feynjit_events
  SOURCES event_reader.cpp fields.cpp heading.cpp kinematics.cpp line_reader.cpp table_layout.cpp
  LIBRARIES feynjit_support)
