// libFuzzer's entry. The build defines FUZZ_TARGET, and tests/fuzz/run sets the variables.
#include <cstdint>
#include <cstdlib>

#include <spdlog/spdlog.h>

#include "ir/support/error.h"
#include "tests/fuzz/targets.h"

// The linter reads this file outside that build.
#ifndef FUZZ_TARGET
#define FUZZ_TARGET cards
#endif

namespace {

const char* variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw feynjit::SystemError("{} is not set; start this through tests/fuzz/run", name);
  return value;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const feynjit::fuzz::Places places{variable("FUZZ_SOURCES"), variable("FUZZ_SCRATCH")};
  spdlog::set_level(spdlog::level::off);
  feynjit::fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(data), size}, places);
  return 0;
}
