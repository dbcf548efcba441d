#include "service/tools/ranks/shared_log.h"

#include <spdlog/sinks/sink.h>
#include <spdlog/spdlog.h>

#include "ir/support/packing.h"

namespace feynjit::ranks {
namespace {

struct Message {
  spdlog::level::level_enum level = spdlog::level::info;
  std::string text;
};

}  // namespace

class SharedLog::Sink final : public spdlog::sinks::sink {
 public:
  Sink(SharedLog& shared, Post& post) : shared_(shared), post_(post) {}

  void log(const spdlog::details::log_msg& given) override {
    const Message message{given.level, {given.payload.data(), given.payload.size()}};
    if (message.level < spdlog::level::info) {
      shared_.own_->log(message.level, "rank {}: {}", post_.rank(), message.text);
    } else if (post_.rank() == 0) {
      shared_.log_if_new(packed(message));
    } else {
      post_.send(0, Topic::log, packed(message));
    }
  }
  void flush() override {}
  void set_pattern(const std::string& /*pattern*/) override {}
  void set_formatter(std::unique_ptr<spdlog::formatter> /*formatter*/) override {}

 private:
  SharedLog& shared_;
  Post& post_;
};

SharedLog::SharedLog(Post& post) : own_(spdlog::default_logger()) {
  post.set_handler(Topic::log, [this](int /*rank*/, const std::string& packed) { log_if_new(packed); });
  auto logger = std::make_shared<spdlog::logger>("", std::make_shared<Sink>(*this, post));
  logger->set_level(own_->level());
  spdlog::set_default_logger(std::move(logger));
}

SharedLog::~SharedLog() { spdlog::set_default_logger(own_); }

void SharedLog::log_if_new(const std::string& packed) {
  const std::scoped_lock lock(mutex_);
  if (!seen_.insert(packed).second) return;
  const auto message = unpacked<Message>(packed);
  own_->log(message.level, "{}", message.text);
}

}  // namespace feynjit::ranks
