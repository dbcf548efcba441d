#include "service/tools/tune/plot.h"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "service/tools/draw/markup.h"

namespace feynjit::tune {
namespace {

constexpr double width = 760, height = 400, left = 90, right = 590, top = 45, bottom = 340, legend = 612;
constexpr std::string_view fused_colour = "#0072b2", split_colour = "#d55e00", grey = "#888";

std::string text(double x, double y, std::string_view anchor, std::string_view words,
                 std::string_view more = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor, more,
                     words);
}

std::string line(double x1, double y1, double x2, double y2, std::string_view colour,
                 std::string_view more = "") {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}' {}/>\n", x1, y1, x2, y2, colour,
                     more);
}

std::string circle(double x, double y, double radius, std::string_view fill,
                   std::string_view stroke = "none") {
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}' stroke='{}'/>\n", x, y, radius, fill,
                     stroke);
}

/// The group size is logarithmic, and the rate linear from zero.
class Axes {
 public:
  explicit Axes(const Tuning& tuning) {
    double fastest = 0;
    for (const Trial& trial : tuning.trials) {
      fastest = std::max(fastest, trial.rate);
      largest_ = std::max(largest_, trial.largest_group());
    }
    step_ = std::pow(10, std::floor(std::log10(fastest / 6)));
    for (const double factor : {2., 2.5, 2.}) step_ *= fastest > 6 * step_ ? factor : 1;
    steps_ = static_cast<int>(1.03 * fastest / step_) + 1;
  }

  [[nodiscard]] double x(std::uint64_t size) const {
    constexpr double margin = 20;
    return left + margin + (right - left - 2 * margin) * std::log2(size) / std::log2(largest_);
  }
  [[nodiscard]] double y(double rate) const { return bottom - (bottom - top) * rate / (steps_ * step_); }

  [[nodiscard]] std::string svg() const {
    std::string out;
    for (int k = 0; k <= steps_; ++k) {
      out += line(left, y(k * step_), right, y(k * step_), k == 0 ? "black" : "#e4e4e4");
      out += text(left - 8, y(k * step_) + 4, "end", fmt::format("{:g}", k * step_));
    }
    for (std::uint64_t size = 1; size <= largest_; size *= 4) {
      out += line(x(size), bottom, x(size), bottom + 5, "black");
      out += text(x(size), bottom + 20, "middle", std::to_string(size));
    }
    return out + text((left + right) / 2, bottom + 44, "middle", "diagrams per group") +
           text(-(top + bottom) / 2, 22, "middle", "events per second", "transform='rotate(-90)'");
  }

 private:
  std::uint64_t largest_ = 2;
  double step_ = 1;
  int steps_ = 1;
};

std::string curve(const Tuning& tuning, const Axes& axes, Fusion fusion, std::string_view colour) {
  std::map<std::uint64_t, double> rates;
  for (const Trial& trial : tuning.trials) {
    if (trial.is_on_curve && trial.summary.fusion == fusion) rates[trial.largest_group()] = trial.rate;
  }
  std::string points, dots;
  for (const auto& [size, rate] : rates) {
    points += fmt::format("{:.1f},{:.1f} ", axes.x(size), axes.y(rate));
    dots += circle(axes.x(size), axes.y(rate), 4, colour);
  }
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>\n{}", points, colour,
                     dots);
}

std::string panel_svg(const Panel& panel) {
  constexpr std::string_view dashed = "stroke-dasharray='5 4'";
  const Tuning& tuning = panel.tuning;
  const Axes axes(tuning);
  std::string out = text(left, 26, "start", draw::escape(panel.title), "font-weight='bold'") + axes.svg();
  out += line(left, axes.y(tuning.trials[0].rate), right, axes.y(tuning.trials[0].rate), "black", dashed);
  for (const Trial& trial : tuning.trials) {
    if (!trial.is_on_curve) out += circle(axes.x(trial.largest_group()), axes.y(trial.rate), 2.5, grey);
  }
  out += curve(tuning, axes, Fusion::fused, fused_colour) + curve(tuning, axes, Fusion::split, split_colour);
  const Trial& winner = tuning.trials[tuning.winner];
  out += circle(axes.x(winner.largest_group()), axes.y(winner.rate), 8, "none", "black");

  double y = top;
  const auto entry = [&](const std::string& symbol, std::string_view words) {
    out += symbol + text(legend + 28, y + 4, "start", words);
    y += 22;
  };
  entry(circle(legend + 10, y, 4, fused_colour), "fused");
  entry(circle(legend + 10, y, 4, split_colour), "split");
  entry(circle(legend + 10, y, 2.5, grey), "other shapes");
  entry(line(legend, y, legend + 22, y, "black", dashed), "untuned auto");
  entry(circle(legend + 10, y, 8, "none", "black"),
        fmt::format("winner, {:.2f}×", tuning.relative_rate(tuning.winner)));
  return out;
}

}  // namespace

std::string plot(std::span<const Panel> panels) {
  std::string out = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
      width, height * static_cast<double>(panels.size()));
  for (double y = 0; const Panel& panel : panels) {
    out += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", y, panel_svg(panel));
    y += height;
  }
  return out + "</svg>\n";
}

}  // namespace feynjit::tune
