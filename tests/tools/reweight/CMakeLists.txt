feynjit_add_test(NAME reweight
  SOURCES banner_test.cpp event_file_test.cpp kinematics_test.cpp reweight_card_test.cpp reweight_test.cpp
  LIBRARIES feynjit_test_program feynjit_reweight)
