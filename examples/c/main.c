/* g g > t t~ g at three random events, with a top mass of 172.5 GeV. */
#include <feynjit/feynjit.h>
#include <stdio.h>
#include <stdlib.h>

enum { count = 3, legs = 5 };

static void check(fj_status status) {
  if (status == FJ_OK) return;
  fprintf(stderr, "%s\n", fj_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  fj_process* process = NULL;
  check(fj_create(&process));
  check(fj_load_text(process, "g g > t t~ g", NULL));
  check(fj_set_parameters(process, 1, (const char*[]){"MT"}, (double[]){172.5}));

  double momenta[count * legs * 4], alpha_s[count], values[count];
  const fj_random request = {.size = sizeof request, .count = count, .seed = 1};
  check(fj_random_events(process, 0, &request, momenta, alpha_s));

  const fj_events events = {.size = sizeof events, .count = count, .momenta = momenta, .alpha_s = alpha_s};
  const fj_results results = {.size = sizeof results, .values = values};
  check(fj_evaluate(process, 0, &events, &results));
  for (int event = 0; event < count; ++event) printf("%.16e\n", values[event]);
  check(fj_close(process));
}
