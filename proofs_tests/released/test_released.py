"""Whatever a release offered still works. If one of these fails, mend the code, not the record."""

import pytest

from submetric_checks.engines.settings import Settings
from submetric_checks.suite.running import find_check

from . import commands, names, page, protocol, reports, signatures
from .records import HERE, RELEASES, read

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def each_entry(part):
    found = [(release, key) for release in RELEASES for key in read(release, part)]
    ids = [f"{release.name} {key}" for release, key in found]
    return pytest.mark.parametrize(("release", "key"), found, ids=ids)


def assert_none(breaks, release):
    if breaks := list(breaks):
        lines = [f"This breaks what {release.name} offered:", *breaks]
        pytest.fail("\n  ".join(lines), pytrace=False)


def test_the_first_release_is_on_record():
    assert HERE / "4cdfcbe" in RELEASES


@each_release
def test_each_name_can_be_used_as_before(release):
    record = read(release, "names")
    released, breaks = record["pages"] | record["manual"], []
    for dotted, old in released.items():
        if isinstance(old, str):  # a second name, which must still mean what the first does
            if names.resolve(dotted) is not names.resolve(old):
                breaks.append(f"{dotted}: it is no longer {old}")
        else:
            breaks += [f"{dotted}: {broken}" for broken in names.breaks(old, names.look_up(dotted))]
    assert_none(breaks, release)


def test_a_check_can_be_run_as_the_manual_shows():
    """The classes of a check and its evidence have no public name, so no record holds them."""
    check = find_check("ilvento.prop-9", "never_overestimates")
    parameters = signatures.describe(check.run)
    assert [*signatures.breaks(["settings", "variant=None"], parameters)] == []
    kinds = [str(check.run(Settings(), each)[0].kind) for each in (None, check.variants[0])]
    assert kinds == ["proved", "refuted"]


def test_the_pages_offer_what_was_released_and_what_was_chosen_since():
    released = {dotted for release in RELEASES for dotted in read(release, "names")["pages"]}
    lines = (HERE / "additions.txt").read_text(encoding="utf-8").splitlines()
    additions = {line for line in lines if line and not line.startswith("#")}
    offered = names.on_the_pages()
    assert not offered - released - additions, "hide these, or choose them in additions.txt"
    assert not released - offered, "these were released, and must stay on the API pages"
    assert not additions - (offered - released), "take these out of additions.txt"


@each_release
def test_each_claim_keeps_its_id(release):
    status, output = commands.run("list", *read(release, "claims"))
    assert status == 0, output


@each_release
def test_each_command_line_means_what_it_did(release):
    assert_none(commands.breaks(read(release, "commands"), commands.installed()), release)


@each_release
def test_the_page_takes_the_same_requests(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with page.served() as client:
        assert_none(page.breaks(read(release, "page"), page.observe(client)), release)


@each_entry("exchanges")
def test_conform_passes_a_released_implementation(release, key):
    tasks = read(release, "exchanges")[key]
    status, output = protocol.conform("replay", release / "exchanges.json", key, tasks)
    assert status == 0, output


@each_entry("exchanges")
def test_the_adapter_answers_a_released_input_legally(release, key):
    tasks = read(release, "exchanges")[key]
    status, output = protocol.conform("relay", release / "exchanges.json", key, tasks)
    assert status == 0, output


@each_release
def test_the_adapter_takes_the_inputs_that_conform_does_not_send(release):
    record = read(release, "adapter")
    ends = protocol.last_messages({name: entry["input"] for name, entry in record.items()})
    for name, entry in record.items():
        breaks = reports.breaks(entry["keys"], reports.describe([ends[name]]))
        assert_none((f"for {name}, {broken}" for broken in breaks), release)


@each_entry("reports")
@pytest.mark.usefixtures("small_experiments")
def test_a_report_keeps_its_keys(release, key):
    record = read(release, "reports")[key]
    assert_none(reports.breaks(record["keys"], reports.observe(record["commands"])), release)
