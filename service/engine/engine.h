// Where a Process has its kernels: on this machine, or on a server.
#pragma once

#include <string>

#include "ir/request.h"
#include "service/engine/batch.h"
#include "service/engine/summary.h"

namespace feynjit {

struct GpuContext;

/// Process says what the functions mean, and has checked their arguments. An engine reads the card, the
/// parameters and the numberings from its LoadedCard, which outlives it.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual void note_new_parameters() = 0;
  virtual void note_new_numbering(std::size_t subprocess) = 0;

  virtual Schedule schedule(std::size_t subprocess) = 0;
  virtual void set_schedule(std::size_t subprocess, const Schedule& schedule) = 0;
  virtual void store_schedule(std::size_t subprocess) = 0;

  virtual Summary summary(std::size_t subprocess) = 0;
  virtual std::string emit(std::size_t subprocess, Stage stage, Needs needs) = 0;
  virtual KernelInfo compile(std::size_t subprocess, Needs needs) = 0;
  virtual void evaluate(std::size_t subprocess, const Events& events, const Results& results) = 0;
  virtual PhaseSeconds time_phases(std::size_t subprocess, const Events& events, const Results& results) = 0;
  /// The one whose memory a batch may lie in. Throws if there is none.
  virtual GpuContext& first_card() = 0;
};

}  // namespace feynjit
