"""Uses the chat page in headless Chromium, on two real gateways that send to each other."""

import json
import re
import subprocess
import unittest
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlencode

from playwright.sync_api import Browser, Error, Locator, Page, Route, expect, sync_playwright

import chromium
from cases import ROOT
from gateways import Gateway

HTML = '<img src=x onerror="document.title=1"><b>bold</b> &amp; </p><script>alert(1)</script>'
A = "a.example"
B = "b.example"
VERIFIED = "Verified"
SEALED = r"\s+Sealed"
ERASED = "This message was erased."
CALLS = """async ([gateway, token]) => {
  const url = `${gateway}/v1/messages`;
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const body = JSON.stringify({ messages: [{ conversation: "cors", to: [], text: "from afar" }] });
  const sent = await fetch(url, { method: "POST", headers, body });
  const refused = await fetch(url, { headers: { Authorization: "Bearer wrong" } });
  const events = { ...headers, Accept: "text/event-stream", "Last-Event-ID": "" };
  const stream = await fetch(`${url}?conversation=cors`, { headers: events });
  const reader = stream.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; !text.includes("from afar"); ) text += (await reader.read()).value.toString();
  return [sent.status, refused.status, (await refused.json()).detail];
}"""


def composer(page: Page) -> Locator:
    return page.get_by_label("Message", exact=True)


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def link(page: Page, conversation: str) -> Locator:
    return page.get_by_role("link").filter(has=page.get_by_text(conversation, exact=True))


def say(page: Page, *texts: str) -> None:
    for text in texts:
        composer(page).fill(text)
        page.keyboard.press("Enter")


def enter(page: Page, conversation: str) -> None:
    page.get_by_label("Conversation to open or start").fill(conversation)
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text(conversation)


def sign_in(page: Page, token: str) -> None:
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def tab_to(page: Page, target: Locator, key: str = "Tab") -> None:
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"the keyboard does not reach {target}")


def hurry(page: Page, until: Callable[[], object]) -> None:
    """A gateway learns in real time, but the page need not wait for its next look."""
    for _ in range(600):
        if until():
            return
        page.clock.fast_forward(10_000)
        page.wait_for_timeout(100)
    raise AssertionError("it did not happen")


def parts(page: Page, selector: str) -> Locator:
    return page.locator(f"#messages {selector}")


def shows(page: Page, *messages: tuple[str, str, str]) -> None:
    """Waits until the page has these messages and no others, each an origin, its marks and a body."""
    expect(parts(page, ".body")).to_have_text([body for _, _, body in messages])
    expect(parts(page, ".origin")).to_have_text([origin for origin, _, _ in messages])
    after_time = [re.compile(rf"^[\d:\sAPM]+{marks}\s*$") for _, marks, _ in messages]
    expect(parts(page, ".marks")).to_have_text(after_time)


def scroll_to(page: Page, end: str, text: str) -> list[int]:
    """Scrolls to one end until a message is there, and returns the numbers that were on the page on the way."""
    seen: set[int] = set()
    while True:
        texts = parts(page, ".body").all_text_contents()
        numbers = [int(text) for text in texts]
        assert numbers == list(range(numbers[0], numbers[-1] + 1)) and len(numbers) <= 400, numbers
        seen.update(numbers)
        edge = texts[0 if end == "first" else -1]
        if edge == text:
            return sorted(seen)
        page.locator("#scroller").evaluate("(e, top) => e.scrollTo(0, top)", 0 if end == "first" else 10**6)
        expect(getattr(parts(page, ".body"), end)).not_to_have_text(edge)


