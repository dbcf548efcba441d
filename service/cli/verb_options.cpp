#include "service/cli/verb_options.h"

#include <algorithm>
#include <limits>

#include "ir/model/slha.h"
#include "ir/support/text.h"
#include "service/cli/words.h"
#include "service/engine/frontend/engine_options.h"

namespace feynjit::cli {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// An empty word is most often a shell's variable that is not set, and must not pass for the default.
std::string not_empty(const std::string& option, const std::string& word) {
  if (word.empty()) throw UserError({}, "{}: the value is empty", option);
  return word;
}

/// Adds options to one verb, under one heading of its help.
class Section {
 public:
  Section(std::vector<VerbOption>& options, std::string heading)
      : options_(options), heading_(std::move(heading)) {}

  /// The result is valid until the next is added.
  VerbOption& option(const std::string& name, const std::string& kind, const std::string& help,
                     const std::function<void(const std::string&)>& store) {
    return options_.emplace_back(VerbOption{heading_, name, kind, help, store});
  }

  void flag(const std::string& name, const std::string& help, const std::function<void()>& store) {
    option(name, "", help, [store](const std::string&) { store(); });
  }

  template <class Target>
  VerbOption& text(const std::string& name, const std::string& kind, const std::string& help,
                   Target& target) {
    return option(name, kind, help,
                  [name, &target](const std::string& word) { target = not_empty(name, word); });
  }

  template <class Item>
  void list(const std::string& name, const std::string& kind, const std::string& help,
            std::vector<Item>& target) {
    const auto append = [name, &target](const std::string& word) {
      target.emplace_back(not_empty(name, word));
    };
    option(name, kind, help, append).is_repeatable = true;
  }

  template <class Value, class Target>
  void choice(const std::string& name, const Words<Value>& words, const std::string& help, Target& target) {
    option(name, words.list(), help,
           [name, &words, &target](const std::string& word) { target = words.parse(name, word); });
  }

  template <class Target>
  void count(const std::string& name, std::uint64_t least, std::uint64_t most, const std::string& help,
             Target& target) {
    option(name, "N", help, [=, &target](const std::string& word) {
      target = static_cast<Target>(parse_in_range(name, word, least, most));
    });
  }

