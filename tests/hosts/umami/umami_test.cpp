// Libraries made by the real command and opened with dlopen, against the engine called directly.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <future>
#include <random>

#include <fcntl.h>
#include <unistd.h>

#include <fmt/format.h>

#include "ir/support/files.h"
#include "ir/support/text.h"
#include "jit/gpu/stream.h"
#include "service/engine/process.h"
#include "service/formats/numbering/madgraph7_folder.h"
#include "service/formats/numbering/read_numbering.h"
#include "service/hosts/stamp/stamp.h"
#include "tests/cli/program.h"
#include "tests/hosts/umami/library.h"

namespace feynjit::umami {
namespace {

namespace fs = std::filesystem;
using testing::close_to;
using testing::Workspace;

constexpr std::size_t batch_size = 37;
constexpr int untouched = -7;

fs::path folder_of(const Workspace& workspace) { return trim(workspace.output("pwd")); }

/// The files that `feynjit umami` says it wrote.
std::vector<fs::path> make(const Workspace& workspace, const std::string& arguments) {
  const std::string report = workspace.output("feynjit umami " + arguments);
  std::vector<fs::path> files;
  for (const std::string_view line : split_lines(trim(report)))
    files.push_back(folder_of(workspace) / split_words(line).at(0));
  return files;
}

/// What an action writes to standard error.
template <class Action>
std::string messages_of(const Action& action) {
  const testing::TemporaryFolder folder;
  const fs::path file = folder.write("messages", "");
  const int saved = dup(STDERR_FILENO), capture = open(file.c_str(), O_WRONLY);
  dup2(capture, STDERR_FILENO);
  action();
  dup2(saved, STDERR_FILENO);
  close(saved);
  close(capture);
  return read_text_file(file);
}

Process reference_for(const std::string& process) {
  return {parse_process_card("generate " + process, "reference"), {.backend = Backend::interpreter}};
}

struct Answers {
  explicit Answers(std::size_t diagrams) : shares(batch_size * diagrams, untouched) {}

  std::vector<double> values = std::vector<double>(batch_size, untouched), shares;
  std::vector<std::int32_t> colour = std::vector(batch_size, untouched), helicity = colour, diagram = colour;
};

/// Random events, in rows for the engine and in UMAMI's order for a library.
struct Sample {
  explicit Sample(Process& process, std::size_t subprocess = 0)
      : legs(2 + process.subprocesses()[subprocess].outgoing.size()),
        diagrams(process.subprocesses()[subprocess].diagrams),
        expected(diagrams) {
    process.random_events(subprocess, {.count = batch_size, .energy = 900}, Memory::host, rows.data(),
                          alpha_s.data());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      momenta[k / (4 * legs) + batch_size * (k / 4 % legs + legs * (k % 4))] = rows[k];
    }
    std::mt19937 generator(1);
    for (double& number : random) number = std::uniform_real_distribution()(generator);
    process.evaluate(subprocess,
                     {.count = batch_size,
                      .momenta = rows.data(),
                      .alpha_s = alpha_s.data(),
                      .random_helicity = &random[0],
                      .random_colour = &random[batch_size],
                      .random_diagram = &random[2 * batch_size]},
                     {.values = expected.values.data(),
                      .helicity = expected.helicity.data(),
                      .colour = expected.colour.data(),
                      .diagram = expected.diagram.data(),
                      .shares = {expected.shares.data()}});
  }

  /// Inputs 0 to 5 and outputs 0 to 4, in no order. `place` says where the library finds an array.
  template <class Place>
  Call call(Answers& answers, std::size_t offset, std::size_t count, const Place& place) {
    const double* numbers = place(random);
    return {count,
            batch_size,
            offset,
            {{Input::random_diagram, numbers + 2 * batch_size},
             {Input::alpha_s, place(alpha_s)},
             {Input::random_helicity, numbers},
             {Input::flavour, place(flavours)},
             {Input::random_colour, numbers + batch_size},
             {Input::momenta, place(momenta)}},
            {{Output::helicity, place(answers.helicity)},
             {Output::value, place(answers.values)},
             {Output::diagram, place(answers.diagram)},
             {Output::shares, place(answers.shares)},
             {Output::colour, place(answers.colour)}}};
  }
  Call call(Answers& answers, std::size_t offset = 0, std::size_t count = batch_size) {
    return call(answers, offset, count, [](auto& array) { return array.data(); });
  }

