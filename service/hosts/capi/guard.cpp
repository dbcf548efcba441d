#include "service/hosts/capi/guard.h"

#include <new>
#include <string>

namespace feynjit::capi {
namespace {

constexpr const char* out_of_memory = "out of memory";
thread_local std::string message;
thread_local const char* last_error = "";

fj_status report(fj_status status, const char* text) noexcept {
  try {
    message = text;
    last_error = message.c_str();
  } catch (const std::bad_alloc&) {
    last_error = out_of_memory;
  }
  return status;
}

}  // namespace

fj_status report_exception() noexcept {
  try {
    throw;
  } catch (const UserError& error) {
    return report(FJ_USER_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return report(FJ_SYSTEM_ERROR, out_of_memory);
  } catch (const std::runtime_error& error) {
    return report(FJ_SYSTEM_ERROR, error.what());
  } catch (const std::exception& error) {
    return report(FJ_INTERNAL_ERROR, error.what());
  } catch (...) {
    return report(FJ_INTERNAL_ERROR, "an exception of an unknown type");
  }
}

}  // namespace feynjit::capi

const char* fj_version(void) { return FEYNJIT_VERSION; }

const char* fj_last_error(void) { return feynjit::capi::last_error; }
