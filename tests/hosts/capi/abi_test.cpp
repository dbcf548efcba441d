// What has been released, and so can never change. A release adds lines here, and alters none.
#include <cstddef>
#include <type_traits>

#include <dlfcn.h>

#include "feynjit/lhe.h"
#include "tests/hosts/capi/library.h"

using namespace feynjit;
using namespace feynjit::testing;
using std::int32_t;
using std::size_t;
using std::uint64_t;

#define MEMBER(Struct, offset, Type, name) \
  static_assert(offsetof(Struct, name) == (offset) && std::is_same_v<decltype(Struct::name), Type>)

MEMBER(fj_decays, 0, size_t, size);
MEMBER(fj_decays, 8, std::int64_t, pdg);
MEMBER(fj_decays, 16, const char*, name);
MEMBER(fj_decays, 24, double, width);
MEMBER(fj_decays, 32, double, error);
MEMBER(fj_decays, 40, double, left_out);
MEMBER(fj_decays, 48, const char*, note);
MEMBER(fj_decays, 56, const char*, slha);
MEMBER(fj_decays, 64, size_t, count);
MEMBER(fj_decays, 72, const int32_t*, products);
MEMBER(fj_decays, 80, const double*, widths);
MEMBER(fj_decays, 88, const double*, errors);

MEMBER(fj_numbering, 0, size_t, size);
MEMBER(fj_numbering, 8, size_t, helicity_count);
MEMBER(fj_numbering, 16, const int32_t*, helicities);
MEMBER(fj_numbering, 24, size_t, flow_count);
MEMBER(fj_numbering, 32, const int32_t*, flows);
MEMBER(fj_numbering, 40, size_t, channels_length);
MEMBER(fj_numbering, 48, const int32_t*, channels);

MEMBER(fj_events, 0, size_t, size);
MEMBER(fj_events, 8, size_t, count);
MEMBER(fj_events, 16, size_t, legs);
MEMBER(fj_events, 24, const double*, momenta);
MEMBER(fj_events, 32, size_t, event_stride);
MEMBER(fj_events, 40, size_t, leg_stride);
MEMBER(fj_events, 48, size_t, component_stride);
MEMBER(fj_events, 56, uint64_t, flags);
MEMBER(fj_events, 64, void*, stream);
MEMBER(fj_events, 72, const double*, alpha_s);
MEMBER(fj_events, 80, const int32_t*, subprocess);
MEMBER(fj_events, 88, const int32_t*, channel);
MEMBER(fj_events, 96, const int32_t*, colour_channel);
MEMBER(fj_events, 104, const int32_t*, helicity);
MEMBER(fj_events, 112, const double*, random_helicity);
MEMBER(fj_events, 120, const double*, random_colour);
MEMBER(fj_events, 128, const double*, random_diagram);
MEMBER(fj_events, 136, size_t, parameter_count);
MEMBER(fj_events, 144, const char* const*, parameter_names);
MEMBER(fj_events, 152, const double*, parameters);

MEMBER(fj_rows, 0, double*, data);
MEMBER(fj_rows, 8, size_t, event_stride);
MEMBER(fj_rows, 16, size_t, entry_stride);

