/* Les Houches event files as arrays, and their events as batches of a process. The rules of feynjit.h hold,
 * except that a file is for one thread at a time, and must not be used once it is closed. */
#ifndef FEYNJIT_LHE_H
#define FEYNJIT_LHE_H

#include "feynjit.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct fj_lhe_file fj_lhe_file;

/* Reads the header. The file may be gzip. On an error the handle is null. */
fj_status fj_lhe_open(const char* path, fj_lhe_file** file);
/* Closing null does nothing. */
fj_status fj_lhe_close(fj_lhe_file* file);

/* The text is valid until the next call for this file. The keys are
 *   header  all before the first event
 *   process-card  the banner's, for fj_load_text
 *   bwcutoff  the run card's, for fj_set_option; empty if there is none */
fj_status fj_lhe_query_text(fj_lhe_file* file, const char* key, const char** text);
/* Gives a process the parameters in the banner. */
fj_status fj_lhe_read_param_card(fj_process* process, fj_lhe_file* file);

/* Each event has room for `particles`. What it doesn't fill is zero, the status too. */
typedef struct fj_lhe_events {
  size_t size;
  size_t count, particles;
  const char* file;    /* for messages */
  uint64_t frame_legs; /* the run card's me_frame, in which bit 0 is the first leg; 0 for the incoming ones */
  const int64_t* number; /* in the file, from 1 */
  const int32_t* process;
  const double *weight, *scale, *alpha_qed, *alpha_s;

  const int32_t *pdg, *status, *helicity; /* [event][particle]; 9 is an unknown helicity */
  const int32_t *mothers, *colours;       /* [event][particle][2] */
  const double* momenta;                  /* [event][particle][E, px, py, pz] */
  const double* mass;                     /* [event][particle] */

  size_t weight_count; /* those that the header declares, and then any others so far */
  const char* const* weight_ids;
  const double* weights; /* [event][id]; NaN where an event lacks one */
} fj_lhe_events;

/* The next events: at most `most`, and none only at the end. The file owns the arrays, which are valid until
 * its next read. */
fj_status fj_lhe_read(fj_lhe_file* file, size_t most, fj_lhe_events* events);

enum {
  FJ_FRAME_USUAL = 0, /* the partonic one if the card selects a helicity, else the file's */
  FJ_FRAME_FILE = 1,
  FJ_FRAME_PARTONIC = 2 /* where the sum of fj_lhe_events.frame_legs is at rest */
};

/* The events of one subprocess, ready for fj_evaluate. It lies within a list, and so never grows. */
typedef struct fj_lhe_batch {
  size_t subprocess, count, legs;
  const int64_t* events;    /* indices, which ascend. An event that fits in several ways has a row for each */
  const int32_t* particles; /* [row][leg]: which of its event's, from 0 */
  const double* momenta;    /* [row][leg][mu] */
  const double* alpha_s;    /* the param card's where the event has none */
  const int32_t* helicity;  /* the number of the event's own; 0 if it is unknown, or the process lacks it */
} fj_lhe_batch;

/* Finds each event's subprocess, as `feynjit eval` does. It reads number, process, alpha_s, pdg, status,
 * helicity, mothers and momenta. The library owns the batches, which are valid until this thread's next call
 * of this function. */
fj_status fj_lhe_match(fj_process* process, const fj_lhe_events* events, int32_t frame,
                       const fj_lhe_batch** batches, size_t* count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
