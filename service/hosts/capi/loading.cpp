// From options and a card to a compiled process.
#include "ir/support/text.h"
#include "service/engine/frontend/engine_options.h"
#include "service/engine/frontend/process_text.h"
#include "service/engine/frontend/subprocess_names.h"
#include "service/engine/frontend/words.h"
#include "service/hosts/capi/handles.h"

namespace feynjit::capi {
namespace {

void set_model_option(Recipe& recipe, std::string_view key, std::string_view word) {
  std::error_code error;
  if (key == "model") {
    recipe.model = word;
  } else if (std::filesystem::is_directory(word, error)) {
    recipe.model_path.emplace_back(word);
  } else {
    throw UserError({}, "{}: '{}' is not a folder", key, word);
  }
}

void set_engine_option(Options& options, std::string_view key, std::string_view word) {
  std::vector<std::string> keys = {"model", "model-path", "orders"};
  for (const EngineOption& option : engine_options()) {
    if (option.key == key) return option.set(options, key, word);
    keys.push_back(option.key);
  }
  if (key != "orders") throw UserError({}, "there is no option '{}'{}", key, suggestion(key, keys));
  options.split_orders = parse_flag(key, word);
}

void set_option(Session& session, std::string_view key, std::string_view word) {
  if (key == "model" || key == "model-path") {
    if (session.is_loaded()) throw UserError({}, "the option '{}' must come before the card is loaded", key);
    return set_model_option(session.recipe, key, word);
  }
  Recipe recipe = session.recipe;
  set_engine_option(recipe.options, key, word);
  if (session.is_loaded()) return session.build(std::move(recipe), &session.process().parameters());
  session.recipe = std::move(recipe);
}

/// `read` makes the card.
template <class Read>
void load(Session& session, const std::string& name, bool takes_model, const Read& read) {
  if (session.is_loaded()) throw UserError({}, "this handle has its process already; create another");
  if (!takes_model && !session.recipe.model.empty())
    throw UserError({name}, "the option 'model' is for a bare process; a card has 'import model'");
  Recipe recipe = session.recipe;
  recipe.name = name;
  recipe.card = read(recipe);
  session.build(std::move(recipe), nullptr);
}

}  // namespace
}  // namespace feynjit::capi

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_clone(fj_process* process, fj_process** clone) {
  return guarded([&] {
    *required(clone, "the place for the clone") = nullptr;
    auto copy = std::make_unique<Session>();
    std::optional<Parameters> parameters;
    {
      const Turn turn = take_turn(process);
      copy->recipe = turn.session->recipe;
      if (turn.session->is_loaded()) parameters = turn.session->process().parameters();
    }
    if (parameters) copy->build(copy->recipe, &*parameters);
    *clone = open_handle(std::move(copy));
  });
}

fj_status fj_set_option(fj_process* process, const char* key, const char* value) {
  return with_session(process, [&](Session& session) {
    set_option(session, required(key, "the key"), required(value, "the value"));
  });
}

fj_status fj_load_file(fj_process* process, const char* path) {
  return with_session(process, [&](Session& session) {
    load(session, required(path, "the path"), false,
         [&](const Recipe& recipe) { return read_process_card(path, recipe.model_path); });
  });
}

fj_status fj_load_text(fj_process* process, const char* text, const char* name) {
  return with_session(process, [&](Session& session) {
    const bool is_bare = is_bare_process(required(text, "the text"));
    load(session, name != nullptr ? name : "process", is_bare, [&](const Recipe& recipe) {
      if (!is_bare) return parse_process_card(text, recipe.name, recipe.model_path);
      return parse_process_card(card_of_process(text, recipe.model), recipe.name, recipe.model_path);
    });
  });
}

fj_status fj_find_subprocess(fj_process* process, const char* name, int32_t* subprocess) {
  return with_session(process, [&](Session& session) {
    const std::vector<SubprocessInfo>& all = session.process().subprocesses();
    const std::string& card = session.recipe.name;
    if (name == nullptr && all.size() > 1) {
      throw UserError({card}, "the card has {} subprocesses; pick one by name or number:{}", all.size(),
                      list_subprocesses(all, all_subprocesses(all), 0));
    }
    // Fortran asks without a name for each event, so that must not allocate.
    *required(subprocess, "the place for the subprocess") =
        name == nullptr ? 0 : static_cast<int32_t>(find_subprocess(all, name, {card}, 0));
  });
}

fj_status fj_compile(fj_process* process, int32_t subprocess, int32_t detail) {
  return with_session(process, [&](Session& session) {
    if (detail < FJ_DETAIL_VALUE || detail > FJ_DETAIL_D_PARAMETERS)
      throw UserError({}, "there is no detail {}", detail);
    Process& loaded = session.process();
    const auto chosen = subprocess == FJ_ALL ? all_subprocesses(loaded.subprocesses())
                                             : std::vector{session.checked(subprocess)};
    loaded.compile(chosen, detail_words().known[detail].second);
  });
}