  /// The engine counts from 1, and has the shares in rows.
  void check(const Answers& answers, std::size_t offset = 0, std::size_t count = batch_size) const {
    for (std::size_t event = 0; event < batch_size; ++event) {
      CAPTURE(event);
      const auto inside = [&](auto value) {
        return event >= offset && event < offset + count ? value : untouched;
      };
      CHECK(answers.values[event] == close_to(inside(expected.values[event])));
      CHECK(answers.helicity[event] == inside(expected.helicity[event] - 1));
      CHECK(answers.colour[event] == inside(expected.colour[event] - 1));
      CHECK(answers.diagram[event] == inside(expected.diagram[event] - 1));
      for (std::size_t k = 0; k < diagrams; ++k) {
        CHECK(answers.shares[event + batch_size * k] ==
              doctest::Approx(inside(expected.shares[event * diagrams + k])).epsilon(1e-12));
      }
    }
  }

  std::size_t legs, diagrams;
  std::vector<double> rows = std::vector<double>(batch_size * 4 * legs), momenta = rows;
  std::vector<double> alpha_s = std::vector<double>(batch_size), random = std::vector<double>(3 * batch_size);
  std::vector<std::int32_t> flavours = std::vector<std::int32_t>(batch_size);
  Answers expected;
};

/// g g > t t~ in the form of MadGraph7's subprocesses.json. The last two diagrams share a topology.
std::string folder_table(std::string_view flavours = R"({"index": 0, "options": [[21, 21, 6, -6]]})") {
  std::vector<std::string> helicities;
  for (int row = 0; row < 16; ++row) {
    helicities.push_back(fmt::format("[{}, {}, {}, {}]", row & 1 ? 1 : -1, row & 2 ? -1 : 1, row & 4 ? 1 : -1,
                                     row & 8 ? 1 : -1));
  }
  return R"([{"incoming": [21, 21], "outgoing": [6, -6], "diagram_count": 3, "me_path": "lib/libP0_{device}.so",
    "color_flows": [[[503, 502], [501, 503], [501, 0], [0, 502]], [[501, 502], [502, 503], [501, 0], [0, 503]]],
    "channels": [
      {"propagators": [21], "vertices": [["i0", "i1", "p0"], ["o0", "o1", "p0"]],
       "diagrams": [{"diagram": 1, "permutation": [0, 1, 2, 3], "active_colors": [0, 1]}]},
      {"propagators": [-6], "vertices": [["i0", "o0", "p0"], ["i1", "o1", "p0"]],
       "diagrams": [{"diagram": 2, "permutation": [0, 1, 2, 3], "active_colors": [1]},
                    {"diagram": 0, "permutation": [0, 1, 3, 2], "active_colors": [0], "propagator_pdgs": [6]}]}],
    )" + fmt::format(R"("flavors": [{}], "helicities": [{}]}}])", flavours, fmt::join(helicities, ", "));
}

std::string table_with_name(std::string_view name) {
  constexpr std::string_view usual = "libP0_{device}.so";
  std::string table = folder_table();
  return table.replace(table.find(usual), usual.size(), name);
}

/// Boosts a sample's events for the library along one axis.
void boost_sample(Sample& sample, std::size_t axis, double rapidity) {
  const std::size_t size = batch_size * sample.legs;
  for (std::size_t k = 0; k < size; ++k) {
    double &energy = sample.momenta[k], &along = sample.momenta[k + axis * size];
    std::tie(energy, along) = std::pair(energy * std::cosh(rapidity) + along * std::sinh(rapidity),
                                        along * std::cosh(rapidity) + energy * std::sinh(rapidity));
  }
}

Answers answers_of(const fs::path& file, Sample& sample) {
  const Library library(file);
  Answers answers(sample.diagrams);
  REQUIRE(library.run(library.initialize(), sample.call(answers)) == Status::success);
  return answers;
}

