// The squared matrix elements of an event file's events, for one process at several parameter points.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "service/engine/process.h"
#include "service/formats/lhe/event.h"
#include "service/tools/reweight/frame.h"
#include "service/tools/reweight/matcher.h"
#include "service/tools/reweight/run_settings.h"

namespace feynjit::reweight {

/// What a process may lack. An event that needs it then has the value 0; otherwise it is an error.
enum class MayLack : std::uint8_t { nothing, helicities, subprocesses };

enum class Quantity : std::uint8_t {
  value,    ///< as `eval` prints it
  density,  ///< without the symmetry factor, so that different processes can be compared
};

class Evaluator {
 public:
  /// The same particles must be massless at all `points`. They then share each kernel. If it `expands`, it
  /// gives the terms of the polynomial in Options::wrt in place of each value.
  Evaluator(const ProcessCard& card, std::vector<Parameters> points, const Options& options,
            const RunSettings& run, const Method& method, MayLack may_lack, bool expands = false);

  /// Takes the events of a chunk, and compiles the subprocesses that are new. Both must live until the last
  /// `evaluate`.
  void load(const lhe::Chunk& chunk, std::span<const lhe::Event> events);
  /// One finite number, or row of terms, for each event that was loaded. Throws UserError for the first that
  /// has none.
  void evaluate(std::size_t point, Quantity quantity, std::vector<double>& values);

 private:
  /// The events of one subprocess that are all summed over helicities, or all not.
  struct Batch {
    std::vector<double> momenta, alpha_s;
    std::vector<std::int32_t> helicity;
    std::vector<std::pair<std::size_t, const Match*>> event_and_match;
    std::map<std::vector<int>, std::int32_t> helicity_numbers;
  };
  using BatchKey = std::pair<std::size_t, Needs>;

  Batch& batch_for(const BatchKey& key);
  void add_event(const lhe::Event& event, std::size_t index, const EventPlace& place);
  /// False if the subprocess lacks the event's helicities.
  bool add_match(const Match& match, Needs needs, double alpha_s, std::size_t index);
  /// Why the kernel has refused the momenta of a row.
  std::string explain(const BatchKey& key, std::size_t row);

  Process process_;
  Matcher matcher_;
  std::vector<Parameters> points_;
  Parameters generic_point_;
  Helicity helicity_;
  bool boosts_;
  MayLack may_lack_;
  bool expands_;
  std::vector<int> frame_legs_;  ///< at rest in the run card's frame; empty for the incoming ones
  std::map<BatchKey, Batch> batches_;
  std::map<Needs, std::vector<std::size_t>> uncompiled_;
  const lhe::Chunk* chunk_ = nullptr;
  std::span<const lhe::Event> events_;
  bool warned_of_sum_ = false;

  // Of the event at hand, and kept only for their memory.
  std::vector<Momentum> momenta_;
  std::vector<int> helicities_, row_;
};

}  // namespace feynjit::reweight
