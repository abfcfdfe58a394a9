"""Twenty experts answer at once through the proxy, while the server is killed and restarted."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException, HTTPSConnection
from threading import Event
from urllib.parse import urlencode

import numpy as np
import pytest
from serving import proxying, wait_until
from test_page import generated

from submetric.study import Study
from submetric.study.invitations import invite

EXPERTS, EACH = 20, 5


class Expert:
    """As a browser does, it sends a form again until the page says what became of it."""

    def __init__(self, study, proxy, number, is_up):
        self.name, self.proxy, self.is_up = f"rater-{number}", proxy, is_up
        self.secret, self.cookie = invite(study, self.name, proxy.origin), ""
        self.rng, self.acknowledged, self.failures = np.random.default_rng(number), [], 0

    def send(self, route, **form):
        headers = {"Origin": self.proxy.origin, "Cookie": self.cookie}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        for _ in range(100):
            self.is_up.wait()
            line = HTTPSConnection("localhost", self.proxy.port, context=self.proxy.trust)
            try:
                with closing(line):
                    line.request("POST" if form else "GET", route, urlencode(form), headers)
                    response = line.getresponse()
                    page = response.read().decode()
                if response.status != 502:
                    return response, page
            except (OSError, HTTPException):
                pass  # the reply was cut off
            self.failures += 1
        raise AssertionError(f"{self.name} got no reply")

    def work(self):
        joined, _ = self.send("/join", link=self.secret)
        self.cookie = joined.headers["Set-Cookie"].partition(";")[0]
        for count in range(EACH):
            _, page = self.send("/")
            assert f"<b>{count}</b> answered" in page
            assert f"<bdi>{self.name}</bdi>" in page
            token = re.findall(r'name="token" value="([^"]+)"', page)[-1]
            is_distance = 'id="distance"' in page
            reply = self.rng.random() if is_distance else str(self.rng.choice(["first", "second"]))
            if self.rng.random() < 0.2:  # few kills fall just between a write and its reply
                self.send("/answer", token=token, reply=reply)
            sent, page = self.send("/answer", token=token, reply=reply)
            assert sent.status == 303 or (sent.status == 409 and "already saved" in page), page
            self.acknowledged.append(reply)


@pytest.mark.parametrize(("method", "kills"), [("ruler", [25, 65]), ("columns", [45])])
def test_no_acknowledged_answer_is_lost_or_counted_twice(tmp_path, method, kills):
    study = Study.create(tmp_path / "a.study", generated(40), budget=2_000, method=method)
    said, is_up = "", Event()
    with proxying(tmp_path) as proxy, ThreadPoolExecutor(EXPERTS) as pool:
        experts = [Expert(study, proxy, number, is_up) for number in range(EXPERTS)]
        working = [pool.submit(expert.work) for expert in experts]

        def has_reached(count):
            for ended in filter(lambda work: work.done(), working):
                ended.result()
            return sum(len(expert.acknowledged) for expert in experts) >= count

        try:
            for count in (*kills, EXPERTS * EACH):
                with proxy.serving(study) as (server, _):
                    before = sum(expert.failures for expert in experts)
                    is_up.set()
                    wait_until(lambda count=count: has_reached(count), seconds=120)
                    is_up.clear()  # what is already under way goes on
                    server.kill()
                    said += "".join(server.communicate())
                if count in kills:  # and the kill did cut requests off
                    wait_until(lambda n=before: sum(expert.failures for expert in experts) > n)
        finally:
            is_up.set()
    stored = [answer for answer, _ in Study.open(study.path).history()]
    for expert in experts:
        assert [one.reply for one in stored if one.by == expert.name] == expert.acknowledged
    assert len(stored) == EXPERTS * EACH
    logged = proxy.log.read_text()
    assert "/join" in logged
    assert not [expert for expert in experts if expert.secret in logged + said]
