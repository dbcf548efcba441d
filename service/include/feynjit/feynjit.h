/* feynjit's C interface, on which those of the other languages stand. docs/library.md is its manual.
 *
 * Errors. A function returns FJ_OK, or else a status whose message fj_last_error gives. A null or closed
 * handle is such an error.
 *
 * Threads. Any thread may call any function at any time. Calls on one handle take turns, so give each thread
 * a handle of its own (fj_clone). Handles share compiled code and nothing else.
 *
 * The host. The library never prints or exits, leaves the floating-point state as it was, and starts threads
 * only if the option "threads" asks for them.
 *
 * Growth. A struct begins with its size, which FJ_INIT sets, and zero is the default of every other member.
 * Later versions add members at the end, functions, keys, flags and kinds of status; they take nothing away.
 * So take any status but FJ_OK, or FJ_EVENT_OK, for a failure. */
#ifndef FEYNJIT_FEYNJIT_H
#define FEYNJIT_FEYNJIT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* fj_events events = FJ_INIT(fj_events); */
#ifdef __cplusplus
#define FJ_INIT(type)        \
  [] {                       \
    type made{};             \
    made.size = sizeof made; \
    return made;             \
  }()
#else
#define FJ_INIT(type) {.size = sizeof(type)}
#endif

typedef int32_t fj_status;
enum {
  FJ_OK = 0,
  FJ_SYSTEM_ERROR = 1,  /* the machine lacks something: a library, a device, memory */
  FJ_USER_ERROR = 2,    /* a fault in the arguments, a card or a model, or something unsupported */
  FJ_INTERNAL_ERROR = 3 /* a bug of ours */
};

/* Of the library that is running, such as "0.1.0". */
const char* fj_version(void);
/* The message of this thread's last failure. It is valid until the next one. */
const char* fj_last_error(void);

/* ---- Logs ---- */

enum { FJ_LOG_DEBUG = 0, FJ_LOG_INFO = 1, FJ_LOG_WARNING = 2 };
/* Called by one thread at a time. It must not call the library. */
typedef void (*fj_log_sink)(int32_t level, const char* message, void* context);
/* One sink serves the whole program, and gets the messages of `level` and above. Null removes it. */
fj_status fj_set_log_sink(fj_log_sink sink, int32_t level, void* context);
/* For callers without a sink: the warnings that this thread's calls gave since it last asked, each with a
 * newline. Those of the library's own threads go to whoever asks first. The text is valid until the thread
 * asks again. */
const char* fj_take_warnings(void);

/* ---- Processes ---- */

/* A process card with its options and parameters. Never dereference it. */
typedef struct fj_process fj_process;

/* Makes an empty handle, ready for options and then for one of fj_load_file and fj_load_text. */
fj_status fj_create(fj_process** process);
/* Makes an independent handle with the same card, options, parameters and numberings. On an error this and
 * fj_create give null. */
fj_status fj_clone(fj_process* process, fj_process** clone);
/* Closing null does nothing. */
fj_status fj_close(fj_process* process);

/* Keys and values are the command's, without the dashes in front: "backend" and "cuda", "diagrams-per-group"
 * and "8". A flag takes "on" or "off". "model-path", which adds a folder, and "model" must come before the
 * card is loaded. Any other may change later, and the process is then compiled anew. */
fj_status fj_set_option(fj_process* process, const char* key, const char* value);

fj_status fj_load_file(fj_process* process, const char* path);
/* `text` is a card, or just a process ("g g > t t~") of the option "model", by default sm. Messages call it
 * `name`, which may be null. */
fj_status fj_load_text(fj_process* process, const char* text, const char* name);

/* Subprocesses count from 0. Where a function says so, it takes this in place of one. */
enum { FJ_ALL = -1 };
/* By a name such as "g u > g u". A null name stands for the card's only subprocess. */
fj_status fj_find_subprocess(fj_process* process, const char* name, int32_t* subprocess);
/* By the PDG codes of its `legs`, of which the first `incoming` come in. Each side may be in any order,
 * though the given one is preferred. The subprocess's leg k is your leg `order[k]`, counted from 0. */
fj_status fj_find_by_codes(fj_process* process, size_t incoming, size_t legs, const int32_t* codes,
                           int32_t* subprocess, int32_t* order);