 private:
  std::vector<VerbOption>& options_;
  std::string heading_;
};

std::pair<std::string, double> parse_setting(const std::string& word) {
  const std::vector<std::string_view> sides = split(word, '=');
  if (sides.size() != 2 || trim(sides[0]).empty())
    throw UserError({}, "--set: '{}' is not of the form NAME=VALUE; give each parameter its own --set", word);
  const std::optional<double> value = parse_input_value(trim(sides[1]), {"--set"});
  if (!value) throw UserError({}, "--set {}: '{}' is not a finite number", word, sides[1]);
  return {std::string(trim(sides[0])), *value};
}

void add_process_options(std::vector<VerbOption>& options, Request& request) {
  Section section(options, "Process");
  section.text("--model", "NAME", "of a process that is given in place of a card (default: sm)",
               request.model);
  section.text("--param-card", "FILE", "SLHA parameter values (default: the model's)", request.param_card);
  section.flag("--apply-launch", "then apply the card's `set` lines after `launch`",
               [&request] { request.apply_launch = true; });
  section
      .option("--set", "NAME=VALUE",
              "then set an input, or all that a pattern or block:NAME matches; repeatable",
              [&request](const std::string& word) { request.settings.push_back(parse_setting(word)); })
      .is_repeatable = true;
  section.list("--model-path", "DIR", "where `import model` looks first; repeatable", request.model_path);
  section.text("--subprocess", "NAME|N", "one of the card's, as `feynjit info` names or numbers it",
               request.subprocess);
  section.text("--numbering", "DIR",
               "of helicities, flows and diagrams: three files, or a MadEvent P directory",
               request.numbering);
}

void add_engine_options(std::vector<VerbOption>& options, Request& request) {
  for (const EngineOption& option : engine_options()) {
    Section section(options, option.heading);
    const std::string name = "--" + option.key;
    const auto store = [&option, &request, name](const std::string& word) {
      option.set(request.options, name, word);
      request.given_options.emplace_back(option.key, word);
    };
    section.option(name, option.kind, option.help, store);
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
      .text("-o,--output", "FILE",
            "the events with their new weights (.gz for gzip), or .npz for a table of the weights",
            request.output)
      .is_required = true;
  section.list("--new-param-card", "FILE", "adds a weight for these values; repeatable",
               request.new_param_cards);
  section.text("--reweight-card", "FILE", "adds the weights of a MadGraph reweight_card.dat",
               request.reweight_card);
  section.option("--expand", "A,B,...",
                 "the weights are the terms of the polynomial in these inputs; * and ? are wildcards",
                 [&request](const std::string& word) {
                   std::ranges::find(engine_options(), "wrt", &EngineOption::key)
                       ->set(request.options, "--expand", not_empty("--expand", word));
                 });
  section.text("--process-card", "FILE", "the events' card or process (default: the banner's)",
               request.process_card);
  add_lhe_options(section, request);
}

void add_columns_option(Section& section, Request& request, const std::string& help) {
  section.option("--columns", "A,B,...", help, [&request](const std::string& word) {
    request.columns = parse_columns("--columns", word);
    request.options.split_orders = request.has_column(Column::orders);
  });
}

void add_eval_options(Section& section, Request& request) {
  section.text("--events", "FILE",
               "a table with the header E1 px1 py1 pz1 E2 ... [alpha_s] (- is standard input), or FILE.lhe",
               request.events);
  section.text("-o,--output", "FILE",
               "written whole or not at all; gzip if it ends in .gz (default: standard output)",
               request.output);
  add_lhe_options(section, request);
  section.option("--event-parameters", "A,B,...", "inputs of the model for which the table has columns",
                 [&request](const std::string& word) {
                   for (const std::string_view name : split(word, ','))
                     request.event_parameters.emplace_back(trim(name));
                 });
  section.count("--random", 0, unlimited, "N RAMBO events instead", request.random);
  add_random_options(section, request);
  add_columns_option(section, request, "of " + column_words().list() + " (default: value)");
}

void add_generate_options(Section& section, Request& request) {
  Request::Generate& own = request.generate;
  section.text("-o,--output", "FILE", "the Les Houches events; gzip if it ends in .gz", request.output);
  section.text("--run-card", "FILE", "MadGraph's run_card.dat (default: its defaults, with the scale HT/2)",
               own.run_card);
  section.option("--energy", "GEV", "of both beams together (default: the run card's)",
                 [&request](const std::string& word) { request.energy = parse_positive("--energy", word); });
  section.count("--nevents", 0, 1'000'000'000, "default: the run card's; 0 only integrates", own.events);
  section.count("--seed", 0, unlimited, "default: the run card's iseed, or else 1", own.seed);
  section.text("--save", "DIR", "store the integration, which can then take the place of CARD", own.save);
  section.text("--report", "FILE", "an HTML page with the channels and the main distributions", own.report);
}

void add_info_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.flag("--plan", "give the helicities, colours and groups of more than 100 subprocesses too",
               [&request] { request.plan = true; });
  section.flag("--orders", "list the squared coupling orders too",
               [&request] { request.options.split_orders = true; });
  section.flag("--list-numbering", "list the helicities, colour flows and channels instead",
               [&request] { request.list_numbering = true; });
  section.text("--write-numbering", "DIR", "write those as three files instead", request.write_numbering);
  section.flag("--colour-matrix", "print the overlaps of those colour flows instead",
               [&request] { request.colour_matrix = true; });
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

void add_widths_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.option("--particles", "A,B,...", "names or PDG codes (default: all that have a width)",
                 [&request](const std::string& word) {
                   for (const std::string_view name : split(word, ','))
                     request.parents.push_back(not_empty("--particles", std::string(trim(name))));
                 });
  section.text("-o,--output", "FILE", "default: standard output", request.output);
  section.text("--write-param-card", "FILE", "write a whole param card with these decay tables instead",
               request.write_param_card);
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
  section.text("--device-name", "NAME", "the word for the device in their names (default: the back end)",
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
  section.list("--allow-host", "NAME", "a further name of this server; repeatable", settings.allowed_hosts);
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
  add_columns_option(section, request, "the kernel that these columns of `eval` need");
}

void add_bench_options(Section& section, Request& request) {
  add_json_flag(section, request);
  section.option("--seconds", "S", "how long to measure (default: 2)", [&request](const std::string& word) {
    request.seconds = parse_positive("--seconds", word);
  });
  section.count("--batch", 1, std::uint64_t{1} << 28U, "events in each call (default: from a first timing)",
                request.batch);
  add_columns_option(section, request, "time what these columns of `eval` need (default: value)");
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
  section.flag("--clear", "remove the kernels and plans", [&request] { request.clear = true; });
  section.flag("--tunings", "with --clear: remove the tunings too",
               [&request] { request.clear_tunings = true; });
}

struct VerbRow {
  Verb verb;
  void (*add_options)(Section&, Request&);
  const char* purpose;
  const char* examples;
  const char* input = "CARD";
  const char* input_help = "a MadGraph process card, or a process in quotes: 'g g > t t~'";
};

const std::vector<VerbRow>& verbs() {
  static const std::vector<VerbRow> table = {
      {Verb::eval, add_eval_options, "Print |M|^2 of each event, averaged over helicities and colours",
       "  feynjit eval proc_card.dat --param-card param_card.dat --events events.txt\n"
       "  feynjit eval 'g g > t t~' --set MT=150 --random 1000 --columns momenta,alpha_s,value\n"
       "  feynjit eval jets.dat --subprocess \"g u > g u\" --random 1e6 --backend cuda"},
      {Verb::generate, add_generate_options, "Compute a cross section, and write unweighted events",
       "  feynjit generate 'e+ e- > t t~' --energy 500 -o tt.lhe\n"
       "  feynjit generate proc_card.dat --run-card run_card.dat --nevents 0 --save integration\n"
       "  feynjit generate integration --nevents 1e5 --seed 7 -o events_7.lhe.gz",
       "CARD", "a MadGraph process card, a process in quotes, or a folder of --save"},
      {Verb::reweight, add_reweight_options, "Add weights for new parameters to a Les Houches event file",
       "  feynjit reweight events.lhe.gz -o out.lhe.gz --new-param-card a.dat --new-param-card b.dat\n"
       "  feynjit reweight events.lhe -o out.lhe --reweight-card reweight_card.dat --backend cuda\n"
       "  feynjit reweight events.lhe -o terms.npz --set block:smeft=0 --expand 'cG,ctG*'",
       "EVENTS", "a Les Houches event file, plain or gzip"},
      {Verb::info, add_info_options,
       "List the subprocesses, with their diagrams, helicities, colours and groups",
       "  feynjit info proc_card.dat\n"
       "  feynjit info proc_card.dat --diagrams-per-group 5 --fusion split --json\n"
       "  feynjit info proc_card.dat --write-param-card param_card.dat"},
      {Verb::check, add_check_options, "Test Lorentz and gauge invariance, and that the back ends agree",
       "  feynjit check proc_card.dat --model-path my_models\n"
       "  feynjit check proc_card.dat --backend cuda --precision mixed --random 100"},
      {Verb::widths, add_widths_options, "Compute widths and branching ratios, as SLHA decay tables",
       "  feynjit widths --particles t,h --set MH=140\n"
       "  feynjit widths proc_card.dat --param-card in.dat --write-param-card out.dat",
       "CARD", "a process card, of which only the model counts (default: that of --model)"},
      {Verb::draw, add_draw_options, "Draw the diagrams on an HTML page",
       "  feynjit draw proc_card.dat -o diagrams.html\n"
       "  feynjit draw jets.dat --subprocess \"g u > g u\" --diagrams-per-group 2 > diagrams.html"},
      {Verb::umami, add_umami_options, "Write a UMAMI library of each subprocess, for MadGraph7's madspace",
       "  feynjit umami proc_card.dat -o lib\n"
       "  feynjit umami PROC/Cards/proc_card_mg5.dat --numbering PROC -o PROC/lib --backend cuda"},
      {Verb::serve, add_serve_options, "Answer many clients over HTTP, from one set of warm kernels",
       "  feynjit serve proc_card.dat --backend cuda\n"
       "  feynjit eval proc_card.dat --random 5 --backend remote --server http://127.0.0.1:8642",
       "CARD", "process cards, or processes, to load and compile first"},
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
      {Verb::cache, add_cache_options, "List or clear the cache of compiled kernels, plans and tunings",
       "  feynjit cache\n"
       "  feynjit cache --clear --tunings"},
      {Verb::compile, add_json_flag, "Compile the subprocesses into the cache, for this machine or another",
       "  feynjit compile proc_card.dat\n"
       "  feynjit compile proc_card.dat --backend hip --gpu-arch gfx90a"}};
  return table;
}

/// Takes out what the verb's input decides, and rewords what means something else here.
void adapt_common_options(Verb verb, std::vector<VerbOption>& options) {
  const auto leave_out = [&options](std::initializer_list<std::string_view> names) {
    std::erase_if(options,
                  [&](const VerbOption& option) { return std::ranges::count(names, option.name) > 0; });
  };
  const auto reword = [&options](std::string_view name, const char* help) {
    std::ranges::find(options, name, &VerbOption::name)->help = help;
  };
  const auto refuse = [&options](std::initializer_list<const char*> names, const char* reason) {
    for (const char* name : names) {
      VerbOption& option = *std::ranges::find(options, name, &VerbOption::name);
      option.heading.clear();
      option.store = [=](const std::string&) { throw UserError({}, "{} does not apply: {}", name, reason); };
    }
  };
  if (verb == Verb::numbering || verb == Verb::madevent) {
    refuse({"--model", "--param-card", "--apply-launch", "--set"},
           "a MadEvent folder takes its model and its parameters from its own Cards");
  }
  switch (verb) {
    case Verb::generate:
      leave_out({"--numbering", "--subprocess"});
      reword("--set", "then set one parameter, or a number of the run card; repeatable");
      refuse({"--apply-launch"}, "generate always applies the lines after `launch`");
      refuse({"--bwcutoff", "--small-width-treatment", "--rest-frame", "--zero-t-channel-widths"},
             "generate takes that from the run card and the process card");
      break;
    case Verb::reweight:
      leave_out({"--numbering", "--subprocess"});
      reword("--param-card", "the events' own parameter values (default: the banner's)");
      reword("--set", "adds a weight with this parameter changed; several make one weight together");
      reword("--model", "of a process that is given in place of --process-card's file (default: sm)");
      refuse({"--apply-launch"}, "the events' own parameters are the banner's, or those of --param-card");
      refuse({"--wrt"}, "--expand names the inputs of a polynomial");
      break;
    case Verb::check:
      leave_out({"--numbering"});
      reword("--backend", "the one to compare with the interpreter (default: all that are here)");
      reword("--energy", "of random collisions (default: just above that of eval)");
      break;
    case Verb::widths:
      leave_out({"--numbering", "--subprocess"});
      std::erase_if(options, [](const VerbOption& option) {
        return !option.name.starts_with("--width-") &&
               std::ranges::count(engine_options(), option.name.substr(2), &EngineOption::key) > 0;
      });
      reword("--model", "in place of a card (default: sm)");
      break;
    case Verb::umami:
      reword("--numbering", "of helicities, flows and diagrams: a MadGraph7 folder, or as for eval");
      reword("--rest-frame", "boost events into that of the incoming legs (default: auto, only along z)");
      break;
    case Verb::serve:
      leave_out({"--numbering", "--subprocess", "--server"});
      break;
    case Verb::numbering:
      leave_out({"--numbering", "--zero-t-channel-widths"});
      break;
    case Verb::madevent:
      leave_out({"--numbering", "--zero-t-channel-widths", "--subprocess"});
      refuse({"--bwcutoff", "--small-width-treatment", "--rest-frame"},
             "each job takes bwcutoff, small_width_treatment and me_frame from the folder's run card");
      break;
    default:
      break;
  }
}

void add_input(Section& section, const VerbRow& row, Request& request) {
  if (row.verb == Verb::serve) {
    section.list(row.input, "", row.input_help, request.serve.cards);
  } else if (row.verb == Verb::reweight) {
    section.text(row.input, "", row.input_help, request.events).is_required = true;
  } else {
    section.text(row.input, "", row.input_help, request.card).is_required = row.verb != Verb::widths;
  }
}

std::vector<VerbOption> options_of(const VerbRow& row, Request& request) {
  std::vector<VerbOption> options;
  Section general(options, "Options");
  row.add_options(general, request);
  if (row.verb == Verb::cache) return options;  // it has no process
  add_input(general, row, request);
  general.flag("-v,--verbose", "log each step", [&request] { request.verbosity = Verbosity::verbose; });
  general.flag("-q,--quiet", "log only errors, and show no progress",
               [&request] { request.verbosity = Verbosity::quiet; });
  add_process_options(options, request);
  add_engine_options(options, request);
  adapt_common_options(row.verb, options);
  return options;
}

}  // namespace

std::vector<VerbDescription> describe_verbs(Request& request) {
  std::vector<VerbDescription> descriptions;
  for (const VerbRow& row : verbs())
    descriptions.push_back({row.verb, row.purpose, row.examples, options_of(row, request)});
  return descriptions;
}

}  // namespace feynjit::cli
