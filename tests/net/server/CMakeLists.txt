# The server as a whole is tested from tests/python.
feynjit_add_test(NAME server SOURCES abandoned_test.cpp memory_test.cpp merger_test.cpp LIBRARIES feynjit_server)
