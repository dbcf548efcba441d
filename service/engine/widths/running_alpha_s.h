#pragma once

namespace feynjit::widths {

/// From its value at the Z mass, at two loops and with at most five flavours, as in MadGraph's
/// compute_widths. It stops running at 1 GeV, and at the value 1.
double running_alpha_s(double at_z_mass, double scale);

}  // namespace feynjit::widths
