// The border between the program and the MPI plug-in, which alone is linked to MPI.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sched.h>

namespace feynjit::ranks {

/// The ranks that share this machine.
struct Node {
  std::size_t own = 0;           ///< this rank's place among them
  std::vector<cpu_set_t> cores;  ///< on which each may run
};

struct Letter {
  int rank = 0;  ///< at the other end
  int topic = 0;
  std::string bytes;
};

/// One thread at a time may call. A failure ends the job, with MPI's own message.
class Transport {
 public:
  virtual ~Transport() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// All ranks must call it.
  [[nodiscard]] virtual Node node() = 0;

  /// Returns at once. The letters from one rank to another arrive in order.
  virtual void send(Letter letter) = 0;
  /// Returns at once. Letters move only while it is being called.
  virtual std::optional<Letter> poll() = 0;
  /// Whether a letter is on its way in or out.
  [[nodiscard]] virtual bool is_busy() const = 0;

  /// All ranks must call it.
  virtual void finish() = 0;
  /// Ends all ranks.
  virtual void abort(int status) = 0;
};

}  // namespace feynjit::ranks

/// The plug-in's one exported function, which starts MPI. The number goes up when a type above changes.
extern "C" [[gnu::visibility("default")]] feynjit::ranks::Transport* feynjit_mpi_plugin_1();