TEST_CASE("a library gives the engine's outputs for its range of a batch, and touches no other event") {
  const Workspace workspace;
  workspace.write_card("ttg.dat", "g g > t t~ g");
  const fs::path file = make(workspace, "ttg.dat -o made/here").at(0);
  CHECK(file == folder_of(workspace) / "made/here/libfeynjit_1_gg_ttxg_cpu.so");
  workspace.output("rm ttg.dat");
  const Library library(file);
  CHECK(library.meta(Meta::device) == 0);
  CHECK(library.meta(Meta::particle_count) == 5);
  CHECK(library.meta(Meta::diagram_count) == 16);
  CHECK(library.meta(Meta::helicity_count) == 32);
  CHECK(library.meta(Meta::colour_count) == 6);

  Process process = reference_for("g g > t t~ g");
  Sample sample(process);
  const Library::Handle handle = library.initialize();
  Answers answers(16);
  REQUIRE(library.run(handle, sample.call(answers, 5, 19)) == Status::success);
  sample.check(answers, 5, 19);

  // The colour follows the picked diagram even if nobody asks for that.
  Answers colours(16);
  Call call = sample.call(colours, 5, 19);
  call.outputs = {{Output::colour, colours.colour.data()}};
  REQUIRE(library.run(handle, call) == Status::success);
  CHECK(colours.colour == answers.colour);

  // A given diagram replaces the pick, and -1 does not.
  std::vector<std::int32_t> given(batch_size, -1);
  given[6] = answers.diagram[7];
  REQUIRE(given[6] != answers.diagram[6]);
  call = sample.call(colours, 5, 19);
  call.inputs.emplace_back(Input::diagram, given.data());
  REQUIRE(library.run(handle, call) == Status::success);
  answers.diagram[6] = given[6];
  CHECK(colours.diagram == answers.diagram);
}

TEST_CASE("events that bring a helicity get its part of the value, and its shares and picks") {
  const Workspace workspace;
  const Library library(make(workspace, "tt.dat --backend interpreter").at(0));
  Process process = reference_for("g g > t t~");
  Sample sample(process);
  Answers &expected = sample.expected, answers(3);
  std::vector<std::int32_t> given(batch_size);
  for (std::size_t event = 0; event < batch_size; ++event)
    given[event] = static_cast<std::int32_t>(event % 16);
  std::ranges::transform(given, expected.helicity.begin(), [](std::int32_t index) { return index + 1; });
  process.evaluate(0,
                   {.count = batch_size,
                    .momenta = sample.rows.data(),
                    .alpha_s = sample.alpha_s.data(),
                    .helicity = expected.helicity.data(),
                    .random_colour = &sample.random[batch_size],
                    .random_diagram = &sample.random[2 * batch_size]},
                   {.at_helicity = expected.values.data(),
                    .colour_at_helicity = expected.colour.data(),
                    .diagram_at_helicity = expected.diagram.data(),
                    .shares_at_helicity = {expected.shares.data()}});
  const Library::Handle handle = library.initialize();
  Call call = sample.call(answers, 5, 19);
  call.inputs.emplace_back(Input::helicity, given.data());
  REQUIRE(library.run(handle, call) == Status::success);
  sample.check(answers, 5, 19);
  given[7] = 16;
  CHECK(library.run(handle, call) == Status::error);
}

TEST_CASE("the libraries of a card are loaded together, and threads call them with handles of their own") {
  const Workspace workspace;
  workspace.write("two.dat", "generate g g > t t~\nadd process g g > t t~ g\n");
  const std::vector<fs::path> files = make(workspace, "two.dat");
  REQUIRE(files.size() == 2);
  const std::array<Library, 2> libraries = {Library(files[0]), Library(files[1])};
  Process process = reference_for("g g > t t~\nadd process g g > t t~ g");
  std::array samples = {Sample(process, 0), Sample(process, 1)};
  std::array answers = {Answers(3), Answers(16)};
  std::vector<std::future<Status>> calls;
  for (const std::size_t k : {0, 1}) {
    for (const Call& call : {samples[k].call(answers[k], 0, 20), samples[k].call(answers[k], 20, 17)}) {
      calls.push_back(std::async(std::launch::async,
                                 [&, k, call] { return libraries[k].run(libraries[k].initialize(), call); }));
    }
  }
  for (std::future<Status>& call : calls) CHECK(call.get() == Status::success);
  for (const std::size_t k : {0, 1}) samples[k].check(answers[k]);
}

