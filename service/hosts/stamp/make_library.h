// The writing side: from a loaded process to the bytes of a library that stands for one of its subprocesses.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "service/engine/process.h"
#include "service/hosts/stamp/stamp.h"

namespace feynjit {

/// What a process was loaded from, so that a library can load it again.
struct ProcessSource {
  std::filesystem::path card;
  std::string card_text;
  std::vector<std::filesystem::path> model_path;
  std::optional<std::string> param_card_text;
  std::vector<std::pair<std::string, std::string>> options;  ///< as fj_set_option takes them
};

/// All that StampedProcess needs, with the subprocess's present numbering and the place of libfeynjit.so. It
/// also has the integers "legs", "diagrams", "helicity-count" and "flow-count".
Stamp make_stamp(const ProcessSource& source, Process& process, std::size_t subprocess);

/// The template of that file name, from the folder of libfeynjit.so, followed by the stamp.
std::string make_library(std::string_view template_name, const Stamp& stamp);

}  // namespace feynjit
