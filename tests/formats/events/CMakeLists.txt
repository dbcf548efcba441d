feynjit_add_test(NAME events
  SOURCES event_reader_test.cpp kinematics_test.cpp rambo_test.cpp
  LIBRARIES feynjit_events)
