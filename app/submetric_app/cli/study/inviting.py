"""`submetric study invite`, `revoke` and `invitations`: the experts' private links."""

from typing import Annotated

import typer

from submetric_app.cli.messages import inert, refuse, remark
from submetric_app.cli.study.options import PORT, StudyFile
from submetric_app.cli.terminal import Page
from submetric_checks.own_matrix.names import loosely

_Name = Annotated[
    str, typer.Argument(metavar="NAME", help="The expert, as their answers are to be recorded.")
]


def invite(
    file: StudyFile,
    name: _Name,
    address: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Where experts reach the page, as in `serve --proxy`. The default is that of the "
            "last invitation, or else this machine.",
        ),
    ] = None,
) -> None:
    """Print a private link to an expert's own questions. It replaces any that they had."""
    from submetric.study import Study, invitations
    from submetric_app.page.addresses import LOOPBACK, link_to, read_origin

    study, name = Study.open(file), name.strip()
    earlier = invitations.invitations_of(study)
    known = {link.name for link in earlier} | {answer.by for answer, _ in study.history()}
    if name not in known and (twins := [one for one in known if loosely(one) == loosely(name)]):
        refuse(f"the study knows {min(twins)!r}; spell the name so, or give a clearly other one")
    if address is None:
        address = earlier[-1].address if earlier else f"http://{LOOPBACK}:{PORT}"
    origin = read_origin(address)
    typer.echo(link_to(origin, invitations.invite(study, name, origin)))
    remark(
        f"Send it to {name} alone: whoever has it sees the people, and answers in that name. It "
        "cannot be shown again."
    )
    if any(link.name == name and not link.revoked for link in earlier):
        remark(f"The link that {name} had before no longer works.")
    if origin.startswith("http://"):
        remark("It works on this machine only. For another, give a proxy's --address.")


def revoke(file: StudyFile, name: _Name) -> None:
    """Stop an expert's link from working, at once. Their answers stay."""
    from submetric.study import Study, invitations

    invitations.revoke(Study.open(file), name.strip())
    typer.echo(inert(f"The link of {name} no longer works. Their answers stay, and still count."))


def invitations(file: StudyFile) -> None:
    """List who was invited, and whose link works."""
    from submetric.study import Study
    from submetric.study.invitations import invitations_of

    latest = {link.name: link for link in invitations_of(Study.open(file))}
    if not latest:
        typer.echo("Nobody is invited. `submetric study invite` makes a link.")
        return
    rows = [("Expert", "Link", "Since (UTC)", "Address")]
    for link in latest.values():
        state, since = "revoked" if link.revoked else "works", link.revoked or link.time
        rows.append((inert(link.name), state, since[:16].replace("T", " "), inert(link.address)))
    Page().columns(rows)
