# What the server and the remote back end must agree on.
find_package(nlohmann_json REQUIRED)

feynjit_add_library(feynjit_protocol
  SOURCES arrays.cpp batch_forms.cpp client_options.cpp fingerprint.cpp json_forms.cpp target.cpp token.cpp
  LIBRARIES feynjit_frontend feynjit_http feynjit_tune nlohmann_json::nlohmann_json)
