feynjit_add_library(feynjit_model
  SOURCES
    add_model.cpp
    builtin_functions.cpp
    complex_mass.cpp
    evaluator.cpp
    evolution.cpp
    expanded_model.cpp
    expression.cpp
    formula_expander.cpp
    fortran_functions.cpp
    fortran_syntax.cpp
    input_names.cpp
    input_products.cpp
    load_model.cpp
    model.cpp
    model_files.cpp
    param_card.cpp
    parameter_table.cpp
    parameters.cpp
    particle_names.cpp
    python_lexer.cpp
    python_literals.cpp
    python_value.cpp
    renaming.cpp
    restriction.cpp
    running.cpp
    series.cpp
    slha.cpp
    strong_vertices.cpp
    ufo_objects.cpp
    ufo_tables.cpp
  LIBRARIES feynjit_support)

file(GLOB builtin_files CONFIGURE_DEPENDS builtin/*/*.py builtin/*/*.dat)
feynjit_embed(feynjit_model FUNCTION builtin_model_files BASE builtin FILES ${builtin_files})

add_subdirectory(../cards ../cards)
