// C++ text to an object file, with no file on disk and no compiler process.
#include <vector>

#include <malloc.h>

#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/FileManager.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "ir/support/error.h"
#include "jit/clang/clang.h"
#include "jit/clang/machine_code.h"

namespace feynjit::jit {
namespace {

constexpr const char* folder = "/feynjit/";
constexpr const char* main_file = "/feynjit/kernel.cpp";

std::vector<std::string> command_line(const Source& source, const CpuTarget& target) {
  std::vector<std::string> words = {"clang++", "-c", main_file, "-I", folder, "--target=" + target.triple};
  words.insert(words.end(), std::begin(default_flags), std::end(default_flags));
  words.push_back((target.triple.starts_with("x86") ? "-march=" : "-mcpu=") + target.cpu);
  // Tuning for Intel's cores would split each 512-bit operation in two.
  if (target.vector_bytes == 64) words.emplace_back("-mprefer-vector-width=512");
  for (const llvm::StringRef feature : llvm::split(target.features, ',')) {
    if (!feature.empty()) words.insert(words.end(), {"-Xclang", "-target-feature", "-Xclang", feature.str()});
  }
  words.insert(words.end(), source.flags.begin(), source.flags.end());
  return words;
}

llvm::IntrusiveRefCntPtr<clang::FileManager> files_of(const Source& source) {
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  FJ_CHECK(!files->setCurrentWorkingDirectory(folder));
  files->addFile(main_file, 0, llvm::MemoryBuffer::getMemBufferCopy(source.text));
  for (const EmbeddedFile& header : source.headers) {
    files->addFile(header.name, 0, llvm::MemoryBuffer::getMemBufferCopy(header.text));
  }
  return llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), files);
}

class Translate final : public clang::tooling::ToolAction {
 public:
  bool runInvocation(std::shared_ptr<clang::CompilerInvocation> invocation, clang::FileManager* files,
                     std::shared_ptr<clang::PCHContainerOperations> containers,
                     clang::DiagnosticConsumer* diagnostics) override {
    // The driver expects the process to end after one file, and would have nothing freed.
    invocation->getFrontendOpts().DisableFree = false;
    clang::CodeGenOptions& generation = invocation->getCodeGenOpts();
    generation.DisableFree = false;
    level_ = static_cast<llvm::CodeGenOptLevel>(generation.OptimizationLevel);
    generation.DisableLLVMPasses = level_ == llvm::CodeGenOptLevel::Default;

    clang::CompilerInstance compiler(std::move(containers));
    compiler.setInvocation(std::move(invocation));
    compiler.setFileManager(files);
    compiler.createDiagnostics(diagnostics, /*ShouldOwnClient=*/false);
    compiler.createSourceManager(*files);
    compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
    clang::EmitLLVMOnlyAction action(&context_);
    if (!compiler.ExecuteAction(action)) return false;
    module_ = action.takeModule();
    return true;
  }

  std::string object(const CpuTarget& target) { return machine_code(*module_, target, level_); }

 private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  llvm::CodeGenOptLevel level_ = llvm::CodeGenOptLevel::Default;
};

}  // namespace

std::string compile_with_clang(const Source& source, const CpuTarget& target) {
  std::string log;
  llvm::raw_string_ostream log_stream(log);
  const auto log_options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  clang::TextDiagnosticPrinter diagnostics(log_stream, log_options.get());

  Translate action;
  const auto files = files_of(source);
  clang::tooling::ToolInvocation invocation(command_line(source, target), &action, files.get(),
                                            std::make_shared<clang::PCHContainerOperations>());
  invocation.setDiagnosticConsumer(&diagnostics);
  if (!invocation.run() || diagnostics.getNumErrors() > 0) {
    throw SystemError("Clang cannot compile a kernel for {}:\n{}", target.name, log);
  }
  malloc_trim(0);  // The syntax tree is gone, and would otherwise count while LLVM's code is paged in.
  return action.object(target);
}

}  // namespace feynjit::jit
