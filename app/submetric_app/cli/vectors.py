"""`submetric vectors`: write the test vectors into a folder."""

from pathlib import Path

from submetric_app.cli.messages import refuse
from submetric_app.cli.outputs import make_folder, require_writable, write_files
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.conformance.unseen import UNSEEN, why_unseen
from submetric_checks.conformance.vectors import find_vectors, vector_files


def write_vectors(folder: Path, force: bool) -> None:
    make_folder(folder, "name another folder")
    require_writable(folder / f"{name}.json" for name in ("schema", *TASKS))
    vectors, missed = find_vectors()
    contents = {folder / name: text for name, text in vector_files(vectors).items()}
    for path, text in contents.items():
        if not force and _differs(path, text):
            refuse(
                f"{path} exists and differs, so nothing was written; name another folder, or "
                "give --force"
            )
    write_files(contents)
    caught = {mistake for vector in vectors for mistake, _ in vector.catches}
    print(f"Wrote {len(vectors)} vectors for {len(TASKS)} tasks, and their schema, to {folder}.")
    judged = {m for vector in vectors for m, failure in vector.catches if failure.rule}
    print(
        f"They catch {len(caught)} of the {len(caught) + len(missed)} mutants of that code: "
        f"{len(judged)} break a clause, and {len(caught - judged)} give no result."
    )
    for reason in (*UNSEEN, None):
        if alike := [mistake for mistake in missed if why_unseen(mistake) == reason]:
            print(f"These pass every vector, {f'as {reason}' if reason else 'and may be wrong'}:")
        for mistake in alike:
            print(f"  {mistake.label} ({mistake.claim})")


def _differs(path: Path, text: bytes) -> bool:
    try:
        return path.exists() and path.read_bytes() != text
    except OSError as error:
        refuse(f"cannot read {path}: {error.strerror}")
