// Where a model's files come from: a folder, or the library itself.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace feynjit {

/// Where models are looked for: in `model_path`, and then in the folders of FEYNJIT_MODEL_PATH.
std::vector<std::filesystem::path> model_folders(std::vector<std::filesystem::path> model_path);

class ModelFiles {
 public:
  /// The first of `folders` that holds a model of that name, else a built-in model. `name` may be a path.
  /// A built-in model also gets the restriction cards in folders of its name, before its own.
  static std::optional<ModelFiles> find(std::string_view name,
                                        const std::vector<std::filesystem::path>& folders);
  /// All that `find` would find by a plain name.
  static std::vector<std::string> available(const std::vector<std::filesystem::path>& folders);

  [[nodiscard]] bool is_builtin() const { return builtin_; }
  [[nodiscard]] bool has(const std::string& file) const;
  [[nodiscard]] std::string read(const std::string& file) const;
  /// For messages.
  [[nodiscard]] std::string path(const std::string& file) const;
  /// The NAME of each restrict_NAME.dat, sorted.
  [[nodiscard]] std::vector<std::string> restrictions() const;

 private:
  ModelFiles(std::filesystem::path folder, bool builtin);
  /// None for a file that is built in.
  [[nodiscard]] std::optional<std::filesystem::path> on_disk(const std::string& file) const;

  std::filesystem::path folder_;
  bool builtin_;
  std::vector<std::filesystem::path> card_folders_;
};

}  // namespace feynjit
