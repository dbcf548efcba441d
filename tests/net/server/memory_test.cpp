#include "service/net/server/context.h"
#include "tests/support/testing.h"

namespace feynjit::server {
namespace {

TEST_CASE("abandoned handles give their memory up, once they have been idle") {
  const Settings settings;
  const Options options{.backend = Backend::interpreter};
  Context context(settings, {}, options, 128 << 20);
  int tag = 0;
  const auto load = [&] {
    return context.load(
        context.cards.parse(fmt::format("generate g g > t t~ @{}", ++tag)), options, [](Parameters&) {},
        false, [] {});
  };
  const auto load_many = [&] {
    for (int count = 0; count < 100; ++count) load();
  };
  CHECK_THROWS_WITH(load_many(), "the memory for cards and kernels is in use; try again");
  context.registry.time_to_be_idle = {};
  Asker asker;
  CHECK(load().handle->use(0, {}, asker).kernel->summary({}).helicities == 16);
}

}  // namespace
}  // namespace feynjit::server
