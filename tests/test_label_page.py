"""The real command, in its own process, with real Chromium."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from threading import Event
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from tests.browser import visit
from tests.labelling import ICE, rows, running, tasks_for

OUTPUTS = [
    "<think>Hm.</think>Warm air melts the ice 🧊. <img src=x onerror=alert(1)></script>",
    "Decision: WITHIN_SCOPE\n- It is hot.",
]


@pytest.fixture
def files(write_jsonl, tmp_path):
    def write(outputs=OUTPUTS):
        answers = [{"case_id": ICE.case_id, "model_output": output} for output in outputs]
        return write_jsonl("pred.jsonl", answers), tmp_path / "labels.jsonl"

    return write


def press(page, *keys):
    page.wait_for_selector("body[aria-busy=false]")
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def saved(labels):
    return [row["covered"] + row["asserted"] for row in rows(labels)]


def test_labelling_from_the_keyboard(browser, files):
    pred, labels = files()
    with running(pred, labels) as (process, url), visit(browser, url) as page:
        press(page, "y", "n")
        assert saved(labels) == [[True, False, None]]
        assert page.text_content("#answer") == rows(labels)[0]["model_output"]
        expect(page.locator("#scenario")).to_contain_text(ICE.model_claim)
        expect(page.locator(".verdict:visible")).to_have_count(0)
        press(page, "n", "y")
        assert saved(labels) == [[True, False, False]], "a key too many changes nothing"
        expect(page.locator(".verdict:visible")).to_have_count(3)
        press(page, "Enter", "n", "u", "u", "y")
        assert saved(labels) == [[True, False, True]]
        press(page, "ArrowDown", "Backspace")
        assert saved(labels) == [[None, False, True]]
        press(page, "Enter", "n", "n")
        assert page.text_content("#answer") == rows(labels)[1]["model_output"]
        page.click("[data-point='2'] [data-action=yes]")
        press(page, "Enter", "n", "Enter")
        assert saved(labels) == [[False, False, True]] * 2
        expect(page.locator("#finished")).to_be_visible()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 0
    assert {row["labelled_by"] for row in rows(labels)} == {"human"}


def test_a_second_tab_is_told_and_overwrites_nothing(browser, files):
    pred, labels = files()
    with running(pred, labels) as (_, url), closing(browser.new_page()) as late:
        late.goto(url)
        press(late)
        with visit(browser, url) as early:
            press(early, "y")
        press(late, "n")
        expect(late.locator("#notice")).to_contain_text("Not saved")
        expect(late.locator("[aria-pressed=true]")).to_have_text("Yes")
        press(late, "n")
        assert saved(labels) == [[True, False, None]]


def test_a_kill_is_noticed_and_work_resumes_at_the_next_point(browser, files):
    pred, labels = files()
    with closing(browser.new_page()) as page:
        with running(pred, labels) as (_, url):
            page.goto(url)
            press(page, "y", "y", "n", "Enter", "n")
        press(page, "y")
        expect(page.locator("#notice")).to_contain_text("Not saved")
        with running(pred, labels, "--port", str(urlsplit(url).port)):
            page.reload()
            press(page, "n")
            expect(page.locator("#count")).to_have_text("1 of 2 labelled")
    assert saved(labels) == [[True, True, False], [False, False, None]]


def test_two_processes_lose_nothing_when_one_is_killed_at_work(files):
    outputs = [f"Answer {number}" for number in range(40)]
    (pred, labels), tasks, halfway = files(outputs), tasks_for(outputs), Event()

    def label_all(url, point):
        confirmed = []
        for task in tasks:
            change = {"answer": task.key, "point": point, "was": None, "label": True}
            headers = {"Content-Type": "application/json"}
            request = Request(f"{url}label", json.dumps(change).encode(), headers)
            try:
                build_opener(ProxyHandler({})).open(request).close()
            except (OSError, HTTPException):
                break
            confirmed.append(task.output)
            if point == 0 and len(confirmed) == 15:
                halfway.set()
        return confirmed

    with (
        running(pred, labels) as (doomed, first),
        running(pred, labels) as (_, second),
        ThreadPoolExecutor(2) as pool,
    ):
        work = [pool.submit(label_all, url, point) for point, url in enumerate([first, second])]
        assert halfway.wait(60)
        doomed.kill()
        confirmed = [future.result() for future in work]
    covered = {row["model_output"]: row["covered"] for row in rows(labels)}
    assert len(rows(labels)) == len(confirmed[1]) == 40
    assert all(covered[output][point] for point in (0, 1) for output in confirmed[point])
