// What the suites share.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

namespace feynjit::testing {

/// Fails the test unless `action` throws a UserError whose message contains `text`.
void expect_user_error(const std::function<void()>& action, std::string_view text);

/// Fails the test unless `action` throws a SystemError whose message contains `text`.
void expect_system_error(const std::function<void()>& action, std::string_view text);

/// Prints "SKIPPED: reason", which scripts/test repeats in its summary. The test then returns by itself.
void skip(std::string_view reason);

/// The root of the sources. FEYNJIT_SOURCE_DIR names it on a machine to which the test programs were carried.
std::filesystem::path source_folder();

/// A new private folder, removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Writes a file, and the folders that lead to it. Returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable, or unsets it, until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ~ScopedVariable();
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  std::string name_;
  std::optional<std::string> previous_;
};

}  // namespace feynjit::testing
