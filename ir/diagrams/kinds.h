// Which subprocesses of a card can share a plan, and which have the same value. Both follow from the graphs.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "ir/diagrams/outline.h"
#include "ir/diagrams/standard_form.h"

namespace feynjit {

/// How a subprocess is computed by the plan of its kind.
struct Kinship {
  const Subprocess* planned = nullptr;  ///< the same for the whole kind
  std::string kind;                     ///< names that, and the zeros of its parameters
  Substitution substitution;
  std::vector<int> places;  ///< in the subprocess's events, of each leg in those of `planned`
};

/// For all parameters, a subprocess has the value that `first` has if its leg k gets our leg `legs[k]`.
struct Equality {
  std::size_t first = 0;  ///< no earlier subprocess is found to be equal
  std::vector<int> legs;
  bool is_mirrored = false;  ///< the beams change places
};

/// Any number of threads may use it. No answer depends on the order of the questions, and a graph is only
/// made when an answer needs it.
class Kinds {
 public:
  explicit Kinds(std::shared_ptr<const SubprocessList> list);

  /// Throws UserError if a number in a graph has no value.
  Kinship kinship(std::size_t subprocess, const Parameters& parameters, bool may_cross);
  Equality equality(std::size_t subprocess);
  /// Begins with one of each likely kind, so that threads that take them in turn don't wait for each other.
  std::vector<std::size_t> most_different_first(std::span<const std::size_t> subprocesses);

 private:
  static constexpr std::size_t none = SIZE_MAX;

  /// A standard form, which several subprocesses may have.
  struct Form {
    std::size_t first = 0;   ///< of those subprocesses
    std::size_t family = 0;  ///< of the forms that look alike before their graphs are made
    bool is_crossed = false;
    bool joins_crossings = false;  ///< otherwise a crossed form would only cost time
    // From the first need on. The outline's structure is replaced by its number.
    std::unique_ptr<const Subprocess> subprocess;
    Outline outline;
    int structure = -1;
  };
  struct Member {
    std::size_t reordered = none, crossed = none;
  };

  void find_forms();
  [[nodiscard]] StandardForm standard_form(std::size_t subprocess, bool is_crossed) const;
  const Form& outlined(std::size_t form);
  /// The earliest form of the same structure that `fits`, which the given one must do itself.
  std::size_t first_like(std::size_t form, const auto& fits);

  std::shared_ptr<const SubprocessList> list_;
  const Model& model_;
  std::mutex mutex_;
  std::optional<Outliner> outliner_;
  std::vector<Member> members_;
  std::vector<Form> forms_;
  std::vector<std::vector<std::size_t>> families_;
  Interner<std::vector<int>> structures_;
};

}  // namespace feynjit
