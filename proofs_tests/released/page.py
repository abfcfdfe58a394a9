"""The expert's page, as a client meets it under `submetric study serve`."""

import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from bs4 import BeautifulSoup

from . import commands


@contextmanager
def served():
    """A client of a new study in the working folder."""
    with open("people.csv", "w") as file:
        file.write("id,age\n" + "".join(f"p{age},{age}\n" for age in range(20, 40)))
    status, output = commands.run("study", "new", "s.study", "--people", "people.csv", "--id", "id")
    assert status == 0, output
    line = [commands.PROGRAM, "study", "serve", "s.study", "--port", "0", "--by", "rater"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            yield Client(address.netloc)
        finally:
            server.terminate()


class Client:
    def __init__(self, host):
        self.host = host

    def send(self, method, route, fields=None):
        headers = {
            "Origin": f"http://{self.host}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        connection = HTTPConnection(self.host, timeout=60)
        connection.request(method, route, fields and urlencode(fields), headers)
        with connection.getresponse() as response:
            answer = response.status, response.read()
        connection.close()
        return answer

    def page(self):
        return BeautifulSoup(self.send("GET", "/")[1], "html.parser")

    def forms(self):
        """Each request that the page's forms can make now, with its fields."""
        found = {}
        for form in self.page().select("form"):
            typed = {each["name"]: each.get("value", "0.5") for each in form.select("input[name]")}
            buttons = [{b["name"]: b["value"]} for b in form.select("button[name]:not([disabled])")]
            if form.select("button:not([name], [type=button], [disabled])"):
                buttons.append({})
            for pressed in buttons:
                fields = typed | pressed
                shown = "&".join(f"{k}={'...' if k == 'token' else v}" for k, v in fields.items())
                found[f"{form['method'].upper()} {form['action']} {shown}"] = fields
        return found


def observe(client):
    """The status of each request that the page makes, and of a form that is sent twice."""
    linked = [each.get("href") or each["src"] for each in client.page().select("link, script")]
    seen = {f"GET {route}": client.send("GET", route)[0] for route in ["/", *linked]}
    for _ in range(40):  # enough to meet both a distance and a comparison several times
        forms = client.forms()
        answers = [request for request in forms if "reply=" in request and "skip" not in request]
        request = next((request for request in forms if request not in seen), None) or answers[0]
        method, route, _ = request.split()
        seen[request] = client.send(method, route, forms[request])[0]
        seen[f"{request} again"] = client.send(method, route, forms[request])[0]
    return dict(sorted(seen.items()))


def breaks(released, current):
    """A sentence for each change that would break a client."""
    for request, status in released.items():
        if request not in current:
            yield f"{request}: the page no longer makes this request"
        elif current[request] != status:
            yield f"{request}: the status was {status}, and is {current[request]}"
