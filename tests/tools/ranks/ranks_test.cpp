// What needs no MPI. tests/tools/mpi runs the program under mpirun.
#include "service/tools/ranks/ranks.h"

#include <array>
#include <atomic>
#include <numeric>

#include "service/tools/ranks/launcher.h"
#include "service/tools/ranks/node_share.h"
#include "service/tools/ranks/shared_cache.h"
#include "tests/support/testing.h"

namespace feynjit::ranks {
namespace {

using testing::ScopedVariable;

/// Each rank has a first core, and a number of them.
Node node_of(std::size_t own, std::initializer_list<std::pair<int, int>> ranges) {
  Node node{own};
  for (const auto& [first, count] : ranges) {
    cpu_set_t& cores = node.cores.emplace_back();
    for (int core = first; core < first + count; ++core) CPU_SET(core, &cores);
  }
  return node;
}

TEST_CASE("ranks divide the cores that they have in common") {
  CHECK(share_of_threads(node_of(0, {{0, 16}, {0, 16}, {0, 16}}), 16) == 5);
  CHECK(share_of_threads(node_of(1, {{0, 8}, {8, 8}}), 8) == 8);
  CHECK(share_of_threads(node_of(2, {{0, 8}, {8, 8}, {0, 8}}), 8) == 4);
  CHECK(share_of_threads(node_of(0, {{0, 16}, {0, 16}}), 4) == 2);  // under a quota
  CHECK(share_of_threads(node_of(0, {{0, 1}, {0, 1}}), 1) == 1);
}

TEST_CASE("ranks take cards of their own while there are enough") {
  const auto share = [](std::size_t own, std::size_t ranks, const std::vector<int>& cards) {
    return share_of_cards({own, std::vector<cpu_set_t>(ranks)}, cards);
  };
  CHECK(share(2, 4, {0, 1, 2, 3}) == std::vector{2});
  CHECK(share(1, 2, {4, 5, 6, 7}) == std::vector{5, 7});
  CHECK(share(3, 4, {0, 1}) == std::vector{1});
  CHECK(share(3, 4, {5}) == std::vector{5});
}

TEST_CASE("each launcher is recognised") {
  const ScopedVariable open_mpi("OMPI_COMM_WORLD_SIZE", std::nullopt), pmi("PMI_SIZE", std::nullopt),
      step("SLURM_STEP_NUM_TASKS", std::nullopt), shell("SLURM_PTY_PORT", std::nullopt),
      wish("FEYNJIT_MPI", std::nullopt), batch_script("SLURM_NTASKS", "8");
  CHECK(launched_ranks() == 1);
  const ScopedVariable srun("SLURM_STEP_NUM_TASKS", "2");
  CHECK(launched_ranks() == 2);
  const ScopedVariable hydra("PMI_SIZE", "3");
  CHECK(launched_ranks() == 3);
  const ScopedVariable mpirun("OMPI_COMM_WORLD_SIZE", "4");
  CHECK(launched_ranks() == 4);
  const ScopedVariable off("FEYNJIT_MPI", "off");
  CHECK(launched_ranks() == 1);
  const ScopedVariable mistyped("FEYNJIT_MPI", "no");
  testing::expect_user_error(launched_ranks, "neither on nor off");
}

/// Ranks as threads of this program.
struct Network {
  std::mutex mutex;
  std::vector<std::deque<Letter>> boxes;
};

class ThreadTransport final : public Transport {
 public:
  ThreadTransport(Network& network, int rank) : network_(network), rank_(rank) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(network_.boxes.size()); }
  [[nodiscard]] Node node() override { return {}; }
  void send(Letter letter) override {
    const std::scoped_lock lock(network_.mutex);
    network_.boxes[letter.rank].push_back({rank_, letter.topic, std::move(letter.bytes)});
  }
  std::optional<Letter> poll() override {
    const std::scoped_lock lock(network_.mutex);
    std::deque<Letter>& box = network_.boxes[rank_];
    if (box.empty()) return std::nullopt;
    Letter letter = std::move(box.front());
    box.pop_front();
    return letter;
  }
  [[nodiscard]] bool is_busy() const override { return false; }
  void finish() override {}
  void abort(int /*status*/) override {}

 private:
  Network& network_;
  int rank_;
};

void on_ranks(int count, const std::function<void(const Ranks&, SharedCache&)>& job) {
  Network network{.boxes = std::vector<std::deque<Letter>>(count)};
  std::vector<std::jthread> threads;
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadTransport transport(network, rank);
      Post post(transport);
      SharedCache cache(post);
      post.start();
      job(Ranks(post), cache);
      Ranks(post).wait_for_all();
      post.stop();
    });
  }
}

TEST_CASE("results come in order, and the ranks' shares are even for few events and for many") {
  for (const int total : {12, 20'000}) {
    std::vector<int> taken, shares;
    on_ranks(3, [&](const Ranks& ranks, SharedCache&) {
      using Numbers = std::vector<int>;
      int dealt = 0, done = 0;
      const auto next = [&](Numbers& task, std::size_t limit) {
        for (task.clear(); task.size() < limit && dealt < total;) task.push_back(dealt++);
        return !task.empty();
      };
      const auto work = [&](const Numbers& task, Numbers& result) {
        result = task;
        done += static_cast<int>(task.size());
      };
      ranks.share<Numbers, Numbers>({100, next, work, [&](const Numbers& result) {
                                       taken.insert(taken.end(), result.begin(), result.end());
                                     }});
      if (const Numbers all = ranks.gather(done); ranks.is_first()) shares = all;
    });
    std::vector<int> expected(total);
    std::iota(expected.begin(), expected.end(), 0);
    CHECK(taken == expected);
    REQUIRE(shares.size() == 3);
    for (const int share : shares) CHECK(share <= total / 3 * 9 / 8);
  }
}

TEST_CASE("each kind of hardware compiles once, and a rank that fails leaves none waiting") {
  std::array<std::atomic<int>, 2> builds{};
  std::atomic<int> served = 0, failed = 0;
  on_ranks(6, [&](const Ranks& ranks, SharedCache& cache) {
    const int hardware = ranks.rank() % 2;
    const std::string key = fmt::format("kernel for hardware {}", hardware);
    const auto build = [&] {
      if (++builds[hardware] == 1 && hardware == 1) throw SystemError("no compiler");
      return "code of " + key;
    };
    try {
      served += cache.build_once(key, build) == "code of " + key ? 1 : 0;
    } catch (const SystemError&) {
      ++failed;
    }
  });
  CHECK(builds[0] == 1);
  CHECK(builds[1] == 2);
  CHECK(served == 5);
  CHECK(failed == 1);
}

}  // namespace
}  // namespace feynjit::ranks
