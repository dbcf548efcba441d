// The target for what feynjit keeps between runs, and for the words of its settings.
// An input's first line names a reader, or else an option. The rest is what that reads.
#include <algorithm>
#include <cstdlib>

#include "ir/support/environment.h"
#include "jit/cache.h"
#include "service/engine/frontend/engine_options.h"
#include "service/engine/frontend/subprocess_names.h"
#include "service/engine/stored_tuning.h"
#include "service/hosts/stamp/stamp.h"
#include "service/net/protocol/token.h"
#include "tests/fuzz/targets.h"

namespace feynjit::fuzz {
namespace {

namespace fs = std::filesystem;

class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name), old_(environment_variable(name)) {
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// The cache writes the entry, since no mutation would hit on its checksum.
bool read_tuning(std::string_view text, const fs::path& folder) {
  const Variable place("FEYNJIT_CACHE_DIR", folder.string());
  const TuningSubject subject = "g g > t t~";
  jit::Cache().store(jit::digest(subject) + ".tuning", text);
  const std::optional<Schedule> schedule = find_tuning(subject);
  if (!schedule) return false;
  store_tuning(subject, *schedule);
  FJ_CHECK(find_tuning(subject) == schedule);
  return true;
}

bool read_entry(std::string_view bytes, const fs::path& folder) {
  const std::string key = fmt::format("{:032}.cpu", 0);
  const jit::Cache cache(folder);
  cache.store(key, "");  // gives the folder and the file their permissions
  write(folder / key, bytes);
  const std::optional<std::string> content = cache.read(key);
  const bool is_listed = cache.entries().size() == 1;
  FJ_CHECK(!content || (is_listed && bytes.ends_with(*content)));
  return content.has_value();
}

void read_stamp(const fs::path& file) {
  const Stamp stamp = Stamp::read(file);
  FJ_CHECK(Stamp::read(write(file, stamp.encode())).entries == stamp.entries);
  std::ignore = stamp.integer("legs");
}

void read_name(const std::string& name) {
  const std::vector<SubprocessInfo> all = {{"g g > t t~"}, {"u u~ > W+ w-"}, {"g g > g g"}, {"g g > g g"}};
  FJ_CHECK(find_subprocess(all, name, {}, 1) < 2);
}

}  // namespace

int stored(std::string_view input, const Places& places) {
  const std::string_view reader = take_line(input);
  const fs::path file = places.scratch / "stored";
  if (reader == "tuning") return read_tuning(input, places.scratch / "tunings") ? 1 : 0;
  if (reader == "entry") return read_entry(input, places.scratch / "cache") ? 1 : 0;
  if (reader == "stamp") return accepts<std::runtime_error>([&] { read_stamp(write(file, input)); });
  if (reader == "token") return accepts([&] { protocol::find_token(write(file, input)); });
  if (reader == "subprocess") return accepts([&] { read_name(std::string(input)); });
  if (reader == "limit") {
    const Variable limit("FEYNJIT_CACHE_LIMIT", std::string(input));
    return accepts([] { jit::Cache::limit(); });
  }
  const auto option = std::ranges::find(engine_options(), reader, &EngineOption::key);
  if (option == engine_options().end()) return 0;
  Options options;
  return accepts([&] { option->set(options, reader, input); });
}

}  // namespace feynjit::fuzz
