feynjit_add_library(feynjit_kernels SOURCES emit/bundles.cpp emit/emit.cpp emit/kernel_data.cpp emit/print_code.cpp LIBRARIES feynjit_ir)
feynjit_embed(feynjit_kernels FUNCTION runtime_headers BASE ${PROJECT_SOURCE_DIR} FILES
  ir/program/butterflies.h
  ir/program/portable.h
  ir/program/records.h
  ir/program/rounding.h
  ir/program/twofold.h
  kernels/runtime/colour.h
  kernels/runtime/cpu_colour.h
  kernels/runtime/cpu_tables.h
  kernels/runtime/event_outputs.h
  kernels/runtime/events.h
  kernels/runtime/gpu_colour.h
  kernels/runtime/gpu_tables.h
  kernels/runtime/inspection.h
  kernels/runtime/job.h
  kernels/runtime/picks.h
  kernels/runtime/portability.h
  kernels/runtime/rambo.h
  kernels/runtime/rest_frame.h
  kernels/runtime/tables.h
  kernels/runtime/team.h)
