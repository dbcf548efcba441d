#include "service/engine/frontend/engine_options.h"

#include <limits>

#include "ir/support/text.h"
#include "service/engine/frontend/words.h"

namespace feynjit {
namespace {

using Word = std::string_view;

/// Builds the table. A `member` is a pointer to one of Options, or a function that finds it.
struct Table {
  void option(const char* key, std::string kind, const char* help, decltype(EngineOption::set) set) {
    rows.push_back({heading, key, std::move(kind), help, std::move(set)});
  }

  void flag(const char* key, const char* help, bool Options::* member) {
    option(key, "", help,
           [member](Options& options, Word name, Word word) { options.*member = parse_flag(name, word); });
  }

  void text(const char* key, const char* help, std::string Options::* member) {
    option(key, "NAME", help, [member](Options& options, Word, Word word) { options.*member = word; });
  }

  void number(const char* key, const char* help, double Options::* member) {
    option(key, "X", help, [member](Options& options, Word name, Word word) {
      const std::optional<double> number = parse_double(word);
      if (!number || *number < 0) throw UserError({}, "{}: '{}' is not a number from zero up", name, word);
      options.*member = *number;
    });
  }

  template <class Value, class Member>
  void choice(const char* key, const Words<Value>& words, const char* help, Member member) {
    option(key, words.list(), help, [&words, member](Options& options, Word name, Word word) {
      options.*member = words.parse(name, word);
    });
  }

  template <class Member>
  void count(const char* key, int most, const char* help, Member member) {
    option(key, "N", help, [most, member](Options& options, Word name, Word word) {
      std::invoke(member, options) = static_cast<int>(parse_in_range(name, word, 1, most));
    });
  }

  std::string heading;
  std::vector<EngineOption> rows;
};

auto in_shape(int LaunchShape::* member) {
  return [member](Options& options) -> int& { return options.shape.*member; };
}

void add_compiler_options(Table& table) {
  table.heading = "Compiler";
  table.choice("backend", backend_words(), "default: cpu", &Options::backend);
  table.option("server", "URL", "for the remote back end: http://HOST:PORT or unix:PATH",
               [](Options& options, Word, Word word) { options.server = word; });
  table.choice("precision", precision_words(), "default: double; mixed sums the colours in float",
               &Options::precision);
  table.option("rescue", "TOLERANCE|off",
               "redo at the next precision each event whose relative error may be larger",
               [](Options& options, Word name, Word word) {
                 options.rescue = word == "off" ? 0 : parse_positive(name, word);
                 if (options.rescue >= 1)
                   throw UserError({}, "{}: '{}' is not below 1; try 1e-5", name, word);
               });
  table.option("diagrams-per-group", "N|auto", "overrides the card's `set diagrams_per_group`",
               [](Options& options, Word name, Word word) {
                 constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
                 options.diagrams_per_group = word == "auto" ? 0 : parse_in_range(name, word, 1, unlimited);
               });
  table.choice("fusion", fusion_words(), "a launch for each group, or one for all; overrides the card",
               &Options::fusion);
  table.choice("unroll", switch_words(), "straight-line code, or loops over tables", &Options::unroll);
  table.count("tile", 16, "helicity combinations kept in registers at once; a power of two",
              in_shape(&LaunchShape::tile));
  table.flag("all-helicities", "compute the helicities that are known to vanish too",
             &Options::all_helicities);
  table.count("slices", 1024, "turns in which the helicities are gone through; a power of two",
              in_shape(&LaunchShape::slices));
  table.flag("freeze-parameters", "compile the parameters' values in", &Options::freeze_parameters);
  table.text("cpu-arch", "compile for another CPU, such as x86-64-v3", &Options::cpu_arch);
  table.count("threads", 4096, "default: the cores that the process may use", &Options::threads);
}

void add_gpu_options(Table& table) {
  table.heading = "GPU";
  table.option("device", "N[,N...]|all|current", "the cards that share the events (default: 0)",
               [](Options& options, Word name, Word word) { options.devices = parse_devices(name, word); });
  table.text("gpu-arch", "compile for another card, such as sm_90 or gfx90a", &Options::gpu_arch);
  table.choice("colour-sum", colour_sum_words(), "how the colours are summed", &Options::colour_sum);
  table.choice("graphs", switch_words(), "replay a sequence of launches as a graph", &Options::graphs);
  table.count("events-per-block", 32, "a power of two", in_shape(&LaunchShape::events_per_block));
  table.count("threads-per-block", 1024, "default: chosen for the process",
              in_shape(&LaunchShape::threads_per_block));
}

void add_process_options(Table& table) {
  table.heading = "Process";
  table.flag("zero-t-channel-widths", "no widths in t-channel propagators, as in MadEvent",
             &Options::zero_t_channel_widths);
  table.number("bwcutoff", "`$ x` drops a propagator within this many widths of its pole (default: 15)",
               &Options::bwcutoff);
  table.number("small-width-treatment", "raise smaller widths to this share of the mass, as in MadEvent",
               &Options::small_width_treatment);
  table.choice("rest-frame", switch_words(),
               "boost events into that of the incoming legs; auto: only along z", &Options::rest_frame);
  table.flag("allow-off-shell", "evaluate events whose legs are off their mass shells",
             &Options::allow_off_shell);
  table.flag("allow-large-alpha-s", "evaluate events whose alpha_s is above 1",
             &Options::allow_large_alpha_s);
}

std::vector<EngineOption> make_table() {
  Table table;
  add_process_options(table);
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
