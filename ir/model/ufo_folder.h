// Where a model came from.
#pragma once

#include <filesystem>

#include "ir/model/model.h"

namespace feynjit {

/// Of the names of built-in files in messages.
constexpr const char* builtin_prefix = "<built-in>/";

/// The folder of its UFO files, as the model path gave it. For a built-in model it is that of the user's own
/// restriction card or of an added model, or else empty.
inline std::filesystem::path ufo_folder(const Model& model) {
  for (const std::string& file : {model.particles.front().where.file, model.restriction_file})
    if (!file.starts_with(builtin_prefix)) return std::filesystem::path(file).parent_path();
  for (const Vertex& vertex : model.vertices)
    if (!vertex.where.file.starts_with(builtin_prefix))
      return std::filesystem::path(vertex.where.file).parent_path();
  return {};
}

}  // namespace feynjit