TEST_CASE("a handle has its own parameters, and alpha_s is 0.118 unless events bring one") {
  const Workspace workspace;
  workspace.output(
      "feynjit info tt.dat --write-param-card - | sed -E 's/\\S+ # MT$/150/I; s/\\S+ # aS$/0.2/I' > "
      "light.dat");
  const Library library(make(workspace, "tt.dat --backend interpreter").at(0));
  std::array<double, 4> masses{};
  CHECK(UMAMI(library, umami_get_meta)(Meta::masses, masses.data()) == Status::uninitialized_meta);
  const Library::Handle usual = library.initialize(),
                        light = library.initialize(folder_of(workspace) / "light.dat");
  CHECK(UMAMI(library, umami_get_meta)(Meta::masses, masses.data()) == Status::success);
  CHECK(masses == std::array<double, 4>{0, 0, 150, 150});

  const auto set = UMAMI(library, umami_set_parameter);
  CHECK(set(light.get(), "no_such_name", 15, 0) == Status::unknown_parameter);
  CHECK(set(light.get(), "MT", 173, 1) == Status::error);
  CHECK(set(light.get(), "mt", 173, 0) == Status::success);
  CHECK(set(usual.get(), "mt", 100, 0) == Status::success);
  double mass = 0;
  CHECK(UMAMI(library, umami_get_parameter)(light.get(), "MT", &mass, nullptr) == Status::success);
  CHECK(mass == 173);

  Process process = reference_for("g g > t t~");
  const Sample sample(process);
  double value = 0;
  REQUIRE(
      library.run(light,
                  {1, batch_size, 0, {{Input::momenta, sample.momenta.data()}}, {{Output::value, &value}}}) ==
      Status::success);
  CHECK(value == close_to(sample.expected.values[0] * std::pow(0.118 / sample.alpha_s[0], 2)));
}

TEST_CASE("a library finds its model from another folder, and keeps its options") {
  const Workspace workspace;
  workspace.output("mkdir models && cp -r '" FEYNJIT_SOURCE_DIR "/ir/model/builtin/sm' models/mine");
  workspace.write("mine.dat", "import model mine\ngenerate g g > t t~\n");
  const fs::path file =
      make(workspace, "mine.dat --model-path models --backend interpreter --zero-t-channel-widths").at(0);
  const Library library(file);
  Process process(parse_process_card("generate g g > t t~", "reference"),
                  {.backend = Backend::interpreter, .zero_t_channel_widths = true});
  Sample sample(process);
  Answers answers(3);
  REQUIRE(library.run(library.initialize(), sample.call(answers)) == Status::success);
  sample.check(answers);

  workspace.output("mv models moved");
  void* handle = nullptr;
  CHECK(UMAMI(library, umami_initialize)(&handle, "") == Status::error);
  const testing::ScopedVariable path("FEYNJIT_MODEL_PATH", (folder_of(workspace) / "moved").string());
  Answers elsewhere(3);
  REQUIRE(library.run(library.initialize(), sample.call(elsewhere)) == Status::success);
  CHECK(elsewhere.values == answers.values);
}

TEST_CASE("the built-in model does not stand in for one of its name that has gone") {
  const Workspace workspace;
  workspace.output("mkdir models && cp -r '" FEYNJIT_SOURCE_DIR "/ir/model/builtin/sm' models");
  const Library library(make(workspace, "tt.dat --model-path models --backend interpreter").at(0));
  workspace.output("rm -r models");
  void* handle = nullptr;
  CHECK(testing::contains(messages_of([&] { UMAMI(library, umami_initialize)(&handle, ""); }),
                          "only the built-in one"));
  CHECK(handle == nullptr);
}

TEST_CASE(
    "events with other masses fail with the cause, and a generator's rounding and large coupling pass") {
  const Workspace workspace;
  const Library library(make(workspace, "tt.dat --backend interpreter").at(0));
  const Library::Handle handle = library.initialize();
  Process process = reference_for("g g > t t~");
  Sample sample(process);
  for (double& component : sample.momenta) component = static_cast<float>(component);
  sample.alpha_s[0] *= 16;
  Answers answers(3);
  REQUIRE(library.run(handle, sample.call(answers)) == Status::success);
  CHECK(answers.values[0] == doctest::Approx(256 * sample.expected.values[0]).epsilon(1e-4));

  UMAMI(library, umami_set_parameter)(handle.get(), "MT", 100, 0);
  CHECK(testing::contains(
      messages_of([&] { CHECK(library.run(handle, sample.call(answers)) == Status::error); }), "particle 3"));
}

