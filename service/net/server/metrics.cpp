#include "service/net/server/metrics.h"

#include <fstream>

#include <unistd.h>

#include <fmt/format.h>

namespace feynjit::server {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP feynjit_{0} {2}\n# TYPE feynjit_{0} {1}\n", name, type, help);
}

std::string single(std::string_view name, std::string_view type, std::string_view help, std::uint64_t value) {
  return heading(name, type, help) + fmt::format("feynjit_{} {}\n", name, value);
}

std::size_t resident_bytes() {
  std::size_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace

Metrics::Metrics() { add_gauge("resident_bytes", "Memory of the server.", resident_bytes); }

void Metrics::add_gauge(std::string name, std::string help, std::function<std::size_t()> read) {
  gauges_.push_back({std::move(name), std::move(help), std::move(read)});
}

void Metrics::count_request(std::string_view route, int status, double seconds) {
  const std::lock_guard lock(mutex_);
  Route& counts = routes_[route];
  ++counts.by_status[status];
  ++counts.count;
  counts.seconds += seconds;
  for (std::size_t k = 0; k < bounds.size(); ++k) counts.within[k] += seconds <= bounds[k] ? 1 : 0;
}

std::string Metrics::text() {
  std::string text = single("events_total", "counter", "Events that were evaluated.", events) +
                     single("batches_total", "counter", "Calls of a kernel.", batches) +
                     single("merged_requests_total", "counter", "Requests that shared a call with another.",
                            merged_requests) +
                     single("compilations_total", "counter", "Kernels that were made ready.", compilations);
  for (const Gauge& gauge : gauges_) text += single(gauge.name, "gauge", gauge.help, gauge.read());

  const std::lock_guard lock(mutex_);
  text += heading("requests_total", "counter", "Requests that were answered.");
  for (const auto& [route, counts] : routes_) {
    for (const auto& [status, count] : counts.by_status)
      text += fmt::format("feynjit_requests_total{{route=\"{}\",status=\"{}\"}} {}\n", route, status, count);
  }
  text += heading("request_seconds", "histogram", "From the end of a request to the start of its answer.");
  for (const auto& [route, counts] : routes_) {
    const auto line = [&text, name = route](std::string_view part, const std::string& label, auto value) {
      text += fmt::format("feynjit_request_seconds_{}{{route=\"{}\"{}}} {}\n", part, name, label, value);
    };
    for (std::size_t k = 0; k < bounds.size(); ++k)
      line("bucket", fmt::format(",le=\"{}\"", bounds[k]), counts.within[k]);
    line("bucket", ",le=\"+Inf\"", counts.count);
    line("sum", "", counts.seconds);
    line("count", "", counts.count);
  }
  return text;
}

}  // namespace feynjit::server
