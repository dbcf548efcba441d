feynjit_add_library(feynjit_test_cases SOURCES cases.cpp correlations.cpp kinematics.cpp one_helicity.cpp per_event.cpp polynomial.cpp rescue.cpp variation.cpp LIBRARIES feynjit_engine feynjit_numbering feynjit_test_support)
target_compile_options(feynjit_test_cases PRIVATE $<$<CONFIG:Release>:-O1>)

feynjit_add_test(NAME engine SOURCES add_model_test.cpp form_factor_test.cpp gpu_source_test.cpp gpu_staging_test.cpp gpu_tile_walk.cpp lowering_test.cpp limits_test.cpp process_test.cpp reference_test.cpp vector_spinor_test.cpp LIBRARIES feynjit_test_cases)
feynjit_add_test(NAME engine_gpu SOURCES gpu_test.cpp gpu_variation_test.cpp polynomial_gpu_test.cpp LIBRARIES feynjit_test_cases)
if(FEYNJIT_CPU_JIT)
  target_sources(test_engine PRIVATE batch_test.cpp correlations_test.cpp cpu_test.cpp event_parameters_test.cpp gradient_test.cpp kinematics_test.cpp one_helicity_test.cpp per_event_test.cpp polynomial_test.cpp precision_test.cpp running_test.cpp schedule_test.cpp stored_plans_test.cpp)
endif()
