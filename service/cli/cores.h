#pragma once

namespace feynjit::cli {

/// The cores that this process may use: its affinity mask, capped by a container's CPU quota.
int usable_cores();

}  // namespace feynjit::cli
