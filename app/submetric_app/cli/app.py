"""The commands and their options."""

from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli import options
from submetric_app.cli.group import Commands, Program
from submetric_app.cli.messages import refuse
from submetric_app.cli.outputs import require_earlier_json, require_writable, write_json
from submetric_app.cli.study.app import app as study
from submetric_checks.engines.settings import Profile, Settings

app = Program(
    cls=Commands,
    help="Check the definitions, algorithms and theorems of metric learning for individual "
    "fairness against real code.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(study, name="study")


class Experiment(StrEnum):
    MIXTURE = "mixture"
    ADULT = "adult"
    CREDIT = "credit"


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"submetric {version('submetric')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def check(
    patterns: options.Patterns = None,
    profile: options.ProfileOption = Profile.QUICK,
    mutants: options.Mutants = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    json_file: options.JsonFile = None,
    metric: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Run the algorithms on your distances: CSV, Parquet, JSON, a workbook or .npy.",
        ),
    ] = None,
    alpha: Annotated[
        float | None,
        typer.Option(metavar="X", help="With --metric: the error allowed. The default is 0.1."),
    ] = None,
    representatives: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="With --metric: how many to draw at random."),
    ] = None,
    representative: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --metric: use this one. It can be repeated."),
    ] = None,
    alpha_l: options.AlphaL = None,
    alpha_h: options.AlphaH = None,
    answers: options.Answers = None,
    margin: options.Margin = None,
    smtlib: options.Smtlib = None,
    scheduler: options.Scheduler = None,
    resume: options.Resume = None,
    times: options.Times = False,
) -> None:
    """Check claims, ours or those in your own files, and print the evidence for each."""
    from submetric_app.cli.runs import Run, choose

    chosen = choose(patterns or [])
    require_writable([json_file], [metric, answers], "the matrix ")
    if metric is None:
        if alpha is not None or representatives or representative:
            refuse("--alpha, --representatives and --representative need --metric FILE")
        if (alpha_l, alpha_h, answers, margin) != (None,) * 4:
            refuse("--alpha-l, --alpha-h, --answers and --margin need --metric FILE")
        if scheduler is not None and jobs is not None:
            refuse("--jobs is for this machine and --scheduler for a cluster; give one of them")
        if times and json_file is None:
            refuse("--times adds to the JSON report, so it needs --json FILE")
        from submetric_app.cli.check import check_claims
        from submetric_app.cli.proof_files import prepare_folder

        index = prepare_folder(smtlib) if smtlib else None
        require_writable([json_file, resume, index], chosen.files.originals if chosen.files else [])
        run = Run(chosen, _settings(profile, seed, timeout), mutants, jobs, scheduler)
        ok, report = check_claims(run, smtlib, resume, times)
    else:
        if chosen.files or smtlib or scheduler or resume or times:
            refuse(
                "--metric goes with no file of claims, --smtlib, --scheduler, --resume or --times"
            )
        if mutants:
            refuse("--mutants tests the checkers and --metric tests your matrix; give one of them")
        from submetric_app.cli.matrix import check_matrix

        ok, report = check_matrix(
            metric,
            claim_ids={claim.id for claim in chosen.claims} if patterns else None,
            alpha=alpha,
            representatives=representatives,
            named=representative or [],
            seed=seed,
            alpha_l=alpha_l,
            alpha_h=alpha_h,
            answers=answers,
            margin=margin,
        )
    if json_file is not None:
        write_json(json_file, report)
    if resume is not None:  # so that the same command never passes again without a run
        resume.resolve().unlink(missing_ok=True)
    raise typer.Exit(0 if ok else 1)


@app.command("list")
def list_claims(patterns: options.Patterns = None) -> None:
    """List claims by paper and section, without checking them."""
    from submetric_app.cli.listing import print_listing
    from submetric_app.cli.runs import choose

    print_listing(choose(patterns or []).claims)


@app.command()
def show(
    claim_id: Annotated[
        str,
        typer.Argument(metavar="ID", help="Such as ilvento.thm-14, or a file of your own claims."),
    ],
    in_file: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="After a file: only this claim of it.")
    ] = None,
    profile: options.ProfileOption = Profile.QUICK,
    mutants: options.Mutants = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    smt: Annotated[bool, typer.Option("--smt", help="Also print each proof as SMT-LIB.")] = False,
) -> None:
    """Check one claim, and print its statement, code, clauses, evidence and witnesses."""
    from submetric_app.cli.runs import Run, choose
    from submetric_app.cli.show import show_claims

    words = [claim_id] if in_file is None else [claim_id, in_file]
    chosen = choose(words)
    if len(ids := [claim.id for claim in chosen.claims]) > 1 and not chosen.files:
        refuse(f"{' '.join(words)!r} fits {len(ids)} claims; give one: {', '.join(ids)}")
    ok = show_claims(Run(chosen, _settings(profile, seed, timeout), mutants, jobs), smt=smt)
    raise typer.Exit(0 if ok else 1)


@app.command()
def reproduce(
    name: Annotated[Experiment, typer.Argument(case_sensitive=False, help="The data to run on.")],
    data: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A UCI file, or its folder. The default is OpenML."),
    ] = None,
    json_file: options.JsonFile = None,
    plots: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Write plots here, over any of the same name. The default is a new NAME-plots.",
        ),
    ] = None,
    runs: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many samples and oracles to draw.")
    ] = 6,
    seed: options.Seed = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes to use. The default is 2.")
    ] = None,
) -> None:
    """Run Tsepenekas and Brugere's experiments, beside the published figures."""
    from submetric_app.cli.reproduce import reproduce_experiments

    reproduce_experiments(name.value, data, plots, json_file, runs, seed, jobs)


@app.command(context_settings={"allow_interspersed_args": False})
def conform(
    command: Annotated[
        list[str],
        typer.Argument(metavar="COMMAND", help="Your program and its arguments, after --."),
    ],
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Only this task, or glob. It can be repeated."),
    ] = None,
    case: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this case, to replay a failure.")
    ] = None,
    seed: options.Seed = 0,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time allowed for one case.")
    ] = options.CASE_TIMEOUT,
    json_file: options.JsonFile = None,
    bound: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND=FORMULA",
            help="Your own bound on a kind of question, such as real=size. It can be repeated.",
        ),
    ] = None,
) -> None:
    """Judge another implementation, which speaks JSON Lines on its standard input and output."""
    from submetric_app.cli.conform import conform_program, files_named

    if not 0 < timeout <= 1e6:
        refuse(f"--timeout must be above 0 and at most a million seconds, not {timeout}")
    require_writable([json_file], files_named(command))
    require_earlier_json(json_file)  # the program may read files that its command does not name
    ok, report = conform_program(command, task or [], case, seed, timeout, bound or [])
    if json_file is not None:
        write_json(json_file, report)
    raise typer.Exit(0 if ok else 1)


@app.command()
def adapter() -> None:
    """Serve the reference over the protocol of `conform`, until the input closes."""
    from submetric_app.cli.adapter import serve

    serve(typer.get_binary_stream("stdin"), typer.get_binary_stream("stdout"))


@app.command()
def vectors(
    folder: options.Folder,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files of the same names that differ.")
    ] = False,
) -> None:
    """Write test vectors for other implementations, as JSON with a schema."""
    from submetric_app.cli.vectors import write_vectors

    write_vectors(folder, force)


def _settings(profile: Profile, seed: int, timeout: float | None) -> Settings:
    try:
        return Settings(profile, seed, timeout)
    except ValueError as error:
        refuse(str(error))
