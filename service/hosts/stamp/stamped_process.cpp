#include "service/hosts/stamp/stamped_process.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>
#include <span>
#include <sstream>
#include <stdexcept>

#include <dlfcn.h>

namespace feynjit {
namespace {

struct OwnFile {
  std::string name, fault;
  Stamp stamp;
};

OwnFile read_own_file() noexcept {
  OwnFile file;
  try {
    Dl_info symbol{};
    if (dladdr(reinterpret_cast<void*>(&read_own_file), &symbol) != 0) file.name = symbol.dli_fname;
    file.stamp = Stamp::read(file.name);
  } catch (const std::exception& error) {
    file.fault = error.what();
  }
  return file;
}

// Read while the library is being loaded: later the host may have changed its folder, or the file replaced.
const OwnFile own_file = read_own_file();

/// It stays loaded, as compilers and drivers leave threads and exit handlers behind.
void* open_engine() {
  const std::filesystem::path stamped = own_stamp().text("engine");
  if (void* engine = dlopen(stamped.c_str(), RTLD_NOW)) return engine;
  const std::string reason = dlerror();
  if (void* engine = dlopen(stamped.filename().c_str(), RTLD_NOW)) return engine;
  throw std::runtime_error("cannot open the engine (" + reason + "); put the folder of " +
                           stamped.filename().string() + " on LD_LIBRARY_PATH, or make the library again");
}

fj_process* create() {
  fj_process* process = nullptr;
  check(FJ_ENGINE(fj_create)(&process));
  return process;
}

void set_options(fj_process* process, const Stamp& stamp) {
  for (const auto& [key, value] : stamp.entries) {
    // On another machine a folder may be absent, and the model found elsewhere.
    std::error_code unreadable;
    if (key == "--model-path" && !std::filesystem::is_directory(value, unreadable)) continue;
    if (key.starts_with("--")) check(FJ_ENGINE(fj_set_option)(process, key.c_str() + 2, value.c_str()));
  }
}

/// The card is read anew, and its model may have changed or gone since.
void require_same_process(fj_process* process, std::int32_t subprocess, const Stamp& stamp) {
  const auto query = [&](const char* key) {
    const char* text = nullptr;
    check(FJ_ENGINE(fj_query_text)(process, subprocess, key, &text));
    return std::string(text);
  };
  if (const auto folder = stamp.find("model-folder"); folder && query("model-folder").empty()) {
    throw std::runtime_error("it was made for the model in " + *folder +
                             ", and now finds only the built-in one of that name; put the folder that holds "
                             "the model on FEYNJIT_MODEL_PATH");
  }
  if (const std::string name = query("name"); name != stamp.text("name")) {
    throw std::runtime_error("it was made for " + stamp.text("name") + ", and now finds " + name +
                             "; the model has changed, so make the library again");
  }
}

void set_numbering(fj_process* process, std::int32_t subprocess, const Stamp& stamp) {
  const std::vector<std::int32_t> helicities = stamp.integers("helicities"), flows = stamp.integers("flows"),
                                  channels = stamp.integers("channels");
  const std::size_t legs = stamp.integer("legs");
  // The engine's own needs no matching, and with several epsilon tensors tags would not be enough for that.
  fj_numbering own = FJ_INIT(fj_numbering);
  check(FJ_ENGINE(fj_get_numbering)(process, subprocess, &own));
  if (std::ranges::equal(helicities, std::span(own.helicities, own.helicity_count * legs)) &&
      std::ranges::equal(flows, std::span(own.flows, own.flow_count * 2 * legs)) &&
      std::ranges::equal(channels, std::span(own.channels, own.channels_length))) {
    return;
  }
  const fj_numbering numbering = {.size = sizeof(fj_numbering),
                                  .helicity_count = helicities.size() / legs,
                                  .helicities = helicities.data(),
                                  .flow_count = flows.size() / (2 * legs),
                                  .flows = flows.data(),
                                  .channels_length = channels.size(),
                                  .channels = channels.data()};
  check(FJ_ENGINE(fj_set_numbering)(process, subprocess, &numbering));
}

}  // namespace

const Stamp& own_stamp() {
  if (!own_file.fault.empty()) throw std::runtime_error(own_file.fault);
  return own_file.stamp;
}

void* engine_symbol(const char* name) {
  static void* const engine = open_engine();
  if (void* symbol = dlsym(engine, name)) return symbol;
  throw std::runtime_error(std::string("the engine lacks ") + name + "; a newer feynjit is needed");
}

void check(fj_status status) {
  if (status != FJ_OK) throw std::runtime_error(FJ_ENGINE(fj_last_error)());
}

void report(const std::string& message) noexcept {
  static_cast<void>(std::fprintf(stderr, "feynjit in %s: %s\n", own_file.name.c_str(), message.c_str()));
}

void report_warnings() {
  const char* text = FJ_ENGINE(fj_take_warnings)();
  if (*text == '\0') return;
  static std::mutex mutex;
  static std::set<std::string> reported;
  std::istringstream warnings(text);
  const std::scoped_lock lock(mutex);
  for (std::string line; std::getline(warnings, line);) {
    if (reported.insert(line).second) report("warning: " + line);
  }
}

StampedProcess::StampedProcess(const std::vector<std::string>& model_path, const Options& options)
    : handle_(create(), FJ_ENGINE(fj_close)), subprocess_(own_stamp().integer("subprocess")) {
  const Stamp& stamp = own_stamp();
  for (const std::string& folder : model_path)
    check(FJ_ENGINE(fj_set_option)(handle(), "model-path", folder.c_str()));
  set_options(handle(), stamp);
  for (const auto& [key, value] : options) check(FJ_ENGINE(fj_set_option)(handle(), key, value.c_str()));
  check(FJ_ENGINE(fj_load_text)(handle(), stamp.text("card").c_str(), stamp.text("card-name").c_str()));
  require_same_process(handle(), subprocess_, stamp);
  if (const std::optional<std::string> card = stamp.find("param-card")) {
    check(FJ_ENGINE(fj_parse_param_card)(handle(), card->c_str(), "the library's param card"));
  }
  set_numbering(handle(), subprocess_, stamp);
  // Whoever made the library has seen these.
  FJ_ENGINE(fj_take_warnings)();
}

}  // namespace feynjit
