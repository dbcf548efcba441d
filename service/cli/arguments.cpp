// The only file that includes CLI11, which is slow to compile.
#include "service/cli/arguments.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <sstream>

#include <CLI/CLI.hpp>

#include "service/cli/cores.h"
#include "service/cli/words.h"
#include "service/frontend/engine_options.h"

namespace feynjit::cli {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// Adds options to one verb, under one heading of its help. Values are parsed by words.h, whose messages say
/// what would have been right.
class Section {
 public:
  Section(CLI::App& verb, std::string heading) : verb_(verb), heading_(std::move(heading)) {}

  /// An option given twice takes its last value, so that scripts can append to a command line.
  CLI::Option* option(const std::string& name, const std::string& kind, const std::string& help,
                      const std::function<void(const std::string&)>& store) {
    return verb_.add_option_function<std::string>(name, store, help)
        ->type_name(kind)
        ->group(heading_)
        ->take_last();
  }

  void flag(const std::string& name, const std::string& help, const std::function<void()>& store) {
    verb_.add_flag_callback(name, store, help)->group(heading_);
  }

  template <class Target>
  CLI::Option* text(const std::string& name, const std::string& kind, const std::string& help,
                    Target& target) {
    return option(name, kind, help, [&target](const std::string& word) { target = word; });
  }

  template <class Value, class Target>
  void choice(const std::string& name, const Words<Value>& words, const std::string& help, Target& target) {
    option(name, words.list(), help,
           [name, &words, &target](const std::string& word) { target = words.parse(name, word); });
  }

  template <class Target>
  CLI::Option* count(const std::string& name, std::uint64_t least, std::uint64_t most,
                     const std::string& help, Target& target) {
    return option(name, "N", help, [=, &target](const std::string& word) {
      target = static_cast<Target>(parse_in_range(name, word, least, most));
    });
  }

 private:
  CLI::App& verb_;
  std::string heading_;
};

void add_process_options(CLI::App& verb, Request& request) {
  Section section(verb, "Process");
  section.text("--param-card", "FILE", "SLHA parameter values (default: the model's)", request.param_card);
  section
      .option("--model-path", "DIR", "where `import model` looks first; repeatable",
              [](const std::string&) {})
      ->each([&request](const std::string& folder) { request.model_path.emplace_back(folder); })
      ->take_all();
  section.text("--subprocess", "NAME|N", "one of the card's, as `feynjit info` names or numbers it",
               request.subprocess);
  section.text("--numbering", "DIR",
               "of helicities, flows and diagrams: three files, or a MadEvent P directory",
               request.numbering);
}

void add_engine_options(CLI::App& verb, Request& request) {
  for (const EngineOption& option : engine_options()) {
    Section section(verb, option.heading);
    const std::string name = "--" + option.key;
    const auto store = [&option, &request, name](const std::string& word) {
      option.set(request.options, name, word);
      request.given_options.emplace_back(option.key, word);
    };
    if (option.kind.empty()) {
      section.flag(name, option.help, [store] { store("on"); });
    } else {
      section.option(name, option.kind, option.help, store);
    }
  }
}

void add_random_options(Section& section, Request& request) {
  section.option("--energy", "GEV", "of random collisions (default: 1000, or twice the threshold)",
                 [&request](const std::string& word) { request.energy = parse_positive("--energy", word); });
  section.count("--seed", 0, unlimited, "of random events (default: 1)", request.seed);
}

void add_json_flag(Section& section, Request& request) {
  section.flag("--json", "report in JSON", [&request] { request.json = true; });
}

void add_lhe_options(Section& section, Request& request) {
  using reweight::Frame, reweight::Helicity;
  static const Words<Helicity> helicities{{{"sum", Helicity::sum}, {"event", Helicity::event}}};
  static const Words<Frame> frames{{{"file", Frame::file}, {"partonic", Frame::partonic}}};
  section.choice("--helicity", helicities, "of Les Houches events: all, or each event's own",
                 request.helicity);
  section.choice("--frame", frames, "of Les Houches events (default: partonic where helicities are picked)",
                 request.frame);
}

void add_reweight_options(Section& section, Request& request) {
  section
      .text("-o,--output", "FILE", "the events with their new weights; gzip if it ends in .gz",
            request.output)
      ->required();
  section
      .option("--new-param-card", "FILE", "adds a weight for these values; repeatable",
              [](const std::string&) {})
      ->each([&request](const std::string& card) { request.new_param_cards.emplace_back(card); })
      ->take_all();
  section.text("--reweight-card", "FILE", "adds the weights of a MadGraph reweight_card.dat",
               request.reweight_card);
  section.text("--process-card", "FILE", "the events' process (default: the banner's)", request.process_card);
  add_lhe_options(section, request);
}

void add_eval_options(Section& section, Request& request) {
  section.text("--events", "FILE",
               "a table with the header E1 px1 py1 pz1 E2 ... [alpha_s] (- is standard input), or FILE.lhe",
               request.events);
  section.text("-o,--output", "FILE", "written whole or not at all (default: standard output)",
               request.output);
  add_lhe_options(section, request);
  section.count("--random", 0, unlimited, "N RAMBO events instead", request.random);
  add_random_options(section, request);
  section.option("--columns", "A,B,...", "of " + column_words().list() + " (default: value)",
                 [&request](const std::string& word) {
                   request.columns = parse_columns("--columns", word);
                   request.options.split_orders = std::ranges::count(request.columns, Column::orders) > 0;
                 });
}

void add_info_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.flag("--orders", "list the squared coupling orders too",
               [&request] { request.options.split_orders = true; });
  section.flag("--list-numbering", "list the helicities, colour flows and channels instead",
               [&request] { request.list_numbering = true; });
  section.text("--write-numbering", "DIR", "write those as three files instead", request.write_numbering);
  section.flag("--particles", "list the model's particles instead", [&request] { request.particles = true; });
  section.flag("--parameters", "list the model's parameters instead",
               [&request] { request.parameters = true; });
  section.text("--write-param-card", "FILE", "write the parameters as an SLHA card instead",
               request.write_param_card);
}

