// Finds an event's subprocess, and the place of each of its particles there.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "service/engine/process.h"
#include "service/formats/lhe/event.h"
#include "service/tools/reweight/method.h"

namespace feynjit::reweight {

struct Match {
  std::size_t subprocess = 0;
  /// For each leg, a place among the event's external particles: the incoming ones, then the outgoing ones.
  std::vector<int> places;
  /// The labellings of identical particles that come to the same. The subprocess's symmetry factor divides by
  /// this, and the density of unlabelled events does not.
  int labellings = 1;
};

struct Matching {
  std::vector<int> externals;  ///< indices into Event::entries
  std::size_t incoming = 0;
  /// Empty if nothing fits. Several where the record can't tell how the event came about.
  std::vector<Match> matches;
};

class Matcher {
 public:
  /// A leg of a subprocess, with what it decays to.
  struct Leg {
    int pdg = 0;
    std::vector<int> helicities;  ///< empty for all
    std::vector<Leg> products;
  };
  struct Pattern {
    std::size_t subprocess = 0;
    int tag = 0;
    std::vector<Leg> outgoing;
    std::vector<int> codes;  ///< of all legs that do not decay, the incoming ones first
  };

  /// `process` was made from `card`.
  Matcher(const ProcessCard& card, const Process& process, const Method& method);

  /// Prefers, in this order: the event's process number, the file's order of the beams, and decay chains
  /// that its mothers confirm. Events of one shape share the result, which lives as long as the matcher.
  const Matching& match(const lhe::Event& event);

 private:
  [[nodiscard]] Matching search(const lhe::Event& event) const;

  Method method_;
  std::multimap<std::vector<int>, Pattern> by_content_;
  std::map<std::vector<int>, Matching> by_shape_;
  std::vector<int> shape_;
};

/// Whether the card selects a helicity anywhere.
bool is_polarised(const ProcessCard& card);

/// "g u > t t~ u", with the codes of particles that the model lacks.
std::string describe(const lhe::Event& event, const Model& model);

}  // namespace feynjit::reweight