/* Facts by key. The library owns the answer, which is valid until this thread's next query of the same type.
 * Keys marked * are about the whole card, and ignore `subprocess`.
 *
 * integers  subprocesses*  their number
 *           wrt*, terms*  the number of inputs that the option "wrt" names, and of a polynomial's terms
 *           axes*, components*  3, for x, y and z; and 4, with E
 *           unstable*  the PDG codes of the particles whose width the model does not fix to zero
 *           incoming, outgoing  PDG codes
 *           legs, diagrams, tag, helicities, colour-flows, orders, denominator  one number each
 *           density-states  the rows of fj_results.density
 *           groups  the diagrams in each
 *           equal-to  the first subprocess with the same value for all parameters
 *           permutation  for each leg of that one, the leg of this one that it stands for, counted from 0
 * reals     masses, widths  of each leg
 *           colour-matrix  [flow][flow]: the overlaps of the numbering's colour flows
 *           alpha-s*  the param card's
 * text      name  "g g > t t~"
 *           model*, param-card*
 *           model-folder*  where its files were found; empty for a built-in model
 *           parameters*, inputs*  a line with the name of each parameter, or of each that can be set
 *           wrt*  a line for each input that the option "wrt" names, in the order of the results
 *           terms*  a line for each column of fj_results.polynomial: "1", "cG", ..., "cG*ctGRe", ...
 *           outputs*  a line for each array of fj_results: its name, type, offset in bytes, and the keys of
 *                     its extents, where "parts" are the real and the imaginary one
 *           orders  a line for each column of fj_results.orders
 *           svg  a picture of each diagram, up to a thousand, each followed by a form feed
 *           device  what the kernel was compiled for
 *           source, program, and any other stage  what `feynjit emit --stage` prints */
fj_status fj_query_integers(fj_process* process, int32_t subprocess, const char* key, const int64_t** values,
                            size_t* count);
fj_status fj_query_reals(fj_process* process, int32_t subprocess, const char* key, const double** values,
                         size_t* count);
fj_status fj_query_text(fj_process* process, int32_t subprocess, const char* key, const char** text);

/* A subprocess has a kernel for each of these. A call takes the first that gives what it asks for. */
enum { FJ_DETAIL_VALUE = 0, FJ_DETAIL_HELICITIES = 1, FJ_DETAIL_DIAGRAMS = 2 };
/* And for one helicity: its value; with its colour; with its diagrams too. */
enum { FJ_DETAIL_ONE_HELICITY = 3, FJ_DETAIL_ONE_HELICITY_COLOURS = 4, FJ_DETAIL_ONE_HELICITY_DIAGRAMS = 5 };
/* And for the polynomial of the sum, or of one helicity. */
enum { FJ_DETAIL_POLYNOMIAL = 6, FJ_DETAIL_ONE_HELICITY_POLYNOMIAL = 7 };
/* And for the gradient in the momenta, or in the parameters too. */
enum { FJ_DETAIL_D_MOMENTA = 8, FJ_DETAIL_D_PARAMETERS = 9 };
/* Compiles a subprocess, or FJ_ALL, now rather than at first use. */
fj_status fj_compile(fj_process* process, int32_t subprocess, int32_t detail);
/* Searches for about `seconds` for the subprocess's fastest schedule, uses it, and stores it for later runs.
 * `gain`, which may be null, gets its rate over the untuned one. On an error, or if the time was too
 * short to compare two schedules, nothing changes. */
fj_status fj_tune(fj_process* process, int32_t subprocess, double seconds, double* gain);

/* ---- Parameters. On an error none changes. ---- */

fj_status fj_read_param_card(fj_process* process, const char* path);
/* Messages call the text `name`, which may be null. */
fj_status fj_parse_param_card(fj_process* process, const char* text, const char* name);
/* As the value of a width, it stands for a param card's Auto: the width then follows the other parameters. */
#define FJ_AUTO (-__builtin_huge_val())
/* Sets inputs of the model by their names, in any letter case. A name with * or ?, or "block:NAME",
 * sets each input that it matches. */
fj_status fj_set_parameters(fj_process* process, size_t count, const char* const* names,
                            const double* values);
/* Any parameter, input or not. `imaginary` may be null. */
fj_status fj_get_parameter(fj_process* process, const char* name, double* real, double* imaginary);

/* ---- Widths, in GeV ---- */

typedef struct fj_decays {
  size_t size;
  int64_t pdg;
  const char* name;
  double width, error;     /* the total, and the error of its integration */
  double left_out;         /* a rough estimate of the decays that were not computed */
  const char* note;        /* says which those are; empty if there are none */
  const char* slha;        /* the DECAY line and the branching ratios */
  size_t count;            /* of channels, the largest first */
  const int32_t* products; /* [channel][3]: PDG codes, and 0 in place of a third */
  const double* widths;
  const double* errors;
} fj_decays;

/* Computes the decays of a particle, given by its name or its PDG code ("t", "6"), and changes no parameter.
 * The library owns the arrays and the texts, which are valid until this thread's next call of this function.
 */
fj_status fj_get_decays(fj_process* process, const char* particle, fj_decays* decays);

/* ---- Numberings of helicities, colour flows and diagrams. Here all count from 1. ---- */

