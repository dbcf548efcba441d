#include "service/engine/frontend/engine_options.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/support/text.h"
#include "service/engine/frontend/words.h"

namespace feynjit {
namespace {

using Word = std::string_view;

template <class Value>
std::string knob_word(const Value& value, const auto& words) {
  return words.word_for(value);
}

/// The card has the say over one that has no value.
template <class Value>
std::string knob_word(const std::optional<Value>& value, const auto& words) {
  return value ? words.word_for(*value) : "";
}

/// An empty word is an empty list.
std::vector<std::string> parse_names(Word option, Word word) {
  std::vector<std::string> names;
  if (word.empty()) return names;
  for (const Word name : split(word, ',')) {
    if (trim(name).empty()) throw UserError({}, "{}: '{}' has an empty name", option, word);
    names.emplace_back(trim(name));
  }
  return names;
}

/// From 0, though the word counts from 1.
std::vector<int> parse_legs(Word option, Word word) {
  std::vector<int> legs;
  for (const std::string& item : parse_names(option, word)) {
    const std::optional<int> leg = parse_int(item);
    if (!leg || *leg < 1)
      throw UserError({}, "{}: '{}' is not a list of legs counted from 1, such as 3,4", option, word);
    if (std::ranges::count(legs, *leg - 1) > 0)
      throw UserError({}, "{}: '{}' names leg {} twice", option, word, *leg);
    legs.push_back(*leg - 1);
  }
  return legs;
}

struct Table {
  void option(Word key, std::string kind, Word help, decltype(EngineOption::set) set,
              decltype(EngineOption::get) get = nullptr) {
    rows.push_back(
        {heading, std::string(key), std::move(kind), std::string(help), std::move(set), std::move(get)});
  }

  void flag(Word key, Word help, bool Options::* member) {
    option(
        key, "", help,
        [member](Options& options, Word name, Word word) { options.*member = parse_flag(name, word); },
        [member](const Options& options) { return options.*member ? "on" : "off"; });
  }

  template <class Value>
  void choice(Word key, const Words<Value>& words, Word help, Value Options::* member) {
    option(
        key, words.list(), help,
        [&words, member](Options& options, Word name, Word word) {
          options.*member = words.parse(name, word);
        },
        [&words, member](const Options& options) { return words.word_for(options.*member); });
  }

  void text(Word key, const char* kind, Word help, std::string Options::* member) {
    option(key, kind, help, [member](Options& options, Word, Word word) { options.*member = word; });
  }

  void number(Word key, Word help, double Options::* member) {
    option(
        key, "X", help,
        [member](Options& options, Word name, Word word) {
          const std::optional<double> number = parse_double(word);
          if (!number || *number < 0)
            throw UserError({}, "{}: '{}' is not a number from zero up", name, word);
          options.*member = *number;
        },
        [member](const Options& options) { return fmt::to_string(options.*member); });
  }

  void knobs(bool for_gpu) {
    const Schedule any;
    for_each_knob(any, [&](const Knob& knob, const auto&, const auto& words) {
      if (knob.is_for_gpu != for_gpu) return;
      const auto set = [key = knob.key](Options& options, Word name, Word word) {
        for_each_knob(options, [&](const Knob& each, auto& member, const auto& its_words) {
          if (each.key == key) member = its_words.parse(name, word);
        });
      };
      const auto get = [key = knob.key](const Options& options) {
        std::string word;
        for_each_knob(options, [&](const Knob& each, const auto& member, const auto& its_words) {
          if (each.key == key) word = knob_word(member, its_words);
        });
        return word;
      };
      option(knob.key, words.list(), knob.help, set, get);
    });
  }

