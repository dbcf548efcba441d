#include "service/engine/frontend/phase_space.h"
#include "service/hosts/capi/handles.h"
#include "service/net/remote/remote.h"

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_tune(fj_process* process, int32_t subprocess, double seconds, double* gain) {
  return with_session(process, [&](Session& session) {
    const std::size_t index = session.checked(subprocess);
    Process& loaded = session.process();
    const tune::Tuning tuning =
        remote::tune_where_it_runs(loaded, index, {seconds, {.energy = usual_energy(loaded, index)}}).tuning;
    if (gain != nullptr) *gain = tuning.relative_rate(tuning.winner);
  });
}