void add_check_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.count("--random", 1, 1'000'000, "events in each test (default: 8)", request.random);
  add_random_options(section, request);
}

void add_numbering_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.text("--write", "DIR", "also write the numbering as three files", request.write_numbering);
}

void add_madevent_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.flag("--restore", "switch back to cudacpp", [&request] { request.restore = true; });
}

void add_draw_options(Section& section, Request& request) {
  section.text("-o,--output", "FILE", "default: standard output", request.output);
  section.count("--first", 1, unlimited, "the first diagram of each subprocess (default: 1)",
                request.page.first);
  section.count("--limit", 1, unlimited, "the most diagrams on the page (default: 2000)", request.page.limit);
}

void add_umami_options(Section& section, Request& request) {
  section.text("-o,--output", "DIR", "where the libraries go (default: here)", request.output);
  section.text("--device-name", "NAME", "the last word of their names (default: the back end)",
               request.device_name);
}

void add_serve_options(Section& section, Request& request) {
  constexpr std::uint64_t most = 1 << 24;
  server::Settings& settings = request.serve;
  section.option("--port", "N", "default: 8642; 0 takes a free one", [&settings](const std::string& word) {
    settings.port = parse_in_range("--port", word, 0, UINT16_MAX);
  });
  section.text("--socket", "PATH", "a Unix socket instead, for this user alone", settings.socket);
  section.text("--host", "ADDRESS", "default: 127.0.0.1; beyond loopback a token is needed", settings.host);
  section.text("--token-file", "FILE", "clients must bring this token", settings.token_file);
  section
      .option("--allow-host", "NAME", "a further name of this server; repeatable", [](const std::string&) {})
      ->each([&settings](const std::string& name) { settings.allowed_hosts.push_back(name); })
      ->take_all();
  section.count("--max-body", 1, 2048, "MiB of a request or an answer (default: 64)", settings.max_body_mib);
  section.count("--max-memory", 128, most, "MiB for requests and kernels (default: half of the machine's)",
                settings.max_memory_mib);
  section.count("--max-processes", 1, most, "handles at a time (default: 512)", settings.max_processes);
  section.count("--max-connections", 1, most, "default: 512", settings.max_connections);
  section.option("--timeout", "S", "how long a client may stall (default: 5)",
                 [&settings](const std::string& word) {
                   settings.timeout = std::min(parse_positive("--timeout", word), 1e6);
                 });
}