class Chat(unittest.TestCase):
    """The tests run in the order of their names, and the last leaves A with another key."""

    a: Gateway
    b: Gateway
    browser: Browser
    elsewhere: str

    @classmethod
    def setUpClass(cls) -> None:
        def started(origin: str) -> Gateway:
            gateway = Gateway(folder, origin)
            cls.addClassCleanup(gateway.kill)
            gateway.start(SPLICESIG_CORS_ORIGINS=cls.elsewhere if origin == A else "")
            return gateway

        program = chromium.find()
        folder = Path(cls.enterClassContext(TemporaryDirectory()))
        empty = partial(SimpleHTTPRequestHandler, directory=cls.enterClassContext(TemporaryDirectory()))
        site = cls.enterClassContext(ThreadingHTTPServer(("127.0.0.1", 0), empty))
        Thread(target=site.serve_forever, daemon=True).start()
        cls.addClassCleanup(site.shutdown)
        cls.elsewhere = f"http://127.0.0.1:{site.server_port}"
        with ThreadPoolExecutor(2) as pool:
            starting = pool.map(started, [A, B])
            launch = cls.enterClassContext(sync_playwright()).chromium.launch
            cls.browser = cls.enterClassContext(launch(executable_path=program, args=chromium.FLAGS))
            cls.a, cls.b = pair = list(starting)
            list(pool.map(Gateway.add_peer, pair, reversed(pair)))
        expect.set_options(timeout=60_000)

    def visit(self, gateway: Gateway, fragment: str = "", width: int = 1100) -> Page:
        """Opens the URL that serve printed."""
        page = self.enterContext(self.browser.new_page(viewport={"width": width, "height": 800}, locale="en-US"))
        page.set_default_timeout(60_000)
        faults: list[object] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: faults.append(line) if "Content Security Policy" in line.text else None)
        page.on("request", lambda request: faults.append(request) if gateway.token in request.url else None)
        page.on("dialog", lambda dialog: dialog.accept())
        self.addCleanup(self.assertEqual, faults, [])
        page.clock.install()
        page.goto(gateway.url + fragment)
        return page

    def open(self, gateway: Gateway, conversation: str, *members: Gateway, width: int = 1100) -> Page:
        if members:
            gateway.add_members(conversation, *members)
        page = self.visit(gateway, "#" + urlencode({"conversation": conversation}), width)
        sign_in(page, gateway.token)
        expect(page.locator("#beginning")).not_to_be_empty()
        return page

    def test_a_foreign_page_can_call_only_the_gateway_that_lists_it(self) -> None:
        page = self.enterContext(self.browser.new_page())
        page.goto(self.elsewhere)
        self.assertEqual(page.evaluate(CALLS, [self.a.url, self.a.token]), [200, 401, "the token is not known"])
        with self.assertRaisesRegex(Error, "Failed to fetch"):
            page.evaluate(CALLS, [self.b.url, self.b.token])

    def test_a_fresh_gateway_says_how_to_sign_in(self) -> None:
        page = self.visit(self.a)
        expect(page.get_by_text("cat DIR/token")).to_be_visible()
        sign_in(page, "wrong")
        expect(page.get_by_role("alert")).to_contain_text("not known")
        sign_in(page, self.a.token)
        expect(page.get_by_role("heading", name=A)).to_be_visible()
        button(page, "Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()
        self.assertEqual(page.evaluate("sessionStorage.length"), 0)

    def test_a_message_crosses_each_way_with_its_marks(self) -> None:
        at_a, at_b = self.open(self.a, "room 7", self.b), self.open(self.b, "room 7", self.a)
        say(at_a, "hello, café 😀")
        shows(at_b, (A, VERIFIED, "hello, café 😀"))
        say(at_b, "hello back")
        shows(at_a, (A, f"Delivered to {B}", "hello, café 😀"), (B, VERIFIED, "hello back"))
        shows(at_b, (A, VERIFIED, "hello, café 😀"), (B, f"Delivered to {A}", "hello back"))

    def test_a_message_that_the_peer_refuses_says_so(self) -> None:
        self.b.add_members("closed")
        page = self.open(self.a, "closed", self.b)
        say(page, "let me in")
        shows(page, (A, f"Refused by {B}: .*member.*", "let me in"))

    def test_a_message_waits_for_a_peer_that_is_down(self) -> None:
        page = self.open(self.a, "down", self.b)
        self.b.kill()
        texts = [str(i) for i in range(8)]  # More than a browser has connections.
        try:
            say(page, *texts)
            shows(page, *((A, f"Waiting for {B}", text) for text in texts))
        finally:
            self.b.start()
        shows(page, *((A, f"Delivered to {B}", text) for text in texts))

    def test_inviting_with_and_without_history_and_removing(self) -> None:
        at_a = self.open(self.a, "lobby")
        for name, history in (("with history", True), ("without", False)):
            enter(at_a, name)
            say(at_a, "before")
            shows(at_a, (A, "Only on this gateway", "before"))
            button(at_a, "Choose who gets it").click()
            at_a.get_by_label("earlier messages").set_checked(history)
            button(at_a, "Invite").click()
            expect(at_a.locator("#member-list .name")).to_have_text([A, B])
            button(at_a, "Close").click()
            say(at_a, "after")
            shows(self.open(self.b, name), *[(A, VERIFIED, "before")] * history, (A, VERIFIED, "after"))
        button(at_a, "Members").click()
        button(at_a, f"Remove {B}").click()
        expect(at_a.locator("#route")).to_have_text("Only this gateway")
        button(at_a, "Close").click()
        say(at_a, "alone")
        expect(parts(at_a, ".delivery").nth(2)).to_have_text("Only on this gateway")

    def test_a_token_that_cannot_manage_names_its_receivers(self) -> None:
        token = self.a.command("token add", "guest", "--scopes", "read,send", "--prefix", "guest-")
        page = self.visit(self.a, "#conversation=guest-1")

        def signed_in() -> bool:
            with page.expect_response("**/v1/self*") as answer:
                sign_in(page, token)
            return answer.value.ok

        hurry(page, signed_in)
        for to, text in (("nobody.example", "keep me"), (" B.example, ", "")):
            button(page, "Members").click()
            page.get_by_label("Send to").fill(to)
            button(page, "Set").click()
            if text:
                say(page, text)
                expect(page.locator("#outbox .delivery")).to_contain_text("Not sent: nobody.example is not a peer")
        button(page, "Edit").click()
        button(page, "Send").click()
        shows(page, (A, f"Delivered to {B}", "keep me"))
        enter(page, "private")
        expect(page.get_by_role("alert")).to_contain_text("reaches only")
        self.a.command("token remove", "guest")
        expect(page.get_by_label("Token")).to_be_visible()

    def test_the_list_has_news_and_each_conversation_keeps_its_draft(self) -> None:
        page = self.open(self.a, "first")
        composer(page).fill("for the first")
        self.b.send("second", self.a, {"text": "news"})
        expect(page.locator("#conversations a").first).to_contain_text(re.compile(rf"second.*{B}: news", re.DOTALL))
        expect(link(page, "second").get_by_text("New", exact=True)).to_be_visible()
        link(page, "second").click()
        shows(page, (B, VERIFIED, "news"))
        expect(composer(page)).to_have_value("")
        page.go_back()
        expect(composer(page)).to_have_value("for the first")
        expect(link(page, "second").get_by_text("New", exact=True)).to_be_hidden()
        page.reload()
        expect(page.locator("#title")).to_have_text("first")
        expect(composer(page)).to_have_value("for the first")

    def test_a_seal_shows_when_it_comes_and_the_archive_passes_the_audit(self) -> None:
        name = "minutes/1 & é"
        at_a, at_b = self.open(self.a, name, self.b), self.open(self.b, name, self.a)
        say(at_a, "one")
        shows(at_b, (A, VERIFIED, "one"))
        self.a.seal(name)
        say(at_a, "two")
        shows(at_a, (A, f"Delivered to {B}{SEALED}", "one"), (A, f"Delivered to {B}", "two"))
        shows(at_b, (A, VERIFIED + SEALED, "one"), (A, VERIFIED, "two"))

        with at_b.expect_download() as download:
            button(at_b, "Archive").click()
        self.assertRegex(download.value.suggested_filename, r"^minutes.1 & é\.jsonl$")
        keys = [f"--key={it.origin}={it.path / 'signing.pub'}" for it in (self.a, self.b)]
        audit = subprocess.run(
            [ROOT / "splicesig", "audit", *keys, download.value.path()], capture_output=True, check=True
        )
        self.assertEqual(json.loads(audit.stdout)["origins"][A]["messages"], 2)
        shows(at_b, (A, VERIFIED + SEALED, "one"), (A, VERIFIED + SEALED, "two"))
        expect(button(at_b, "Archive")).to_be_enabled()

    def test_an_erased_message_leaves_every_part_of_the_page(self) -> None:
        at_a, at_b = self.open(self.a, "regrets", self.b), self.open(self.b, "regrets")
        elsewhere = self.open(self.b, "elsewhere")
        say(at_a, "a secret")
        for page in (at_a, at_b, elsewhere):
            expect(link(page, "regrets")).to_contain_text("a secret")
        shows(at_b, (A, VERIFIED, "a secret"))
        self.a.erase("regrets", "a secret")
        for page in (at_a, at_b):
            shows(page, (A, "", ERASED))
        for page in (at_a, at_b, elsewhere):
            expect(page.locator("body")).not_to_contain_text("a secret")
        say(at_a, "next")
        shows(at_b, (A, "", ERASED), (A, VERIFIED, "next"))
        at_b.reload()
        shows(at_b, (A, VERIFIED, "next"))

    def test_html_stays_text(self) -> None:
        at_a, at_b = self.open(self.a, HTML, self.b), self.open(self.b, HTML)
        say(at_a, HTML)
        shows(at_b, (A, VERIFIED, HTML))
        expect(link(at_b, HTML)).to_contain_text(f"{A}: {HTML}")
        at_b.route("**/v1/messages", lambda route: route.abort())
        say(at_b, HTML)
        for selector in ("#title", "#messages .body", "#outbox .body", "[aria-current] .name"):
            nodes = at_b.locator(selector).evaluate("e => [...e.childNodes].map(n => [n.nodeName, n.data])")
            self.assertEqual(nodes, [["#text", HTML]])
        expect(at_b.locator("body b, body script, [onerror]")).to_have_count(0)

    def test_binary_long_and_empty_messages(self) -> None:
        data = bytes(range(255, -1, -1))
        page = self.open(self.b, "odd")
        self.a.send("odd", self.b, {"data": b64encode(data).decode()}, {"text": "é" * 500_000}, {"text": ""})
        shows(page, *((A, VERIFIED, body) for body in (f"{data[:16].hex(' ')} …", "é" * 4000 + "…", "")))
        sizes = ["Binary, 256 bytes", "Shortened, 1,000,000 bytes", "An empty message"]
        expect(parts(page, ".size")).to_have_text(sizes)
        with page.expect_download() as download:
            button(page, "Save").first.click()
        self.assertEqual(download.value.path().read_bytes(), data)

    def test_scrolling_reaches_every_message_of_a_long_conversation(self) -> None:
        page = self.open(self.b, "long")
        self.a.send("long", self.b, *({"text": str(i)} for i in range(600)))
        expect(page.locator("#messages").get_by_text("599", exact=True)).to_be_in_viewport()
        expect(parts(page, "li")).to_have_count(400)
        page.reload()
        expect(parts(page, ".body").first).to_have_text("550")

        page.locator("#scroller").evaluate("e => e.scrollTo(0, 0)")
        expect(parts(page, ".body").first).to_have_text("500")
        expect(page.locator("#messages").get_by_text("550", exact=True)).to_be_in_viewport()
        self.assertEqual(scroll_to(page, "first", "0"), list(range(600)))
        self.a.send("long", self.b, {"text": "600"})
        self.assertEqual(scroll_to(page, "last", "600"), list(range(601)))
        scroll_to(page, "first", "0")
        button(page, "↓ Latest").click()
        self.a.send("long", self.b, {"text": "601"})
        expect(page.locator("#messages").get_by_text("601", exact=True)).to_be_in_viewport()

    def test_a_narrow_screen_and_a_keyboard_are_enough(self) -> None:
        name = "narrow-" + "w" * 100

        def fits() -> None:
            too_wide = "e => e.checkVisibility() && e.getBoundingClientRect().right > 390"
            self.assertEqual(page.evaluate(f"[...document.querySelectorAll('body *')].filter({too_wide}).length"), 0)

        def type_line(text: str) -> None:
            page.keyboard.type(text)
            page.keyboard.press("Enter")

        page = self.visit(self.a, width=390)
        expect(page.get_by_label("Token")).to_be_focused()
        fits()
        type_line(self.a.token)
        expect(page.get_by_label("Conversation to open or start")).to_be_focused()
        type_line(name)
        expect(composer(page)).to_be_focused()
        expect(page.get_by_role("navigation")).to_be_hidden()
        expect(button(page, "Members")).to_be_enabled()
        tab_to(page, button(page, "Members"), "Shift+Tab")
        page.keyboard.press("Enter")
        tab_to(page, button(page, "Invite"))
        page.keyboard.press("Enter")
        expect(button(page, f"Remove {B}")).to_be_visible()
        fits()
        page.keyboard.press("Escape")
        tab_to(page, composer(page))
        type_line("w" * 200)
        shows(page, (A, f"Delivered to {B}", "w" * 200))
        fits()
        tab_to(page, page.get_by_label("All conversations"), "Shift+Tab")
        page.keyboard.press("Enter")
        expect(link(page, name)).to_be_focused()
        fits()

    def test_a_lost_answer_makes_no_second_message_even_after_a_reload(self) -> None:
        def lose(route: Route) -> None:
            statuses.append(route.fetch().status)
            route.abort()

        statuses: list[int] = []
        page = self.open(self.a, "lost", self.b)
        page.route("**/v1/messages", lose)
        say(page, "once", "twice", "twice")
        enter(page, "elsewhere")
        expect(page.locator("#outbox li")).to_have_count(0)
        hurry(page, lambda: len(statuses) > 1)
        page.go_back()
        page.reload()
        expect(page.locator("#outbox li")).to_have_count(3)
        page.unroute_all(behavior="ignoreErrors")
        expect(page.locator("#outbox li")).to_have_count(0)
        shows(page, *((A, f"Delivered to {B}", text) for text in ("once", "twice", "twice")))
        self.assertEqual(set(statuses), {200})

    def test_restarts_with_and_without_the_store(self) -> None:
        here = "Only on this gateway"
        page = self.open(self.a, "restart")
        say(page, "before")
        shows(page, (A, here, "before"))
        self.a.kill()
        say(page, "meanwhile")
        expect(page.get_by_role("status")).to_contain_text("Reconnecting")
        expect(page.locator("#outbox .delivery")).to_have_text("Sending…")
        self.a.start()
        shows(page, (A, here, "before"), (A, here, "meanwhile"))
        expect(page.locator("#outbox li")).to_have_count(0)

        self.a.kill()
        for file in self.a.path.glob("store.db*"):
            file.unlink()
        self.a.start()
        shows(page)
        say(page, "afresh")
        shows(page, (A, here, "afresh"))
        expect(page.locator("#status")).to_be_empty()

    def test_withdrawing_a_key_and_sealing_again_change_the_marks_and_repeat_nothing(self) -> None:
        self.a.send("keys", self.b, *({"text": str(i)} for i in range(120)))
        page = self.open(self.b, "keys")
        expect(parts(page, ".body").last).to_have_text("119")
        page.reload()
        on_page = [str(i) for i in range(70, 120)]  # The changes to the others must not pass for news.
        shows(page, *((A, VERIFIED, text) for text in on_page))
        say(page, "mine")
        mine = (B, "Only on this gateway", "mine")

        self.b.command("peer revoke", "--origin", A)
        shows(page, *((A, "Key revoked.*", text) for text in on_page), mine)
        expect(parts(self.open(self.b, "keys"), ".verdict").first).to_contain_text("Key revoked")

        self.a.command("key rotate")
        self.b.command("peer add", "--origin", A, "--key", self.a.path / "signing.pub")
        shows(page, *((A, VERIFIED + SEALED, text) for text in on_page), mine)


if __name__ == "__main__":
    unittest.main()
