#include "service/engine/runner.h"

#include "kernels/emit/entry.h"

namespace feynjit {

jit::Source kernel_source(std::string text) {
  return {.text = std::move(text), .headers = {runtime_headers().begin(), runtime_headers().end()}};
}

}  // namespace feynjit
