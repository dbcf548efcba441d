// Every choice of how a process is compiled and run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/program/correlation_plan.h"
#include "kernels/schedules/knobs.h"

namespace feynjit {

enum class Backend : std::uint8_t { cpu, cuda, hip, interpreter, remote };

inline bool is_gpu(Backend backend) { return backend == Backend::cuda || backend == Backend::hip; }

/// In Options::devices: the card that is current on the thread that makes the Process.
constexpr int current_card = -1;

class Engine;
struct LoadedCard;

struct Options {
  Backend backend = Backend::cpu;
  std::string server;  ///< the URL, for the remote back end
  Precision precision = Precision::fp64;
  /// Events whose estimated relative error is above this are redone at the next precision. Zero redoes none.
  double rescue = 0;
  /// No value leaves the choice to the card. Zero diagrams per group is `auto`.
  std::optional<std::uint64_t> diagrams_per_group;
  std::optional<Fusion> fusion;
  Switch unroll = Switch::automatic;  ///< straight-line code, rather than loops over tables
  ColourSum colour_sum = ColourSum::automatic;
  Switch graphs = Switch::automatic;
  LaunchShape shape;
  std::string cpu_arch, gpu_arch;  ///< empty for the hardware at hand
  std::vector<int> devices = {0};  ///< batches in host memory are shared among them; empty for all
  int threads = 1;
  bool zero_t_channel_widths = false;
  double bwcutoff = 15;  ///< `$ x` drops the propagator within this many widths of its pole
  /// A propagator's width, unless it is zero, is at least this share of its mass.
  double small_width_treatment = 0;
  /// The most products of a decay, for `Auto` widths. Zero takes three where they matter.
  int width_bodies = 0;
  double width_alpha_s = 0;  ///< at the Z mass, for those widths. Zero takes the param card's
  /// Boosts events into the rest frame of their incoming legs. `automatic` leaves those whose incoming
  /// momentum is off the z axis: no collider gives them, so a generator has chosen their frame.
  Switch rest_frame = Switch::off;
  bool allow_off_shell = false;      ///< momenta must then only be conserved
  bool allow_large_alpha_s = false;  ///< above 1, as a generator's is at very low scales
  bool all_helicities = false;       ///< computes those that are known to vanish too
  /// Straight-line code gets the parameters as literals, and so is compiled anew when they change.
  bool freeze_parameters = false;
  bool split_orders = false;  ///< needed for Results::orders
  DensityChoice density;      ///< needed for Results::density
  /// The inputs that a polynomial or a gradient is in, as inputs_named takes them. Process::options has the
  /// name of each in place of the patterns.
  std::vector<std::string> wrt;
  /// A massless boson of the model, whose polarisations are shifted by its momentum. That changes no value
  /// that is gauge invariant.
  std::optional<int> gauge_shifted;
  std::vector<std::string_view> skipped_passes;  ///< of those that only save work, for comparisons
  bool shares_plans = true;                      ///< between the subprocesses of a kind; off for comparisons
  /// Told of each long step as it begins ("compiling g g > t t~").
  std::function<void(std::string_view)> on_step;
  /// Makes the remote back end's engine, which lies above this folder.
  std::unique_ptr<Engine> (*connect)(LoadedCard& card) = nullptr;
};

Schedule schedule_of(const Options& options);
Options with_schedule(Options options, const Schedule& schedule);

}  // namespace feynjit