TEST_CASE("one broken event in a thousand gets no weight, and more are an error") {
  const Workspace workspace;
  const Library library(make(workspace, "tt.dat --backend interpreter").at(0));
  const Library::Handle handle = library.initialize();
  Process process = reference_for("g g > t t~");
  Sample good(process), broken(process);
  broken.momenta[4] *= 3;
  Answers answers(3);
  CHECK(library.run(handle, broken.call(answers)) == Status::error);
  for (std::size_t seen = 0; seen < 1000; seen += batch_size)
    REQUIRE(library.run(handle, good.call(answers)) == Status::success);
  CHECK(testing::contains(
      messages_of([&] { CHECK(library.run(handle, broken.call(answers)) == Status::success); }),
      "gets the value 0"));
  CHECK(answers.values[4] == 0);
  CHECK(answers.shares[4] + answers.shares[4 + batch_size] + answers.shares[4 + 2 * batch_size] == 1);
  CHECK(answers.values[5] == close_to(good.expected.values[5]));
  CHECK(library.run(handle, broken.call(answers)) == Status::error);
}

TEST_CASE("a stamp of the first release still works, with an engine from the loader's path") {
  const fs::path lib = FEYNJIT_PROGRAM_FOLDER "/../lib", data = testing::source_folder() / "tests/data";
  const Library engine(lib / "libfeynjit.so.1");
  const testing::TemporaryFolder folder;
  const fs::path file = folder.path() / "libold.so";
  fs::copy_file(lib / "feynjit_umami.template", file);
  std::ofstream(file, std::ios::app) << read_text_file(data / "stored/umami_1.stamp");
  const Library library(file);
  CHECK(library.meta(Meta::colour_count) == 6);

  Process process(parse_process_card("generate g g > t t~ g", "reference"),
                  {.backend = Backend::interpreter, .zero_t_channel_widths = true});
  Parameters parameters = process.parameters();
  parameters.set(std::array<std::string_view, 1>{"MT"}, std::array{150.});
  process.set_parameters(parameters);
  process.set_numbering(0, read_numbering(data / "numbered_gg_ttg", {21, 21, 6, -6, 21}));
  Sample sample(process);
  Answers answers(16);
  REQUIRE(library.run(library.initialize(), sample.call(answers)) == Status::success);
  sample.check(answers);
}

TEST_CASE("a bad call gets UMAMI's status for it") {
  const Workspace workspace;
  const Library library(make(workspace, "tt.dat --backend interpreter").at(0));
  const Library::Handle handle = library.initialize();
  Process process = reference_for("g g > t t~");
  Sample sample(process);
  Answers answers(3);
  const auto status_after = [&](const auto& change) {
    Call call = sample.call(answers);
    change(call);
    return library.run(handle, call);
  };
  CHECK(status_after([](Call& call) { call.inputs.pop_back(); }) == Status::missing_input);
  CHECK(status_after([](Call& call) { call.inputs[0].first = Input{19}; }) == Status::unsupported_input);
  CHECK(status_after([](Call& call) { call.outputs[0].first = Output::stream; }) ==
        Status::unsupported_output);
  CHECK(status_after([](Call& call) { call.offset = 1; }) == Status::error);
  CHECK(status_after([&](Call&) { sample.flavours[30] = 1; }) == Status::error);
  CHECK(status_after([](Call& call) { call.count = 30; }) == Status::success);
  sample.flavours[30] = 0;
  CHECK(status_after([&](Call&) { sample.random[3] = 1.5; }) == Status::error);
  CHECK(library.run(nullptr, sample.call(answers)) == Status::error);

  void* other = nullptr;
  CHECK(UMAMI(library, umami_initialize)(&other, "no_such_card.dat") == Status::error);
  CHECK(UMAMI(library, umami_get_meta)(Meta{8}, &other) == Status::unsupported_meta);
  const bool* flags = nullptr;
  int count = 0;
  REQUIRE(UMAMI(library, umami_supported_inputs)(&flags, &count) == Status::success);
  CHECK(std::vector(flags, flags + count) == std::vector{true, true, true, true, true, true, true, true});
}

