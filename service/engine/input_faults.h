// Words for what a kernel's inspection has found in an event.
#pragma once

#include "ir/diagrams/subprocesses.h"
#include "service/engine/process.h"
#include "service/formats/events/kinematics.h"

namespace feynjit {

ExternalMasses external_masses(const SubprocessInfo& info, const Parameters& parameters);
ExternalMasses external_masses(const Process& process, std::size_t subprocess);

/// For an event in host memory: why its momenta are bad or its alpha_s is too large, and the way out. None if
/// that is not so, or if a number is not finite.
std::optional<std::string> mistaken_input(const Process& process, std::size_t subprocess,
                                          const Events& events, std::size_t event);
/// Throws that as a UserError, if there is any.
void refuse_mistaken_input(const Process& process, std::size_t subprocess, const Events& events,
                           std::size_t event);

/// Throws UserError if the events bring an alpha_s that the subprocess should follow, and cannot. Zero in
/// host memory stands for none.
void refuse_unusable_alpha_s(const Subprocess& subprocess, const Model& model, const Events& events);

}  // namespace feynjit
