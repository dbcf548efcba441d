// Version 1.0 of UMAMI, through which MadGraph7's madspace calls a matrix element. The numbers are its own.
#pragma once

#include <cstddef>
#include <cstdint>

namespace feynjit::umami {

enum class Status : std::int32_t {
  success = 0,
  error = 1,
  unsupported_input = 3,
  unsupported_output = 4,
  uninitialized_meta = 5,
  unsupported_meta = 6,
  missing_input = 7,
  unknown_parameter = 8,
};

enum class Device : std::int32_t { cpu, cuda, hip };
enum class Meta : std::int32_t {
  device,
  particle_count,
  diagram_count,
  helicity_count,
  colour_count,
  masses
};
enum class Input : std::int32_t {
  momenta,
  alpha_s,
  flavour,
  random_colour,
  random_helicity,
  random_diagram,
  helicity,
  diagram,
};
enum class Output : std::int32_t { value, shares, colour, helicity, diagram, stream };

extern "C" {
#pragma GCC visibility push(default)

Status umami_get_meta(Meta key, void* result);
Status umami_supported_inputs(const bool** flags, int* count);
Status umami_required_inputs(const bool** flags, int* count);
Status umami_supported_outputs(const bool** flags, int* count);

Status umami_initialize(void** handle, const char* param_card);
Status umami_set_parameter(void* handle, const char* name, double real, double imaginary);
Status umami_get_parameter(void* handle, const char* name, double* real, double* imaginary);
/// Evaluates the events from `offset` to `offset + count - 1` of a batch of `stride`.
Status umami_matrix_element(void* handle, std::size_t count, std::size_t stride, std::size_t offset,
                            std::size_t input_count, const Input* input_keys, const void* const* inputs,
                            std::size_t output_count, const Output* output_keys, void* const* outputs);
Status umami_free(void* handle);

#pragma GCC visibility pop
}

}  // namespace feynjit::umami
