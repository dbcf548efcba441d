#include "service/tools/draw/page.h"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "service/tools/draw/markup.h"
#include "service/tools/draw/svg.h"

namespace feynjit::draw {
namespace {

constexpr std::string_view style = R"(
:root{color-scheme:light dark;--faint:#8884;--muted:light-dark(#555,#aaa)}
body{font:15px/1.45 system-ui,sans-serif;margin:1.5rem}
h1{font-size:1.5rem;margin:0}
h2{font-size:1.15rem;margin:2rem 0 .6rem;break-after:avoid}
p,small,figcaption span{color:var(--muted);font-weight:normal}
p{max-width:60rem;margin:.4rem 0}
nav{columns:15rem;margin-top:1rem}
nav a{display:block;color:inherit;text-decoration-color:var(--faint)}
section>div{display:flex;flex-wrap:wrap;gap:10px}
figure{margin:0;padding:6px 8px;border:1px solid var(--faint);border-radius:6px;break-inside:avoid;min-width:0}
figure[style]{border-top:3px solid hsl(var(--hue) 60% 55%)}
figure:target{outline:2px solid}
figcaption{display:flex;flex-wrap:wrap;gap:0 .7em;font-size:12.5px;width:0;min-width:100%}
figcaption span:last-child{margin-left:auto}
svg{display:block;max-width:100%;height:auto}
)";

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// Small subprocesses are drawn in full, and the others share the rest of the limit.
std::vector<std::uint64_t> share_out(const std::vector<std::uint64_t>& wanted, std::uint64_t limit) {
  std::vector<std::size_t> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return std::pair(wanted[k], k); });
  std::vector<std::uint64_t> shares(wanted.size());
  std::size_t waiting = order.size();
  for (const std::size_t k : order) {
    shares[k] = std::min(wanted[k], limit / waiting + (limit % waiting > 0 ? 1 : 0));
    limit -= shares[k];
    --waiting;
  }
  return shares;
}

std::string coupling_orders(const Diagram& diagram, const Model& model) {
  std::vector<std::string> orders;
  for (std::size_t k = 0; k < model.orders.size(); ++k) {
    int power = 0;
    for (const Diagram::Junction& junction : diagram.junctions)
      power += model.vertices[junction.vertex].orders[k];
    if (power != 0) orders.push_back(fmt::format("{}={}", escape(model.orders[k].name), power));
  }
  return fmt::format("{}", fmt::join(orders, " "));
}

using ChannelNumbers = std::map<std::vector<Propagator>, std::vector<std::uint32_t>>;

std::vector<Propagator> sorted(std::vector<Propagator> propagators) {
  std::ranges::sort(propagators);
  return propagators;
}

ChannelNumbers channel_numbers(const Numbering& numbering) {
  ChannelNumbers numbers;
  for (const Channel& channel : numbering.channels)
    numbers[sorted(channel.propagators)].push_back(channel.diagram);
  return numbers;
}

std::string figures(Process& process, std::size_t subprocess, const PageOptions& options,
                    std::uint64_t count) {
  const Model& model = process.model();
  const std::vector<ListedDiagram> diagrams = process.diagrams(subprocess);
  const ChannelNumbers channels =
      options.channels ? channel_numbers(process.numbering(subprocess)) : ChannelNumbers{};
  const bool has_groups = std::ranges::any_of(diagrams, &ListedDiagram::group);
  std::string html;
  for (std::uint64_t number = options.first; number < options.first + count; ++number) {
    const auto& [diagram, group] = diagrams.at(number - 1);
    // Steps of the golden angle keep the hues of neighbours apart.
    const std::string hue = has_groups ? fmt::format(R"( style="--hue:{}")", (210 + 137 * group) % 360) : "";
    const auto found = channels.find(sorted(diagram.propagators(model)));
    const std::string channel =
        found == channels.end() ? "" : fmt::format("<b>channel {}</b>", fmt::join(found->second, ", "));
    html += fmt::format(
        R"(<figure id="s{}-d{}"{}><figcaption><b>{}</b>{}<span>{}</span><span>group {}</span></figcaption>{}</figure>)"
        "\n",
        subprocess + 1, number, hue, number, channel, coupling_orders(diagram, model), group + 1,
        diagram_svg(diagram, number, process.subprocesses()[subprocess], model));
  }
  return html;
}

std::string section(Process& process, std::size_t subprocess, const PageOptions& options,
                    std::uint64_t count) {
  const SubprocessInfo& info = process.subprocesses()[subprocess];
  std::string extent = counted(info.diagrams, "diagram", "diagrams");
  if (count == 0) {
    extent += ", not drawn";
  } else if (count < info.diagrams) {
    extent += fmt::format(", of which {} to {} are drawn", options.first, options.first + count - 1);
  }
  return fmt::format("<section id=\"s{0}\"><h2>{0}. {1} <small>{2}</small></h2><div>\n{3}</div></section>\n",
                     subprocess + 1, escape(info.name), extent,
                     count == 0 ? "" : figures(process, subprocess, options, count));
}

std::string navigation(const Process& process, std::span<const std::size_t> subprocesses) {
  if (subprocesses.size() == 1) return {};
  std::string links;
  for (const std::size_t subprocess : subprocesses) {
    const SubprocessInfo& info = process.subprocesses()[subprocess];
    links += fmt::format(R"(<a href="#s{0}">{0}. {1} <small>({2})</small></a>)", subprocess + 1,
                         escape(info.name), info.diagrams);
  }
  return "<nav>" + links + "</nav>\n";
}

}  // namespace

std::string diagram_page(Process& process, std::span<const std::size_t> subprocesses,
                         const PageOptions& options) {
  if (options.first == 0) throw UserError({}, "diagrams count from 1");
  std::vector<std::uint64_t> wanted;
  std::uint64_t total = 0, most = 0, from_first = 0;
  for (const std::size_t subprocess : subprocesses) {
    const std::uint64_t diagrams = process.subprocesses().at(subprocess).diagrams;
    wanted.push_back(diagrams - std::min(diagrams, options.first - 1));
    total = saturating_add(total, diagrams);
    from_first = saturating_add(from_first, wanted.back());
    most = std::max(most, diagrams);
  }
  if (from_first == 0) throw UserError({}, "there is no diagram {}: the last is {}", options.first, most);

  const std::vector<std::uint64_t> shares = share_out(wanted, options.limit);
  std::string sections;
  for (std::size_t k = 0; k < subprocesses.size(); ++k) {
    sections += section(process, subprocesses[k], options, shares[k]);
  }
  if (from_first > options.limit) {
    spdlog::warn("drew {} of {} diagrams; --first, --limit and --subprocess show the others", options.limit,
                 total);
  }
  const std::string title = subprocesses.size() == 1
                                ? escape(process.subprocesses()[subprocesses[0]].name)
                                : counted(subprocesses.size(), "subprocess", "subprocesses");
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>"
      "<meta name=\"viewport\" content=\"width=device-width\"/><title>Diagrams of "
      "{0}</title><style>{1}</style></head>\n"
      "<body><h1>Diagrams of {0}</h1>\n"
      "<p>{2} in the model {3}. Time runs to the right, and small numbers give the order of the legs in an "
      "event. "
      "A vertical boson is named by what flows downwards.</p>\n{4}{5}</body></html>\n",
      title, style, counted(total, "diagram", "diagrams"), escape(process.model().name),
      navigation(process, subprocesses), sections);
}

}  // namespace feynjit::draw