TEST_CASE("a stamp holds any bytes, and one that is missing, damaged or newer is an error") {
  const testing::TemporaryFolder folder;
  const Stamp stamp{{{"card", std::string("7\n\0 x", 5)}, {"empty", ""}, {"card", "again"}}};
  const std::string bytes = "template" + stamp.encode();
  CHECK(Stamp::read(folder.write("good", bytes)).entries == stamp.entries);
  const auto changed = [&](std::string_view from, std::string_view to) {
    return folder.write("bad", std::string(bytes).replace(bytes.find(from), from.size(), to));
  };
  CHECK_THROWS_WITH(Stamp::read(folder.write("bare", "template")), doctest::Contains("is missing"));
  CHECK_THROWS_WITH(Stamp::read(changed("stamp 1", "stamp 2")), doctest::Contains("unknown version, 2"));
  CHECK_THROWS_WITH(Stamp::read(changed("card 5\nagain", "card 9\nagain")), doctest::Contains("is damaged"));
  CHECK_THROWS_WITH(Stamp::read(changed("00000000", "00000009")), doctest::Contains("is damaged"));
  CHECK_THROWS_WITH(Stamp::read(folder.write("bad", "-9223372036854775808 feynjit stamp 1\n")),
                    doctest::Contains("is damaged"));
  const Stamp numbers{{{"none", ""}, {"one", "7"}, {"two", "1 -2 "}, {"word", "1 x"}}};
  CHECK(numbers.integers("none").empty());
  CHECK(numbers.integer("one") == 7);
  CHECK(numbers.integers("two") == std::vector{1, -2});
  CHECK_THROWS_WITH(static_cast<void>(numbers.integer("none")), doctest::Contains("is damaged"));
  CHECK_THROWS_WITH(static_cast<void>(numbers.integers("word")), doctest::Contains("is damaged"));

  int count = 0;
  const Library unstamped(FEYNJIT_PROGRAM_FOLDER "/../lib/feynjit_umami.template");
  CHECK(UMAMI(unstamped, umami_get_meta)(Meta::particle_count, &count) == Status::error);
}

TEST_CASE("a MadGraph7 folder gives a library its name and its numbering") {
  const Workspace workspace;
  workspace.write("out/SubProcesses/subprocesses.json", folder_table());
  const Numbering numbering = read_madgraph7_folder(folder_of(workspace) / "out").at(0).numbering;
  REQUIRE(numbering.channels.size() == 3);
  CHECK(numbering.channels[0].propagators == std::vector<Propagator>{{0b0110, 6}});
  CHECK(numbering.channels[1].propagators == std::vector<Propagator>{{0b1100, 21}});
  CHECK(numbering.channels[2].propagators == std::vector<Propagator>{{0b1010, 6}});
  CHECK(numbering.channels[2].flows == std::vector<std::uint32_t>{2});

  const std::vector<fs::path> files =
      make(workspace, "pp_tt.dat --numbering out -o out/lib --device-name avx2");
  REQUIRE(files == std::vector{folder_of(workspace) / "out/lib/libP0_avx2.so"});
  Process process = reference_for("g g > t t~");
  const std::vector<std::int32_t> own_helicities = Sample(process).expected.helicity;
  process.set_numbering(0, numbering);
  Sample sample(process);
  REQUIRE(sample.expected.helicity != own_helicities);
  const Library library(files[0]);
  Answers answers(3);
  REQUIRE(library.run(library.initialize(), sample.call(answers)) == Status::success);
  sample.check(answers);
}

TEST_CASE("a library stands in for each of MadGraph7's precisions") {
  const Workspace workspace;
  workspace.write("out/SubProcesses/subprocesses.json", table_with_name("libP0_{device}_{fptype}.so"));
  workspace.output("feynjit umami tt.dat --numbering out -o lib");
  CHECK(workspace.output("ls lib") == "libP0_cpu_d.so\nlibP0_cpu_f.so\nlibP0_cpu_m.so\nlibP0_cpu_v.so\n");
}

TEST_CASE("a library has t-channel widths if its folder has") {
  const Workspace workspace;
  workspace.write("out/SubProcesses/subprocesses.json", folder_table());
  const std::string card = "out/Cards/proc_card_mg5.dat";
  int made = 0;
  const auto expect = [&](const std::string& setting, const std::string& arguments, bool has_widths) {
    CAPTURE(setting);
    CAPTURE(arguments);
    workspace.write(card, setting + "\ngenerate g g > t t~\n");
    const std::string command = fmt::format("{} --backend interpreter -o {}", arguments, ++made);
    CHECK(workspace.run("feynjit umami " + command).err.empty());
    Process process(parse_process_card("generate g g > t t~", "reference"),
                    {.backend = Backend::interpreter, .zero_t_channel_widths = !has_widths});
    Sample sample(process);
    CHECK(answers_of(make(workspace, command).at(0), sample).values[0] ==
          close_to(sample.expected.values[0]));
  };
  expect("set zerowidth_tchannel True", card + " --numbering out", false);
  expect("set zerowidth_tchannel True\nset zerowidth_tchannel F", card + " --numbering out", true);
  expect("", "tt.dat --numbering out", false);
  expect("set zerowidth_tchannel False", "tt.dat --numbering out", true);
  expect("set zerowidth_tchannel True", card, false);
  expect("", card, true);
}

