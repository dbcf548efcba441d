feynjit_add_library(feynjit_core
  SOURCES
    cpu_runner.cpp
    gpu_card.cpp
    gpu_memory.cpp
    gpu_runner.cpp
    gpu_shape.cpp
    interpreter_runner.cpp
    job_arrays.cpp
    machine.cpp
    mixed_batch.cpp
    plan.cpp
    process.cpp
    random_events.cpp
    runner.cpp
    schedule.cpp
    thread_pool.cpp
  LIBRARIES feynjit_kernels feynjit_jit)
