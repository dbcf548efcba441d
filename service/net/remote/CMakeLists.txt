feynjit_add_library(feynjit_remote SOURCES client.cpp remote.cpp transfer.cpp LIBRARIES feynjit_protocol)