TEST_CASE("events of the lab frame get the outputs of their rest frame, and a frame that was chosen stays") {
  const Workspace workspace;
  Process process = reference_for("g g > t t~");
  Sample lab(process), chosen(process);
  boost_sample(lab, 3, 1.5);
  boost_sample(chosen, 1, 0.7);
  for (const std::string backend : {"interpreter", "cpu"}) {
    const auto with = [&](const std::string& frame, const std::string& option) {
      return make(workspace, fmt::format("tt.dat --backend {0} -o {0}_{1} {2}", backend, frame, option))
          .at(0);
    };
    const fs::path usual = with("usual", ""), never = with("never", "--rest-frame off");
    lab.check(answers_of(usual, lab));
    CHECK(answers_of(never, lab).helicity != lab.expected.helicity);
    CHECK(answers_of(usual, chosen).helicity == answers_of(never, chosen).helicity);
    CHECK(answers_of(usual, chosen).helicity != chosen.expected.helicity);
    chosen.check(answers_of(with("always", "--rest-frame on"), chosen));
  }
}

TEST_CASE("an Auto width follows a handle's masses") {
  const Workspace workspace;
  const Library library(make(workspace, "tt.dat --backend interpreter --set WT=Auto").at(0));
  const Library::Handle handle = library.initialize();
  CHECK(UMAMI(library, umami_set_parameter)(handle.get(), "MT", 180, 0) == Status::success);
  double width = 0;
  CHECK(UMAMI(library, umami_get_parameter)(handle.get(), "WT", &width, nullptr) == Status::success);
  CHECK(width ==
        close_to(workspace.rows("feynjit widths --particles t --set MT=180 | awk '/^DECAY/ {print $3}'")
                     .at(0)
                     .at(0)));
}

TEST_CASE("the parameter bwcutoff is the window of a process's $") {
  const Workspace workspace;
  workspace.write_card("no_z.dat", "e+ e- > mu+ mu- $ z");
  const Library library(make(workspace, "no_z.dat --backend interpreter --set WZ=50").at(0));
  workspace.output("feynjit info no_z.dat --write-param-card usual.dat");
  const Library::Handle handle = library.initialize(folder_of(workspace) / "usual.dat");
  const auto expect = [&](const char* process_text, double cutoff) {
    double found = 0;
    CHECK(UMAMI(library, umami_get_parameter)(handle.get(), "bwcutoff", &found, nullptr) == Status::success);
    CHECK(found == cutoff);
    Process process = reference_for(process_text);
    Parameters parameters = process.parameters();
    parameters.set("WZ", 50);
    process.set_parameters(parameters);
    Sample sample(process);
    Answers answers(2);
    REQUIRE(library.run(handle, sample.call(answers)) == Status::success);
    CHECK(answers.values[0] == close_to(sample.expected.values[0]));
  };
  // The events lie 16.2 widths above the pole.
  expect("e+ e- > mu+ mu-", 15);
  CHECK(UMAMI(library, umami_set_parameter)(handle.get(), "bwcutoff", 16.5, 0) == Status::success);
  expect("e+ e- > mu+ mu- / z", 16.5);
  CHECK(UMAMI(library, umami_set_parameter)(handle.get(), "bwcutoff", -1, 0) == Status::error);
  expect("e+ e- > mu+ mu- / z", 16.5);
}

TEST_CASE("a MadGraph7 permutation gives each leg's place in the topology") {
  const testing::TemporaryFolder folder;
  folder.write("SubProcesses/subprocesses.json", R"([{"incoming": [21, 21], "outgoing": [21, 21, 21],
    "diagram_count": 25, "me_path": "a.so", "color_flows": [], "helicities": [],
    "flavors": [{"index": 0, "options": [[21, 21, 21, 21, 21]]}],
    "channels": [{"propagators": [21, 21], "vertices": [["o0", "o1", "p0"], ["i0", "i1", "p1"], ["p0", "p1", "o2"]],
                  "diagrams": [{"diagram": 0, "permutation": [0, 1, 3, 4, 2], "active_colors": [4, 0, 4]}]}]}])");
  const Channel channel = read_madgraph7_folder(folder.path()).at(0).numbering.channels.at(0);
  CHECK(channel.propagators == std::vector<Propagator>{{0b10100, 21}, {0b11100, 21}});
  CHECK(channel.flows == std::vector<std::uint32_t>{1, 5});
}

