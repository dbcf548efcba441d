#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "service/tools/draw/layout.h"
#include "service/tools/draw/markup.h"
#include "service/tools/draw/page.h"
#include "service/tools/draw/strokes.h"
#include "service/tools/draw/svg.h"
#include "tests/cli/program.h"

namespace feynjit::draw {
namespace {

using testing::contains;

Process load(const std::string& process) {
  return {parse_process_card("generate " + process, "card"), {.backend = Backend::interpreter}};
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

bool same(Point a, Point b) { return (a - b).length() < 1e-9; }

bool cross(const Stroke& a, const Stroke& b) {
  const auto separates = [](const Stroke& line, const Stroke& other) {
    const Point along = line.to - line.from, first = other.from - line.from, second = other.to - line.from;
    return (along.x * first.y - along.y * first.x) * (along.x * second.y - along.y * second.x) < -1e-6;
  };
  return separates(a, b) && separates(b, a);
}

/// What leaves each vertex, with what arrives as its antiparticle, must be one of the diagram's vertices.
void check_vertices(const Sketch& sketch, const Diagram& diagram, const Model& model) {
  std::multiset<std::multiset<int>> drawn, listed;
  for (const Point vertex : sketch.vertices) {
    std::multiset<int> particles;
    for (const Stroke& stroke : sketch.strokes) {
      if (same(stroke.from, vertex)) particles.insert(stroke.particle);
      if (same(stroke.to, vertex)) particles.insert(model.particles[stroke.particle].anti);
    }
    drawn.insert(particles);
  }
  for (const Diagram::Junction& junction : diagram.junctions) {
    const std::vector<int>& particles = model.vertices[junction.vertex].particles;
    listed.emplace(particles.begin(), particles.end());
  }
  CHECK((drawn == listed));
}

TEST_CASE("a drawing has the diagram's vertices, its beams on the left, and no lines that cross") {
  for (const char* name :
       {"u u~ > z", "e+ e- > w+ w-", "g g > t t~ g g g", "u d > u d w+ w- QCD=0", "t > b e+ ve g g",
        "g g > t t~ g, (t > b w+, w+ > e+ ve), (t~ > b~ w-, w- > d u~)"}) {
    CAPTURE(name);
    Process process = load(name);
    const SubprocessInfo& info = process.subprocesses().at(0);
    for (const ListedDiagram& listed : process.diagrams(0)) {
      const Sketch sketch = lay_out(listed.diagram, info.incoming, info.outgoing);
      check_vertices(sketch, listed.diagram, process.model());
      std::size_t incoming = 0, outgoing = 0, crossings = 0;
      double shortest = HUGE_VAL;
      for (const Stroke& stroke : sketch.strokes) {
        const bool is_beam = stroke.leg && std::cmp_less(*stroke.leg, info.incoming.size());
        if (is_beam && stroke.from.x == 0) ++incoming;
        if (stroke.leg && !is_beam && std::abs(stroke.to.x - sketch.size.x) < 1e-9) ++outgoing;
        crossings +=
            std::ranges::count_if(sketch.strokes, [&](const Stroke& other) { return cross(stroke, other); });
        shortest = std::min(shortest, (stroke.to - stroke.from).length());
      }
      CHECK(incoming == info.incoming.size());
      CHECK(outgoing == info.outgoing.size());
      CHECK(crossings == 0);
      CHECK(shortest > 2 * label_size);
    }
  }
}

TEST_CASE("a line's style follows its particle's spin and colour") {
  const auto drawn = [](Particle particle, bool has_antiparticle = false) {
    particle.anti = has_antiparticle ? 1 : 0;
    return stroke_svg({{0, 0}, {60, 0}}, {.particles = {particle, particle}});
  };
  CHECK(contains(drawn({.spin = Spin::scalar}), "dasharray"));
  CHECK(contains(drawn({.spin = Spin::vector}), "wavy"));
  CHECK(contains(drawn({.spin = Spin::vector, .colour = 8}), "curly"));
  CHECK(contains(drawn({.spin = Spin::tensor}), "double"));
  CHECK(contains(drawn({.spin = Spin::vector, .propagates = false}), "dotted"));
  CHECK_FALSE(contains(drawn({.pdg = 9, .spin = Spin::spinor}), "arrow"));
  CHECK(contains(drawn({.pdg = 9, .spin = Spin::spinor}, true), "arrow\" transform=\"matrix(1.0"));
  CHECK(contains(drawn({.pdg = -9, .spin = Spin::spinor}, true), "arrow\" transform=\"matrix(-1.0"));
}

TEST_CASE("names are set as in print, and none can break out of its text") {
  CHECK(contains(particle_label({.pdg = -6, .name = "t~"}).svg, "overline\">t<"));
  CHECK(particle_label({.pdg = 22, .name = "a"}).svg == "γ");
  CHECK(particle_label({.pdg = 25, .name = "h1"}).svg == "h1");
  CHECK(contains(particle_label({.pdg = 9, .name = "d++"}).svg, ">++<"));

  Process process = load("g g > t t~");
  Model model = process.model();
  for (Particle& particle : model.particles) particle.name = "<x>&\"";
  SubprocessInfo info = process.subprocesses()[0];
  info.name = "</title><x>";
  const std::string svg = diagram_svg(process.diagrams(0)[0].diagram, 1, info, model);
  CHECK(occurrences(svg, "&#60;x&#62;&#38;&#34;") == 5);
  CHECK_FALSE(contains(svg, "<x>"));
}

TEST_CASE("the page has each diagram's number, orders and group, and is well-formed") {
  const testing::Workspace workspace;
  workspace.write_card("uu.dat", "u u~ > t t~ QED=2");
  CHECK(workspace.output("feynjit draw uu.dat --diagrams-per-group 2 -o page.html").empty());
  workspace.output("python3 -c 'import xml.dom.minidom as xml; xml.parse(\"page.html\")'");
  const std::string page = workspace.output("cat page.html");
  CHECK(occurrences(page, "<svg") == 3);
  CHECK(occurrences(page, "<b>3</b>") == 1);
  CHECK(occurrences(page, ">QCD=2<") == 1);
  CHECK(occurrences(page, ">QED=2<") == 2);
  CHECK(occurrences(page, ">group 1<") == 2);
  CHECK(occurrences(page, ">group 2<") == 1);
  CHECK_FALSE(contains(page, "channel"));
}

TEST_CASE("subprocesses share the limit, and what is left out is named") {
  const testing::Workspace workspace;
  workspace.write("two.dat", "generate g g > t t~ g\nadd process g g > t t~\n");
  const testing::Outcome outcome = workspace.run("feynjit draw two.dat --limit 9");
  CHECK(contains(outcome.err, "drew 9 of 19 diagrams"));
  CHECK(contains(outcome.out, "16 diagrams, of which 1 to 6 are drawn"));
  CHECK(occurrences(outcome.out, "<figure id=\"s2-") == 3);
  CHECK(occurrences(outcome.out, "<a href=\"#s") == 2);
  const std::string last = workspace.output("feynjit draw two.dat --first 15");
  CHECK(occurrences(last, "<svg") == 2);
  CHECK(contains(last, "3 diagrams, not drawn"));
  workspace.expect_failure("feynjit draw two.dat --first 17", 2, "there is no diagram 17: the last is 16");
}

TEST_CASE("a numbering's channels stand on the diagrams that have their propagators") {
  Process process = load("g g > t t~");
  Numbering numbering = process.numbering(0);
  for (Channel& channel : numbering.channels) channel.diagram = channel.diagram % 3 + 1;
  process.set_numbering(0, numbering);
  const std::string page = diagram_page(process, std::array<std::size_t, 1>{}, {.channels = true});
  for (const int number : {1, 2, 3})
    CHECK(contains(page, fmt::format("<b>{}</b><b>channel {}</b>", number, number % 3 + 1)));
}

}  // namespace
}  // namespace feynjit::draw
