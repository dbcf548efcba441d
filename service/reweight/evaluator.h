// The squared matrix elements of an event file's events, for one process at several parameter points.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "service/core/process.h"
#include "service/lhe/event.h"
#include "service/lhe/header.h"
#include "service/reweight/frame.h"
#include "service/reweight/matcher.h"

namespace feynjit::reweight {

/// What a process may lack. An event that needs it then has the value 0; otherwise it is an error.
enum class MayLack : std::uint8_t { nothing, helicities, subprocesses };

enum class Quantity : std::uint8_t {
  value,    ///< as `eval` prints it
  density,  ///< without the symmetry factor, so that different processes can be compared
};

class Evaluator {
 public:
  /// The same particles must be massless at all `points`. They then share each kernel.
  Evaluator(const ProcessCard& card, std::vector<Parameters> points, const Options& options,
            const lhe::Header& header, const Method& method, MayLack may_lack);

  /// Takes the events of a chunk, and compiles the subprocesses that are new. Momenta are checked against the
  /// first point, whose alpha_s also serves where an event has none.
  void load(const lhe::Chunk& chunk, std::span<const lhe::Event> events);
  [[nodiscard]] const Model& model() const { return process_.model(); }
  /// The model's indices of the particles that the events so far have had.
  [[nodiscard]] const std::set<int>& external_particles() const { return external_particles_; }
  /// One finite number for each event. The chunk is the one that was loaded.
  void evaluate(const lhe::Chunk& chunk, std::size_t point, Quantity quantity, std::vector<double>& values);

 private:
  /// The events of one subprocess that are all summed over helicities, or all not.
  struct Batch {
    std::vector<double> momenta, alpha_s;
    std::vector<std::int32_t> helicity;
    std::vector<std::pair<std::size_t, int>> event_and_labellings;
    ExternalMasses legs;
    std::map<std::vector<int>, std::int32_t> helicity_numbers;
  };
  using BatchKey = std::pair<std::size_t, Detail>;

  Batch& batch_for(const BatchKey& key);
  void add_event(const lhe::Event& event, std::size_t index, const EventPlace& place);
  /// False if the subprocess lacks the event's helicities.
  bool add_match(const Match& match, Detail detail, double alpha_s, std::size_t index);
  void inspect(const Match& match, Detail detail, const EventPlace& place);
  void boost(const Matching& matching, const EventPlace& place);

  Process process_;
  Matcher matcher_;
  std::vector<Parameters> points_;
  Parameters generic_point_;
  Helicity helicity_;
  bool boosts_;
  MayLack may_lack_;
  std::vector<int> frame_legs_;  ///< at rest in the run card's frame; empty for the incoming ones
  std::map<BatchKey, Batch> batches_;
  std::set<int> external_particles_;
  KinematicCheck kinematics_;
  bool warned_of_alpha_s_ = false, warned_of_sum_ = false;

  // Of the event at hand, and kept only for their memory.
  std::vector<Momentum> momenta_;
  std::vector<int> helicities_, row_;
  std::vector<double> components_;
  ExternalMasses legs_in_file_;
};

}  // namespace feynjit::reweight
