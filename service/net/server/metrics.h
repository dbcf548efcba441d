// What the server counts, in Prometheus's text format.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace feynjit::server {

class Metrics {
 public:
  Metrics();

  /// Before any request.
  void add_gauge(std::string name, std::string help, std::function<std::size_t()> read);
  /// `route` must outlive this, and be one of few.
  void count_request(std::string_view route, int status, double seconds);
  [[nodiscard]] std::string text();

  std::atomic<std::uint64_t> events = 0, batches = 0, merged_requests = 0, compilations = 0;

 private:
  struct Gauge {
    std::string name, help;
    std::function<std::size_t()> read;
  };
  static constexpr std::array bounds = {0.001, 0.004, 0.016, 0.064, 0.25, 1., 4., 16., 64.};
  struct Route {
    std::map<int, std::uint64_t> by_status;
    std::array<std::uint64_t, bounds.size()> within{};
    std::uint64_t count = 0;
    double seconds = 0;
  };

  std::vector<Gauge> gauges_;
  std::mutex mutex_;
  std::map<std::string_view, Route> routes_;
};

}  // namespace feynjit::server
