#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include <spdlog/spdlog.h>

#include "service/cli/event_source.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"

namespace feynjit::cli {
namespace {

/// Enough events to keep the hardware busy, and few enough for small memory and early output.
std::size_t chunk_size(const Options& options) {
  constexpr std::size_t on_gpu = 131072;
  const std::size_t on_cpu = std::max<std::size_t>(4096, 1024 * static_cast<std::size_t>(options.threads));
  return is_gpu(options.backend) ? on_gpu : std::min(on_cpu, on_gpu);
}

/// 17 significant digits, which identify a double. At a fixed precision, to_chars is faster than fmt.
void append_numbers(std::string& text, std::span<const double> numbers) {
  std::array<char, 32> digits{};
  for (const double number : numbers) {
    const auto written =
        std::to_chars(digits.begin(), digits.end(), number, std::chars_format::scientific, 16);
    text.append(digits.data(), written.ptr);
    text += ' ';
  }
}

class Evaluation {
 public:
  Evaluation(const Request& request, Console& console)
      : request_(request),
        console_(console),
        process_(load_process(request, console)),
        source_(request, process_) {}

  void run() {
    if (request_.options.split_orders) announce_orders();
    while (source_.read(chunk_, chunk_size(request_.options))) {
      compile_what_is_new();
      console_.step(request_.random ? fmt::format("{} of {} events done", chunk_.first, *request_.random)
                                    : fmt::format("{} events done", chunk_.first));
      evaluate();
      if (std::ranges::count(request_.columns, Column::status) == 0) require_good_status();
      print();
    }
    if (chunk_.first == 0 && request_.events)
      spdlog::warn("{}: the table has no events", request_.events->string());
  }

 private:
  void announce_orders() {
    const auto subprocess = source_.subprocess();
    if (!subprocess) {
      throw UserError({},
                      "--columns orders needs events of one subprocess, since each has its own orders; pick "
                      "one with --subprocess");
    }
    const std::vector<std::string> orders = process_.summary(*subprocess).squared_orders;
    order_count_ = orders.size();
    for (std::size_t i = 0; i < orders.size(); ++i)
      spdlog::info("orders, column {} of {}: {}", i + 1, orders.size(), orders[i]);
  }

  void compile_what_is_new() {
    const auto compile = [this](std::size_t subprocess) {
      if (compiled_.insert(subprocess).second) compile_to_run(process_, subprocess);
    };
    if (const auto subprocess = source_.subprocess()) compile(*subprocess);
    std::ranges::for_each(chunk_.subprocess, compile);
  }

  [[nodiscard]] std::size_t row_width() const { return chunk_.momenta.size() / chunk_.count; }

  void evaluate() {
    values_.resize(chunk_.count);
    status_.resize(chunk_.count);
    orders_.resize(chunk_.count * order_count_);
    const Events events{.count = chunk_.count,
                        .momenta = chunk_.momenta.data(),
                        .event_stride = row_width(),
                        .alpha_s = chunk_.alpha_s.empty() ? nullptr : chunk_.alpha_s.data()};
    const Results results{values_.data(), status_.data(), orders_.empty() ? nullptr : orders_.data()};
    if (const auto subprocess = source_.subprocess()) {
      process_.evaluate(*subprocess, events, results);
    } else {
      process_.evaluate(chunk_.subprocess, events, results);
    }
  }

  /// The source has already refused bad input, so what is left is a value that is not finite.
  void require_good_status() const {
    const auto bad =
        std::ranges::find_if(status_, [](EventStatus status) { return status != EventStatus::ok; });
    if (bad == status_.end()) return;
    const EventPlace place = source_.place(chunk_, static_cast<std::size_t>(bad - status_.begin()));
    throw UserError(place.location(),
                    "event {}: the value is not finite, as on the pole of a propagator without a width; "
                    "--columns value,status marks such events and goes on",
                    place.number);
  }

  void append_column(Column column, std::size_t row) {
    switch (column) {
      case Column::value:
        append_numbers(text_, std::span(values_).subspan(row, 1));
        break;
      case Column::momenta:
        append_numbers(text_, std::span(chunk_.momenta).subspan(row * row_width(), row_width()));
        break;
      case Column::alpha_s:
        append_numbers(text_, std::array{chunk_.alpha_s.empty() ? process_.parameters().alpha_s()
                                                                : chunk_.alpha_s[row]});
        break;
      case Column::orders:
        append_numbers(text_, std::span(orders_).subspan(row * order_count_, order_count_));
        break;
      case Column::status:
        text_ += std::to_string(static_cast<int>(status_[row])) + ' ';
        break;
    }
  }

  void print() {
    text_.clear();
    for (std::size_t row = 0; row < chunk_.count; ++row) {
      for (const Column column : request_.columns) append_column(column, row);
      if (text_.ends_with(' ')) text_.pop_back();
      text_ += '\n';
    }
    console_.print(text_);
  }

  const Request& request_;
  Console& console_;
  Process process_;
  EventSource source_;
  std::set<std::size_t> compiled_;
  std::size_t order_count_ = 0;
  EventChunk chunk_;
  std::vector<double> values_, orders_;
  std::vector<EventStatus> status_;
  std::string text_;
};

}  // namespace

void run_eval(const Request& request, Console& console) { Evaluation(request, console).run(); }

}  // namespace feynjit::cli