  std::string heading;
  std::vector<EngineOption> rows;
};

void add_compiler_options(Table& table) {
  table.heading = "Compiler";
  table.option("backend", backend_words().list(), "default: cpu", [](Options& options, Word name, Word word) {
    options.backend = backend_words().parse(name, word);
  });
  table.text("server", "URL", "for the remote back end: http://HOST:PORT or unix:PATH", &Options::server);
  table.choice("precision", precision_words(), "default: double; mixed sums the colours in float",
               &Options::precision);
  table.option(
      "rescue", "TOLERANCE|off", "redo at the next precision each event whose relative error may be larger",
      [](Options& options, Word name, Word word) {
        options.rescue = word == "off" ? 0 : parse_positive(name, word);
        if (options.rescue >= 1) throw UserError({}, "{}: '{}' is not below 1; try 1e-5", name, word);
      },
      [](const Options& options) { return options.rescue > 0 ? fmt::to_string(options.rescue) : "off"; });
  table.knobs(false);
  table.flag("all-helicities", "compute the helicities that are known to vanish too",
             &Options::all_helicities);
  table.flag("freeze-parameters", "compile the parameters' values in", &Options::freeze_parameters);
  table.text("cpu-arch", "NAME", "compile for another CPU, such as x86-64-v3", &Options::cpu_arch);
  table.option("threads", "N", "default: the cores that the process may use",
               [](Options& options, Word name, Word word) {
                 options.threads = static_cast<int>(parse_in_range(name, word, 1, 4096));
               });
}

void add_gpu_options(Table& table) {
  table.heading = "GPU";
  table.option("device", "N[,N...]|all|current", "the GPUs that share the events (default: 0)",
               [](Options& options, Word name, Word word) { options.devices = parse_devices(name, word); });
  table.text("gpu-arch", "NAME", "compile for another GPU, such as sm_90 or gfx90a", &Options::gpu_arch);
  table.knobs(true);
}

void add_process_options(Table& table) {
  table.heading = "Process";
  table.flag("zero-t-channel-widths", "no widths in t-channel propagators, as in MadEvent",
             &Options::zero_t_channel_widths);
  table.number("bwcutoff", "`$ x` drops a propagator within this many widths of its pole (default: 15)",
               &Options::bwcutoff);
  table.number("small-width-treatment", "raise smaller widths to this share of the mass, as in MadEvent",
               &Options::small_width_treatment);
  table.option(
      "width-bodies", "2|3|auto",
      "the most products of a decay, in computed widths; auto: 3 where they matter",
      [](Options& options, Word name, Word word) {
        if (word != "2" && word != "3" && word != "auto")
          throw UserError({}, "{}: '{}' is not 2, 3 or auto; decays into more bodies are not computed", name,
                          word);
        options.width_bodies = parse_int(word).value_or(0);
      },
      [](const Options& options) {
        return options.width_bodies > 0 ? std::to_string(options.width_bodies) : "auto";
      });
  table.number("width-alpha-s", "alpha_s at the Z mass, in computed widths (default: the param card's)",
               &Options::width_alpha_s);
  table.choice("rest-frame", switch_words(),
               "boost events into that of the incoming legs; auto: only along z", &Options::rest_frame);
  table.flag("allow-off-shell", "evaluate events whose legs are off their mass shells",
             &Options::allow_off_shell);
  table.flag("allow-large-alpha-s", "evaluate events whose alpha_s is above 1",
             &Options::allow_large_alpha_s);
  table.option(
      "wrt", "A,B,...",
      "the inputs of a polynomial or a gradient: names, patterns with * or ?, or block:NAME",
      [](Options& options, Word name, Word word) { options.wrt = parse_names(name, word); },
      [](const Options& options) { return fmt::to_string(fmt::join(options.wrt, ",")); });
}

void add_density_options(Table& table) {
  static const Words<SpinBasis> bases{
      {{"helicity", SpinBasis::helicity}, {"knr", SpinBasis::knr}, {"knr-signed", SpinBasis::knr_signed}}};
  table.option(
      "density-legs", "N,N,...", "the legs of the spin density matrix, counted from 1",
      [](Options& options, Word name, Word word) { options.density.legs = parse_legs(name, word); },
      [](const Options& options) {
        std::vector<int> legs = options.density.legs;
        for (int& leg : legs) ++leg;
        return fmt::to_string(fmt::join(legs, ","));
      });
  table.option(
      "density-basis", bases.list(), "of that matrix (default: helicity)",
      [](Options& options, Word name, Word word) { options.density.basis = bases.parse(name, word); },
      [](const Options& options) { return bases.word_for(options.density.basis); });
}

std::vector<EngineOption> make_table() {
  Table table;
  add_process_options(table);
  add_density_options(table);
  add_compiler_options(table);
  add_gpu_options(table);
  return std::move(table.rows);
}

}  // namespace

const std::vector<EngineOption>& engine_options() {
  static const std::vector<EngineOption> table = make_table();
  return table;
}

}  // namespace feynjit
