// The passes from a subprocess to a program, with the choices that `auto` leaves to them. It needs no
// compiler and no device.
#pragma once

#include "ir/diagrams/subprocesses.h"
#include "ir/passes/list_diagrams.h"
#include "kernels/emit/kernel_shape.h"
#include "service/engine/options.h"
#include "service/engine/summary.h"

namespace feynjit {

/// What tells the kernels of a subprocess apart. Its precision takes the place of the options'.
struct Variant {
  Detail detail = Detail::value;
  Precision precision = Precision::fp64;
  bool with_errors = false;  ///< only with Detail::value

  auto operator<=>(const Variant&) const = default;
};

struct Plan {
  Program program;
  /// For a GPU. That of a CPU depends on the host, which only the compiler knows.
  KernelShape shape;
  std::vector<int> positions;  ///< of each of the program's legs in an event
  Summary summary;             ///< less the colour flows, which only reports need

  [[nodiscard]] bool holds_for(const Parameters& parameters) const;
};

/// In these options the card's choices have been filled in, and a GPU's architecture is named.
Plan make_plan(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
               Variant variant);

/// The diagrams of a subprocess one by one, in the groups that the options give.
struct ListedGraph {
  DiagramGraph graph;
  DiagramList list;
};
ListedGraph list_subprocess(const Subprocess& subprocess, const Parameters& parameters,
                            const Options& options);

/// The IR of any stage before the source.
std::string stage_text(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
                       Variant variant, Stage stage);

}  // namespace feynjit
