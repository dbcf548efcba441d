// The plug-in.
#include <list>
#include <stdexcept>

#include <mpi.h>

#include "service/tools/ranks/transport.h"

namespace feynjit::ranks {
namespace {

struct Transfer {
  Letter letter;
  MPI_Request request = MPI_REQUEST_NULL;

  bool is_done() {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  }
};

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
    if (threading < MPI_THREAD_SERIALIZED) throw std::runtime_error("this MPI was built without threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  [[nodiscard]] Node node() override {
    MPI_Comm neighbours = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &neighbours);
    int own = 0, count = 0;
    MPI_Comm_rank(neighbours, &own);
    MPI_Comm_size(neighbours, &count);
    Node node{static_cast<std::size_t>(own), std::vector<cpu_set_t>(count)};
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof cores, &cores);  // a failure leaves them empty
    MPI_Allgather(&cores, sizeof cores, MPI_BYTE, node.cores.data(), sizeof cores, MPI_BYTE, neighbours);
    MPI_Comm_free(&neighbours);
    return node;
  }

  void send(Letter letter) override {
    auto& [kept, request] = outgoing_.emplace_back(Transfer{std::move(letter)});
    MPI_Isend(kept.bytes.data(), static_cast<int>(kept.bytes.size()), MPI_BYTE, kept.rank, kept.topic,
              MPI_COMM_WORLD, &request);
  }

  std::optional<Letter> poll() override {
    outgoing_.remove_if([](Transfer& transfer) { return transfer.is_done(); });
    while (start_receiving()) continue;
    if (incoming_.empty() || !incoming_.front().is_done()) return std::nullopt;
    Letter letter = std::move(incoming_.front().letter);
    incoming_.pop_front();
    return letter;
  }

  [[nodiscard]] bool is_busy() const override { return !incoming_.empty() || !outgoing_.empty(); }

  void finish() override {
    for (Transfer& transfer : outgoing_) MPI_Wait(&transfer.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  bool start_receiving() {
    int is_there = 0, length = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status envelope;
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &is_there, &message, &envelope);
    if (is_there == 0) return false;
    MPI_Get_count(&envelope, MPI_BYTE, &length);
    auto& [letter, request] =
        incoming_.emplace_back(Transfer{{envelope.MPI_SOURCE, envelope.MPI_TAG, std::string(length, '\0')}});
    MPI_Imrecv(letter.bytes.data(), length, MPI_BYTE, &message, &request);
    return true;
  }

  int rank_ = 0, size_ = 1;
  std::list<Transfer> incoming_, outgoing_;  // MPI holds their addresses
};

}  // namespace
}  // namespace feynjit::ranks

feynjit::ranks::Transport* feynjit_mpi_plugin_1() {
  static feynjit::ranks::MpiTransport transport;
  return &transport;
}
