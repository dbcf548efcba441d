#include "service/tools/ranks/job.h"

#include <dlfcn.h>
#include <unistd.h>

#include "jit/shared_library.h"
#include "service/tools/ranks/launcher.h"
#include "service/tools/ranks/shared_cache.h"
#include "service/tools/ranks/shared_log.h"

namespace feynjit::ranks {
namespace {

/// There is one MPI in a process.
Transport* running = nullptr;

Transport& start_mpi() {
  const int launched = launched_ranks();
  // MPI's own plug-ins may count on finding its symbols.
  const jit::SharedLibrary library(
      jit::places_of_plugin(FEYNJIT_MPI_PLUGIN),
      fmt::format("{} ranks were started, but sharing a job needs the plug-in " FEYNJIT_MPI_PLUGIN
                  " and the MPI that it was built with (Debian: libopenmpi3); {}",
                  launched, how_to_run_apart),
      RTLD_GLOBAL);
  decltype(&feynjit_mpi_plugin_1) entry = nullptr;
  library.bind(entry, "feynjit_mpi_plugin_1");
  running = entry();
  if (running->size() == launched) return *running;
  throw SystemError(
      "{} ranks were started, but MPI sees {}; use the mpirun of the MPI that feynjit was built with, or "
      "srun --mpi=pmix; {}",
      launched, running->size(), how_to_run_apart);
}

}  // namespace

void run_job(const std::function<void(const Ranks&, const Node&)>& job) {
  Transport& transport = start_mpi();
  const Node node = transport.node();
  Post post(transport);
  SharedLog log(post);
  SharedCache cache(post);
  const Ranks ranks(post);
  jit::Cache::set_peers(&cache);
  post.start();
  std::exception_ptr failure;
  try {
    job(ranks, node);
    ranks.wait_for_all();
  } catch (...) {
    failure = std::current_exception();
  }
  if (failure && !ranks.is_first()) {
    post.send_failure(0, Topic::result, failure);
    for (;;) pause();
  }
  post.stop();
  jit::Cache::set_peers(nullptr);
  if (failure) std::rethrow_exception(failure);
  transport.finish();
  running = nullptr;
}

void abort_job(int status) {
  if (running != nullptr) running->abort(status);
}

}  // namespace feynjit::ranks
