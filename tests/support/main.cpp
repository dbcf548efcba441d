#define DOCTEST_CONFIG_IMPLEMENT
#include <cstdlib>

#include <doctest/doctest.h>

int main(int argc, char** argv) {
  // Tests neither read nor fill the user's own cache.
  setenv("FEYNJIT_CACHE_DIR", FEYNJIT_TEST_CACHE_DIR, 1);
  return doctest::Context(argc, argv).run();
}