MEMBER(fj_results, 0, size_t, size);
MEMBER(fj_results, 8, double*, values);
MEMBER(fj_results, 16, std::uint8_t*, status);
MEMBER(fj_results, 24, double*, orders);
MEMBER(fj_results, 32, double*, weighted);
MEMBER(fj_results, 40, double*, at_helicity);
MEMBER(fj_results, 48, int32_t*, helicity);
MEMBER(fj_results, 56, int32_t*, colour);
MEMBER(fj_results, 64, int32_t*, diagram);
MEMBER(fj_results, 72, fj_rows, shares);
MEMBER(fj_results, 96, fj_rows, helicity_values);
MEMBER(fj_results, 120, fj_rows, amplitudes);
MEMBER(fj_results, 144, double*, errors);
MEMBER(fj_results, 152, fj_rows, flow_values);
MEMBER(fj_results, 176, double*, sampled);
MEMBER(fj_results, 184, int32_t*, sampled_helicity);
MEMBER(fj_results, 192, double*, weighted_at_helicity);
MEMBER(fj_results, 200, int32_t*, colour_at_helicity);
MEMBER(fj_results, 208, int32_t*, diagram_at_helicity);
MEMBER(fj_results, 216, fj_rows, shares_at_helicity);
MEMBER(fj_results, 240, fj_rows, polynomial);
MEMBER(fj_results, 264, fj_rows, polynomial_at_helicity);
MEMBER(fj_results, 288, fj_rows, d_momenta);
MEMBER(fj_results, 312, fj_rows, d_four_momenta);
MEMBER(fj_results, 336, fj_rows, d_parameters);
MEMBER(fj_results, 360, fj_rows, colour_correlated);
MEMBER(fj_results, 384, fj_rows, density);
MEMBER(fj_results, 408, fj_rows, spin_correlated);

MEMBER(fj_points, 0, size_t, size);
MEMBER(fj_points, 8, size_t, count);
MEMBER(fj_points, 16, size_t, name_count);
MEMBER(fj_points, 24, const char* const*, names);
MEMBER(fj_points, 32, const double*, values);
MEMBER(fj_points, 40, size_t, begin);
MEMBER(fj_points, 48, size_t, end);

MEMBER(fj_random, 0, size_t, size);
MEMBER(fj_random, 8, size_t, count);
MEMBER(fj_random, 16, uint64_t, first);
MEMBER(fj_random, 24, uint64_t, seed);
MEMBER(fj_random, 32, double, energy);
MEMBER(fj_random, 40, uint64_t, flags);

MEMBER(fj_beam, 0, size_t, count);
MEMBER(fj_beam, 8, const int32_t*, codes);
MEMBER(fj_beam, 16, const double*, densities);

MEMBER(fj_flavours, 0, size_t, size);
MEMBER(fj_flavours, 8, size_t, outgoing_count);
MEMBER(fj_flavours, 16, const int32_t*, outgoing);
MEMBER(fj_flavours, 24, fj_beam[2], beams);
MEMBER(fj_flavours, 72, double*, terms);

MEMBER(fj_lhe_events, 0, size_t, size);
MEMBER(fj_lhe_events, 8, size_t, count);
MEMBER(fj_lhe_events, 16, size_t, particles);
MEMBER(fj_lhe_events, 24, const char*, file);
MEMBER(fj_lhe_events, 32, uint64_t, frame_legs);
MEMBER(fj_lhe_events, 40, const std::int64_t*, number);
MEMBER(fj_lhe_events, 48, const int32_t*, process);
MEMBER(fj_lhe_events, 56, const double*, weight);
MEMBER(fj_lhe_events, 64, const double*, scale);
MEMBER(fj_lhe_events, 72, const double*, alpha_qed);
MEMBER(fj_lhe_events, 80, const double*, alpha_s);
MEMBER(fj_lhe_events, 88, const int32_t*, pdg);
MEMBER(fj_lhe_events, 96, const int32_t*, status);
MEMBER(fj_lhe_events, 104, const int32_t*, helicity);
MEMBER(fj_lhe_events, 112, const int32_t*, mothers);
MEMBER(fj_lhe_events, 120, const int32_t*, colours);
MEMBER(fj_lhe_events, 128, const double*, momenta);
MEMBER(fj_lhe_events, 136, const double*, mass);
MEMBER(fj_lhe_events, 144, size_t, weight_count);
MEMBER(fj_lhe_events, 152, const char* const*, weight_ids);
MEMBER(fj_lhe_events, 160, const double*, weights);