void add_emit_options(Section& section, Request& request) {
  section.choice("--stage", stage_words(), "default: source", request.stage);
}

void add_bench_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.option("--seconds", "S", "how long to measure (default: 2)", [&request](const std::string& word) {
    request.seconds = parse_positive("--seconds", word);
  });
  section.count("--batch", 1, std::uint64_t{1} << 28U, "events in each call (default: from a first timing)",
                request.batch);
  add_random_options(section, request);
}

void add_tune_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.option(
      "--seconds", "S", "for the whole search, compiling included (default: 60)",
      [&request](const std::string& word) { request.tune_seconds = parse_positive("--seconds", word); });
  section.text("--plot", "FILE.svg", "draw the rate against the diagrams per group", request.output);
  add_random_options(section, request);
}

void add_cache_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.flag("--clear", "remove the kernels", [&request] { request.clear = true; });
  section.flag("--tunings", "with --clear: remove the tunings too",
               [&request] { request.clear_tunings = true; });
}

struct VerbHelp {
  Verb verb;
  void (*add_options)(Section&, Request&);
  const char* purpose;
  const char* examples;
  const char* input = "CARD";
  const char* input_help = "a MadGraph process card";
};

const std::vector<VerbHelp>& verbs() {
  static const std::vector<VerbHelp> table = {
      {Verb::eval, add_eval_options, "Print |M|^2 of each event, averaged over helicities and colours",
       "  feynjit eval proc_card.dat --param-card param_card.dat --events events.txt\n"
       "  feynjit eval proc_card.dat --random 1000 --columns momenta,alpha_s,value\n"
       "  feynjit eval jets.dat --subprocess \"g u > g u\" --random 1e6 --backend cuda"},
      {Verb::reweight, add_reweight_options, "Add weights for new parameters to a Les Houches event file",
       "  feynjit reweight events.lhe.gz -o out.lhe.gz --new-param-card a.dat --new-param-card b.dat\n"
       "  feynjit reweight events.lhe -o out.lhe --reweight-card reweight_card.dat --backend cuda"},
      {Verb::info, add_info_options,
       "List the subprocesses, with their diagrams, helicities, colours and groups",
       "  feynjit info proc_card.dat\n"
       "  feynjit info proc_card.dat --diagrams-per-group 5 --fusion split --json\n"
       "  feynjit info proc_card.dat --write-param-card param_card.dat"},
      {Verb::check, add_check_options, "Test Lorentz and gauge invariance, and that the back ends agree",
       "  feynjit check proc_card.dat --model-path my_models\n"
       "  feynjit check proc_card.dat --backend cuda --precision mixed --random 100"},
      {Verb::draw, add_draw_options, "Draw the diagrams on an HTML page",
       "  feynjit draw proc_card.dat -o diagrams.html\n"
       "  feynjit draw jets.dat --subprocess \"g u > g u\" --diagrams-per-group 2 > diagrams.html"},
      {Verb::umami, add_umami_options, "Write a UMAMI library of each subprocess, for MadGraph7's madspace",
       "  feynjit umami proc_card.dat -o lib\n"
       "  feynjit umami PROC/Cards/proc_card_mg5.dat --numbering PROC -o PROC/lib --backend cuda"},
      {Verb::serve, add_serve_options, "Answer many clients over HTTP, from one set of warm kernels",
       "  feynjit serve proc_card.dat --backend cuda\n"
       "  feynjit eval proc_card.dat --random 5 --backend remote --server http://127.0.0.1:8642",
       "CARD", "process cards to load and compile first"},
      {Verb::emit, add_emit_options, "Print the IR after a pass, or the generated C++, CUDA or HIP",
       "  feynjit emit proc_card.dat --stage diagrams\n"
       "  feynjit emit proc_card.dat --backend cuda --gpu-arch sm_90 > kernel.cu"},
      {Verb::numbering, add_numbering_options,
       "Match the helicities, colour flows and diagrams of a MadEvent directory to ours",
       "  feynjit numbering my_process/SubProcesses/P1_gg_ttx\n"
       "  feynjit numbering my_process/SubProcesses/P1_gg_ttx --write gg_ttx",
       "P_DIR", "a SubProcesses/P* directory"},
      {Verb::madevent, add_madevent_options, "Make a MadEvent folder take its matrix elements from feynjit",
       "  feynjit madevent my_process --backend cuda\n"
       "  feynjit madevent my_process --restore",
       "FOLDER", "made by `output madevent_simd` or `madevent_gpu`; or one of its P directories"},
      {Verb::bench, add_bench_options, "Measure the throughput and the compile time",
       "  feynjit bench proc_card.dat --threads 1\n"
       "  feynjit bench proc_card.dat --backend cuda --batch 4096 --json"},
      {Verb::tune, add_tune_options, "Search for the fastest schedule, and store it for later runs",
       "  feynjit tune proc_card.dat --plot rates.svg\n"
       "  feynjit tune proc_card.dat --backend cuda --fusion split --seconds 300"},
      {Verb::cache, add_cache_options, "List or clear the cache of compiled kernels and tunings",
       "  feynjit cache\n"
       "  feynjit cache --clear --tunings"},
      {Verb::compile, add_json_flag, "Compile the subprocesses into the cache, for this machine or another",
       "  feynjit compile proc_card.dat\n"
       "  feynjit compile proc_card.dat --backend hip --gpu-arch gfx90a"}};
  return table;
}

