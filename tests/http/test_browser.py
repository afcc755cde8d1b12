"""The dashboard in Chromium. It is one test, so that the browser starts once however the tests are shared out."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.daemon import write_files
from support.web import MARKUP, SHOP, WebDaemon, take_notes

_PATIENCE_MS = 60_000


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed; .ci/run installs it")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(_PATIENCE_MS)
        yield page


def test_a_tour_of_every_view(page):
    complaints, fetched = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.on("request", lambda request: fetched.append(request.url))
    with WebDaemon() as web:
        web.start()
        page.goto(web.link())
        expect(page.get_by_text("No workspace yet")).to_be_visible()
        root = web.add("shop", SHOP)
        page.get_by_role("link", name="shop", exact=True).click()
        expect(card(page, "Files left out")).to_contain_text("shop/blob.py")

        search_and_follow_calls(page)
        follow_an_edit(page, root)
        open_modules_a_flow_and_a_smell(page)
        open_an_event(page, web.client(root))
        see_markup_as_text(page)
        assert complaints == []
        assert [url for url in fetched if not url.startswith(f"{web.url}/")] == []

        page.goto(f"{web.url}/symbol?project=shop&id=net_prise")
        expect(card(page, "Did you mean")).to_contain_text("net_price")
        web.cgd("stop")
        expect(page.get_by_role("alert")).to_contain_text("does not answer")


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


def tab(page, name):
    page.get_by_label("Views").get_by_role("link", name=name).click()


def find(page, words):
    page.keyboard.press("/")
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def search_and_follow_calls(page):
    find(page, "net pri")
    expect(page.locator("h1")).to_have_text("net_price")
    expect(page.locator(".listing .keyword").first).to_have_text("def")
    expect(page.locator(".arrow.possible")).to_have_count(1)
    page.get_by_label("Show the callers of gross_price").click()
    caller = page.locator(".box .label", has_text="cart_total")
    expect(caller).to_be_visible()
    page.reload()  # The URL holds what was unfolded.
    caller.click()
    expect(page.locator("h1")).to_have_text("cart_total")
    page.locator(".listing a.call").click()
    expect(page.locator("h1")).to_have_text("gross_price")
    page.go_back()
    expect(page.locator("h1")).to_have_text("cart_total")


def follow_an_edit(page, root):
    edited = SHOP["shop/cart.py"].replace("sum(", "max(") + "\n\ndef checkout():\n    return cart_total([])\n"
    write_files(root, {"shop/cart.py": edited})
    expect(page.locator(".listing")).to_contain_text("max(")
    expect(card(page, "Callers")).to_contain_text("checkout")
    tab(page, "Overview")
    expect(page.locator(".change.added").first).to_have_text("checkout")


def open_modules_a_flow_and_a_smell(page):
    tab(page, "Modules")
    expect(page.locator(".box.cycle .label")).to_have_text([re.compile("cart.py"), re.compile("prices.py")])
    page.locator(".box .label", has_text="web.py").click()
    expect(card(page, "Depends on")).to_contain_text("cart.py")

    tab(page, "Routes")
    page.get_by_role("link", name="/orders/{id}/pay").click()
    expect(page.locator(".flow")).to_contain_text(re.compile("pay.*cart_total"))

    tab(page, "Smells")
    page.get_by_role("link", name="Place").click()
    expect(page).to_have_url(re.compile("sort=place"))
    page.locator("tr", has_text="long parameter list").get_by_role("link", name="quote").click()
    expect(page.locator(".line.marked").first).to_contain_text("def quote(")


def open_an_event(page, client):
    tab(page, "Map")
    expect(page.get_by_text("No map yet")).to_be_visible()
    take_notes(client)
    card(page, "Events").get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(card(page, "Errors").locator("code")).to_have_text(MARKUP)
    assert page.locator("main img").count() == 0
    page.locator("aside").get_by_role("link", name="Tax").click()
    expect(page.locator("h1")).to_have_text("Tax")


def see_markup_as_text(page):
    find(page, "paint")
    expect(page.locator(".trail")).to_contain_text(f"{MARKUP}.js")
    page.locator(".box .label", has_text=MARKUP).click()
    expect(page.locator("h1")).to_contain_text(MARKUP)
    expect(page.locator(".listing")).to_contain_text('paint("</script>")')
    assert page.locator("main img, main script").count() == 0