MEMBER(fj_lhe_batch, 0, size_t, subprocess);
MEMBER(fj_lhe_batch, 8, size_t, count);
MEMBER(fj_lhe_batch, 16, size_t, legs);
MEMBER(fj_lhe_batch, 24, const std::int64_t*, events);
MEMBER(fj_lhe_batch, 32, const int32_t*, particles);
MEMBER(fj_lhe_batch, 40, const double*, momenta);
MEMBER(fj_lhe_batch, 48, const double*, alpha_s);
MEMBER(fj_lhe_batch, 56, const int32_t*, helicity);

// A later member in an earlier version's padding would not change the size, and be read as garbage.
static_assert(std::has_unique_object_representations_v<fj_numbering> &&
              std::has_unique_object_representations_v<fj_events> &&
              std::has_unique_object_representations_v<fj_results> &&
              std::has_unique_object_representations_v<fj_points>);

static_assert(FJ_OK == 0 && FJ_SYSTEM_ERROR == 1 && FJ_USER_ERROR == 2 && FJ_INTERNAL_ERROR == 3);
static_assert(FJ_LOG_DEBUG == 0 && FJ_LOG_INFO == 1 && FJ_LOG_WARNING == 2);
static_assert(FJ_ALL == -1 && FJ_DEVICE_MEMORY == 1 && FJ_COUNT_FROM_ZERO == 2);
static_assert(FJ_DETAIL_VALUE == 0 && FJ_DETAIL_HELICITIES == 1 && FJ_DETAIL_DIAGRAMS == 2);
static_assert(FJ_DETAIL_POLYNOMIAL == 6 && FJ_DETAIL_ONE_HELICITY_POLYNOMIAL == 7);
static_assert(FJ_EVENT_OK == 0 && FJ_EVENT_BAD_INPUT == 1 && FJ_EVENT_NOT_FINITE == 2 &&
              FJ_EVENT_BAD_CHANNEL == 3 && FJ_EVENT_BAD_RANDOM_NUMBER == 4 && FJ_EVENT_BAD_HELICITY == 5);
static_assert(FJ_EVENT_BAD_MOMENTA == 6);
static_assert(FJ_AUTO < -1.7976931348623157e308);
static_assert(FJ_FRAME_USUAL == 0 && FJ_FRAME_FILE == 1 && FJ_FRAME_PARTONIC == 2);

