// A UMAMI library, opened and called as madspace does it.
#pragma once

#include <memory>
#include <vector>

#include <dlfcn.h>

#include "service/hosts/umami/umami.h"
#include "tests/support/testing.h"

/// A function of a Library.
#define UMAMI(library, function) (library).find<decltype(::feynjit::umami::function)>(#function)

namespace feynjit::umami {

struct Call {
  std::size_t count = 0, stride = 0, offset = 0;
  std::vector<std::pair<Input, const void*>> inputs;
  std::vector<std::pair<Output, void*>> outputs;
};

class Library {
 public:
  using Handle = std::shared_ptr<void>;

  explicit Library(const std::filesystem::path& file) : library_(dlopen(file.c_str(), RTLD_NOW)) {
    REQUIRE(library_ != nullptr);
  }
  ~Library() { dlclose(library_); }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(library_, name));
  }

  [[nodiscard]] int meta(Meta key) const {
    int value = -1;
    REQUIRE(UMAMI(*this, umami_get_meta)(key, &value) == Status::success);
    return value;
  }

  [[nodiscard]] Handle initialize(const std::filesystem::path& param_card = {}) const {
    void* handle = nullptr;
    REQUIRE(UMAMI(*this, umami_initialize)(&handle, param_card.c_str()) == Status::success);
    return {handle, UMAMI(*this, umami_free)};
  }

  [[nodiscard]] Status run(const Handle& handle, const Call& call) const {
    const auto [input_keys, inputs] = unzip(call.inputs);
    const auto [output_keys, outputs] = unzip(call.outputs);
    return UMAMI(*this, umami_matrix_element)(handle.get(), call.count, call.stride, call.offset,
                                              inputs.size(), input_keys.data(), inputs.data(), outputs.size(),
                                              output_keys.data(), outputs.data());
  }

 private:
  template <class Key, class Array>
  static std::pair<std::vector<Key>, std::vector<Array>> unzip(
      const std::vector<std::pair<Key, Array>>& pairs) {
    std::pair<std::vector<Key>, std::vector<Array>> lists;
    for (const auto& [key, array] : pairs) {
      lists.first.push_back(key);
      lists.second.push_back(array);
    }
    return lists;
  }

  void* library_;
};

}  // namespace feynjit::umami