typedef struct fj_numbering {
  size_t size;
  size_t helicity_count;
  const int32_t* helicities; /* [helicity][leg]; -1 and 1 for a fermion */
  size_t flow_count;
  const int32_t* flows; /* [flow][leg][colour, anticolour]: Les Houches tags, or 0 */
  /* A record for each channel: its diagram; the number of propagators, and for each its legs and its |PDG
   * code|; the number of allowed flows, and those. The legs are the side without the first one, as a set of
   * bits in which bit 0 stands for the first. */
  size_t channels_length; /* in integers, not in records */
  const int32_t* channels;
} fj_numbering;

/* The library owns the arrays, which are valid until this thread's next call of this function. */
fj_status fj_get_numbering(fj_process* process, int32_t subprocess, fj_numbering* numbering);
/* Copies it, and matches it to the subprocess by structure. On a mismatch nothing changes. */
fj_status fj_set_numbering(fj_process* process, int32_t subprocess, const fj_numbering* numbering);
/* From a folder, as with `--numbering`. */
fj_status fj_read_numbering(fj_process* process, int32_t subprocess, const char* folder);

/* ---- Batches. The caller owns every array. ---- */

enum {
  /* Every array of the events and results is on the first GPU of the option "device". */
  FJ_DEVICE_MEMORY = 1,
  /* Diagrams, helicities and flows count from 0, and -1 is none. Otherwise they count from 1, and 0 is. */
  FJ_COUNT_FROM_ZERO = 2,
  /* With FJ_DEVICE_MEMORY: while events with bad momenta are at most one in a thousand of all so far, they
   * get the value 0 and the first channel, in place of NaN. */
  FJ_FORGIVE_RARE_LOSSES = 4
};

typedef struct fj_events {
  size_t size;
  size_t count;
  size_t legs; /* unless it is zero, it is checked against the subprocess */
  /* In GeV, the incoming legs first. Component mu (E, px, py, pz) is at
   *   event * event_stride + leg * leg_stride + mu * component_stride.
   * Zeros stand for the layout [event][leg][mu]: 4 * legs, 4 * component_stride, and 1.
   * For [leg][mu][event] give 1, 0, count; for [mu][leg][event] give 1, count, legs * count. */
  const double* momenta;
  size_t event_stride, leg_stride, component_stride;
  uint64_t flags;
  /* With device memory: the call returns once its work is queued on this stream, or, if null, once it is
   * done. */
  void* stream;

  /* Optional, with an entry for each event. */
  const double* alpha_s;         /* else the param card's */
  const int32_t* subprocess;     /* with FJ_ALL; each event has room for the most legs */
  const int32_t* channel;        /* a diagram that is a channel, or none */
  const int32_t* colour_channel; /* unless it is none, it replaces `channel` in the pick of a colour */
  const int32_t* helicity;       /* for fj_results.at_helicity */
  const double* random_helicity; /* these three lie in [0, 1], and are 0.5 if absent */
  const double* random_colour;
  const double* random_diagram;

  /* Optional: inputs of the model for which each event has a value of its own, which takes the place of the
   * param card's in all that depends on it. Each list of names has its own kernel. The names are in host
   * memory. */
  size_t parameter_count;
  const char* const* parameter_names;
  const double* parameters; /* [event][name] */
} fj_events;

/* What became of one event. */
enum {
  FJ_EVENT_OK = 0,
  FJ_EVENT_BAD_INPUT = 1,  /* a number is not finite, a width is negative, or alpha_s is outside [0, 1] */
  FJ_EVENT_NOT_FINITE = 2, /* the input is finite and the value is not, as on a pole without a width */
  FJ_EVENT_BAD_CHANNEL = 3,
  FJ_EVENT_BAD_RANDOM_NUMBER = 4,
  FJ_EVENT_BAD_HELICITY = 5,
  FJ_EVENT_BAD_MOMENTA = 6 /* a leg is far off its mass shell, or momentum is far from conserved */
};

/* A row for each event. Entry k is at event * event_stride + k * entry_stride; zeros lay the rows end to end.
 * It lies within fj_results, and so never grows. */
typedef struct fj_rows {
  double* data;
  size_t event_stride, entry_stride;
} fj_rows;

/* All but the values are optional, and what is not asked for costs nothing. The values may be null too if all
 * other results are for one helicity, or are the status or the errors: then no sum is computed. */
