#include "jit/cache.h"

#include "service/cli/report.h"
#include "service/cli/verbs.h"

namespace feynjit::cli {
namespace {

/// The lines `# KEY WORDS` say what a tuning is for.
Report describe_tuning(const jit::Cache& cache, const jit::CacheEntry& entry) {
  const std::string text = cache.find(entry.name).value_or("");
  Report row;
  for (const char* key : {"model", "subprocess", "precision", "device"}) {
    const std::string label = fmt::format("\n# {} ", key);
    row[key] = nullptr;
    if (const std::size_t at = text.find(label); at != std::string::npos) {
      const std::size_t start = at + label.size();
      row[key] = text.substr(start, text.find('\n', start) - start);
    }
  }
  row["file"] = entry.name;
  return row;
}

}  // namespace

void run_cache(const Request& request, Console& console) {
  const jit::Cache cache;
  Report report = {{"folder", cache.folder().string()}, {"limit_bytes", jit::Cache::limit()}};
  if (request.clear) report["removed"] = cache.clear(request.clear_tunings);

  std::uintmax_t kernel_bytes = 0, plan_bytes = 0, tuning_bytes = 0;
  Report kernels = Report::array(), plans = Report::array(), tunings = Report::array();
  for (const jit::CacheEntry& entry : cache.entries()) {
    if (entry.is_tuning) {
      tuning_bytes += entry.bytes;
      tunings.push_back(describe_tuning(cache, entry));
    } else {
      (entry.is_plan ? plan_bytes : kernel_bytes) += entry.bytes;
      (entry.is_plan ? plans : kernels).push_back({{"file", entry.name}, {"bytes", entry.bytes}});
    }
  }
  report["kernel_count"] = kernels.size();
  report["kernel_bytes"] = kernel_bytes;
  report["plan_count"] = plans.size();
  report["plan_bytes"] = plan_bytes;
  report["tuning_count"] = tunings.size();
  report["tuning_bytes"] = tuning_bytes;
  if (request.json) report["kernels"] = kernels;
  if (request.json) report["plans"] = plans;
  if (request.json || !tunings.empty()) report["tunings"] = tunings;
  console.print(render(report, request.json));
}

}  // namespace feynjit::cli
