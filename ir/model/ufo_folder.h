// Where a model came from.
#pragma once

#include <filesystem>

#include "ir/model/model.h"

namespace feynjit {

/// Of the names of built-in files in messages.
constexpr const char* builtin_prefix = "<built-in>/";

/// The folder of its UFO files, as the model path gave it; empty for a built-in model.
inline std::filesystem::path ufo_folder(const Model& model) {
  const std::string& file = model.particles.front().where.file;
  return file.starts_with(builtin_prefix) ? "" : std::filesystem::path(file).parent_path();
}

}  // namespace feynjit
