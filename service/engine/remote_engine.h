// What a Process hands to a server with the remote back end. The card, the parameters and the diagrams stay
// with the Process.
#pragma once

#include <string>

#include "ir/model/parameters.h"
#include "service/engine/batch.h"
#include "service/engine/summary.h"

namespace feynjit {

/// Process says what the functions mean, and has checked their arguments.
class RemoteEngine {
 public:
  virtual ~RemoteEngine() = default;

  virtual void set_parameters(const Parameters& parameters) = 0;
  virtual void set_numbering(std::size_t subprocess, const Numbering& numbering) = 0;
  virtual Schedule schedule(std::size_t subprocess) = 0;
  virtual void set_schedule(std::size_t subprocess, const Schedule& schedule) = 0;
  virtual Summary summary(std::size_t subprocess) = 0;
  virtual std::string emit(std::size_t subprocess, Stage stage) = 0;
  virtual KernelInfo compile(std::size_t subprocess, Detail detail) = 0;
  virtual void evaluate(std::size_t subprocess, const Events& events, const Results& results) = 0;
};

}  // namespace feynjit
