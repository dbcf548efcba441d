// From a folder that MadGraph generated for MadEvent to a process of ours, with the folder's numbering.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "service/engine/process.h"
#include "service/formats/numbering/madevent_directory.h"

namespace feynjit {

/// The generated folder that a P directory is part of.
std::filesystem::path folder_of(const std::filesystem::path& directory);

/// The folder's Cards/proc_card_mg5.dat, which serves all its P directories.
struct FolderCard {
  /// Unless `folders` says where the models are, the card is made to import the folder's own copy of its
  /// model.
  FolderCard(const std::filesystem::path& folder, std::vector<std::filesystem::path> folders);

  [[nodiscard]] ProcessCard parse() const { return parse_process_card(text, file.string(), model_path); }

  static constexpr std::string_view home_of_copy = "bin/internal";

  std::filesystem::path file;
  std::string text;
  std::vector<std::filesystem::path> model_path;
  bool imports_copy = false;
};

/// Finds the subprocess of the card that `theirs` is, sets its numbering, and returns its index.
std::size_t adopt_numbering(Process& process, const MadEventSubprocess& theirs);

}  // namespace feynjit