TEST_CASE("a folder that does not fit the card is refused, and no library is written") {
  const Workspace workspace;
  const auto expect_refusal = [&](const std::string& card, const std::string& table,
                                  std::string_view message) {
    workspace.write("out/SubProcesses/subprocesses.json", table);
    workspace.expect_failure("feynjit umami " + card + " --numbering out -o lib", 2, message);
  };
  workspace.write_card("ttg.dat", "g g > t t~ g");
  workspace.write_card("no_s.dat", "g g > t t~ $$ g");
  expect_refusal("ttg.dat", folder_table(), "needs one subprocess with the particles 21 21 6 -6");
  expect_refusal("no_s.dat", folder_table(), "has 3 diagrams here, and 2 by the card");
  expect_refusal("tt.dat", folder_table(R"({"index": 0, "options": [[2, -2, 6, -6]]})"),
                 "apply_flavor_grouping False");
  expect_refusal("tt.dat", folder_table().substr(0, 200),
                 "subprocesses.json: this is not a table of subprocesses");
  expect_refusal("tt.dat", table_with_name("libP0_{device}_{model}.so"), "has a mark other than");
  expect_refusal("tt.dat", "[{}]", "'incoming' not found");
  CHECK_FALSE(fs::exists(folder_of(workspace) / "lib"));
  workspace.expect_failure("feynjit umami tt.dat -o pp_tt.dat", 2, "cannot create the folder");
}

TEST_CASE("a GPU library is made without a card, and names its device") {
  const Workspace workspace;
  CHECK(Library(make(workspace, "tt.dat --backend cuda --gpu-arch sm_90").at(0)).meta(Meta::device) == 1);
  CHECK(Library(make(workspace, "tt.dat --backend hip --gpu-arch gfx90a").at(0)).meta(Meta::device) == 2);

  std::string device;
  const Stamp stamp = Stamp::read(make(workspace, "tt.dat --backend cuda --gpu-arch sm_90 --device 1").at(0));
  for (const auto& [key, value] : stamp.entries) {
    if (key == "--device") device = value;
  }
  CHECK(device == "current");
}

TEST_CASE("a GPU library works on device pointers, with the caller's stream and without") {
  namespace gpu = jit::gpu;
  const bool has_cuda = gpu::device_count(gpu::Vendor::cuda) > 0;
  if (!has_cuda && gpu::device_count(gpu::Vendor::hip) == 0) return testing::skip("UMAMI on a GPU: no card");
  const gpu::Stream stream(gpu::Device(has_cuda ? gpu::Vendor::cuda : gpu::Vendor::hip, 0));
  const Workspace workspace;
  workspace.write_card("ttg.dat", "g g > t t~ g");
  const Library library(make(workspace, has_cuda ? "ttg.dat --backend cuda" : "ttg.dat --backend hip").at(0));
  const Library::Handle handle = library.initialize();
  Process process = reference_for("g g > t t~ g");
  Sample sample(process);
  for (const bool has_stream : {true, false}) {
    Answers answers(16);
    std::vector<std::pair<void*, gpu::Buffer>> copies;
    Call call = sample.call(answers, 5, 19, [&]<class Entry>(std::vector<Entry>& array) {
      const gpu::Buffer buffer = gpu::Buffer::on_device(stream.device(), array.size() * sizeof(Entry));
      stream.copy(gpu::Direction::to_device, buffer.data(), array.data(), buffer.bytes());
      copies.emplace_back(array.data(), buffer);
      return buffer.data<Entry>();
    });
    if (has_stream) {
      call.outputs.emplace_back(Output::stream, stream.handle());
    } else {
      stream.synchronise();
    }
    REQUIRE(library.run(handle, call) == Status::success);
    for (const auto& [host, buffer] : copies)
      stream.copy(gpu::Direction::to_host, host, buffer.data(), buffer.bytes());
    stream.synchronise();
    sample.check(answers, 5, 19);
  }
}

}  // namespace
}  // namespace feynjit::umami
