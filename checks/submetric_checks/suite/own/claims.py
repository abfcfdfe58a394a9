"""The claims and checkers that a user's files make, and the mistakes that bar them from a run."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import wraps
from typing import Any, NoReturn
from unittest.mock import patch

from submetric_checks.engines.checker import REGISTERED, Check, Trials
from submetric_checks.engines.evidence import BrokenTrialError
from submetric_checks.engines.guard import locate
from submetric_checks.engines.timeline import set_within
from submetric_checks.suite.own.connectives import connectives_refused
from submetric_checks.suite.own.files import Files, OwnClaimsError
from submetric_checks.suite.own.importing import Copy, unpacked
from submetric_checks.suite.provenance import PACKAGES
from submetric_checks.suite.running import import_checkers
from submetric_checks.suite.selection import OwnClaim, fitting
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.papers import BY_PREFIX


@dataclass(frozen=True)
class Loaded:
    claims: Mapping[str, OwnClaim]
    checks: Mapping[tuple[str, str], Check]


@contextmanager
def loaded(files: Files) -> Iterator[Loaded]:
    """Import the files. Their checkers can be run within the block, and ours stay as they are."""
    import_checkers()
    with (
        unpacked(files) as copy,
        connectives_refused(copy),
        set_within(locate, copy.place_of_error),
    ):
        made: list[tuple[Any, str]] = []
        ours, checks_of_ours = _our_names(), dict(REGISTERED)
        with patch.dict(REGISTERED), _noting(made, copy):
            _import(copy)
            registered = dict(REGISTERED)
        changed = [f"{m}.{n}" for (m, n), old in ours.items() if _look_up(m, n) is not old]
        changed += [key[0] for key, old in checks_of_ours.items() if registered.get(key) is not old]
        if changed:
            _refuse(
                ", ".join(files.entries),
                f"importing it replaces our {changed[0]}. Give your variant a name of its own",
            )
        checks = {key: check for key, check in registered.items() if key not in checks_of_ours}
        claims = _claims(made, checks, copy)
        yield Loaded(claims, {key: _of_our_engines(check, copy) for key, check in checks.items()})


def _refuse(place: str, message: str) -> NoReturn:
    raise OwnClaimsError(f"{place}: {message}") from None


def _our_names() -> dict[tuple[str, str], object]:
    modules = [name for name in [*sys.modules] if name.partition(".")[0] in PACKAGES]
    return {
        (m, name): value
        for m in modules
        for name, value in vars(sys.modules[m]).items()
        if name[:2] != "__"
    }


def _look_up(module: str, name: str) -> object:
    return vars(sys.modules[module]).get(name)


@contextmanager
def _noting(made: list[tuple[Any, str]], copy: Copy) -> Iterator[None]:
    """Note each claim and clause as it is made, with its line, so that none can be overlooked."""

    def noted(original: Callable[[Any], None]) -> Callable[[Any], None]:
        def post_init(self: Claim | Clause) -> None:
            place = copy.place(sys._getframe(1))
            if isinstance(self, Claim):
                _require_an_id_of_its_own(self, place, made)
                if isinstance(self.clauses, Clause):
                    _refuse(place, "`clauses` must be a tuple. Put a comma after a single clause")
            original(self)
            made.append((self, place))

        return post_init

    with ExitStack() as patches:
        for kind in (Claim, Clause):
            patches.enter_context(patch.object(kind, "__post_init__", noted(kind.__post_init__)))
        yield


def _import(copy: Copy) -> None:
    try:
        copy.import_entries()
    except (KeyboardInterrupt, OwnClaimsError):
        raise
    except BaseException as error:
        remedy = "Mend that line, or move what should not run on import into a function"
        if isinstance(error, ModuleNotFoundError | FileNotFoundError):
            remedy = (
                "Your claims run from a copy of the files that you name, their packages, and the "
                "modules beside them that they import. Put it in your package, or install it"
            )
        said = error.msg if isinstance(error, SyntaxError) else str(error).strip('"')
        _refuse(
            copy.place_of_error(error) or ", ".join(copy.files.entries),
            f"{type(error).__name__}: {said.replace(str(copy.folder), '.')}\n{remedy}.",
        )


def _claims(
    made: list[tuple[Any, str]], checks: Mapping[tuple[str, str], Check], copy: Copy
) -> dict[str, OwnClaim]:
    places = {id(thing): place for thing, place in made}
    claims = {c.id: OwnClaim(**vars(c), place=place) for c, place in made if isinstance(c, Claim)}
    _require_a_claim_in_each(copy.files, claims)
    for claim in claims.values():
        _require_its_references(claim, [*all_claims(), *claims])
        for clause in claim.clauses:
            _require_a_checker(claim, clause, places.get(id(clause), claim.place), checks)
    for check in checks.values():
        parameters = inspect.signature(check.checker).parameters
        for variant in check.variants:
            if not variant.arguments or not variant.arguments.keys() <= parameters.keys():
                _refuse(
                    _place_of(check, copy),
                    f"'{variant.name}' must change a keyword argument of its checker, which has "
                    f"{', '.join(parameters) or 'none'}. Take the code or the constant under check "
                    "as an argument with a default",
                )
    return claims


def _require_a_claim_in_each(files: Files, claims: Mapping[str, OwnClaim]) -> None:
    """A module of a package that was named as a whole need not have one."""
    for named in files.named:
        if not any(f"{c.file}/".startswith(f"{named}/") for c in claims.values()):
            _refuse(
                f"{named}, line 1" if named in files.contents else named,
                "it makes no claim. Write `Claim(id=..., title=..., statement=..., clauses=...)` "
                "at the top level of a file, and not under `if __name__ == '__main__'`",
            )


def _require_an_id_of_its_own(claim: Claim, place: str, earlier: list[tuple[Any, str]]) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,99}", claim.id) or claim.id.lower().endswith(".py"):
        _refuse(place, f"{claim.id!r} cannot be an id. Use a short name such as mine.tighter-bound")
    if ours := fitting(claim.id, all_claims()):
        _refuse(
            place,
            f"the id {claim.id} would shadow our {ours[0]}. Choose another, such as "
            f"mine.{ours[0].partition('.')[2]}, and name ours in `uses`",
        )
    if BY_PREFIX.get(prefix := claim.id.partition(".")[0].lower()):
        _refuse(place, f"ids that start with {prefix} are that paper's. Start yours with mine, say")
    for other, where in earlier:
        if isinstance(other, Claim) and other.id.casefold() == claim.id.casefold():
            _refuse(place, f"the id {claim.id} is taken, at {where}. Choose another")


def _require_its_references(claim: OwnClaim, ids: list[str]) -> None:
    for field in ("uses", "code"):
        if isinstance(getattr(claim, field), str):
            _refuse(claim.place, f"`{field}` must be a tuple. Put a comma after a single name")
    for used in claim.uses:
        if used not in ids:
            name = getattr(used, "id", str(used))
            nearest = get_close_matches(name, ids, n=1, cutoff=0)[0]
            _refuse(claim.place, f"`uses` takes full ids, such as {nearest!r}, and not {name}")
    if claim.paper and claim.section is not None and claim.section not in claim.paper.sections:
        _refuse(claim.place, f"its paper has no section {claim.section!r}. Give section=None")


def _require_a_checker(
    claim: Claim, clause: Clause, place: str, checks: Mapping[tuple[str, str], Check]
) -> None:
    kinds = (clause.subject, Subject), (clause.expected, Expected), (clause.role, Role)
    for value, kind in kinds:
        if not isinstance(value, kind):
            members = ", ".join(f"{kind.__name__}.{member.name}" for member in kind)
            _refuse(place, f"the clause {clause.name} has {value!r} in place of one of {members}")
    if (claim.id, clause.name) not in checks:
        _refuse(
            place,
            f"the clause {clause.name} of {claim.id} has no checker. Write a function of that "
            "name which returns trials, and put `@checks(CLAIM, Mutant(...))` above it",
        )


def _place_of(check: Check, copy: Copy) -> str:
    code = getattr(inspect.unwrap(check.checker), "__code__", None)
    name = code and copy.name_of(code.co_filename)
    return f"{name}, line {code.co_firstlineno}" if code and name else ", ".join(copy.files.entries)


def _of_our_engines(check: Check, copy: Copy) -> Check:
    """Only an engine makes evidence, so a trial with a `run` of the user's own is refused."""

    def is_a_trial(thing: object) -> bool:
        module = getattr(getattr(thing, "run", None), "__module__", "")
        return module.startswith("submetric_checks.engines.")

    @wraps(check.checker)
    def checker(**arguments: object) -> Trials:
        trials = check.checker(**arguments)
        if not (isinstance(trials, list | tuple) and trials and all(map(is_a_trial, trials))):
            raise BrokenTrialError(
                f"{_place_of(check, copy)}: a checker must return a list of the kit's trials. End "
                "it with `return [Prove(theorem)]`, say"
            )
        return trials

    return replace(check, checker=checker)