#define EXPORTED(Result, name, ...)                                   \
  static_assert(std::is_same_v<decltype(name), Result(__VA_ARGS__)>); \
  CHECK(dlsym(library, #name) != nullptr)

TEST_CASE("the released functions are exported, with their signatures") {
  using Text = const char*;
  using Handle = fj_process*;
  void* library = dlopen("libfeynjit.so.1", RTLD_NOW | RTLD_NOLOAD);
  REQUIRE(library != nullptr);
  EXPORTED(Text, fj_version);
  EXPORTED(Text, fj_last_error);
  EXPORTED(int32_t, fj_set_log_sink, void (*)(int32_t, Text, void*), int32_t, void*);
  EXPORTED(Text, fj_take_warnings);
  EXPORTED(int32_t, fj_create, Handle*);
  EXPORTED(int32_t, fj_clone, Handle, Handle*);
  EXPORTED(int32_t, fj_close, Handle);
  EXPORTED(int32_t, fj_set_option, Handle, Text, Text);
  EXPORTED(int32_t, fj_load_file, Handle, Text);
  EXPORTED(int32_t, fj_load_text, Handle, Text, Text);
  EXPORTED(int32_t, fj_find_subprocess, Handle, Text, int32_t*);
  EXPORTED(int32_t, fj_query_integers, Handle, int32_t, Text, const std::int64_t**, size_t*);
  EXPORTED(int32_t, fj_query_reals, Handle, int32_t, Text, const double**, size_t*);
  EXPORTED(int32_t, fj_query_text, Handle, int32_t, Text, Text*);
  EXPORTED(int32_t, fj_compile, Handle, int32_t, int32_t);
  EXPORTED(int32_t, fj_tune, Handle, int32_t, double, double*);
  EXPORTED(int32_t, fj_read_param_card, Handle, Text);
  EXPORTED(int32_t, fj_parse_param_card, Handle, Text, Text);
  EXPORTED(int32_t, fj_set_parameters, Handle, size_t, const Text*, const double*);
  EXPORTED(int32_t, fj_get_parameter, Handle, Text, double*, double*);
  EXPORTED(int32_t, fj_get_decays, Handle, Text, fj_decays*);
  EXPORTED(int32_t, fj_get_numbering, Handle, int32_t, fj_numbering*);
  EXPORTED(int32_t, fj_set_numbering, Handle, int32_t, const fj_numbering*);
  EXPORTED(int32_t, fj_read_numbering, Handle, int32_t, Text);
  EXPORTED(int32_t, fj_evaluate, Handle, int32_t, const fj_events*, const fj_results*);
  EXPORTED(int32_t, fj_scan, Handle, int32_t, const fj_points*, const fj_events*, const fj_results*);
  EXPORTED(int32_t, fj_random_events, Handle, int32_t, const fj_random*, double*, double*);
  EXPORTED(int32_t, fj_find_by_codes, Handle, size_t, size_t, const int32_t*, int32_t*, int32_t*);
  EXPORTED(int32_t, fj_sum_flavours, Handle, const fj_flavours*, const fj_events*, const fj_results*);
  EXPORTED(int32_t, fj_lhe_open, Text, fj_lhe_file**);
  EXPORTED(int32_t, fj_lhe_close, fj_lhe_file*);
  EXPORTED(int32_t, fj_lhe_query_text, fj_lhe_file*, Text, Text*);
  EXPORTED(int32_t, fj_lhe_read_param_card, Handle, fj_lhe_file*);
  EXPORTED(int32_t, fj_lhe_read, fj_lhe_file*, size_t, fj_lhe_events*);
  EXPORTED(int32_t, fj_lhe_match, Handle, const fj_lhe_events*, int32_t, const fj_lhe_batch**, size_t*);
  dlclose(library);
  CHECK(std::string_view(fj_version()) == FEYNJIT_VERSION);
}

// Stamped libraries and pickles hold these too.
TEST_CASE("the released options are taken") {
  using Choices = std::pair<const char*, std::vector<const char*>>;
  fj_process* process = nullptr;
  check(fj_create(&process));
  for (const auto& [key, values] :
       std::vector<Choices>{{"model", {"sm"}},
                            {"model-path", {"."}},
                            {"orders", {"on", "off"}},
                            {"zero-t-channel-widths", {"on"}},
                            {"width-bodies", {"2", "3", "auto"}},
                            {"width-alpha-s", {"0.118"}},
                            {"backend", {"cpu", "cuda", "hip", "interpreter", "remote"}},
                            {"server", {"unix:socket"}},
                            {"precision", {"double", "mixed", "float", "quad"}},
                            {"rescue", {"1e-5", "off"}},
                            {"diagrams-per-group", {"8", "auto"}},
                            {"fusion", {"split", "fused", "auto"}},
                            {"unroll", {"on", "off", "auto"}},
                            {"tile", {"4"}},
                            {"all-helicities", {"on"}},
                            {"slices", {"2"}},
                            {"freeze-parameters", {"on"}},
                            {"cpu-arch", {"x86-64-v3"}},
                            {"threads", {"2"}},
                            {"device", {"0", "0,1", "all"}},
                            {"gpu-arch", {"sm_90"}},
                            {"colour-sum", {"kernel", "blas", "tensor", "auto"}},
                            {"graphs", {"on", "off", "auto"}},
                            {"events-per-block", {"8"}},
                            {"threads-per-block", {"128"}}}) {
    for (const char* value : values) {
      const fj_status status = fj_set_option(process, key, value);
      CHECK_MESSAGE(status == FJ_OK, std::string(fj_last_error()));
    }
  }
  check(fj_close(process));
}

TEST_CASE("the released queries are answered") {
  const Process process("g g > t t~ @7", {{"orders", "on"}, {"diagrams-per-group", "1"}});
  const Subprocess subprocess = process.subprocess();
  using Integers = std::pair<const char*, std::vector<std::int64_t>>;
  for (const auto& [key, values] : std::vector<Integers>{{"subprocesses", {1}},
                                                         {"incoming", {21, 21}},
                                                         {"outgoing", {6, -6}},
                                                         {"legs", {4}},
                                                         {"diagrams", {3}},
                                                         {"tag", {7}},
                                                         {"helicities", {16}},
                                                         {"colour-flows", {2}},
                                                         {"orders", {1}},
                                                         {"denominator", {256}},
                                                         {"groups", {1, 1, 1}}}) {
    CHECK(subprocess.integers(key) == values);
  }
  CHECK(subprocess.reals("masses") == std::vector<double>{0, 0, 173, 173});
  CHECK(subprocess.reals("widths") == std::vector<double>{0, 0, 1.4915, 1.4915});
  CHECK(subprocess.reals("alpha-s") == std::vector<double>{0.118});
  CHECK(subprocess.text("name") == "g g > t t~");
  CHECK(subprocess.text("model") == "sm");
  CHECK(subprocess.text("model-folder").empty());
  CHECK(subprocess.text("parameters").find("\nMW\n") != std::string::npos);
  CHECK(subprocess.text("inputs").find("\nMW\n") == std::string::npos);
  CHECK(std::ranges::count(subprocess.text("svg"), '\f') == 3);
  for (const char* key :
       {"param-card", "inputs", "orders", "device", "diagrams", "groups", "currents", "program", "source"})
    CHECK_FALSE(subprocess.text(key).empty());
}

TEST_CASE("an earlier version's struct is neither read nor written beyond its size") {
  const Process process("g g > t t~", {{"backend", "interpreter"}});
  const Batch batch = process.subprocess().random_events(2);
  const fj_events events = process.subprocess().events(batch);
  std::vector<double> values(2), errors(2, -1);
  fj_results results = values_to(values);
  results.size = offsetof(fj_results, errors);
  results.errors = errors.data();
  CHECK(fj_evaluate(process.handle(), 0, &events, &results) == FJ_OK);
  CHECK(values == process.subprocess()(batch));
  CHECK(errors == std::vector<double>(2, -1));
  ++results.size;
  expect_refusal(fj_evaluate(process.handle(), 0, &events, &results), "FJ_INIT(fj_results)");

  fj_numbering numbering{.size = offsetof(fj_numbering, channels_length), .channels_length = 12345};
  CHECK(fj_get_numbering(process.handle(), 0, &numbering) == FJ_OK);
  CHECK(numbering.size == offsetof(fj_numbering, channels_length));
  CHECK(numbering.flow_count == 2);
  CHECK(numbering.channels_length == 12345);
}

namespace {

template <class Struct>
struct Later {
  explicit Later(const Struct& today) : known(today) { known.size = sizeof(Later); }

  Struct known;
  size_t added = 0;
};

}  // namespace

TEST_CASE("a later version's struct passes while it uses no new member") {
  const Process process("g g > t t~", {{"backend", "interpreter"}});
  const Batch batch = process.subprocess().random_events(2);
  std::vector<double> values(2);
  Later events(process.subprocess().events(batch));
  const Later results(values_to(values));
  CHECK(fj_evaluate(process.handle(), 0, &events.known, &results.known) == FJ_OK);
  CHECK(values == process.subprocess()(batch));
  events.added = 1;
  expect_refusal(fj_evaluate(process.handle(), 0, &events.known, &results.known),
                 "fj_events uses members that feynjit " FEYNJIT_VERSION " does not know");

  Later numbering(fj_numbering{});
  CHECK(fj_get_numbering(process.handle(), 0, &numbering.known) == FJ_OK);
  CHECK(numbering.known.size == sizeof numbering);
  CHECK(numbering.known.flow_count == 2);
  CHECK(numbering.added == 0);
}
