#include <csignal>
#include <exception>
#include <iostream>
#include <new>

#include "ir/support/pending_file.h"
#include "service/cli/arguments.h"
#include "service/cli/on_ranks.h"
#include "service/cli/outputs.h"
#include "service/cli/verbs.h"
#include "service/tools/ranks/job.h"
#include "service/tools/ranks/launcher.h"

namespace feynjit::cli {
namespace {

constexpr int other_failure = 1;
constexpr int fault_in_input = 2;

void run(const Request& request, std::span<char*> arguments) {
  reserve_outputs(request);
  Console console(request.verbosity, request.verb != Verb::serve);
  if (ranks::launched_ranks() > 1) return run_on_ranks(request, arguments, console);
  switch (request.verb) {
    case Verb::eval:
      run_eval(request, console);
      break;
    case Verb::generate:
      run_generate(request);
      break;
    case Verb::reweight:
      run_reweight(request, console);
      break;
    case Verb::info:
      run_info(request, console);
      break;
    case Verb::check:
      run_check(request, console);
      break;
    case Verb::widths:
      run_widths(request, console);
      break;
    case Verb::numbering:
      run_numbering(request, console);
      break;
    case Verb::madevent:
      run_madevent(request, console);
      break;
    case Verb::draw:
      run_draw(request, console);
      break;
    case Verb::serve:
      run_serve(request);
      break;
    case Verb::umami:
      run_umami(request, console);
      break;
    case Verb::emit:
      run_emit(request, console);
      break;
    case Verb::bench:
      run_bench(request, console);
      break;
    case Verb::tune:
      run_tune(request, console);
      break;
    case Verb::cache:
      run_cache(request, console);
      break;
    case Verb::compile:
      run_compile(request, console);
      break;
  }
}

void end_by_signal(int signal) {
  remove_pending_outputs();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void set_signals() {
  // A closed pipe and a limit on file size then show as failed writes, which are reported.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGXCPU}) {
    // What nohup ignores stays ignored.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) static_cast<void>(std::signal(signal, end_by_signal));
  }
}

int fail(const char* message, int status) {
  std::cerr << std::string(message) + '\n';  // in one piece, since other ranks may be writing too
  ranks::abort_job(status);
  return status;
}

}  // namespace
}  // namespace feynjit::cli

int main(int argc, char** argv) {
  namespace cli = feynjit::cli;
  cli::set_signals();
  try {
    const auto parsed = cli::parse_arguments(argc, argv);
    if (const auto* request = std::get_if<cli::Request>(&parsed)) {
      cli::run(*request, std::span(argv, argc));
    } else {
      cli::write_to_standard_output(std::get<std::string>(parsed));
    }
    return 0;
  } catch (const feynjit::UserError& error) {
    return cli::fail(error.what(), cli::fault_in_input);
  } catch (const std::bad_alloc&) {
    return cli::fail("out of memory", cli::other_failure);
  } catch (const std::exception& error) {
    return cli::fail(error.what(), cli::other_failure);
  }
}
