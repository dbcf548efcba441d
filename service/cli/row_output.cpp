#include "service/cli/row_output.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <unistd.h>

#include "ir/support/environment.h"
#include "service/cli/outputs.h"

namespace feynjit::cli {
namespace {

std::string temporary_folder() { return environment_variable("TMPDIR").value_or("/tmp"); }

void require(bool success) {
  if (success) return;
  const std::string cause = std::generic_category().message(errno);
  throw SystemError("cannot hold the rows back in {}: {}; write them with -o FILE, or set TMPDIR",
                    temporary_folder(), cause);
}

}  // namespace

RowOutput::RowOutput(const Request& request, Console& console, const ranks::Ranks& ranks)
    : console_(console) {
  if (!ranks.is_first()) return;
  if (!is_standard_output(request.output)) {
    file_.emplace(request.output, request.options.threads);
  } else if (ranks.size() > 1) {
    std::string name = temporary_folder() + "/feynjit-XXXXXX";
    const int descriptor = mkstemp(name.data());
    require(descriptor >= 0 && unlink(name.c_str()) == 0);
    held_.reset(fdopen(descriptor, "w+b"));
    require(held_ != nullptr);
  }
}

void RowOutput::write(std::string_view rows) {
  if (file_) return file_->write(rows);
  if (held_) return require(std::fwrite(rows.data(), 1, rows.size(), held_.get()) == rows.size());
  console_.print(rows);
}

void RowOutput::commit() {
  if (file_) file_->commit();
  if (!held_) return;
  require(std::fseek(held_.get(), 0, SEEK_SET) == 0);
  std::string block(std::size_t{1} << 20U, '\0');
  while (const std::size_t length = std::fread(block.data(), 1, block.size(), held_.get()))
    console_.print({block.data(), length});
  require(std::ferror(held_.get()) == 0);
}

}  // namespace feynjit::cli
