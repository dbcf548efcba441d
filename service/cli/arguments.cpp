// The only file that includes CLI11, which is slow to compile.
#include "service/cli/arguments.h"

#include <sstream>

#include <CLI/CLI.hpp>

#include "service/cli/cores.h"
#include "service/cli/verb_options.h"
#include "service/cli/words.h"

namespace feynjit::cli {
namespace {

void add_positional(CLI::App& verb, const VerbOption& option) {
  const auto store_each = [store = option.store](const std::vector<std::string>& words) {
    for (const std::string& word : words) store(word);
  };
  CLI::Option* const added =
      option.is_repeatable
          ? verb.add_option_function<std::vector<std::string>>(option.name, store_each, option.help)
          : verb.add_option_function<std::string>(option.name, option.store, option.help);
  added->type_name("")->required(option.is_required);
}

void add_option(CLI::App& verb, const VerbOption& option) {
  if (option.is_positional()) return add_positional(verb, option);
  CLI::Option* added = nullptr;
  if (option.kind.empty()) {
    added = verb.add_flag_callback(option.name, [store = option.store] { store("on"); }, option.help);
  } else if (option.is_repeatable) {
    added = verb.add_option_function<std::string>(option.name, [](const std::string&) {}, option.help);
    added->each(option.store)->take_all();
  } else {
    // So that scripts can append to a command line.
    added = verb.add_option_function<std::string>(option.name, option.store, option.help)->take_last();
  }
  added->type_name(option.kind)->group(option.heading)->required(option.is_required);
}

void add_verb(CLI::App& program, const VerbDescription& description, Request& request) {
  CLI::App& verb = *program.add_subcommand(verb_words().word_for(description.verb), description.purpose);
  verb.group("Verbs")->footer("Examples:\n" + description.examples);
  verb.callback([&request, name = description.verb] { request.verb = name; });
  for (const VerbOption& option : description.options) add_option(verb, option);
}

/// An option that could have no effect is a mistake, most often a forgotten --backend.
void check_combinations(const CLI::App& verb, const Request& request) {
  const auto forbid = [&verb](bool condition, const char* option, const char* need) {
    if (condition && verb.count(option) > 0) throw UserError({}, "{} needs {}", option, need);
  };
  if (request.verb == Verb::cache) return forbid(!request.clear, "--tunings", "--clear");
  if (request.verb == Verb::widths) return;
  for (const char* option : {"--gpu-arch", "--device"}) {
    forbid(!is_gpu(request.options.backend), option, "--backend cuda or --backend hip");
  }
  forbid(request.options.backend != Backend::cpu, "--cpu-arch", "--backend cpu");
  forbid(request.verb != Verb::serve && request.options.backend != Backend::remote, "--server",
         "--backend remote");
  if (request.verb != Verb::eval) return;
  if (request.events.has_value() == request.random.has_value()) {
    throw UserError({}, "eval needs one source of events: either --events FILE or --random N");
  }
  for (const char* option : {"--energy", "--seed"}) forbid(!request.random, option, "--random N");
}

}  // namespace

std::variant<Request, std::string> parse_arguments(int argc, const char* const* argv) {
  Request request;
  request.options.threads = usable_cores();
  CLI::App program("Tree-level matrix elements from MadGraph cards, compiled on the spot for CPUs and GPUs.",
                   "feynjit");
  program.get_formatter()->label("SUBCOMMAND", "VERB");
  program.get_formatter()->column_width(30);
  program.set_version_flag("--version", "feynjit " FEYNJIT_VERSION)
      ->description("Print the version and exit");
  program.require_subcommand(0, 1);
  for (const VerbDescription& verb : describe_verbs(request)) add_verb(program, verb, request);
  program.footer(
      "Example:\n"
      "  feynjit eval 'g g > t t~' --random 5\n\n"
      "`feynjit VERB --help` lists a verb's options.\n"
      "Environment: FEYNJIT_MODEL_PATH (folders of UFO models), FEYNJIT_CACHE_DIR (kernels, plans, "
      "tunings),\n"
      "FEYNJIT_CACHE_LIMIT (its size), FEYNJIT_MPI=off (under mpirun or srun, each rank works alone),\n"
      "FEYNJIT_TOKEN or FEYNJIT_TOKEN_FILE (for a server).\n"
      "Exit status: 0 done, 2 a fault in the input, 1 any other failure.");

  // CLI11 would call a mistyped verb an unexpected argument.
  if (argc > 1 && argv[1][0] != '-') request.verb = verb_words().parse("verb", argv[1]);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    program.exit(help_or_version, text);
    return text.str();
  } catch (const CLI::ParseError& error) {
    const auto given = program.get_subcommands();
    throw UserError({}, "{}; see `feynjit {}--help`", error.what(),
                    given.empty() ? "" : given.front()->get_name() + " ");
  }
  if (program.get_subcommands().empty()) {
    throw UserError({}, "a verb is needed, one of {}; see `feynjit --help`", verb_words().list());
  }
  check_combinations(*program.get_subcommands().front(), request);
  return request;
}

}  // namespace feynjit::cli
