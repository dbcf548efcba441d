// g g > t t~ g at three random events, with a top mass of 172.5 GeV.
#include <cstdio>
#include <feynjit/feynjit.hpp>

int main() {
  feynjit::Process process("g g > t t~ g");
  process.set_parameters({{"MT", 172.5}});

  const feynjit::Subprocess matrix_element = process.subprocess();
  const feynjit::Batch batch = matrix_element.random_events(3);
  for (const double value : matrix_element(batch)) std::printf("%.16e\n", value);
}
