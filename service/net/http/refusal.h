// The ways in which a request can fail.
#pragma once

#include <stdexcept>
#include <string_view>

#include <fmt/core.h>

namespace feynjit::http {

struct Fault {
  int status;
  std::string_view code;  ///< programs rely on it, so it must never change
};

namespace faults {
constexpr Fault bad_request{400, "bad_request"};
constexpr Fault bad_token{401, "bad_token"};
constexpr Fault foreign_site{403, "foreign_site"};
constexpr Fault not_yours{403, "not_yours"};
constexpr Fault no_route{404, "no_route"};
constexpr Fault no_process{404, "no_process"};
constexpr Fault no_subprocess{404, "no_subprocess"};
constexpr Fault no_tuning{404, "no_tuning"};
constexpr Fault bad_method{405, "bad_method"};
constexpr Fault too_slow{408, "too_slow"};
constexpr Fault permanent{409, "permanent"};
constexpr Fault changed{409, "changed"};
constexpr Fault body_too_large{413, "body_too_large"};
constexpr Fault process_too_large{413, "process_too_large"};
constexpr Fault bad_type{415, "bad_type"};
constexpr Fault busy{429, "busy"};
constexpr Fault header_too_large{431, "header_too_large"};
constexpr Fault server_failed{500, "server_failed"};
constexpr Fault full{503, "full"};
}  // namespace faults

/// A request that is answered with this fault and reason.
class Refusal : public std::runtime_error {
 public:
  template <class... Args>
  Refusal(Fault kind, fmt::format_string<Args...> cause, Args&&... args)
      : std::runtime_error(fmt::format(cause, std::forward<Args>(args)...)), fault(kind) {}

  Fault fault;
};

}  // namespace feynjit::http
