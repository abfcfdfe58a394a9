"""`submetric vectors`: write the test vectors into a folder."""

from pathlib import Path

from submetric_checks.conformance.tasks import TASKS
from submetric_checks.conformance.unseen import UNSEEN, why_unseen
from submetric_checks.conformance.vectors import find_vectors, vector_files


class CannotWriteError(Exception):
    pass


def write_vectors(folder: Path, force: bool) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        vectors, missed = find_vectors()
        contents = {folder / name: text for name, text in vector_files(vectors).items()}
        for path, text in contents.items():
            if not force and path.exists() and path.read_bytes() != text:
                raise CannotWriteError(
                    f"{path} exists and differs, so nothing was written; name another folder, or "
                    "give --force"
                )
        for path, text in contents.items():
            path.write_bytes(text)
    except OSError as error:
        raise CannotWriteError(
            f"cannot write {error.filename or folder}: {error.strerror}"
        ) from None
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
