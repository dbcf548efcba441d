#include "ir/model/model_files.h"

#include <set>
#include <span>
#include <utility>

#include "ir/model/ufo_folder.h"
#include "ir/support/embedded.h"
#include "ir/support/environment.h"
#include "ir/support/error.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {

std::span<const EmbeddedFile> builtin_model_files();

namespace {

namespace fs = std::filesystem;

/// A built-in model holds only the files in which it differs from `sm`.
const EmbeddedFile* builtin_file(const fs::path& model, const std::string& file) {
  for (const fs::path& folder : {model, fs::path("sm")})
    for (const EmbeddedFile& embedded : builtin_model_files())
      if (embedded.name == (folder / file).string()) return &embedded;
  return nullptr;
}

std::set<std::string> builtin_models() {
  std::set<std::string> names;
  for (const EmbeddedFile& embedded : builtin_model_files()) names.emplace(split(embedded.name, '/')[0]);
  return names;
}

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

bool is_model(const fs::path& folder) { return is_file(folder / "particles.py"); }

constexpr std::string_view restriction_prefix = "restrict_";

bool is_restriction(const std::string& file) {
  return file.starts_with(restriction_prefix) && file.ends_with(".dat") &&
         file.find('/') == std::string::npos;
}

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable))
    names.insert(entry.path().filename().string());
  return names;
}

}  // namespace

std::vector<fs::path> model_folders(std::vector<fs::path> model_path) {
  const std::string folders = environment_variable("FEYNJIT_MODEL_PATH").value_or("");
  for (const std::string_view folder : split(folders, ':'))
    if (!folder.empty()) model_path.emplace_back(folder);
  return model_path;
}

ModelFiles::ModelFiles(fs::path folder, bool builtin) : folder_(std::move(folder)), builtin_(builtin) {}

std::optional<ModelFiles> ModelFiles::find(std::string_view name, const std::vector<fs::path>& folders) {
  if (name.empty()) return std::nullopt;
  for (const fs::path& folder : folders)
    if (is_model(folder / name)) return ModelFiles(folder / name, false);
  if (name.find('/') != std::string_view::npos && is_model(name)) return ModelFiles(name, false);

  const std::string lower = lower_case(name);
  for (const fs::path& folder : folders)
    for (const std::string& entry : names_in(folder))
      if (lower_case(entry) == lower && is_model(folder / entry)) return ModelFiles(folder / entry, false);
  if (!builtin_models().contains(lower)) return std::nullopt;
  ModelFiles files(lower, true);
  for (const fs::path& folder : folders)
    for (const std::string& entry : names_in(folder))
      if (lower_case(entry) == lower) files.card_folders_.push_back(folder / entry);
  return files;
}

std::optional<fs::path> ModelFiles::on_disk(const std::string& file) const {
  if (!builtin_) return folder_ / file;
  for (const fs::path& folder : card_folders_)
    if (is_restriction(file) && is_file(folder / file)) return folder / file;
  return std::nullopt;
}

std::vector<std::string> ModelFiles::available(const std::vector<fs::path>& folders) {
  std::set<std::string> names = builtin_models();
  for (const fs::path& folder : folders)
    for (const std::string& entry : names_in(folder))
      if (is_model(folder / entry)) names.insert(entry);
  return {names.begin(), names.end()};
}

bool ModelFiles::has(const std::string& file) const {
  const std::optional<fs::path> found = on_disk(file);
  return found ? is_file(*found) : builtin_file(folder_, file) != nullptr;
}

std::string ModelFiles::read(const std::string& file) const {
  if (const std::optional<fs::path> found = on_disk(file)) return read_text_file(*found);
  const EmbeddedFile* embedded = builtin_file(folder_, file);
  FJ_CHECK(embedded != nullptr);
  return std::string(embedded->text);
}

std::string ModelFiles::path(const std::string& file) const {
  return on_disk(file).value_or(builtin_prefix / folder_ / file).string();
}

std::vector<std::string> ModelFiles::restrictions() const {
  std::set<std::string> files;
  if (builtin_) {
    for (const EmbeddedFile& embedded : builtin_model_files())
      files.emplace(split(embedded.name, '/').back());
    for (const fs::path& folder : card_folders_) files.merge(names_in(folder));
  } else {
    files = names_in(folder_);
  }
  std::vector<std::string> names;
  for (const std::string& file : files)
    if (is_restriction(file) && has(file))
      names.push_back(fs::path(file).stem().string().substr(restriction_prefix.size()));
  return names;
}

}  // namespace feynjit
