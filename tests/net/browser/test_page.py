import feynjit
import numpy as np
import pytest
from selenium.webdriver.common.keys import Keys
from serving import Server


def latest_tuning(server):
    (entry,) = (
        each for each in server.ask("GET", "/v1/processes")["processes"] if "e+ e-" in each["lines"][0]
    )
    return server.ask("GET", f"/v1/processes/{entry['id']}/subprocesses/0/tuning")


def test_the_keyboard_alone_leads_to_the_library_s_value(page):
    library = feynjit.load("p p > t t~")
    page.press("p p > t t~", Keys.ENTER)
    page.settles_on("g g > t t~")
    assert page.texts("#subprocesses option") == [f"{s.name} ({s.diagrams})" for s in library.subprocesses]
    assert len(page.texts("figure svg")) == 3
    page.tab_to("#subprocesses")
    page.press(Keys.DOWN)
    page.settles_on(library.subprocesses[1].name)
    assert len(page.texts("figure svg")) == 1
    page.tab_to("#alpha-s")
    page.press("0.13", Keys.ENTER)
    assert page.value() == library(np.array(page.momenta()), 0.13, subprocess=1)
    assert page["#point-warnings"].text == ""
    page.press("1")
    assert page["#value"].text == ""
    page.tab_to("#regroup button")
    page.type("#filter", "d  d~")
    assert page.texts("#subprocesses option") == ["d d~ > t t~ (1)"]


def test_a_whole_card_and_a_param_card(page):
    library = feynjit.load("g g > t t~", parameters={"MT": 100})
    page["#load summary"].click()
    page.script("document.getElementById('param-card').value = arguments[0]", library.param_card)
    page.type(
        "#process", "define q = t", Keys.SHIFT, Keys.ENTER, Keys.NULL, "generate g g > q t~", Keys.ENTER
    )
    page.settles_on("g g > t t~")
    page["#evaluate button"].click()
    assert page.value() == library(np.array(page.momenta()))


def test_diagrams_come_in_pages_and_follow_their_groups(page):
    page.load("g g > t t~ g")
    assert page.texts("figcaption b") == [str(number) for number in range(1, 7)]
    page["#later"].click()
    page.shows("#shown", "7 to 12 of 16")
    page["#later"].click()
    page.shows("#shown", "13 to 16 of 16")
    assert page.texts("figure title") == [f"Diagram {number} of g g > t t~ g" for number in range(13, 17)]
    page.type("#group-size", "1", Keys.ENTER)
    page.shows("#verdict", "16 groups")
    page.wait(lambda: len(set(page.texts("figcaption span"))) == 4)


def test_mistakes_are_explained_and_leave_the_page_usable(page):
    page.load("g g > t t~")
    page.type("#process", "g g > t unicorn", Keys.ENTER)
    page.shows("#load .error", "unicorn")
    page.type("#energy", "100", Keys.ENTER)
    page.shows("#point .error", "100")
    beams = "500 0 0 500\n500 0 0 -500\n"
    for outgoing, selector, complaint in [
        ("", "#point .error", "has 4 legs, and the point has 2 lines"),
        ("1 2 3 4\n1 2 3", "#point .error", "Leg 4 needs 4 numbers"),
        ("1 2 x 4\n1 2 3 4", "#point .error", "Leg 3: 'x' is not a number"),
        (
            "500 9 0 0\n400 0 9 0",
            "#point-warnings",
            "Leg 4 is off its mass shell.\nMomentum is not conserved",
        ),
        ("1e300 1e300 0 0\n1e300 0 1e300 0", "#point .error", "not finite"),
    ]:
        page.type("#momenta", beams + outgoing)
        page["#evaluate button"].click()
        page.shows(selector, complaint)
    page.type("#process", "u u~ > t t~")
    page["#model option[value=sm-no_b_mass]"].click()
    page["#load .primary"].click()
    page.settles_on("u u~ > t t~")
    assert not any(page.texts(".error"))


def test_a_tuning_is_charted_and_can_be_stopped(page, server):
    page.load("e+ e- > w+ w-")
    page.type("#seconds", "4", Keys.ENTER)
    page.shows("#verdict", "Now in use")
    tuning = latest_tuning(server)
    rates = [trial["events_per_second"] for trial in tuning["trials"]]
    assert page.texts("#trial-table td:first-child") == [f"{rate:,.0f}" for rate in rates]
    assert len(page.texts("#chart circle title")) == len(rates)
    zero = float(page["#chart line"].get_attribute("y1"))
    heights = page.script(
        "return [...document.querySelectorAll('#chart circle')].map(c => c.cy.baseVal.value)"
    )
    *dots, ring = zero - np.array(heights)
    assert sorted(dots) == pytest.approx(np.sort(rates) * ring / rates[tuning["winner"]], abs=0.01)

    page.type("#seconds", "3600", Keys.ENTER)
    page.wait(lambda: latest_tuning(server)["state"] == "running")
    page["#stop"].click()
    page.shows("#tuning .error", "stopped")


def test_markup_in_a_model_and_in_an_error_stays_text(page, markup):
    phi, chi, eta = markup.values()
    page.type(
        "#process", "import model markup; define x = 9002 9003; generate 9001 9002 > 9001 x", Keys.ENTER
    )
    page.settles_on(f"{phi} {chi} > {phi} {chi}")
    assert eta in page.texts("#subprocesses option")[1]
    assert {phi, chi, eta} <= set(page.texts("figure text"))
    page.type("#energy", "1", Keys.ENTER)
    page.shows("#point .error", f"threshold of {phi} {chi}")
    assert page.texts("main :is(img, script), main b:not(figcaption > b)") == []
    assert page.browser.title == "feynjit"


def test_the_token_is_asked_for_and_a_lost_server_is_reported(page):
    token = "a-token-for-this-test"
    with Server(FEYNJIT_TOKEN=token) as guarded:
        page.browser.get(guarded.url)
        page.wait(page["#token"].is_displayed)
        page.press("a-wrong-token-of-that-length", Keys.ENTER)
        page.shows("#token-form .error", "refused")
        page.press(token, Keys.ENTER)
        page.wait(lambda: page.texts("#model option"))
        page.load("g g > t t~")
        assert not page["#token"].is_displayed()
    page["#evaluate button"].click()
    page.shows("#point .error", "does not answer")


def test_it_takes_nothing_from_outside_and_leaves_no_handle(page, server):
    page.load("g g > t t~")
    page.load("u u~ > t t~")
    fetched = page.script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert fetched and all(name.startswith(f"{server.url}/") for name in fetched)
    page.browser.refresh()
    page.wait(lambda: server.metric("processes") == 0)


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_it_fits_a_narrow_screen_in_either_scheme(page, scheme, is_dark):
    page.look(320, 640, scheme)
    page.load("p p > t t~ g", "g g > t t~ g")
    assert page.script("const root = document.documentElement; return root.scrollWidth <= root.clientWidth")

    def brightness(selector, colour):
        return int(page[selector].value_of_css_property(colour).partition("(")[2].partition(",")[0])

    ink, ground = brightness("figure path", "stroke"), brightness("#diagrams", "background-color")
    assert (ink - ground if is_dark else ground - ink) > 150
