// Where a model came from.
#pragma once

#include <filesystem>

#include "ir/model/model.h"

namespace feynjit {

/// The folder of its UFO files, as the model path gave it; empty for a built-in model.
inline std::filesystem::path ufo_folder(const Model& model) {
  const std::string& file = model.particles.front().where.file;
  return file.starts_with("<built-in>/") ? "" : std::filesystem::path(file).parent_path();
}

}  // namespace feynjit