typedef struct fj_results {
  size_t size;
  double* values; /* |M|^2, summed over final and averaged over initial helicities and colours */
  /* Without it, an event in host memory fails the call if it has bad momenta, an alpha_s above 1, or a bad
   * channel, helicity or random number. */
  uint8_t* status;
  double* orders; /* [event][squared coupling order]; needs the option "orders" */

  double* weighted;    /* the value times the share of the event's channel */
  double* at_helicity; /* the part of the value that has the event's helicity */
  int32_t* helicity;
  int32_t* colour;  /* among the flows that the channel allows; none without a channel */
  int32_t* diagram; /* picked by the shares unless the event names its channel; it then serves as that */
  fj_rows shares;   /* of each diagram; zero for those that are not channels */
  fj_rows helicity_values; /* the parts of the value */
  fj_rows amplitudes;      /* [helicity][flow][real, imaginary] */
  double* errors;          /* an estimate of each value's relative rounding error */
  fj_rows flow_values;     /* of each flow: its squared coefficient, summed over the helicities */

  /* An unbiased estimate of the value: the part of one helicity, times the number of those that don't vanish.
   * fj_events.random_helicity draws it evenly from those. */
  double* sampled;
  int32_t* sampled_helicity;
  /* These go with `at_helicity`, or else with `sampled`, and follow from the amplitudes of that one helicity.
   */
  double* weighted_at_helicity;
  int32_t* colour_at_helicity;
  int32_t* diagram_at_helicity;
  fj_rows shares_at_helicity;

  /* The coefficients of 1, of each input c[i] of the option "wrt", and of each c[i] c[j] with i <= j. */
  fj_rows polynomial;
  fj_rows polynomial_at_helicity;

  /* The value's derivatives. Only moves that conserve momentum and keep the legs on their shells have a
   * meaning. */
  fj_rows d_momenta;      /* [leg][px, py, pz], with the energy following */
  fj_rows d_four_momenta; /* [leg][E, px, py, pz], with the other three fixed */
  fj_rows d_parameters;   /* by each input of the option "wrt", through all that depends on it */

  /* Normalised as the values are; docs/correlations.md has the conventions. */
  fj_rows colour_correlated; /* [leg][leg] */
  fj_rows density;           /* [state][state][real, imaginary]; needs the option "density-legs" */
  fj_rows spin_correlated;   /* [leg][mu][nu] */
} fj_results;

/* With FJ_ALL, each event names its subprocess, and the results can't include rows by order, diagram,
 * helicity or flow, or any whose shape differs between the card's subprocesses. Otherwise, once a subprocess
 * has run, a further call for it on the cpu back end, with one thread, no rescue and no parameters of the
 * events, allocates nothing. */
fj_status fj_evaluate(fj_process* process, int32_t subprocess, const fj_events* events,
                      const fj_results* results);

/* Points in the space of some inputs of the model. The others keep their values. */
typedef struct fj_points {
  size_t size;
  size_t count;
  size_t name_count;
  const char* const* names;
  const double* values; /* [point][name] */
  /* For a scan in several calls: only the points from `begin` up to `end`, or to the last if that is zero,
   * are evaluated. All have their place in the results, and their say in the kernel. */
  size_t begin, end;
} fj_points;

/* Evaluates the same events at each point, and leaves the parameters as they were. The results may be values,
 * status and orders, each with the point as a further, first index. One kernel serves all points, in any
 * order and through zero couplings; only a mass that is zero at some points needs a second. */
fj_status fj_scan(fj_process* process, int32_t subprocess, const fj_points* points, const fj_events* events,
                  const fj_results* results);

/* The parton densities of one beam. It lies within fj_flavours, and so never grows. */
typedef struct fj_beam {
  size_t count;
  const int32_t* codes;    /* each that comes in on this side must be among them, once */
  const double* densities; /* [event][code] */
} fj_beam;

typedef struct fj_flavours {
  size_t size;
  /* The PDG code of each outgoing leg of the events, in any order. 0 stands for any particle whose mass the
   * model fixes to zero; those take their legs in the subprocess's order. */
  size_t outgoing_count;
  const int32_t* outgoing;
  fj_beam beams[2];
  double* terms; /* optional, and written: [event][subprocess], with zeros for other final states */
} fj_flavours;

/* The sum of f1(a) f2(b) |M|^2 over the subprocesses a b > ... with this final state. Equal ones are computed
 * once. The batch is in host memory, its only input is alpha_s, and the results are values and status. */
fj_status fj_sum_flavours(fj_process* process, const fj_flavours* flavours, const fj_events* events,
                          const fj_results* results);

/* RAMBO events in the centre-of-mass frame. Event `first + i` depends on its number and the seed alone. */
typedef struct fj_random {
  size_t size;
  size_t count;
  uint64_t first, seed; /* the command's default seed is 1 */
  double energy;        /* in GeV; zero for 1000, or twice the threshold. A decay takes its parent's mass */
  uint64_t flags;       /* FJ_DEVICE_MEMORY */
} fj_random;

/* Fills momenta[event][leg][mu], and a random alpha_s for each event. */
fj_status fj_random_events(fj_process* process, int32_t subprocess, const fj_random* request, double* momenta,
                           double* alpha_s);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
