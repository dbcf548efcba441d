#include "ir/model/param_card.h"

#include "tests/ir/model/toy_model.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {
namespace {

Parameters read(const std::string& card) {
  Parameters parameters(ToyModel().load());
  parameters.parse_card(card, "card");
  return parameters;
}

}  // namespace

TEST_CASE("numbers are read in every spelling") {
  CHECK(read(ToyModel::card("2", "3", "173000")).mass(0) == 173000);
  CHECK(read(ToyModel::card("2", "3", "1.73D+02")).mass(0) == 173);
  CHECK(read(ToyModel::card("2", "3", "+.173e3#top")).mass(0) == 173);
}

TEST_CASE("a card as people and spectrum generators save it gives the same values") {
  const std::string card =
      "\xEF\xBB\xBF"
      "BLOCK SMINPUTS\r\n\t3\t0.13\t# \xE9" +
      std::string(300, 'x') + R"(
Block SPINFO
  1 SoftSUSY is text
bLoCk Toy Q= 91.2
  1 5

Block toy Q=91.2
  2  1  6
  1 5.0
Block MASS
  99 70
DECAY 99 1.5
  0.5 2 11 -11
  99 3
XSECTION 1.3E+04 2212 2212 2 99 99
  0 0 0 1.0 1.0 10042 0.5 Prospino
Block QNUMBERS 99
  1 0)";
  const TemporaryFolder folder;
  Parameters parameters(ToyModel().load());
  parameters.read_card(folder.write("card.dat", card));
  CHECK(parameters.alpha_s() == 0.13);
  CHECK(parameter(parameters, "x").value == 5.0);
  CHECK(parameter(parameters, "y").value == 6.0);
  CHECK(parameters.mass(0) == 70);
  CHECK(parameters.width(0) == 1.5);
}

TEST_CASE("an entry that is not one number is named") {
  expect_user_error([] { read(ToyModel::card("2", "3", "Auto")); }, "is given as 'Auto'; only a width");
  expect_user_error([] { read(ToyModel::card("2", "3", "50", "Automatic")); },
                    "card:8: WS (decay 99) is given as 'Automatic'");
  expect_user_error([] { read(ToyModel::card("2", "3", "50", "Auto@NLO")); },
                    "card:8: 'Auto@NLO' needs loops");
  expect_user_error([] { read(ToyModel::card("2", "3", "scan:[170, 175]")); }, "scans are not supported");
  expect_user_error([] { read(ToyModel::card("2,5", "3")); }, "decimal point");
  expect_user_error([] { read(ToyModel::card("nan", "3")); }, "finite");
  expect_user_error([] { read(ToyModel::card("2\n 1 4", "3")); }, "card:5: x (toy 1) is given twice");
}

TEST_CASE("an Auto width is open after each change, until it gets a number") {
  Parameters parameters = read(ToyModel::card("2", "3", "50", "AUTO"));
  const int width = parameters.open_widths().at(0);
  expect_user_error([&] { (void)parameters.width(0); }, "WS (decay 99) is Auto");
  parameters.fill_widths({{width, {.value = 1.5}}});
  CHECK(parameters.width(0) == 1.5);
  CHECK(parameters.open_widths().empty());
  parameters.set("MS", 60);
  CHECK(parameters.open_widths() == std::vector{width});
  parameters.fill_widths({{width, {.fault = "it needs a loop"}}});
  CHECK(parameters.open_widths().empty());
  expect_user_error([&] { (void)parameters.width(0); }, "WS (decay 99) is Auto, but it needs a loop");
  parameters.set("WS", 2);
  parameters.set("MS", 70);
  CHECK(parameters.width(0) == 2);
  expect_user_error([&] { parameters.set("MS", automatic_width); }, "only a width can be Auto");
}

TEST_CASE("every missing input is named, and nothing changes") {
  Parameters parameters(ToyModel().load());
  expect_user_error([&] { parameters.parse_card("Block mass\n 99 70\nBlock toy\n 1 9\n", "card"); },
                    "lacks aS (sminputs 3), y (toy 2 1), WS (decay 99)");
  CHECK(parameters.mass(0) == 50);
  CHECK(parameter(parameters, "x").value == 2.0);
}

TEST_CASE("only an input can be set, and only to a sensible number") {
  Parameters parameters(ToyModel().load());
  expect_user_error([&] { parameters.set("G", 1); }, "computed from other parameters");
  expect_user_error([&] { parameters.set("MSS", 1); }, "did you mean 'MS'?");
  expect_user_error([&] { parameters.set("x", std::nan("")); }, "finite");
  expect_user_error([&] { parameters.set("aS", -1); }, "negative");
  CHECK(parameters.alpha_s() == 0.1);
}

TEST_CASE("a written card gives the same bits back, and its stale dependent entries are ignored") {
  const auto model = load_model({});
  Parameters original(model);
  original.set("MT", 520.0 / 3);
  std::string card = write_param_card(original);
  const std::size_t w_mass = card.find("8.0419");
  REQUIRE(w_mass != std::string::npos);
  card[w_mass] = '7';

  const Warnings warnings;
  Parameters copy(model);
  copy.parse_card(card, "card");
  for (const ParameterInfo& row : original.list()) CHECK(parameter(copy, row.name).value == row.value);
  CHECK(warnings.count() == 0);
}

TEST_CASE("a written card declares new particles") {
  CHECK(write_param_card(Parameters(ToyModel().load())).find("Block QNUMBERS 99") != std::string::npos);
}

TEST_CASE("no-break spaces in a param card are blanks") {
  Parameters parameters(ToyModel().load());
  std::string card;
  for (const char c : ToyModel::card("7", "8")) card += c == ' ' ? "\u00A0" : std::string(1, c);
  parameters.parse_card(card, "card");
  CHECK(parameter(parameters, "y").value == 8.0);
}

TEST_CASE("a param card that is too large is refused, from memory and from a file") {
  Parameters parameters(ToyModel().load());
  const std::string card = ToyModel::card("7", "8") + std::string(8 << 20, ' ');
  const std::string_view message = "card: the text is larger than the limit of 8 MiB";
  expect_user_error([&] { parameters.parse_card(card, "card"); }, message);
  expect_user_error([&] { parameters.read_card(TemporaryFolder().write("card", card)); }, message);
}

}  // namespace feynjit::testing
