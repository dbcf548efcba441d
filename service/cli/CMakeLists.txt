find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(feynjit
  arguments.cpp
  bench.cpp
  cache.cpp
  check.cpp
  compile.cpp
  console.cpp
  cores.cpp
  draw.cpp
  emit.cpp
  eval.cpp
  eval_lhe.cpp
  event_choices.cpp
  event_source.cpp
  generate.cpp
  info.cpp
  lhe_columns.cpp
  madevent.cpp
  main.cpp
  model_report.cpp
  numbering.cpp
  numbering_report.cpp
  on_ranks.cpp
  outputs.cpp
  report.cpp
  result_table.cpp
  reweight.cpp
  row_output.cpp
  serve.cpp
  setup.cpp
  subprocess_choice.cpp
  tune.cpp
  umami.cpp
  verb_options.cpp
  widths.cpp
  words.cpp)
target_link_libraries(feynjit PRIVATE
  feynjit_check feynjit_draw feynjit_events feynjit_frontend feynjit_madevent feynjit_remote feynjit_reweight
  feynjit_server feynjit_stamp feynjit_tune CLI11::CLI11 nlohmann_json::nlohmann_json)
feynjit_precompile(feynjit)
