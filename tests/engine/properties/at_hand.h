#pragma once

#include "service/tools/check/check.h"
#include "tests/engine/cases.h"

namespace feynjit::testing {

/// The back ends that compile and run here. It prints a skip for each of the others, once.
inline const std::vector<Backend>& compiled_backends() {
  static const std::vector<Backend> backends = [] {
    std::vector<Backend> present;
    for (const Backend backend : {Backend::cpu, Backend::cuda, Backend::hip}) {
      if (const std::string absence = check::absence_of(backend); absence.empty()) {
        present.push_back(backend);
      } else {
        skip("properties and pitfalls on " + describe({.backend = backend}) + ": " + absence);
      }
    }
    return present;
  }();
  return backends;
}

}  // namespace feynjit::testing
