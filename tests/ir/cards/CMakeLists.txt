feynjit_add_test(NAME cards SOURCES commands_test.cpp launch_test.cpp process_test.cpp run_card_test.cpp LIBRARIES feynjit_model)
