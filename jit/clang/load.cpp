// An object file to code in this process, by ORC.
#include <mutex>

#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/ExecutorProcessControl.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/Support/MemoryBuffer.h>

#include "ir/support/error.h"
#include "jit/clang/clang.h"

namespace feynjit::jit {
namespace {

namespace orc = llvm::orc;

void check(llvm::Error error) {
  if (error) throw SystemError("cannot load a compiled kernel: {}", llvm::toString(std::move(error)));
}

template <class T>
T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

/// One session for each module, so that modules share no state and each frees its own memory.
class OrcModule final : public CpuModule {
 public:
  OrcModule()
      : session_(checked(orc::SelfExecutorProcessControl::Create())),
        linker_(session_),
        library_(session_.createBareJITDylib("kernel")) {
    // By default these would be printed.
    session_.setErrorReporter(
        [this](llvm::Error error) { problems_ += llvm::toString(std::move(error)) + "; "; });
  }
  ~OrcModule() override { llvm::consumeError(session_.endSession()); }
  OrcModule(const OrcModule&) = delete;
  OrcModule& operator=(const OrcModule&) = delete;

  void add(const std::string& object) {
    // The compiler turns loops and built-ins into calls of memset, memcpy and libm.
    library_.addGenerator(checked(orc::DynamicLibrarySearchGenerator::Load("libm.so.6", '\0')));
    check(linker_.add(library_, llvm::MemoryBuffer::getMemBufferCopy(object)));
  }

  /// The first look-up links the object.
  [[nodiscard]] void* address(const std::string& name) const override {
    const std::scoped_lock lock(mutex_);
    auto symbol = session_.lookup({&library_}, name);
    if (symbol) return symbol->getAddress().toPtr<void*>();
    throw SystemError("cannot load '{}' from a compiled kernel: {}{}", name, problems_,
                      llvm::toString(symbol.takeError()));
  }

 private:
  mutable std::mutex mutex_;
  std::string problems_;
  mutable orc::ExecutionSession session_;
  orc::ObjectLinkingLayer linker_;
  orc::JITDylib& library_;
};

}  // namespace

std::shared_ptr<const CpuModule> load_with_orc(const std::string& object) {
  auto module = std::make_shared<OrcModule>();
  module->add(object);
  return module;
}

}  // namespace feynjit::jit
