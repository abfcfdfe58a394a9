"""`submetric vectors`: write the test vectors into a folder."""

from pathlib import Path

from submetric_app.cli.messages import refuse
from submetric_app.cli.outputs import make_folder, require_writable, write_files
from submetric_checks.conformance.tasks import TASKS, undetectable_mutants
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
    caught = {mutant for vector in vectors for mutant, _ in vector.catches}
    print(f"Wrote {len(vectors)} vectors for {len(TASKS)} tasks, and their schema, to {folder}.")
    by_clause = {m for vector in vectors for m, failure in vector.catches if failure.clause}
    print(
        f"They catch {len(caught)} of the {len(caught) + len(missed)} mutants of that code: "
        f"{len(by_clause)} break a clause, and {len(caught - by_clause)} give no result."
    )
    reasons = undetectable_mutants()
    for reason in (*dict.fromkeys(reasons.values()), None):
        if alike := [mutant for mutant in missed if reasons.get(mutant.label) == reason]:
            print(f"These pass every vector, {f'as {reason}' if reason else 'and may be wrong'}:")
        for mutant in alike:
            print(f"  {mutant.label} ({mutant.claim})")


def _differs(path: Path, text: bytes) -> bool:
    try:
        return path.exists() and path.read_bytes() != text
    except OSError as error:
        refuse(f"cannot read {path}: {error.strerror}")