void leave_out_what_the_input_decides(CLI::App& verb, Verb name) {
  if (name == Verb::reweight || name == Verb::check) verb.remove_option(verb.get_option("--numbering"));
  if (name == Verb::serve) {
    for (const char* option : {"--numbering", "--subprocess", "--server"})
      verb.remove_option(verb.get_option(option));
  }
  if (name != Verb::numbering && name != Verb::madevent) return;
  for (const char* option : {"--numbering", "--param-card", "--zero-t-channel-widths"})
    verb.remove_option(verb.get_option(option));
  if (name == Verb::madevent) verb.remove_option(verb.get_option("--subprocess"));
}

void add_input(CLI::App& verb, const VerbHelp& help, Request& request) {
  if (help.verb == Verb::serve) {
    verb.add_option(help.input, request.serve.cards, help.input_help)->type_name("");
    return;
  }
  Section general(verb, "Options");
  CLI::Option* const input =
      help.verb == Verb::reweight
          ? general.text("EVENTS", "", "a Les Houches event file, plain or gzip", request.events)
          : general.text(help.input, "", help.input_help, request.card);
  input->required()->multi_option_policy(CLI::MultiOptionPolicy::Throw);
}

void add_verb(CLI::App& program, const VerbHelp& help, Request& request) {
  CLI::App& verb = *program.add_subcommand(verb_words().word_for(help.verb), help.purpose);
  verb.group("Verbs")->footer(std::string("Examples:\n") + help.examples);
  verb.callback([&request, &help] { request.verb = help.verb; });
  Section general(verb, "Options");
  if (help.verb == Verb::cache) return help.add_options(general, request);  // it has no process
  add_input(verb, help, request);
  help.add_options(general, request);
  general.flag("-v,--verbose", "log each step", [&request] { request.verbosity = Verbosity::verbose; });
  general.flag("-q,--quiet", "log only errors, and show no progress",
               [&request] { request.verbosity = Verbosity::quiet; });
  add_process_options(verb, request);
  if (help.verb == Verb::reweight)
    verb.get_option("--param-card")->description("the events' own parameter values (default: the banner's)");
  add_engine_options(verb, request);
  leave_out_what_the_input_decides(verb, help.verb);
}

/// An option that could have no effect is a mistake, most often a forgotten --backend.
void check_combinations(const CLI::App& verb, const Request& request) {
  if (request.verb == Verb::cache) return;
  const auto forbid = [&verb](bool condition, const char* option, const char* need) {
    if (condition && verb.count(option) > 0) throw UserError({}, "{} needs {}", option, need);
  };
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
  for (const VerbHelp& help : verbs()) add_verb(program, help, request);
  program.footer(
      "Example:\n"
      "  printf 'import model sm\\ngenerate g g > t t~\\n' > proc_card.dat\n"
      "  feynjit eval proc_card.dat --random 5\n\n"
      "`feynjit VERB --help` lists a verb's options.\n"
      "Environment: FEYNJIT_MODEL_PATH (folders of UFO models), FEYNJIT_CACHE_DIR (kernels and tunings),\n"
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
